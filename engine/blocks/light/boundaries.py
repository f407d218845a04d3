"""Which boundaries between cells are shut, and how far the sky falls through the open ones."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.light.dimming import DIMMED
from tilewright.engine.blocks.sides import ALL_SIDES, BACK, BOTTOM, FRONT, LEFT, RIGHT, TOP

SEALED = ALL_SIDES + 1  # set beside the sides of a cell whose own six are all opaque


def shut_sides(closed: Array) -> Array:
    """The sides closed by a cell or by its neighbour, for all but the outermost cells of a block."""
    own = closed.reshape(-1)
    shut = own | (own + 1) & SEALED
    _, height, depth = closed.shape
    # A side's bit is twice or half that of the side facing it. Steps that wrap around spoil only outermost cells.
    for step, ahead, behind in ((depth, TOP, BOTTOM), (-1, FRONT, BACK), (-height * depth, LEFT, RIGHT)):
        here, there = (np.s_[:-step], np.s_[step:]) if step > 0 else (np.s_[-step:], np.s_[:step])
        shut[here] |= (own[there] & behind) >> 1
        shut[there] |= (own[here] & ahead) * 2
    return shut.reshape(closed.shape)[1:-1, 1:-1, 1:-1]


def fallen_sky(above: Array, shut: Array, dimming: Array) -> Array:
    """The sky that reaches each cell straight down its column, given the layer of it just above the block."""
    reached = ((shut & TOP) == 0).view(np.uint8)
    step = 1
    while step < reached.shape[1]:
        reached[:, :-step] = reached[:, :-step] & reached[:, step:]
        step *= 2
    sky, top = reached * above, reached.shape[1]
    if dimming.any():
        for y in np.flatnonzero((reached * dimming).any(0).any(1))[::-1].tolist():
            sky[:, y + 1 : top] = reached[:, y + 1 : top] * above
            above, top = DIMMED[dimming[:, y : y + 1], above], y + 1
        sky[:, :top] = reached[:, :top] * above
    return sky
