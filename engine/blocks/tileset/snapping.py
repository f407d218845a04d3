"""Where a piece goes in its cell when it is put against a side. Sides are the bits of `sides.py`.

Kits follow one of two conventions. Walls are modelled at the edge of their cell, and are already in place; or they
are modelled through their origin, and stand on the line between two cells.
"""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.sides import AXIS_SIDES, BOTTOM, TOP, TURNED_BITS, turned
from tilewright.engine.blocks.tileset.meshes.coverage import OVERHANG
from tilewright.engine.blocks.tileset.meshes.rays import Probe
from tilewright.engine.camera import Point

_NEAR = 0.03


def back_of(piece: Piece) -> int | None:
    """The side that it leans on when unturned, such as a wall's or a mounted torch's. None if it stands free."""
    low, high = _bounds(piece, 0)
    size = high - low
    for axis, other in ((0, 2), (2, 0)):
        if size[axis] <= 0.55 * size[other] and size[axis] < 0.55 and size[1] > size[axis] / 2:
            # A flat thing near the origin has its back to it, and one further out to the edge of the cell.
            middle = (low[axis] + high[axis]) / 2
            return AXIS_SIDES[axis][int(middle > 0.25 or -0.25 <= middle < -_NEAR)]
    for axis in (2, 0):
        if min(abs(low[axis]), abs(high[axis])) < size[axis] / 20:
            return AXIS_SIDES[axis][int(abs(high[axis]) < abs(low[axis]))]
    return None


def turns_against(piece: Piece, side: int) -> int | None:
    """The turns that put its back against this side. None if it has no back, or the side is TOP or BOTTOM."""
    back = back_of(piece)
    return next((turns for turns in range(4) if back and TURNED_BITS[turns, back] == side), None)


def snap_offset(piece: Piece, turns: int, sides: int, inset: float = 0.0) -> Point:
    """The offset that puts it, turned, against one side of its cell, or into the edge or corner of several.

    `inset` keeps it that far from the upright sides, to clear a wall there. Walls and pillars that stand on
    the lines between cells ignore it.
    """
    low, high = _bounds(piece, turns)
    offset, on_lines = np.zeros(3), stands_on_lines(piece)
    for axis in (0, 2):
        for side, sign, bound in zip(AXIS_SIDES[axis], (-1, 1), (low, high), strict=True):
            if sides & side:
                reach = sign * bound[axis]
                # Eaves and trim that were modelled past the edge stay there.
                overhangs = 0.5 < reach < 0.5 + OVERHANG
                offset[axis] = sign * (0.5 if on_lines else 0.5 - inset - (0.5 if overhangs else reach))
    sunk = -0.5 - OVERHANG < low[1] < -0.5
    if sides & TOP:
        offset[1] = 0.5 - high[1]
    elif sides & BOTTOM:
        offset[1] = 0 if sunk else -0.5 - low[1]
    elif sides and sunk and high[1] - low[1] > max((high - low)[::2]) and low[1] < -0.5 - (high[1] - low[1]) / 4:
        offset[1] = 0.55  # It hangs from its origin, like a torch in a bracket.
    return _point(offset)


def surface_offset(piece: Piece, turns: int, point: Point, side: int) -> Point:
    """The offset that rests it on a surface at `point`, given from the cell's centre.

    `side` is where the surface lies as seen from the piece: BOTTOM for a table top, LEFT for a wall on its left.
    """
    low, high = _bounds(piece, turns)
    anchor = (low + high) / 2
    for axis, (low_side, high_side) in enumerate(AXIS_SIDES):
        if side in (low_side, high_side):
            anchor[axis] = low[axis] if side == low_side else high[axis]
    return _point(np.array(point) - anchor)


def stands_on_lines(piece: Piece) -> bool:
    """Whether it is a wall, corner, rail or pillar that is modelled through its origin."""
    low, high = _bounds(piece, 0)
    size = high - low
    if piece.cube or (low[::2] > _NEAR).any() or (high[::2] < -_NEAR).any():
        return False
    thin = 0 if size[0] < size[2] else 2
    if size[thin] < 0.35 and size[2 - thin] > 0.9 and size[1] > size[thin] and abs(low[thin] + high[thin]) < _NEAR:
        return True
    if abs(size[1] - 1) > 0.05:
        return False
    probe = Probe(piece.mesh, piece.collision)
    points = probe.hits[1].points
    over_origin = (np.abs(points[:, ::2]).max(axis=1) < 0.07) & (points[:, 1] > high[1] - 0.1)
    return bool(over_origin.any()) and len(np.unique(probe.hits[1].rays, axis=0)) < 0.6 * probe.rays_a_cell**2


def _bounds(piece: Piece, turns: int) -> tuple[Array, Array]:
    points = turned(piece.mesh.positions if len(piece.mesh.positions) else np.zeros((1, 3)), turns).astype(float)
    return points.min(axis=0), points.max(axis=0)


def _point(offset: Array) -> Point:
    x, y, z = (offset.round(4) + 0.0).tolist()
    return x, y, z
