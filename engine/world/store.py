"""A world's chunks, and the only code that changes them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.chunks import Chunk, ChunkSource, gather_layer, join_rows
from tilewright.engine.world.history import CellPatch, Edit, RowPatch


@dataclass(frozen=True)
class CellsChanged:
    layer: str
    box: Box


@dataclass(frozen=True)
class RowsChanged:
    table: str
    removed: Array
    added: Array


Change = CellsChanged | RowsChanged


@dataclass
class _Transaction:
    """What each array held before the transaction first wrote to it."""

    name: str
    layers: dict[tuple[str, Index], Array] = field(default_factory=dict)
    tables: dict[tuple[str, Index], Array] = field(default_factory=dict)


class Store:
    def __init__(self, shape: Index, load: ChunkSource) -> None:
        self.shape = shape
        self.chunks: dict[Index, Chunk] = {}
        self.touched: set[Index] = set()  # every chunk written to since opening
        self.listeners: list[Callable[[Change], None]] = []
        self.arrival_listeners: list[Callable[[Chunk], None]] = []
        self.first_handles: dict[tuple[str, Index], int] = {}
        self._load = load
        self._open: list[_Transaction] = []
        self._next_handle = 1
        self._keys: list[Index] = []
        self._numbers: dict[Index, int] = {}
        self._homes = np.zeros(1024, np.int32)  # by handle: the number of the chunk that last held the row

    def chunk(self, key: Index) -> Chunk | None:
        """The chunk, decoded now if need be. None where the world has none."""
        if key not in self.chunks and (chunk := self._load(key)):
            self.adopt(chunk)
        return self.chunks.get(key)

    def adopt(self, chunk: Chunk) -> None:
        """Takes a decoded chunk whose handles count from 0. One that is already here may hold edits, so it wins."""
        if chunk.key in self.chunks:
            return
        self._numbers[chunk.key] = len(self._keys)
        self._keys.append(chunk.key)
        for name, rows in chunk.tables.items():
            self.first_handles[name, chunk.key] = self._next_handle
            rows = chunk.tables[name] = join_rows([rows])
            rows["handle"] = self.new_handles(len(rows))
            self._homes[rows["handle"]] = self._numbers[chunk.key]
        self.chunks[chunk.key] = chunk
        for listener in self.arrival_listeners:
            listener(chunk)

    def new_handles(self, count: int) -> Array:
        self._next_handle += count
        if self._next_handle > len(self._homes):
            self._homes = np.pad(self._homes, (0, self._next_handle))
        return np.arange(self._next_handle - count, self._next_handle, dtype=np.uint32)

    def read(self, layer: str, box: Box, fill: np.generic) -> Array:
        return gather_layer(layer, box, self.shape, self.chunk, fill)

    def find(self, table: str, handles: Array) -> dict[Index, Array]:
        """The rows with these handles that exist now, by chunk."""
        handles = handles[(handles > 0) & (handles < self._next_handle)]
        homes = self._homes[handles]
        found = {}
        for number in np.unique(homes).tolist():
            rows = self.chunks[self._keys[number]].tables[table]
            if len(rows):
                wanted = handles[homes == number]
                near = rows.take(np.searchsorted(rows["handle"], wanted), mode="clip")
                if (present := near["handle"] == wanted).any():
                    found[self._keys[number]] = near[present]
        return found

    def write(self, layer: str, box: Box, values: Array) -> None:
        """Writes a box of a layer. Cells of absent chunks are passed over."""
        transaction = self.require_transaction()
        for key in box.chunk_keys(self.shape):
            if chunk := self.chunk(key):
                array, whole = chunk.layers[layer], Box.of_chunk(key, self.shape)
                if (layer, key) not in transaction.layers:
                    transaction.layers[layer, key] = array.copy()
                    self.touched.add(key)
                part = box.overlap(whole)
                array[part.within(whole)] = values[part.within(box)]
        self._announce(CellsChanged(layer, box))

    def exchange_rows(self, table: str, key: Index, removed: Array, added: Array) -> None:
        self.require_transaction().tables.setdefault((table, key), self.chunks[key].tables[table])
        self.touched.add(key)
        self._apply_rows(RowPatch(table, key, removed, added))

    @property
    def editing(self) -> bool:
        return bool(self._open)

    def require_transaction(self) -> _Transaction:
        if not self._open:
            raise TilewrightError('A world can only be changed inside an edit. Use: with world.edit("Name"): ...')
        return self._open[-1]

    def begin(self, name: str) -> None:
        self._open.append(_Transaction(name))

    def commit(self) -> Edit | None:
        """Ends the innermost transaction. The outermost gives an edit, unless nothing ended up different."""
        transaction = self._open.pop()
        if self._open:
            outer = self._open[-1]
            outer.layers = transaction.layers | outer.layers
            outer.tables = transaction.tables | outer.tables
            return None
        edit = self._difference(transaction)
        return edit if edit.cells or edit.rows else None

    def roll_back(self) -> None:
        self.apply(self._difference(self._open.pop()).reversed())

    def apply(self, edit: Edit) -> None:
        for patch in edit.cells:
            self.chunks[patch.key].layers[patch.layer].flat[patch.cells] = patch.after
        for patch in edit.cells:
            cells = np.array(np.unravel_index(patch.cells, self.shape)).T + Box.of_chunk(patch.key, self.shape).low
            box = Box(tuple(cells.min(0).tolist()), tuple((cells.max(0) + 1).tolist()))
            self._announce(CellsChanged(patch.layer, box))
        for rows in edit.rows:
            self._apply_rows(rows)

    def _apply_rows(self, patch: RowPatch) -> None:
        tables = self.chunks[patch.key].tables
        rows = tables[patch.table]
        records = rows.view((np.void, rows.itemsize))
        if len(patch.before):
            records = np.delete(records, np.searchsorted(rows["handle"], patch.before["handle"]))
        if len(patch.after):
            added = patch.after[np.argsort(patch.after["handle"])]
            places = np.searchsorted(records.view(rows.dtype)["handle"], added["handle"])
            records = np.insert(records, places, added.view(records.dtype))
            self._homes[added["handle"]] = self._numbers[patch.key]
        tables[patch.table] = records.view(rows.dtype)
        self._announce(RowsChanged(patch.table, patch.before, patch.after))

    def _difference(self, transaction: _Transaction) -> Edit:
        edit = Edit(transaction.name, [], [])
        for (layer, key), before in transaction.layers.items():
            after = self.chunks[key].layers[layer]
            if len(cells := np.flatnonzero(before != after).astype(np.uint32)):
                edit.cells.append(CellPatch(layer, key, cells, before.flat[cells], after.flat[cells]))
        for (table, key), before in transaction.tables.items():
            after = self.chunks[key].tables[table]
            _, old, new = np.intersect1d(before["handle"], after["handle"], assume_unique=True, return_indices=True)
            same = before.take(old) == after.take(new)
            if not same.sum() == len(before) == len(after):
                edit.rows.append(RowPatch(table, key, np.delete(before, old[same]), np.delete(after, new[same])))
        return edit

    def _announce(self, change: Change) -> None:
        for listener in self.listeners:
            listener(change)
