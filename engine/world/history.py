"""Edits as plain data, and the list of them that undo walks."""

from dataclasses import dataclass, field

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


@dataclass(frozen=True, eq=False)
class Edit:
    name: str
    cells: list[CellPatch]
    rows: list[RowPatch]

    def reversed(self) -> "Edit":
        return Edit(
            self.name,
            [CellPatch(p.layer, p.key, p.cells, p.after, p.before) for p in self.cells],
            [RowPatch(p.table, p.key, p.after, p.before) for p in self.rows],
        )


@dataclass
class History:
    """The first `position` edits are in effect; the rest have been undone."""

    edits: list[Edit] = field(default_factory=list)
    position: int = 0
    saved: Edit | None = None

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
        self.edits[self.position :] = [edit]
        self.position += 1

    def mark_saved(self) -> None:
        self.saved = self.last
