"""Arithmetic on masks of tiles, by [x, y]. A corner goes by the tile whose south-west corner it is."""

from itertools import product

import numpy as np

from tilewright.engine.arrays import Array, smoothstep


def corners_of(tiles: Array) -> Array:
    """The corners that these tiles touch, on one plane or on several."""
    corners = tiles.copy()
    corners[..., 1:, :] |= tiles[..., :-1, :]
    corners[..., 1:] |= corners[..., :-1].copy()
    return corners


def widened(tiles: Array) -> Array:
    """With their eight neighbours."""
    return corners_of(corners_of(tiles)[::-1, ::-1])[::-1, ::-1]


def eased_outward(change: Array, inside: Array, margin: int) -> Array:
    """Carries the change at the edge outward a ring at a time, fading to nothing."""
    carried, known = np.where(inside, change, 0.0), inside.copy()
    eased = carried.copy()
    for ring in range(1, margin + 1):
        counts = _sum_around(known.astype(np.int8))
        fresh, left = ~known & (counts > 0), 1 - ring / (margin + 1)
        carried[fresh] = _sum_around(carried)[fresh] / counts[fresh]
        eased[fresh] = carried[fresh] * smoothstep(np.array(left))
        known |= fresh
    return eased


def _sum_around(values: Array) -> Array:
    """Of each value and its eight neighbours."""
    padded, (width, length) = np.pad(values, 1), values.shape
    return np.sum([padded[1 + x : 1 + x + width, 1 + y : 1 + y + length] for x, y in product((-1, 0, 1), repeat=2)], 0)
