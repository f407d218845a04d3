"""The only code that changes a world's chunks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.changes import CHUNKS, Announcer, CellsChanged, Change, RowsChanged, ValueChanged
from tilewright.engine.world.storage.chunks import Blank, Chunk, by_chunk
from tilewright.engine.world.storage.history import CellPatch, Edit, RowPatch
from tilewright.engine.world.storage.holdings import Holdings
from tilewright.engine.world.storage.transaction import Transaction

__all__ = ["CHUNKS", "CellsChanged", "Change", "RowsChanged", "Store", "ValueChanged"]


class Store(Holdings, Announcer):
    def __init__(self, shape: Index, blank: Blank | None = None) -> None:
        Holdings.__init__(self, shape, blank)
        Announcer.__init__(self)
        self.writes = 0
        self.touched: dict[Index, int] = {}  # every chunk written to since opening, with `writes` as it then was
        # Each is given an edit's change of rows with the table before and after it, and may set values to go with it.
        self.exchange_followers: list[Callable[[RowsChanged, Array, Array], None]] = []
        self.before_write: Callable[[], None] | None = None  # of an edit to a chunk; it may raise
        self.opener: Callable[[], None] | None = None  # begins a transaction for a write that comes without one
        self._open: list[Transaction] = []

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
        if self.before_write:
            self.before_write()
        kept = self.require_transaction().tables
        kept.setdefault((table, key), before := self._made(key).tables[table])
        self._apply_rows(RowPatch(table, key, removed, added))
        for follow in self.exchange_followers:
            follow(RowsChanged(table, removed, added), before, self.chunks[key].tables[table])

    def set_value(self, name: str, value: Any) -> None:
        before = self.values[name]
        self.require_transaction().values.setdefault(name, before)
        if value != before:
            self.values[name] = value
            self._announce(ValueChanged(name, before, value))

    @property
    def editing(self) -> bool:
        return bool(self._open)

    @property
    def depth(self) -> int:
        return len(self._open)

    def require_transaction(self) -> Transaction:
        if self.opener and not self._open:
            self.opener()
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
        cells, rows = edit.patches
        self._share_blank_layers(cells)
        return edit if cells or rows or edit.values else None

    def roll_back(self) -> None:
        self.apply(self._open.pop().difference(self.chunks, self.values).reversed())

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """For an operation inside an edit that may be refused part of the way through."""
        self.begin(self.require_transaction().name)
        try:
            yield
        except BaseException:
            if self.editing:  # the whole edit may have been taken back while long work paused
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

    def apply(self, edit: Edit) -> None:
        cells, exchanges = edit.patches
        with self.announcing_later():
            self.values.update((value.name, value.after) for value in edit.values)
            for patch in cells:
                self._own(patch.layer, patch.key).put(patch.cells, patch.after)
                self._announce(CellsChanged(patch.layer, patch.box(self.shape)))
            for rows in exchanges:
                self._apply_rows(rows)
            self._share_blank_layers(cells)

    def _touch(self, key: Index) -> Chunk:
        chunk = self._made(key)
        self.touched[key] = self.writes = self.writes + 1
        return chunk

    def _own(self, layer: str, key: Index) -> Array:
        layers = self._touch(key).layers
        if not layers[layer].flags.writeable:
            layers[layer] = layers[layer].copy()
        return layers[layer]

    def _put(self, layer: str, key: Index, where: Any, values: Array) -> bool:
        if self.before_write:
            self.before_write()
        holder = self.chunk(key) or self._blank
        if holder is None or ((before := holder.layers[layer])[where] == values).all():
            return False
        if (layer, key) not in (kept := self._open[-1].layers):
            kept[layer, key] = before.copy() if before.flags.writeable else before
        self._own(layer, key)[where] = values
        return True

    def _share_blank_layers(self, patches: list[CellPatch]) -> None:
        if self._blank:
            for patch in patches:
                layers, blank = self.chunks[patch.key].layers, self._blank.layers[patch.layer]
                if patch.after[0] == blank[0, 0, 0] and np.array_equal(layers[patch.layer], blank):
                    layers[patch.layer] = blank

    def _apply_rows(self, patch: RowPatch) -> None:
        chunk = self._touch(patch.key)
        rows = chunk.tables[patch.table]
        records = rows.view((np.void, rows.itemsize))
        if len(patch.before):
            records = np.delete(records, np.searchsorted(rows["handle"], patch.before["handle"]))
        if len(patch.after):
            added = patch.after[np.argsort(patch.after["handle"])]
            places = np.searchsorted(records.view(rows.dtype)["handle"], added["handle"])
            records = np.insert(records, places, added.view(records.dtype))
            self._homes[added["handle"]] = self._numbers[patch.key]
        self._replace_table(chunk, patch.table, records.view(rows.dtype))
        self._announce(RowsChanged(patch.table, patch.before, patch.after))

    def _replace_table(self, chunk: Chunk, table: str, rows: Array) -> None:
        chunk.tables[table] = rows
