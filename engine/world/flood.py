"""Breadth-first search over numbered places, a whole wave at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from tilewright.engine.arrays import Array

UNSEEN = np.iinfo(np.int32).max


def waves(seen: Array, seeds: Array, onward: Callable[[Array], Array]) -> Iterator[Array]:
    """Each wave of places, in the order in which a queue would take them. `onward` gives all their neighbours.

    `seen` is int32 and starts as UNSEEN. It ends up holding how many places were offered before each one first was.
    """
    offered, count = seeds, max(int((seen + 1).max()), 0)  # after those of an earlier search; UNSEEN overflows
    while True:
        turns = np.arange(count, count := count + len(offered), dtype=np.int32)
        np.minimum.at(seen, offered, turns)
        if not len(wave := offered.compress(seen.take(offered) == turns)):
            return
        yield wave
        offered = onward(wave)
