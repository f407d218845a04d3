"""The base of every kind of world."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.entities import Entities, Entity
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.chunks import Blank, Chunk, by_chunk, join_rows
from tilewright.engine.world.fields import Describer
from tilewright.engine.world.history import Edit, History
from tilewright.engine.world.layers import Layer
from tilewright.engine.world.scenery import Scenery
from tilewright.engine.world.store import Store

OBJECTS = "objects"


class World(ABC):
    """Named layers and tables in chunks, with undo. A kind adds its files, its rules and its scenery."""

    kind: ClassVar[str]
    object_type: ClassVar[np.dtype[np.void]]
    cell_columns: ClassVar[tuple[str, str, str]]  # the columns of an object that give its cell
    after_saving: ClassVar[str] = ""  # what the user has still to do
    scenery: Scenery
    describer: Describer

    def __init__(self, path: Path, chunk_shape: Index, blank: Blank | None = None) -> None:
        self.path = path
        self.store = Store(chunk_shape, self._load_chunk, blank)
        self.history = History()
        self.layers: dict[str, Layer] = {}
        self.entities = Entities(self)
        self.closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def edit(self, name: str) -> Iterator[None]:
        """Makes everything done inside one undo step. An exception rolls it all back."""
        self.begin_edit(name)
        try:
            yield
        except BaseException:
            self.cancel_edit()
            raise
        self.finish_edit()

    def begin_edit(self, name: str) -> None:
        """Opens an edit that spans frames, such as a drag. It must be finished or cancelled."""
        self._require_open()
        self.store.begin(name)

    def finish_edit(self) -> None:
        if edit := self.store.commit():
            self.history.record(edit)

    def cancel_edit(self) -> None:
        self.store.roll_back()

    def undo(self) -> bool:
        """Takes the last edit back. False if there is none."""
        self._require_idle("undo")
        if edit := self.history.last:
            self.history.position -= 1
            self._travel(edit.reversed())
        return edit is not None

    def redo(self) -> bool:
        """Makes the last undone edit again. False if there is none."""
        self._require_idle("redo")
        if edit := self.history.next:
            self.history.position += 1
            self._travel(edit)
        return edit is not None

    @property
    def modified(self) -> bool:
        """Whether there are edits that are not saved."""
        return self.history.modified

    def save(self, *, overwrite: bool = False) -> None:
        """Writes the edits. If the files changed since opening, raises `ChangedOnDiskError` unless `overwrite`."""
        self._require_idle("save")
        self._write(overwrite)
        self.history.mark_saved()

    def save_as(self, path: str | Path) -> None:
        """Writes a copy with the edits, and goes on working in the copy."""
        self._require_idle("save")
        self._write_copy(target := Path(path).absolute())
        self.path = target
        self.history.mark_saved()

    def close(self) -> None:
        """Lets go of the files. Unsaved edits are dropped."""
        if not self.closed:
            self.closed = True
            self.entities.close()
            self._release()

    def query(self, *components: type, box: Sequence[int] | None = None) -> list[tuple[Entity, tuple[Any, ...]]]:
        """The entities that have all of these components, as `(entity, components)`."""
        self._require_open()
        return self.entities.query(components, None if box is None else self.box_of(box))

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

    def cell_boxes(self) -> list[Box]:
        """Boxes that together hold every cell."""
        return [Box.of_chunk(key, self.store.shape) for key in self.chunk_keys()]

    def inside(self, rows: Array, box: Box) -> Array:
        chosen = np.ones(len(rows), bool)
        for column, low, high in zip(self.cell_columns, *box, strict=True):
            chosen &= (rows[column] >= low) & (rows[column] < high)
        return chosen

    @contextmanager
    def _amending(self) -> Iterator[None]:
        """For changes that come from files and not from the user. See `History.amendment`."""
        self.store.begin("")
        try:
            yield
        except BaseException:
            self.store.roll_back()
            raise
        if edit := self.store.commit():
            self.history.amendment = edit.following(self.history.amendment)

    def _travel(self, edit: Edit) -> None:
        with self.store.announcing_later():
            amendment, self.history.amendment = self.history.amendment, None
            self.store.apply(edit.following(amendment.reversed() if amendment else None))
            self._amend_again()

    def _amend_again(self) -> None:  # noqa: B027 (only kinds that follow files need it)
        """Brings a state that undo or redo has restored up to date with the files that were taken in since."""

    def _require_open(self) -> None:
        if self.closed:
            raise TilewrightError(f"{self.path} has been closed. Open it again.")

    def _require_idle(self, action: str) -> None:
        self._require_open()
        if self.store.editing:
            raise TilewrightError(f"Cannot {action} inside an edit. End the `with world.edit(...)` block first.")

    @abstractmethod
    def chunk_keys(self) -> Sequence[Index]:
        """Every chunk that exists, decoded or not."""

    @abstractmethod
    def box_of(self, bounds: Sequence[int]) -> Box:
        """The cells meant by a box as scripts write it."""

    @abstractmethod
    def block(self, at: Sequence[int] | None, radius: int) -> Box:
        """The whole chunks to show for `--at` and `--radius`."""

    @abstractmethod
    def warnings_in(self, box: Box) -> list[str]:
        """What could not be read there so far, each with its remedy."""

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

    @abstractmethod
    def _load_chunk(self, key: Index) -> Chunk | None: ...

    @abstractmethod
    def _write(self, overwrite: bool) -> None: ...

    @abstractmethod
    def _write_copy(self, path: Path) -> None: ...

    @abstractmethod
    def _release(self) -> None: ...
