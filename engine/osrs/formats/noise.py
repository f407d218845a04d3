"""The heights that the client makes up for ground tiles that store none."""

import numpy as np

from tilewright.engine.arrays import Array

_ONE = 65536
# Cosine easing at each quarter of a noise cell, in 65536ths.
_QUARTER_WEIGHTS = np.array([0, 9598, 32768, 55938], np.int32)


def generated_heights(x0: int, y0: int, width: int, length: int) -> Array:
    """Height bytes, 10..60, indexed [x, y], for the block whose south-west world tile is (x0, y0)."""
    u, v = x0 + 932731, y0 + 556238
    coarse = _octave(u + 45365, v + 91923, width, length, 4) - 128
    medium = _octave(u + 10294, v + 37821, width, length, 2) - 128
    fine = _blurred(u, v, width, length) - 128
    heights: Array = ((coarse + (medium >> 1) + (fine >> 2)) * 0.3).astype(np.int32) + 35
    return heights.clip(10, 60)


def _octave(u: int, v: int, width: int, length: int, period: int) -> Array:
    cells = _blurred(u // period, v // period, width // period + 3, length // period + 3)
    along_x = _stretch(cells, u % period, width, period)
    return _stretch(along_x.T, v % period, length, period).T


def _stretch(cells: Array, first: int, count: int, period: int) -> Array:
    """Eases from each row to the next in `period` steps, and keeps `count` rows from step `first`."""
    weights = _QUARTER_WEIGHTS[:: 4 // period, None]
    steps: Array = (cells[:-1, None] * (_ONE - weights) >> 16) + (cells[1:, None] * weights >> 16)
    return steps.reshape(len(steps) * period, cells.shape[1])[first : first + count]


def _blurred(u: int, v: int, width: int, length: int) -> Array:
    hashes = _hashes(u - 1, v - 1, width + 2, length + 2)
    beside = hashes[:-2] + hashes[2:]
    edges = beside[:, 1:-1] + hashes[1:-1, :-2] + hashes[1:-1, 2:]
    corners = beside[:, :-2] + beside[:, 2:]
    blurred: Array = (hashes[1:-1, 1:-1] >> 2) + (edges >> 3) + (corners >> 4)
    return blurred


def _hashes(u: int, v: int, width: int, length: int) -> Array:
    # Only the low 27 bits reach the result, so 32-bit arithmetic may wrap.
    seeds = np.arange(u, u + width).astype(np.int32)[:, None] + np.arange(v, v + length).astype(np.int32) * 57
    seeds ^= seeds << 13
    hashes: Array = (seeds * (seeds * seeds * 15731 + 789221) + 1376312589) >> 19 & 255
    return hashes
