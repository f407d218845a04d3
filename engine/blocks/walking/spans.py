"""Collision meshes as solid stretches of thin upright columns: 3 x 3 to a cell, in sixteenths of its height."""

from functools import lru_cache

import numpy as np

from tilewright.engine.arrays import Array, owners, spans, starts_of
from tilewright.engine.blocks.collision.bodies import Shapes
from tilewright.engine.blocks.collision.solids import SolidChunk
from tilewright.engine.blocks.grid import ROTATIONS, TILES
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.world.box import Box

ACROSS, RISE = 3, 16
SAMPLE = 0.12  # cells between the points at which a triangle is tried
MOST_SAMPLES = 128  # along one of its sides
INSET = 0.02  # so that a face on the side of a column does not count for the next
NO_SPANS: Array = np.empty((0, 4), np.int32)  # rows of x, z, bottom and top
SQUARE = np.array([(x, z, 0, 0) for x in range(ACROSS) for z in range(ACROSS)], np.int32)
SCALE = np.array([ACROSS, ACROSS, RISE, RISE], np.int32)


def spans_in(chunk: SolidChunk, box: Box, shapes: Shapes) -> Array:
    """Those of the tiles that keep to their cells. A stack of full cubes gives one span in each column."""
    part = box.overlap(chunk.box)
    if part.empty or not (solid := chunk.contained[where := part.within(chunk.box)]).any():
        return NO_SPANS
    tiles = chunk.chunk.layers[TILES][where]
    partial = [number for number in numbers_in(tiles[solid]) if not _is_full(shapes, number * 4)]
    shaped = solid & np.isin(tiles, partial)
    x, z, y = np.nonzero(np.diff((solid & ~shaped).transpose(0, 2, 1), prepend=False, append=False))
    west, bottom, north = part.low
    stacks = np.stack([x[::2] + west, z[::2] + north, y[::2] + bottom, y[1::2] + bottom], 1).astype(np.int32) * SCALE
    placings = tiles[shaped].astype(np.int32) * 4 + chunk.chunk.layers[ROTATIONS][where][shaped]
    cells = np.argwhere(shaped) + part.low
    return np.concatenate([(stacks[:, None] + SQUARE).reshape(-1, 4), spans_of(cells, placings, shapes)])


def spans_of(places: Array, placings: Array, shapes: Shapes) -> Array:
    """Those of bodies that stand at these places, each moved to the nearest column."""
    if not len(places):
        return NO_SPANS
    kinds, kind = np.unique(placings, return_inverse=True)
    patterns = [_pattern(shapes, placing) for placing in kinds.tolist()]
    counts = np.array([len(pattern) for pattern in patterns])
    origins = np.rint(places[:, [0, 2, 1, 1]] * SCALE).astype(np.int32)
    return np.concatenate(patterns)[spans(starts_of(counts)[kind], counts[kind])] + origins[owners(counts[kind])]


def _is_full(shapes: Shapes, placing: int) -> bool:
    return np.array_equal(_pattern(shapes, placing), np.add(SQUARE, (0, 0, 0, RISE)))


@lru_cache(maxsize=4096)
def _pattern(shapes: Shapes, placing: int) -> Array:
    """Meshes are hollow, so what lies within a cell's height of the next surface above is filled."""
    if not len(points := _points_on(shapes[placing].triangles)):
        return NO_SPANS
    if shapes[placing].contained:  # a face that looks in from the side of its cell has been moved out of it
        points = points.clip(0, (1 - INSET, 1, 1 - INSET))
    marks = np.unique(np.column_stack([np.floor(points[:, ::2] * ACROSS), np.rint(points[:, 1] * RISE)]), axis=0)
    steps = np.diff(marks, axis=0)
    ends = np.flatnonzero(steps[:, :2].any(1) | (steps[:, 2] > RISE))
    return np.column_stack([marks[np.append(0, ends + 1)], marks[np.append(ends, -1), 2]]).astype(np.int32)


def _points_on(triangles: Array) -> Array:
    if not len(triangles):
        return np.empty((0, 3))
    sides = triangles - np.roll(triangles, 1, 1)
    normals = np.cross(sides[:, 0], sides[:, 1])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
    inward = triangles.mean(1, keepdims=True) - triangles
    inward /= np.maximum(np.linalg.norm(inward, axis=2, keepdims=True), INSET)
    triangles = triangles + (inward - normals[:, None]) * (INSET, 0, INSET)
    counts = np.ceil(np.linalg.norm(sides, axis=2).max(1) / SAMPLE).clip(1, MOST_SAMPLES).astype(int)
    points = []
    for count in np.unique(counts).tolist():
        a, b = np.triu_indices(count + 1)
        points.append((np.stack([a, b - a, count - b], 1) / count @ triangles[counts == count]).reshape(-1, 3))
    return np.concatenate(points)
