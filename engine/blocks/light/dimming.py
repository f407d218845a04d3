"""Translucency as a byte. Levels are whole numbers, so there are only about a hundred ways to dim them."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import MOST_LIGHT

_SLACK = 1e-7  # 5 * (1 - 0.9) is a half, which rounds up, though in floats it falls just short
_SHARES = np.unique([(kept - 0.5) / level for level in range(1, MOST_LIGHT + 1) for kept in range(1, level + 1)])

# DIMMED[dimming, level] is what is left of a level on entering a cell. Dimming 0 is clear.
DIMMED = (np.append(_SHARES[::-1], 0)[:, None] * np.arange(MOST_LIGHT + 1) + 0.5 + _SLACK).astype(np.uint8)


def dimming_of(passed: Array) -> Array:
    """The row of DIMMED for cells that let in this share of the light."""
    return (len(_SHARES) - np.searchsorted(_SHARES, passed + _SLACK)).astype(np.uint8)
