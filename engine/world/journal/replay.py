"""Makes a journal's steps again, each as an edit that can be undone."""

from collections.abc import Iterator
from math import prod

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.journal.file import JournalFile
from tilewright.engine.world.journal.steps import COUNT, Cells, Rows, Step, by_value, value_type
from tilewright.engine.world.journal.values import codecs_of
from tilewright.engine.world.storage.chunks import by_chunk, chunk_key
from tilewright.engine.world.storage.paging import PagedStore
from tilewright.engine.world.world import World

MOST_ALIKE = 1 << 20  # objects that one patch may add beyond one of each kind
_MALFORMED = (ValueError, TypeError, LookupError, OverflowError, RecursionError)


class Replay:
    """The files may have changed since the edits were made. Then the edits go on top, and `notes` tells of clashes."""

    def __init__(self, world: World, file: JournalFile) -> None:
        self._world, self._file = world, file
        head = file.head()
        if head is None or not 0 < min(head.chunk) <= max(head.chunk) <= 1 << 8:
            raise file.unreadable("its beginning is damaged")
        if head.kind != world.kind:
            raise TilewrightError(f"{world.path} is not the kind of world that these edits were made to.")
        self._shape = head.chunk
        self._seen: dict[tuple[str, Index], Array] = {}  # the cells that have been written, as packed bits
        self._foreign: list[tuple[str, Array, Array]] = []  # layer, cells and values that the edits did not start from
        self._homeless = False

    def steps(self) -> Iterator[None]:
        """Yields after each."""
        for step in self._file.steps(Step):
            try:
                with self._world.store.announcing_later(), self._world.edit(step.name):
                    self._make(step)
            except _MALFORMED as error:
                raise self._file.unreadable(error) from error
            yield

    def notes(self) -> list[str]:
        store, notes = self._world.store, []
        lost = [cells[store.read_cells(layer, cells, found[0]) != found] for layer, cells, found in self._foreign]
        if count := sum(map(len, lost)) and len(np.unique(np.concatenate(lost), axis=0)):
            notes.append(f"They replace later changes to {count:,} tiles. Undo brings those back.")
        if self._homeless:
            notes.append("Some were to places that this world no longer has, and are left out.")
        if self._file.damaged:
            notes.append("The journal is damaged, so the edits after these are lost.")
        return notes

    def _make(self, step: Step) -> None:
        world, store = self._world, self._world.store
        for unknown in step.values.keys() - store.values.keys():
            raise ValueError(f"this world has no {unknown}")
        bounds, values = world.bounds, {}
        for name, codec in codecs_of(world).items():
            if name in step.values:
                values[name] = codec.unpack(world, store.values[name], step.values[name])
                store.set_value(name, values[name])
        bounds = bounds.union(world.bounds)
        for key in step.created:
            self._set_exists(key, True)
        for patch in step.cells:
            self._write(patch, bounds)
        for exchange in step.rows:
            self._exchange(exchange, bounds)
        for key in step.deleted:
            self._set_exists(key, False)
        for name, value in values.items():  # again, since some follow the objects that they belong to
            store.set_value(name, value)

    def _set_exists(self, key: Index, exists: bool) -> None:
        store = self._world.store
        if not isinstance(store, PagedStore) or Box.of_chunk(key, store.shape).overlap(self._world.bounds).empty:
            raise ValueError(f"there can be no region {key}")
        store.set_exists(key, exists)

    def _write(self, patch: Cells, bounds: Box) -> None:
        store, places = self._world.store, np.frombuffer(patch.places, COUNT)
        cells = np.stack(np.unravel_index(places, self._shape), 1) + Box.of_chunk(patch.key, self._shape).low
        held = bounds.holds_each(cells)
        holder = store.holder(chunk_key(cells[held][0].tolist(), store.shape)) if held.any() else None
        self._homeless |= holder is None or not held.all()
        if holder is None:
            return
        kind = holder.layers[patch.layer].dtype
        before, after = (np.frombuffer(data, kind.newbyteorder("<"))[held] for data in (patch.before, patch.after))
        cells, places = cells[held], places[held]
        found = store.read_cells(patch.layer, cells, holder.layers[patch.layer].flat[0])
        seen = np.unpackbits(self._seen.get((patch.layer, patch.key), np.zeros(prod(self._shape) // 8 + 1, np.uint8)))
        if (foreign := (found != before) & (seen[places] == 0)).any():
            self._foreign.append((patch.layer, cells[foreign], found[foreign]))
        seen[places] = 1
        self._seen[patch.layer, patch.key] = np.packbits(seen)
        store.write_cells(patch.layer, cells, after)

    def _exchange(self, patch: Rows, bounds: Box) -> None:
        world, store = self._world, self._world.store
        values, counts = np.frombuffer(patch.rows, value_type(world.object_type)), np.frombuffer(patch.counts, COUNT)
        if len(counts) != len(values) or counts.sum(dtype=np.int64) > len(values) + MOST_ALIKE:
            raise ValueError("its objects do not add up")
        rows = np.zeros(len(values), world.object_type)
        for column in values.dtype.names or ():
            rows[column] = values[column]
        inside = world.inside(rows, bounds)
        self._homeless |= bool(counts[~inside].any())
        rows, counts = rows[inside], counts[inside]
        for key, places in by_chunk(world.cells_of(rows), store.shape):
            if (holder := store.holder(key)) is None:
                self._homeless = True
                continue
            world._require_objects(key)
            removed, added = _difference(holder.tables[patch.table], rows[places], counts[places])
            added["handle"] = store.new_handles(len(added))
            store.exchange_rows(patch.table, key, removed, added)


def _difference(table: Array, wanted: Array, counts: Array) -> tuple[Array, Array]:
    """The rows to take out and to put in, for a table to hold just so many of each."""
    present, kinds = by_value(table), by_value(wanted)
    order = np.argsort(present, kind="stable")
    starts, ends = (np.searchsorted(present[order], kinds, side) for side in ("left", "right"))
    surplus = np.zeros(len(table) + 1, np.intp)
    np.add.at(surplus, np.minimum(starts + counts, ends), 1)
    np.add.at(surplus, ends, -1)
    return table[np.sort(order[surplus.cumsum()[:-1] > 0])], np.repeat(wanted, np.maximum(counts - (ends - starts), 0))
