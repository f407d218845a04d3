"""Where a scattered set would stand on an endless empty plain. Brushing only uncovers this, so order cannot matter."""

from functools import lru_cache

import numpy as np

from tilewright.engine.arrays import Array

PERIOD = 128  # tiles after which the places repeat. Which are used, and for what, never does
FULLEST = 0.58  # the share of the ground that squares dropped at random can cover
NOTHING = -1
Size = tuple[int, int]


@lru_cache(maxsize=8)
def pattern(claims: tuple[Size, ...], shares: tuple[float, ...], seed: int) -> Array:
    """At each tile, the number of the claim whose low corner is there. None overlap, and the counts follow `shares`."""
    areas = np.prod(claims, 1)
    count = PERIOD**2 * (FULLEST if areas.max() > 1 else 1) / (areas @ shares)
    places, taken = np.full((PERIOD, PERIOD), NOTHING, np.int16), np.zeros((PERIOD, PERIOD), bool)
    random = np.random.default_rng(seed % 2**63)
    # The large go first, or they would find no gaps.
    for number in np.argsort(-areas, kind="stable").tolist():
        size, wanted = claims[number], max(round(count * shares[number]), 1)
        ranks = random.permutation(PERIOD**2).reshape(PERIOD, PERIOD).astype(np.int16) + 1
        while wanted and (free := ranks * ~_spread(taken, size, -1)).any():
            best = (free == _spread(_spread(free, size, 1), size, -1)) & (free > 0)
            best &= free >= np.sort(free[best])[-wanted:][0]
            places[best] = number
            taken |= _spread(best, size, 1)
            wanted -= int(best.sum())
    return places


def _spread(values: Array, size: Size, way: int) -> Array:
    """The greatest within a rectangle that ends at each tile or, for -1, begins there."""
    for axis, side in enumerate(size):
        done = 1
        while done < side:
            step = min(done, side - done)
            values, done = np.maximum(values, np.roll(values, step * way, axis)), done + step
    return values
