"""Saved components as the store holds them: plain data that needs no plugin, in one immutable value.

An object is named by its values, as files name it, so an edit that changes the object renames it here too.
"""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.changes import Change, RowsChanged

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

COMPONENTS = "components"
DECIMALS = 4  # of an object's fractions, as map files keep them
Values: TypeAlias = tuple[int | float, ...]
Owner: TypeAlias = tuple[Index, Values, int]


class Attachment(NamedTuple):
    cell: Index  # as layers are indexed
    object: Values  # its row without the handle; empty for the tile itself
    twin: int  # how many equal objects come before it
    component: str
    data: str  # a JSON object with sorted keys

    @property
    def owner(self) -> Owner:
        return self.cell, self.object, self.twin

    @property
    def slot(self) -> tuple[Index, Values, int, str]:
        """No two of one world have the same."""
        return self.cell, self.object, self.twin, self.component


def plain(values: Iterable[int | float]) -> Values:
    return tuple(round(value, DECIMALS) + 0.0 if isinstance(value, float) else value for value in values)


class Attachments:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._indexed: frozenset[Attachment] = frozenset()
        self._by_cell: dict[Index, set[Attachment]] = {}
        self._taken_out: dict[int, list[Attachment]] = {}  # by handle: a move is a removal and then an addition
        self._changed: set[Index] = set()
        world.store.values[COMPONENTS] = self._indexed
        world.store.listeners.insert(0, self._note)
        world.store.exchange_followers.append(self._follow)

    @property
    def all(self) -> frozenset[Attachment]:
        return self._world.store.values[COMPONENTS]

    @property
    def by_cell(self) -> dict[Index, set[Attachment]]:
        self._catch_up()
        return self._by_cell

    def take_changed(self) -> set[Index]:
        """The cells whose attachments, or the objects that they name, have changed since the last call."""
        self._catch_up()
        changed, self._changed = self._changed, set()
        return changed

    def of(self, owner: Owner) -> list[Attachment]:
        return sorted(each for each in self.by_cell.get(owner[0], ()) if each.owner == owner)

    def put(self, owner: Owner, component: str, data: str | None) -> None:
        """No data takes it off."""
        self._world._require_editing()
        old = {each for each in self.of(owner) if each.component == component}
        self._exchange(old, set() if data is None else {Attachment(*owner, component, data)})

    def owner_of(self, handle: int) -> Owner | None:
        for a, b, c in self._world.cells_of(self._world.rows_of(np.array([handle]))).tolist():
            return self.owners_at((a, b, c))[handle]
        return None

    def owners_at(self, cell: Index) -> dict[int, Owner]:
        """By handle."""
        return self._owners(self._world.rows_in(Box.of_cell(cell)))

    def move_tiles(self, kept: Box, shift: Index) -> None:
        """Shifts those of the tiles in a box, and drops those of other tiles."""
        old = {each for each in self.all if not each.object}
        moved = (each._replace(cell=Box.of_cell(each.cell).moved(shift).low) for each in old if kept.holds(each.cell))
        self._exchange(old, set(moved))

    def clear(self, box: Box) -> None:
        self._exchange({each for each in self.all if box.holds(each.cell)}, set())

    def _catch_up(self) -> None:
        if self._indexed is not self.all:
            self._index(self._indexed - self.all, self.all - self._indexed, self.all)

    def _exchange(self, old: set[Attachment], new: set[Attachment]) -> None:
        self._catch_up()
        if old != new:
            value = self.all.symmetric_difference(old ^ new)
            self._index(old - new, new - old, value)
            self._world.store.set_value(COMPONENTS, value)

    def _index(self, old: Iterable[Attachment], new: Iterable[Attachment], value: frozenset[Attachment]) -> None:
        for each in old:
            self._by_cell[each.cell].remove(each)
            self._changed.add(each.cell)
            if not self._by_cell[each.cell]:
                del self._by_cell[each.cell]
        for each in new:
            self._by_cell.setdefault(each.cell, set()).add(each)
            self._changed.add(each.cell)
        self._indexed = value

    def _owners(self, rows: Array) -> dict[int, Owner]:
        """`rows` are all that stand on their cells, in order of handle."""
        seen, owners = Counter[Values](), {}
        for (handle, *row), (a, b, c) in zip(rows.tolist(), self._world.cells_of(rows).tolist(), strict=True):
            owners[handle] = (a, b, c), (values := plain(row)), seen[values]
            seen[values] += 1
        return owners

    def _cells(self, rows: Array) -> list[Index]:
        return list(map(tuple, self._world.cells_of(rows).tolist()))

    def _note(self, change: Change) -> None:
        if isinstance(change, RowsChanged) and change.table == OBJECTS and self.by_cell:
            self._changed |= self._by_cell.keys() & {*self._cells(change.removed), *self._cells(change.added)}

    def _follow(self, change: RowsChanged, before: Array, after: Array) -> None:
        if change.table != OBJECTS or not (self.by_cell or self._taken_out):
            return
        for handle in self._taken_out.keys() & change.removed["handle"].tolist():
            del self._taken_out[handle]
        returning = change.added[[handle in self._taken_out for handle in change.added["handle"].tolist()]]
        cells = self._by_cell.keys() & {*self._cells(change.removed), *self._cells(change.added)}
        if not (cells := cells.union(self._cells(returning))):
            return
        codes = _codes(np.array(list(cells)))
        were, are = (self._owners(rows[np.isin(_codes(self._world.cells_of(rows)), codes)]) for rows in (before, after))
        held = {handle: attached for handle, owner in were.items() if (attached := self.of(owner))}
        self._taken_out |= {handle: held[handle] for handle in held.keys() - are.keys()}
        carried = {handle: self._taken_out[handle] for handle in returning["handle"].tolist()} | held
        new = {Attachment(*are[h], each.component, each.data) for h in carried.keys() & are for each in carried[h]}
        displaced = (each for owner in {each.owner for each in new} for each in self.of(owner))
        self._exchange(set(displaced).union(*held.values()), new)


def _codes(cells: Array) -> Array:
    return cells.astype(np.int64) @ (1 << 40, 1 << 20, 1)
