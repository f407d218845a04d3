"""Edits as plain data, and the list of them that undo walks."""

from dataclasses import dataclass, field
from typing import Any

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index


@dataclass(frozen=True)
class CellPatch:
    """The cells of one layer of one chunk that an edit changed, by flat index."""

    layer: str
    key: Index
    cells: Array
    before: Array
    after: Array


@dataclass(frozen=True)
class RowPatch:
    """The rows that an edit took out of one table of one chunk, and those it put in."""

    table: str
    key: Index
    before: Array
    after: Array


@dataclass(frozen=True)
class ValuePatch:
    """One of the immutable values that belong to a world as a whole."""

    name: str
    before: Any
    after: Any


@dataclass(frozen=True, eq=False)
class Edit:
    name: str
    cells: list[CellPatch]
    rows: list[RowPatch]
    values: list[ValuePatch] = field(default_factory=list)

    def reversed(self) -> "Edit":
        return Edit(
            self.name,
            [CellPatch(p.layer, p.key, p.cells, p.after, p.before) for p in reversed(self.cells)],
            [RowPatch(p.table, p.key, p.after, p.before) for p in reversed(self.rows)],
            [ValuePatch(p.name, p.after, p.before) for p in reversed(self.values)],
        )

    def following(self, earlier: "Edit | None") -> "Edit":
        if earlier is None:
            return self
        return Edit(self.name, earlier.cells + self.cells, earlier.rows + self.rows, earlier.values + self.values)


@dataclass
class History:
    """The first `position` edits are in effect; the rest have been undone.

    `amendment` is what changed files have done to the world since. It is no step of its own, so it leaves the world
    unmodified and redo possible. It becomes part of the next edit, which was made on top of it.
    """

    edits: list[Edit] = field(default_factory=list)
    position: int = 0
    saved: Edit | None = None
    amendment: Edit | None = None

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
        self.edits[self.position :] = [edit.following(self.amendment)]
        self.amendment = None
        self.position += 1

    def mark_saved(self) -> None:
        self.saved = self.last
