"""The light of a block map. It catches up with edits when it is read."""

from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import LIGHT, MOST_LIGHT, OFFSETS, PIECES, ROTATIONS, SIZE, TILES
from tilewright.engine.blocks.light.bricks import BRICK, Marks
from tilewright.engine.blocks.light.levels import Levels
from tilewright.engine.blocks.light.matter import Matter
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import CellsChanged, Change, RowsChanged
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class Lighting:
    """Boxes may reach outside the map, where there is full sky and nothing else."""

    def __init__(self, world: "BlockWorld") -> None:
        self._world = world
        self._changes = Marks()
        self._open_air_changed = False
        self._matter = Matter(world)
        self._levels = Levels(self._matter, world.bounds, world.light_settings, self._changes)
        self._current = False
        world.store.listeners.append(self._note)

    def sky(self, box: Box) -> Array:
        """Sky light, 0 to 15."""
        return self._updated().light.read(box) >> 4

    def tile(self, box: Box) -> Array:
        """Tile light, 0 to 15, and never below the ambient level."""
        return np.maximum(self._updated().light.read(box) & MOST_LIGHT, self._world.light_settings.ambient)

    def cells(self, box: Box) -> Array:
        """uint16 `sealed << 14 | shut sides << 8 | sky << 4 | tile`, without ambient light.

        A side is shut if it or the neighbour's facing side is opaque. A cell is sealed if its own six all are.
        """
        levels = self._updated()
        cells = levels.shut.read(box).astype(np.uint16)
        cells <<= 8
        cells |= levels.light.read(box)
        return cells

    def hides(self, box: Box) -> Array:
        """The sides of each cell that hide the neighbour's face. It needs no light."""
        self._matter.refresh()
        return self._matter.hides.read(box)

    def take_changes(self) -> list[Box]:
        """The boxes in which `cells` may have changed since the last call, or at first differs from open air."""
        self._updated()
        boxes = self._changes.take() if self._changes.boxes else []
        if self._open_air_changed:
            self._open_air_changed = False
            return [reduce(Box.union, boxes, self._world.bounds.grown((1, 1, 1)))]
        return boxes

    def _updated(self) -> Levels:
        if not self._current:
            self._matter.refresh()
            self._levels.update()
            self._current = True
        return self._levels

    def _note(self, change: Change) -> None:
        if isinstance(change, CellsChanged):
            if change.layer not in (TILES, ROTATIONS, OFFSETS):
                return
            self._matter.note_cells(change.box)
        elif isinstance(change, RowsChanged):
            if change.table == OBJECTS:
                self._matter.note_objects(change)
        elif change.name == PIECES:
            self._matter.note_pieces()
        elif change.name == SIZE:
            self._matter = Matter(self._world)
            self._start_again()
        elif change.name == LIGHT and (change.before.mode, change.before.sky) != (change.after.mode, change.after.sky):
            self._start_again()
        self._current = False

    def _start_again(self) -> None:
        old, world = self._levels, self._world
        self._levels = Levels(self._matter, world.bounds, world.light_settings, self._changes)
        for key in old.light.held.keys() | old.shut.held.keys():
            self._changes.add(Box.of_chunk(key, BRICK))
        if old.light.default != self._levels.light.default:
            self._open_air_changed = True
