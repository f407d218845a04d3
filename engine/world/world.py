"""The base of every kind of world."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.attachments import COMPONENTS, Attachments
from tilewright.engine.ecs.display import Display
from tilewright.engine.ecs.entities import Entities
from tilewright.engine.ecs.entity_world import EntityWorld
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.checks.problem import Checker, Problem
from tilewright.engine.world.checks.running import run_checks
from tilewright.engine.world.fields import Describer
from tilewright.engine.world.layers import Layer
from tilewright.engine.world.markers.collection import MARKERS, Markers, differing
from tilewright.engine.world.merging.conflicts import CONFLICTS
from tilewright.engine.world.object_table import OBJECTS, ObjectTable
from tilewright.engine.world.placed import Placed
from tilewright.engine.world.saving.turns import saving_turn
from tilewright.engine.world.scenery import Scenery
from tilewright.engine.world.storage.history import Edit
from tilewright.engine.world.storage.store import CHUNKS, Store
from tilewright.engine.world.traits import Traits
from tilewright.engine.world.undoable import Undoable

if TYPE_CHECKING:
    from tilewright.engine.world.merging.ledger import WorldLedger

__all__ = ["OBJECTS", "World"]


class World(Undoable, EntityWorld, ObjectTable):
    """Named layers and tables in chunks, with undo. A kind adds its files, its rules and its scenery."""

    kind: ClassVar[str]
    after_saving = ""  # what the user has still to do
    scenery: Scenery
    describer: Describer
    traits: Traits
    checker: Checker

    def __init__(self, path: Path, store: Store) -> None:
        super().__init__(path, store)
        self.layers: dict[str, Layer] = {}
        self.attachments = Attachments(self)
        self.entities = Entities(self)
        self.display = Display(self)
        self.markers = Markers(self)
        store.values[CONFLICTS] = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def about(self) -> dict[str, str | int]:
        """What kind of files it was opened from, by name."""
        return {}

    def save(self, *, overwrite: bool = False) -> None:
        """Writes the edits. If the files changed since opening, raises `ChangedOnDiskError` unless `overwrite`."""
        self._require_idle("save")
        with saving_turn(self.path):
            self._write(overwrite)
        self.history.mark_saved()

    def save_as(self, path: str | Path) -> None:
        """Writes a copy with the edits, and goes on working in the copy."""
        self._require_idle("save")
        with saving_turn(target := Path(path).absolute()):
            self._write_copy(target)
        self.path = target
        self.history.mark_saved()

    def close(self) -> None:
        """Lets go of the files. Unsaved edits are dropped."""
        if self._one_step:
            raise TilewrightError("The editor is showing this world. Use File > Close.")
        self._finish_implied()
        if not self.closed:
            self.closed = True
            self.entities.close()
            self.history.close()
            self.checker.close()
            self._release()

    def problems(self, box: Sequence[int] | None = None, *, edits_only: bool = False) -> list[Problem]:
        """What the built-in checks find, errors first. `edits_only` leaves out what the game's own maps had already."""
        self._require_open()
        return run_checks(self, (), None if box is None else self.box_of(box), edits_only=edits_only)

    def remove(self, obj: Placed) -> None:
        self._require_editing()
        if not isinstance(obj, Placed):
            raise TilewrightError(f"remove takes one object from place() or objects(), not {obj!r:.40}.")
        handles = np.array([obj.handle])
        if obj._world is not self or not len(self.rows_of(handles)):
            raise TilewrightError(f"{obj} is not in this world. It may have been removed already.")
        self.remove_rows(handles)

    def box_of_edit(self, edit: Edit) -> Box | None:
        """The box around all that an edit changed. None if it changed only settings of the whole world."""
        shape, (cells, exchanges) = self.store.shape, edit.patches
        boxes = [patch.box(shape) for patch in cells]
        boxes += [Box.around(self.cells_of(rows)) for p in exchanges for rows in (p.before, p.after) if len(rows)]
        boxes += [Box.of_chunk(key, shape) for p in edit.values if p.name == CHUNKS for key in p.before ^ p.after]
        marked = (differing(p.before, p.after) for p in edit.values if p.name == MARKERS)
        boxes += [self.markers.cells_of(marker) for markers in marked for marker in markers]
        boxes += [Box.of_cell(each.cell) for p in edit.values if p.name == COMPONENTS for each in p.before ^ p.after]
        return reduce(Box.union, boxes) if boxes else None

    def cell_boxes(self) -> list[Box]:
        """Boxes that together hold every cell."""
        return [Box.of_chunk(key, self.store.shape) for key in self.chunk_keys()]

    @property
    @abstractmethod
    def ledger(self) -> "WorldLedger":
        """For comparing and merging."""

    @property
    @abstractmethod
    def bounds(self) -> Box:
        """All the cells that there can be."""

    @abstractmethod
    def placed(self, rows: Array) -> Sequence[Placed]:
        """Rows of the object table as scripts see them."""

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
    def _write(self, overwrite: bool) -> None: ...

    @abstractmethod
    def _write_copy(self, path: Path) -> None: ...

    @abstractmethod
    def _release(self) -> None: ...
