"""Runs of a stream that many instances share, stored once and freed when the last user leaves."""

import numpy as np

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.gpu.buffers import Arena
from tilewright.engine.world.batch import NO_KEY, Pack

# The rows of the table. A run without users stays until the build with its TICKET, and all before it, are settled.
START, COUNT, USERS, TICKET = range(4)
VACANT = -1  # as USERS


class SharedRuns:
    """Each run has a slot, a column of the table that is its own for life.

    The run of NO_KEY is empty, starts at 0, and is never freed.
    """

    def __init__(self, texel_format: int) -> None:
        self.arena = Arena(texel_format)
        self._keys, self._slots = np.array([NO_KEY], np.int64), np.zeros(1, np.int32)  # sorted by key
        self._table = np.array([[0], [0], [1], [0]], np.int32)
        self._last_promise = 0
        self._has_unused = False

    def promise(self, ticket: int) -> Array:
        """The keys of the runs in use. They stay until `collect` is told that this ticket is settled."""
        self._last_promise = ticket
        return self._keys[self._table[USERS].take(self._slots) > 0] if self._has_unused else self._keys

    def add(self, pack: Pack, ticket: int = 0) -> None:
        """Until they have a user, the runs stay only as long as the ticket is open."""
        places = self._keys.searchsorted(pack.keys)
        fresh = self._keys.take(places, mode="clip") != pack.keys
        tickets, held = self._table[TICKET], self._slots.take(places[~fresh])
        tickets.put(held, np.maximum(tickets.take(held), ticket))
        if not fresh.any():
            return
        keys, counts, data = pack.keys[fresh], pack.counts[fresh], pack.data
        if not fresh.all():
            pieces = _joined(starts_of(pack.counts)[fresh], counts)
            data = np.concatenate([data[start : start + count] for start, count in pieces])
        starts, slots = self.arena.add(data) + starts_of(counts), self._vacant_slots(len(keys))
        for row, values in zip(self._table, (starts, counts, 0, ticket), strict=True):
            row.put(slots, values)
        joined = np.concatenate([self._keys, keys])
        order = joined.argsort(kind="stable")  # which is quick on runs that are sorted already
        self._keys, self._slots = joined.take(order), np.concatenate([self._slots, slots], dtype=np.int32).take(order)
        self._has_unused = True

    def find(self, keys: Array) -> tuple[Array, Array]:
        """The starts of their runs, and their slots."""
        slots = self._slots.take(self._keys.searchsorted(keys))
        return self._table[START].take(slots), slots

    def use(self, slots: Array) -> None:
        np.add.at(self._table[USERS], slots, np.int32(1))

    def release(self, slots: Array) -> None:
        np.subtract.at(self._table[USERS], slots, np.int32(1))
        self._table[TICKET].put(slots, self._last_promise)
        self._has_unused = True

    def collect(self, oldest_open_ticket: int) -> None:
        if not self._has_unused:
            return
        unused = np.flatnonzero(self._table[USERS] == 0)
        dead = unused[self._table[TICKET, unused] < oldest_open_ticket]
        self._has_unused = len(dead) < len(unused)
        if len(dead):
            dead = dead[self._table[START, dead].argsort()]
            for start, count in _joined(self._table[START, dead], self._table[COUNT, dead]):
                self.arena.ranges.give_back(start, count)
            self._table[USERS, dead] = VACANT
            held = self._table[USERS].take(self._slots) != VACANT
            self._keys, self._slots = self._keys[held], self._slots[held]

    def _vacant_slots(self, count: int) -> Array:
        if len(self._keys) + count > self._table.shape[1]:
            self._table = np.pad(self._table, ((0, 0), (0, len(self._keys) + count)), constant_values=VACANT)
        return np.flatnonzero(self._table[USERS] == VACANT)[:count]


def _joined(starts: Array, counts: Array) -> list[list[int]]:
    """Ascending ranges as (start, count), with those that touch made one."""
    firsts = np.flatnonzero(np.concatenate([[True], starts[1:] != (starts + counts)[:-1]]))
    return np.stack([starts[firsts], np.add.reduceat(counts, firsts)], 1).tolist()
