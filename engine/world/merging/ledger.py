"""A world as diff and merge see it: cells in layers, a multiset of objects, and tables of keyed entries."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index
from tilewright.engine.world.markers.collection import PLACE_IN_AT
from tilewright.engine.world.merging.conflicts import Conflict
from tilewright.engine.world.merging.entries import Table
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.world.merging.difference import Difference
    from tilewright.engine.world.world import World

Row: TypeAlias = tuple[Any, ...]  # an object's columns without its handle; the id is first
Words: TypeAlias = Callable[[str, Any], str]
Renumbering: TypeAlias = Mapping[str, Callable[[Array], Array]]  # by layer, and under "id" for objects


class Ledger(ABC):
    """Each kind of world says here what is particular to it. All the rest is in `difference` and `carrying`."""

    aspects: ClassVar[Mapping[str, tuple[str, ...]]]  # the layers that mean something only together
    fills: ClassVar[Mapping[str, np.generic]]
    substance: ClassVar[str | None] = None  # the layer without which a cell is empty, if cells can be
    layer_words: ClassVar[Mapping[str, str]] = {}  # for stored layers that users know by another name
    row_type: ClassVar[np.dtype[np.void]]
    cell_columns: ClassVar[tuple[str, str, str]]

    def __init__(self, store: Store, tables: Mapping[str, Table]) -> None:
        self.store = store
        self.tables = tables
        self.columns = (self.row_type.names or ())[1:]
        self._cell = [self.columns.index(column) for column in self.cell_columns]
        self._axes = [PLACE_IN_AT[column] for column in self.cell_columns]

    def rows(self, table: Array) -> list[Row]:
        return list(zip(*(table[column].tolist() for column in self.columns), strict=True))

    def cell_of(self, row: Row) -> Index:
        a, b, c = self._cell
        return row[a], row[b], row[c]

    def at(self, cell: Iterable[int]) -> Index:
        """A cell as users write it."""
        a, b, c = (value for _, value in sorted(zip(self._axes, cell, strict=True)))
        return a, b, c

    def cell_at(self, at: Sequence[int]) -> Index:
        a, b, c = self._axes
        return at[a], at[b], at[c]

    @abstractmethod
    def chunk_keys(self, shape: Index) -> Iterable[Index]:
        """The boxes of this shape that may hold anything."""

    @abstractmethod
    def read(self, key: Index, shape: Index) -> Chunk | None:
        """None if it does not exist or cannot be read."""

    @abstractmethod
    def slot(self, row: Row) -> Hashable:
        """The place that an object takes. Different objects that come into one place are in conflict."""

    @abstractmethod
    def number(self, column: str, written: Any) -> Any:
        """The opposite of `written`. It refuses what cannot be stored."""

    def written(self, column: str, number: Any) -> Any:
        """A value of a layer or an object's column, in a form that means the same in another world."""
        return number

    def words(self, column: str, written: Any) -> str:
        """A written value for users to read, or nothing if it goes without saying."""
        return f"{column.replace('_', ' ')} {written}"

    def named(self, column: str, written: Any) -> str:
        """The same, with any name that the open world has for it."""
        return self.words(column, written)

    def holds(self, cell: Index) -> bool:
        return True

    def exists(self, key: Index) -> bool:
        return True

    def set_exists(self, key: Index, exists: bool) -> None:
        """Deleting also empties it. A kind whose chunks come and go unseen has nothing to do."""
        return

    def chunk_id(self, key: Index) -> int | None:
        """The number by which users know it, if they do."""
        return None

    def stamp(self, key: Index) -> tuple[int, ...] | None:
        """Equal in two worlds only if the chunk is, and found without reading it. Its last part covers the objects."""
        return None

    def lock(self, key: Index) -> str | None:
        """Why a chunk that was asked for, or its objects, could not be read."""
        return None

    def beyond(self, other: Any) -> list[str]:
        """How the files of two worlds differ in parts that are not edited here."""
        return []

    def common_numbers(self, other: Any) -> tuple[Any, Renumbering]:
        """A legend that explains the numbers of both worlds, and what turns the other's numbers into those."""
        return None, {}

    def in_own_numbers(self, difference: "Difference") -> "Difference":
        """Inside an edit, since the world may have to learn a number."""
        return difference

    @contextmanager
    def receiving(self, difference: "Difference", outcome: "Outcome") -> Iterator["Difference"]:
        """Around the carrying of a difference onto this world. Gives it in this world's numbers."""
        yield self.in_own_numbers(difference)

    def mend(self) -> None:
        """After cells were written one by one."""
        return


class WorldLedger(Ledger):
    """The ledger of an open world, which also knows its files."""

    @abstractmethod
    def as_saved(self) -> AbstractContextManager[Ledger]:
        """The world as it was last read or saved, whatever has become of its files since."""

    def baseline(self) -> AbstractContextManager[Ledger]:
        """What `edits` are counted from."""
        return self.as_saved()

    @abstractmethod
    def reopened(self) -> "World":
        """The world that its files hold now."""

    @abstractmethod
    def edits(self) -> "Difference":
        """All that a project has changed in its base. For any other world, the edits that are not saved."""


class Outcome:
    """What carrying a difference came to."""

    def __init__(self, *, edits_win: bool = False) -> None:
        self.edits_win = edits_win  # whether the difference is "ours", and not the world that it is put on
        self.conflicts: list[Conflict] = []
        self.moved: dict[str, dict[int, int]] = {}  # by table: the new ids that were taken, and those given instead
        self.words: Words = "{} {}".format  # see `Ledger.words`
        self.notes: list[str] = []  # what could not be carried as it was

    def clash(self, what: str, at: tuple[int, ...], key: str, base: str, present: str, carried: str) -> None:
        ours, theirs = (carried, present) if self.edits_win else (present, carried)
        self.conflicts.append(Conflict(at, what, key, base, ours, theirs))
