"""Runs of a stream that many instances share, stored once and freed when the last user leaves."""

import numpy as np

from tilewright.engine.arrays import Array, spans, starts_of
from tilewright.engine.gpu.buffers import Arena
from tilewright.engine.world.batch import NO_KEY, Pack


class SharedRuns:
    """Columns are sorted by key. The run of NO_KEY is empty, starts at 0, and is never freed."""

    def __init__(self, texel_format: int) -> None:
        self.arena = Arena(texel_format)
        self._keys = np.array([NO_KEY], np.int64)
        self._starts = np.zeros(1, np.intp)
        self._counts = np.zeros(1, np.intp)
        self._users = np.ones(1, np.intp)
        self._promised = np.zeros(1, np.intp)  # the last ticket under which a build was told that the run is here

    def promise(self, ticket: int) -> Array:
        """The keys of the runs in use. They stay until `collect` is told that this ticket is settled."""
        used = self._users > 0
        self._promised[used] = ticket
        return self._keys[used]

    def add(self, pack: Pack) -> None:
        fresh = self._keys.take(np.searchsorted(self._keys, pack.keys), mode="clip") != pack.keys
        if not fresh.any():
            return
        keys, counts = pack.keys[fresh], pack.counts[fresh]
        data = pack.data if fresh.all() else pack.data.take(spans(starts_of(pack.counts)[fresh], counts), 0)
        starts = self.arena.add(data) + starts_of(counts)
        order = np.argsort(keys)
        places = np.searchsorted(self._keys, keys[order])
        self._keys = np.insert(self._keys, places, keys[order])
        self._starts = np.insert(self._starts, places, starts[order])
        self._counts = np.insert(self._counts, places, counts[order])
        self._users = np.insert(self._users, places, 0)
        self._promised = np.insert(self._promised, places, 0)

    def use(self, keys: Array, change: int) -> Array:
        """Counts a user more or fewer for each key, and gives the starts of their runs."""
        places = np.searchsorted(self._keys, keys)
        np.add.at(self._users, places, change)
        return self._starts[places]

    def collect(self, oldest_open_ticket: int) -> None:
        dead = (self._users == 0) & (self._promised < oldest_open_ticket)
        if dead.any():
            for start, count in zip(self._starts[dead].tolist(), self._counts[dead].tolist(), strict=True):
                self.arena.ranges.give_back(start, count)
            columns = self._keys, self._starts, self._counts, self._users, self._promised
            self._keys, self._starts, self._counts, self._users, self._promised = (column[~dead] for column in columns)
