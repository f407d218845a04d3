"""Finds the visible faces of voxels, and merges neighbours of one colour into rectangles."""

from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.models.mesh import MOST_TRIANGLES, check_triangle_count


@dataclass
class Rectangles:
    corners: Array  # (n, 4, 3), counter-clockwise from outside.
    normals: Array  # (n, 3)
    colours: Array  # (n,) places in the palette.


def visible_rectangles(voxels: Array, see_through: Array) -> Rectangles:
    """`voxels` are rows of x, y, z and a colour above 0. `see_through` has a flag for each colour."""
    *columns, colours = np.ascontiguousarray(voxels.T)
    lowest = np.array([column.min() for column in columns], np.int32)
    # An empty border gives every voxel six neighbours to look at.
    x, y, z = (column - (low - 1) for column, low in zip(columns, lowest, strict=True))
    grid = np.zeros((x.max() + 2, y.max() + 2, z.max() + 2), np.uint8)
    flat, places = grid.ravel(), x * grid.strides[0] + y * grid.strides[1] + z
    flat[places] = colours
    if 12 * len(voxels) > MOST_TRIANGLES:
        _check_size(grid)
    cells, colours = np.column_stack([x, y, z]), flat[places]
    corners, normals, face_colours, total = [], [], [], 0
    for axis in range(3):
        axes = [axis, (axis + 1) % 3, (axis + 2) % 3]
        for sign in (1, -1):
            neighbours = flat[places + sign * grid.strides[axis]]
            shown = (neighbours == 0) | (see_through[neighbours] & ~see_through[colours])
            depth, left, right, bottom, top, colour = _merged(cells[shown][:, axes], colours[shown])
            total += 2 * len(depth)
            check_triangle_count(total)
            quads = np.empty((len(depth), 4, 3), np.float32)
            quads[..., axes[0]] = depth[:, None] + (sign > 0)
            quads[..., axes[1]] = np.stack([left, right, right, left], axis=1)
            quads[..., axes[2]] = np.stack([bottom, bottom, top, top], axis=1)
            corners.append(quads[:, ::sign] + (lowest - 1).astype(np.float32))
            normals.append(np.broadcast_to(np.eye(3, dtype=np.float32)[axis] * sign, (len(depth), 3)))
            face_colours.append(colour)
    return Rectangles(np.concatenate(corners), np.concatenate(normals), np.concatenate(face_colours))


def _check_size(grid: Array) -> None:
    """Refuses too many triangles before sorting any. A face unlike those left of and below it starts a rectangle."""
    flat, triangles = grid.ravel(), 0
    for axis in range(3):
        outward, left, below = np.roll(grid.strides, -axis)
        for step in outward, -outward:
            faces = flat * (np.roll(flat, step) == 0)
            starts = (faces > 0) & (faces != np.roll(faces, left)) & (faces != np.roll(faces, below))
            triangles += 2 * int(np.count_nonzero(starts))
            check_triangle_count(triangles)


def _merged(cells: Array, colours: Array) -> tuple[Array, ...]:
    """Joins faces into rows, then equal rows into rectangles: their depth, left, right, bottom, top and colour."""
    depth, across, up = cells.astype(np.int64).T
    # Each field has 10 bits, so a key is one above another only for the next face along.
    rows, widths = _runs(colours.astype(np.int64) << 30 | depth << 20 | up << 10 | across)
    colour_and_depth, up, across = rows >> 20, rows >> 10 & 1023, rows & 1023
    keys, heights = _runs(colour_and_depth << 30 | across << 20 | widths << 10 | up)
    left, bottom = keys >> 20 & 1023, keys & 1023
    return keys >> 30 & 1023, left, left + (keys >> 10 & 1023), bottom, bottom + heights, keys >> 40


def _runs(keys: Array) -> tuple[Array, Array]:
    """The first key and the length of each run of consecutive keys."""
    keys = np.sort(keys)
    starts = np.flatnonzero(np.diff(keys, prepend=-2) > 1)
    ends = np.flatnonzero(np.diff(keys, append=1 << 62) > 1)
    return keys[starts], keys[ends] - keys[starts] + 1
