"""A world's chunks, and the only code that changes them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.chunks import Blank, Chunk, ChunkSource, by_chunk, gather_layer, join_rows
from tilewright.engine.world.history import Edit, RowPatch
from tilewright.engine.world.transaction import Transaction


@dataclass(frozen=True)
class CellsChanged:
    layer: str
    box: Box


@dataclass(frozen=True)
class RowsChanged:
    table: str
    removed: Array
    added: Array


@dataclass(frozen=True)
class ValueChanged:
    name: str
    before: Any
    after: Any


Change = CellsChanged | RowsChanged | ValueChanged


class Store:
    """Given a `blank`, the world is sparse: a chunk is made when it is first written to."""

    def __init__(self, shape: Index, load: ChunkSource, blank: Blank | None = None) -> None:
        self.shape = shape
        self.chunks: dict[Index, Chunk] = {}
        self.values: dict[str, Any] = {}  # immutable, and about the world as a whole
        self.writes = 0
        self.touched: dict[Index, int] = {}  # every chunk written to since opening, with `writes` as it then was
        self.listeners: list[Callable[[Change], None]] = []
        self.arrival_listeners: list[Callable[[Chunk], None]] = []
        self.first_handles: dict[tuple[str, Index], int] = {}
        self._load = load
        self._blank = blank
        self._unannounced: list[Change] | None = None
        self._open: list[Transaction] = []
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

    def array(self, layer: str, key: Index) -> Array:
        """A chunk's layer in a sparse world, to read now and not to keep."""
        holder = self.chunks.get(key) or self._blank
        assert holder
        return holder.layers[layer]

    def read_cells(self, layer: str, cells: Array, fill: np.generic) -> Array:
        """The values at (n, 3) scattered cells."""
        values = np.full(len(cells), fill)
        for key, places in by_chunk(cells, self.shape):
            if chunk := self.chunk(key):
                values[places] = chunk.layers[layer][tuple((cells[places] % self.shape).T)]
        return values

    def find(self, table: str, handles: Array) -> dict[Index, Array]:
        """The rows with these handles that exist now, by chunk."""
        handles = handles[(handles > 0) & (handles < self._next_handle)]
        homes = self._homes[handles]
        found = {}
        for number in np.unique(homes).tolist() if self._keys else ():
            rows = self.chunks[self._keys[number]].tables[table]
            if len(rows):
                wanted = handles[homes == number]
                near = rows.take(np.searchsorted(rows["handle"], wanted), mode="clip")
                if (present := near["handle"] == wanted).any():
                    found[self._keys[number]] = near[present]
        return found

    def write(self, layer: str, box: Box, values: Array) -> None:
        """Writes a box of a layer. Cells of chunks that cannot exist are passed over."""
        self.require_transaction()
        written = False
        for key, in_chunk, in_box in box.parts(self.shape):
            written |= self._put(layer, key, in_chunk, values[in_box])
        if written:
            self._announce(CellsChanged(layer, box))

    def write_cells(self, layer: str, cells: Array, values: Array | np.generic) -> None:
        """Writes one value, or one each, to (n, 3) scattered cells."""
        self.require_transaction()
        each = np.broadcast_to(values, len(cells))
        for key, places in by_chunk(cells, self.shape):
            if self._put(layer, key, tuple((cells[places] % self.shape).T), each[places]):
                self._announce(CellsChanged(layer, Box.around(cells[places])))

    def exchange_rows(self, table: str, key: Index, removed: Array, added: Array) -> None:
        self.require_transaction().tables.setdefault((table, key), self._made(key).tables[table])
        self._apply_rows(RowPatch(table, key, removed, added))

    def set_value(self, name: str, value: Any) -> None:
        before = self.values[name]
        self.require_transaction().values.setdefault(name, before)
        if value != before:
            self.values[name] = value
            self._announce(ValueChanged(name, before, value))

    @property
    def editing(self) -> bool:
        return bool(self._open)

    def require_transaction(self) -> Transaction:
        if not self._open:
            raise TilewrightError('A world can only be changed inside an edit. Use: with world.edit("Name"): ...')
        return self._open[-1]

    def begin(self, name: str) -> None:
        self._open.append(Transaction(name))

    def commit(self) -> Edit | None:
        """Ends the innermost transaction. The outermost gives an edit, unless nothing ended up different."""
        transaction = self._open.pop()
        if self._open:
            self._open[-1].absorb(transaction)
            return None
        edit = transaction.difference(self.chunks, self.values)
        self._share_blank_layers(edit)
        return edit if edit.cells or edit.rows or edit.values else None

    def roll_back(self) -> None:
        self.apply(self._open.pop().difference(self.chunks, self.values).reversed())

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """For an operation inside an edit that may be refused part of the way through."""
        self.begin(self.require_transaction().name)
        try:
            yield
        except BaseException:
            self.roll_back()
            raise
        self.commit()

    @contextmanager
    def filling(self) -> Iterator[None]:
        """For giving a new world its first contents, which nothing can take back."""
        self.begin("")
        try:
            yield
        finally:
            self._open.pop()

    @contextmanager
    def announcing_later(self) -> Iterator[None]:
        """Listeners hear of the changes when all are made, and of each value only where it ends up."""
        if self._unannounced is not None:
            yield
            return
        changes: list[Change] = []
        self._unannounced, before = changes, dict(self.values)
        try:
            yield
        finally:
            self._unannounced = None
            values = [ValueChanged(name, old, now) for name, old in before.items() if old != (now := self.values[name])]
            for change in (*values, *(change for change in changes if not isinstance(change, ValueChanged))):
                self._announce(change)

    def apply(self, edit: Edit) -> None:
        with self.announcing_later():
            self.values.update((value.name, value.after) for value in edit.values)
            for patch in edit.cells:
                self._own(patch.layer, patch.key).put(patch.cells, patch.after)
                box = Box.around(np.array(np.unravel_index(patch.cells, self.shape)).T)
                self._announce(CellsChanged(patch.layer, box.moved(Box.of_chunk(patch.key, self.shape).low)))
            for rows in edit.rows:
                self._apply_rows(rows)
            self._share_blank_layers(edit)

    def _made(self, key: Index) -> Chunk:
        if self._blank and key not in self.chunks:
            self.adopt(self._blank.chunk(key))
        return self.chunks[key]

    def _touch(self, key: Index) -> Chunk:
        self.touched[key] = self.writes = self.writes + 1
        return self._made(key)

    def _own(self, layer: str, key: Index) -> Array:
        layers = self._touch(key).layers
        if not layers[layer].flags.writeable:
            layers[layer] = layers[layer].copy()
        return layers[layer]

    def _put(self, layer: str, key: Index, where: Any, values: Array) -> bool:
        holder = self.chunk(key) or self._blank
        if holder is None or ((before := holder.layers[layer])[where] == values).all():
            return False
        if (layer, key) not in (kept := self._open[-1].layers):
            kept[layer, key] = before.copy() if before.flags.writeable else before
        self._own(layer, key)[where] = values
        return True

    def _share_blank_layers(self, edit: Edit) -> None:
        if self._blank:
            for patch in edit.cells:
                layers, blank = self.chunks[patch.key].layers, self._blank.layers[patch.layer]
                if patch.after[0] == blank[0, 0, 0] and np.array_equal(layers[patch.layer], blank):
                    layers[patch.layer] = blank

    def _apply_rows(self, patch: RowPatch) -> None:
        tables = self._touch(patch.key).tables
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

    def _announce(self, change: Change) -> None:
        if self._unannounced is not None:
            self._unannounced.append(change)
            return
        for listener in self.listeners:
            listener(change)
