"""Runs of a stream that many instances share, stored once and freed when the last user leaves."""

import numpy as np

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.gpu.buffers import Arena
from tilewright.engine.world.batch import NO_KEY, Pack

# The rows of the table. PROMISED is the last ticket under which a build was told that the run is here.
KEY, START, COUNT, USERS, PROMISED = range(5)


class SharedRuns:
    """Columns are sorted by key. The run of NO_KEY is empty, starts at 0, and is never freed."""

    def __init__(self, texel_format: int) -> None:
        self.arena = Arena(texel_format)
        self._table = np.array([[NO_KEY], [0], [0], [1], [0]], np.int64)
        self._has_unused = False

    def promise(self, ticket: int) -> Array:
        """The keys of the runs in use. They stay until `collect` is told that this ticket is settled."""
        used = self._table[USERS] > 0
        np.putmask(self._table[PROMISED], used, ticket)
        return self._table[KEY].compress(used)

    def add(self, pack: Pack, ticket: int = 0) -> None:
        """Until they have a user, the runs stay only as long as the ticket is open."""
        held = self._table[KEY]
        places = np.minimum(np.searchsorted(held, pack.keys), len(held) - 1)
        fresh = held[places] != pack.keys
        self._table[PROMISED, places[~fresh]] = np.maximum(self._table[PROMISED, places[~fresh]], ticket)
        if not fresh.any():
            return
        keys, counts, data = pack.keys[fresh], pack.counts[fresh], pack.data
        if not fresh.all():
            pieces = _joined(starts_of(pack.counts)[fresh], counts)
            data = np.concatenate([data[start : start + count] for start, count in pieces])
        added = np.zeros((5, len(keys)), np.int64)
        added[KEY], added[START], added[COUNT] = keys, self.arena.add(data) + starts_of(counts), counts
        added[PROMISED] = ticket
        table = np.concatenate([self._table, added], 1)
        self._table, self._has_unused = table.take(np.argsort(table[KEY], kind="stable"), 1), True

    def use(self, keys: Array, change: int) -> Array:
        """Counts a user more or fewer for each key, and gives the starts of their runs."""
        places = self._table[KEY].searchsorted(keys)
        np.add.at(self._table[USERS], places, change)
        self._has_unused |= change < 0
        return self._table[START].take(places)

    def collect(self, oldest_open_ticket: int) -> None:
        if not self._has_unused:
            return
        unused = self._table[USERS] == 0
        dead = unused & (self._table[PROMISED] < oldest_open_ticket)
        self._has_unused = bool((unused != dead).any())
        if dead.any():
            starts, counts = self._table[START : COUNT + 1].compress(dead, 1)
            order = np.argsort(starts)
            for start, count in _joined(starts[order], counts[order]):
                self.arena.ranges.give_back(start, count)
            self._table = self._table.compress(~dead, 1)


def _joined(starts: Array, counts: Array) -> list[list[int]]:
    """Ascending ranges as (start, count), with those that touch made one."""
    firsts = np.flatnonzero(np.concatenate([[True], starts[1:] != (starts + counts)[:-1]]))
    return np.stack([starts[firsts], np.add.reduceat(counts, firsts)], 1).tolist()
