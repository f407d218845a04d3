"""The part of a world that holds placed objects."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.progress import progress
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import by_chunk, join_rows
from tilewright.engine.world.storage.store import Store

OBJECTS = "objects"
FEW_CHUNKS = 25


class ObjectTable(ABC):
    object_type: ClassVar[np.dtype[np.void]]
    cell_columns: ClassVar[tuple[str, str, str]]  # the columns of an object that give its cell
    store: Store

    def chunk_keys_in(self, box: Box) -> list[Index]:
        (a, b, c), (d, e, f), (i, j, k) = box.low, box.high, self.store.shape
        if box.empty:
            return []
        return [
            (x, y, z) for x, y, z in self.chunk_keys() if a - i < x * i < d and b - j < y * j < e and c - k < z * k < f
        ]

    def rows_in(self, box: Box) -> Array:
        """The objects whose cell lies in a box."""
        found = [np.empty(0, self.object_type)]
        for key in self.chunk_keys_in(box):
            if chunk := self.store.chunk(key):
                rows = chunk.tables[OBJECTS]
                found.append(rows.compress(self.inside(rows, box)))
        return join_rows(found)

    def rows_within(self, area: Area) -> Array:
        rows = self.rows_in(area.box)
        return rows if area.is_box else rows.compress(area.holds_each(self.cells_of(rows)))

    def survey(self, box: Box) -> Array:
        """As `rows_in`, for a script that may ask for a whole world: it keeps nothing in memory, and shows progress."""
        if max(len(keys := self.chunk_keys_in(box)), self.store.chunks_seen) <= FEW_CHUNKS:
            return self.rows_in(box)
        tables = (self.store.peek(OBJECTS, key) for key in progress(keys, "Reading objects"))
        rows = join_rows([np.empty(0, self.object_type), *(rows for rows in tables if rows is not None)])
        return rows if (inside := self.inside(rows, box)).all() else rows.compress(inside)

    def rows_of(self, handles: Array) -> Array:
        """The objects with these handles that exist now."""
        return join_rows([np.empty(0, self.object_type), *self.store.find(OBJECTS, handles).values()])

    def remove_rows(self, handles: Array) -> None:
        self.store.require_transaction()
        for key, rows in self.store.find(OBJECTS, np.unique(handles)).items() if len(handles) else ():
            self.store.exchange_rows(OBJECTS, key, rows, rows[:0])

    def put_rows(self, rows: Array) -> None:
        """Adds objects, or replaces those that have the same handles. Refuses all if one cannot be stored."""
        self.store.require_transaction()
        self.check_rows(rows)
        self.remove_rows(rows["handle"])
        for key, places in by_chunk(self.cells_of(rows), self.store.shape):
            self.store.exchange_rows(OBJECTS, key, rows[:0], rows[places])

    def cells_of(self, rows: Array) -> Array:
        return np.stack([rows[column] for column in self.cell_columns], 1)

    def inside(self, rows: Array, box: Box) -> Array:
        chosen = np.ones(len(rows), bool)
        for column, low, high in zip(self.cell_columns, *box, strict=True):
            chosen &= (rows[column] >= low) & (rows[column] < high)
        return chosen

    def _require_objects(self, key: Index) -> None:
        """Raises if a chunk's objects could not be read, and so cannot be changed."""
        return

    def _matching(self, box: Box, name: str | None, columns: Mapping[str, int | None]) -> Array:
        """The objects in a box that have this whole name, in any case, and these values. None matches all."""
        rows = self.survey(box)
        for column, value in columns.items():
            if value is not None:
                rows = rows[rows[column] == whole_number(f"An object's {column}", value)]
        if name is None:
            return rows
        if not isinstance(name, str):
            raise TilewrightError(f"An object's name must be text, not {name!r:.40}. For a number, use id=.")
        named = [id_ for id_ in np.unique(rows["id"]).tolist() if self.name_of(id_).casefold() == name.casefold()]
        return rows[np.isin(rows["id"], named)]

    @abstractmethod
    def chunk_keys(self) -> Sequence[Index]:
        """Every chunk that exists, decoded or not."""

    @abstractmethod
    def name_of(self, object_id: int) -> str:
        """What an object is called."""

    @abstractmethod
    def sequence_of(self, object_id: int) -> int:
        """The animation that an object plays, or -1."""

    @abstractmethod
    def check_rows(self, rows: Array) -> None:
        """Raises if any of these objects cannot be stored."""

    @abstractmethod
    def turned_rows(self, rows: Array, steps: int) -> Array:
        """Objects turned clockwise where they stand, each by its own smallest step."""
