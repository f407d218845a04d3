"""Breadth-first search over numbered places, a whole wave at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from tilewright.engine.arrays import Array

UNSEEN = np.iinfo(np.int32).max


def waves(seen: Array, seeds: Array, onward: Callable[[Array], Array]) -> Iterator[Array]:
    """Each wave of places, in the order in which a queue would take them. `onward` gives all their neighbours.

    `seen` is int32 and starts as UNSEEN. It ends up holding how many places were offered before each one.
    """
    offered, count, fresh = seeds, 0, seen == UNSEEN  # a quarter the size, so it stays in the processor's cache
    while len(offered := offered.compress(fresh.take(offered))):
        turns = np.arange(count, count := count + len(offered), dtype=np.int32)
        seen[offered[::-1]] = turns[::-1]  # of several writes to one place, numpy keeps the last
        fresh[wave := offered.compress(seen.take(offered) == turns)] = False
        yield wave
        offered = onward(wave)
