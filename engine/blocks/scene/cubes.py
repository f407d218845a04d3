"""The faces of cubes that show, as records for `shaders/cubes.vert`.

A face is four words: x | z << 12 | own side << 24 | turns << 27 | lamp << 29; y | texture code << 12; RGBA; pick id.
"""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.sides import DIRECTIONS, TURNED_SIDE

OWN_SIDE = TURNED_SIDE[[0, 3, 2, 1]].astype(np.uint32)  # [turns, side in the world]


def covered_sides(hides: Array) -> Array:
    """For each cell but the outermost, the sides on which a neighbour hides it."""
    flat, (_, height, depth) = hides.ravel(), hides.shape
    strides = DIRECTIONS @ (height * depth, depth, 1)
    rim = int(strides.max())
    # Whole flat runs are many times quicker than slices of the grid. Only the outermost cells get wrong neighbours.
    facing = (flat & 0b010101) << 1 | flat >> 1 & 0b010101
    covered = np.zeros_like(flat)
    for side, stride in enumerate(strides.tolist()):
        covered[rim:-rim] |= facing[rim + stride : len(flat) - rim + stride] & 1 << side
    return covered.reshape(hides.shape)[1:-1, 1:-1, 1:-1]


def shared_sides(tiles: Array, cells: Array) -> Array:
    """For (3, n) cells of the grid, none outermost, the sides beyond which the same tile lies."""
    same = tiles[tuple(cells[:, :, None] + DIRECTIONS.T[:, None])] == tiles[tuple(cells)][:, None]
    return np.packbits(same, axis=1, bitorder="little")[:, 0]


def face_records(cells: Array, sides: Array, turns: Array, tiles: Array, colours: Array, picks: Array) -> Array:
    """Two rows, one for each triangle, for every side named in `sides`. `tiles` are rows of the library."""
    place = np.flatnonzero(np.unpackbits(sides, bitorder="little").view(bool))
    owner = place >> 3
    x, y, z = cells.astype(np.uint32)
    words = np.empty((len(sides), 4), np.uint32)
    words[:, 0] = x | z << 12 | turns.astype(np.uint32) << 27 | tiles["lamp"].astype(np.uint32) << 29
    words[:, 1], words[:, 2], words[:, 3] = y, colours.view("<u4")[:, 0], picks
    records = words.take(owner, 0)
    own_side = OWN_SIDE.take(turns.take(owner) * 6 + (place & 7))
    records[:, 0] |= own_side << 24
    records[:, 1] |= tiles["codes"].astype(np.uint32).take(owner * 6 + own_side) << 12
    return records.reshape(-1, 2)
