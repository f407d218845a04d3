"""How one world differs from another. It holds the old values too, so it can be put onto a third."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.merging.ledger import Ledger, Renumbering, Row
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.history import CellPatch


class Entry(NamedTuple):
    before: str
    after: str


@dataclass
class ChunkDifference:
    """One that is absent counts as blank. The layers of an aspect list the same cells."""

    existed: bool = True
    exists: bool = True
    digest: str = ""  # of all that it held before
    cells: dict[str, CellPatch] = field(default_factory=dict)
    removed: list[Row] = field(default_factory=list)
    added: list[Row] = field(default_factory=list)
    beside: list[Row] = field(default_factory=list)  # unchanged objects that share a slot with those

    def __bool__(self) -> bool:
        return bool(self.cells or self.removed or self.added) or self.existed != self.exists


@dataclass
class Difference:
    shape: Index  # of its chunks
    chunks: dict[Index, ChunkDifference] = field(default_factory=dict)
    entries: dict[str, dict[str, Entry]] = field(default_factory=dict)  # by table and key
    unread: list[str] = field(default_factory=list)  # what differs too, but could not be compared
    legend: Any = None  # see `Ledger.common_numbers`

    def __bool__(self) -> bool:
        return bool(self.chunks or self.entries or self.unread)

    def cells_of(self, key: Index, flat: Array) -> Array:
        return np.stack(np.unravel_index(flat, self.shape), 1) + Box.of_chunk(key, self.shape).low

    def renumbered(self, numbers: Renumbering) -> "Difference":
        def patch(old: CellPatch) -> CellPatch:
            change = numbers.get(old.layer)
            return structs.replace(old, before=change(old.before), after=change(old.after)) if change else old

        def rows(old: list[Row]) -> list[Row]:
            if not old or "id" not in numbers:
                return old
            ids = numbers["id"](np.array([row[0] for row in old])).tolist()
            return [(id_, *row[1:]) for id_, row in zip(ids, old, strict=True)]

        chunks = {
            key: replace(
                chunk,
                cells={layer: patch(each) for layer, each in chunk.cells.items()},
                removed=rows(chunk.removed),
                added=rows(chunk.added),
                beside=rows(chunk.beside),
            )
            for key, chunk in self.chunks.items()
        }
        return replace(self, chunks=chunks)


def compare(
    before: Ledger, after: Ledger, keys: Iterable[Index] | None = None, tables: Iterable[str] | None = None
) -> Difference:
    """Everything, or only these chunks and tables. It reads no chunk that is stored alike in both."""
    shape, (legend, numbers) = before.store.shape, before.common_numbers(after)
    difference = Difference(shape, legend=legend, unread=before.beyond(after) if keys is None else [])
    for key in sorted({*before.chunk_keys(shape), *after.chunk_keys(shape)} if keys is None else keys):
        stamps = before.stamp(key), after.stamp(key)
        if stamps[0] is not None and stamps[0] == stamps[1]:
            continue
        old, new = before.read(key, shape), _renumbered(after.read(key, shape), numbers)
        if lock := before.lock(key) or after.lock(key):
            torn = (old is None and before.exists(key)) or (new is None and after.exists(key))
            alike = stamps[0] and stamps[1] and stamps[0][-1] == stamps[1][-1]
            edited_apart = None in stamps and before.lock(key) and after.lock(key)
            if torn or not (alike or edited_apart):
                difference.unread.append(lock)
            if torn:
                continue
        if chunk := _compare_chunks(before, key, old, new, with_objects=not lock):
            difference.chunks[key] = chunk
    for name in before.tables if tables is None else tables:
        suspects = sorted(before.tables[name].suspects(after.tables[name]), key=key_order)
        were, are = before.tables[name].get(suspects), after.tables[name].get(suspects)
        if entries := {key: Entry(were[key], are[key]) for key in suspects if were[key] != are[key]}:
            difference.entries[name] = entries
    return difference


def key_order(key: str) -> tuple[int, str]:
    """Ids by their size, and names by the alphabet."""
    return len(key) - len(key.lstrip("0123456789")), key


def digest_of(ledger: Ledger, chunk: Chunk) -> str:
    digest, rows = 0, chunk.tables[OBJECTS]
    order = np.lexsort([rows[column] for column in ledger.columns])
    for array in (*(chunk.layers[layer] for layer in ledger.fills), *(rows[name][order] for name in ledger.columns)):
        digest = zlib.crc32(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).tobytes(), digest)
    return f"{digest:08x}"


def _renumbered(chunk: Chunk | None, numbers: Renumbering) -> Chunk | None:
    if chunk is None or not numbers:
        return chunk
    rows = chunk.tables[OBJECTS].copy()
    rows["id"] = numbers["id"](rows["id"])
    layers = {name: numbers[name](layer) if name in numbers else layer for name, layer in chunk.layers.items()}
    return Chunk(chunk.key, layers, {OBJECTS: rows})


def _compare_chunks(
    ledger: Ledger, key: Index, old: Chunk | None, new: Chunk | None, *, with_objects: bool
) -> ChunkDifference:
    difference, shape = ChunkDifference(old is not None, new is not None), ledger.store.shape
    were, are = (
        chunk.layers if chunk else {name: np.full(shape, fill) for name, fill in ledger.fills.items()}
        for chunk in (old, new)
    )
    for layers in ledger.aspects.values():
        if len(cells := np.flatnonzero(np.logical_or.reduce([were[name] != are[name] for name in layers]))):
            for name in layers:
                difference.cells[name] = CellPatch(name, key, cells, were[name].take(cells), are[name].take(cells))
    first, second = (ledger.rows(chunk.tables[OBJECTS]) if chunk and with_objects else [] for chunk in (old, new))
    if first != second:
        had, has = Counter(first), Counter(second)
        difference.removed, difference.added = sorted((had - has).elements()), sorted((has - had).elements())
        slots = set(map(ledger.slot, difference.removed + difference.added))
        difference.beside = sorted(row for row in (had & has).elements() if ledger.slot(row) in slots)
    if difference and old:
        difference.digest = digest_of(ledger, old)
    return difference
