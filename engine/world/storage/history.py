"""Edits as plain data, and the list of them that undo walks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct, field

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.spill import Spilled, SpillFile

PATCH_BYTES = 600  # what a patch costs beside the contents of its arrays


class CellPatch(Struct, frozen=True):
    """The cells of one layer of one chunk that an edit changed, by flat index."""

    layer: str
    key: Index
    cells: Array
    before: Array
    after: Array

    def box(self, chunk_shape: Index) -> Box:
        box = Box.around(np.array(np.unravel_index(self.cells, chunk_shape)).T)
        return box.moved(Box.of_chunk(self.key, chunk_shape).low)


class RowPatch(Struct, frozen=True):
    """The rows that an edit took out of one table of one chunk, and those it put in."""

    table: str
    key: Index
    before: Array
    after: Array


class ValuePatch(Struct, frozen=True):
    """One of the immutable values that belong to a world as a whole."""

    name: str
    before: Any
    after: Any


Patches = tuple[list[CellPatch], list[RowPatch]]


class Edit:
    """An old one keeps its arrays on disk, and reads them each time that they are asked for."""

    __slots__ = ("_patches", "name", "values")

    def __init__(self, name: str, cells: list[CellPatch], rows: list[RowPatch], values: list[ValuePatch]) -> None:
        self.name = name
        self.values = values
        self._patches: Patches | Spilled[Patches] = cells, rows

    @property
    def patches(self) -> Patches:
        return self._patches if isinstance(self._patches, tuple) else self._patches.read()

    @property
    def held_bytes(self) -> int:
        if not isinstance(self._patches, tuple):
            return 0
        cells, rows = self._patches
        total = 0
        for patch in cells:
            total += PATCH_BYTES + patch.cells.nbytes + 2 * patch.after.nbytes
        for exchange in rows:
            total += PATCH_BYTES + exchange.before.nbytes + exchange.after.nbytes
        return total

    def spill(self, file: SpillFile) -> bool:
        spilled = file.put(self.patches)
        self._patches = spilled or self._patches
        return spilled is not None

    def reversed(self) -> "Edit":
        cells, rows = self.patches
        return Edit(
            self.name,
            [CellPatch(p.layer, p.key, p.cells, p.after, p.before) for p in reversed(cells)],
            [RowPatch(p.table, p.key, p.after, p.before) for p in reversed(rows)],
            [ValuePatch(p.name, p.after, p.before) for p in reversed(self.values)],
        )

    def following(self, earlier: "Edit | None") -> "Edit":
        if earlier is None:
            return self
        (first_cells, first_rows), (cells, rows) = earlier.patches, self.patches
        return Edit(self.name, first_cells + cells, first_rows + rows, earlier.values + self.values)


class History(Struct):
    """The first `position` edits are in effect; the rest have been undone.

    `amendment` is what changed files have done to the world since. It is no step of its own, so it leaves the world
    unmodified and redo possible. It becomes part of the next edit, which was made on top of it.
    """

    edits: list[Edit] = field(default_factory=list)
    position: int = 0
    saved: Edit | None = None
    saves: int = 0
    amendment: Edit | None = None
    budget: int = 32 << 20  # bytes; past it the oldest edits spill to disk
    held_bytes: int = 0
    listeners: list[Callable[[], None]] = field(default_factory=list)  # told of each edit, undo, redo and save
    _spilled: int = 0  # how many have
    _unchanged: int = 0  # how many of the first edits are in the last save
    _file: SpillFile = field(default_factory=SpillFile)

    @property
    def last(self) -> Edit | None:
        return self.edits[self.position - 1] if self.position else None

    @property
    def next(self) -> Edit | None:
        return self.edits[self.position] if self.position < len(self.edits) else None

    @property
    def modified(self) -> bool:
        return self.last is not self.saved

    def record(self, edit: Edit) -> None:
        edit, self.amendment = edit.following(self.amendment), None
        while len(self.edits) > self.position:
            self.held_bytes -= self.edits.pop().held_bytes
        self._spilled, self._unchanged = min(self._spilled, self.position), min(self._unchanged, self.position)
        self.edits.append(edit)
        self.position += 1
        self.tell()
        self.held_bytes += edit.held_bytes
        while self.held_bytes > self.budget:
            oldest = self.edits[self._spilled]
            size = oldest.held_bytes
            if not oldest.spill(self._file):
                break
            self.held_bytes -= size
            self._spilled += 1

    def unsaved_names(self) -> list[str]:
        """Of the edits since the last save, each once."""
        start = min(self._unchanged, self.position)
        undone = self.saved is not (self.edits[start - 1] if start else None)
        return list(dict.fromkeys(["Undo"] * undone + [edit.name for edit in self.edits[start : self.position]]))

    def mark_saved(self) -> None:
        self.saved, self._unchanged = self.last, self.position
        self.saves += 1
        self.tell()

    def tell(self) -> None:
        for listener in self.listeners:
            listener()

    def close(self) -> None:
        self._file.close()
