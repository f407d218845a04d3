"""How the objects and tiles of block maps are told apart, for selecting and finding."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.grid import FILLS, OFFSETS, TILES
from tilewright.engine.blocks.tools import drawing
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.sight import Category, Sight

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class BlockTraits:
    up = 1
    bare = 0
    categories: Sequence[Category] = ()

    def __init__(self, world: "BlockWorld") -> None:
        self.floors: Mapping[str, str] = {TILES: "Tile"}
        self._world = world

    @property
    def bounds(self) -> Box:
        return self._world.bounds

    def existing(self, area: Area) -> Area | None:
        return area.cut_to(self.bounds)

    def categories_of(self, rows: Array) -> Array:
        return np.full(len(rows), Category.SCENERY)

    def actions_of(self, object_id: int) -> Sequence[str]:
        return ()

    def hidden(self, rows: Array, sight: Sight, highest: int) -> Array:
        return rows["y"] > highest

    def tile_ids(self, box: Box) -> Array:
        return self._world.store.read(TILES, box, FILLS[TILES])

    def editable(self, box: Box, level: int) -> Array:
        return self.tile_ids(box) != 0

    def uses(self, layer: str, value: int, box: Box) -> Array:
        """A large tile counts once, by its root."""
        number = self._world.pieces.checked(value, 1)
        return (self.tile_ids(box) == number) & (self._world.store.read(OFFSETS, box, FILLS[OFFSETS]) == 0)

    def swap(self, layer: str, area: Area, value: int) -> None:
        drawing.replace(self._world, area.cells(), value)

    def misfits(self, rows: Array) -> Array:
        return np.zeros(len(rows), bool)

    def misfit_reason(self, rows: Array) -> str:
        return ""

    def lock_of(self, key: Index, *, objects: bool) -> str | None:
        return None

    def chunk_name(self, key: Index) -> str:
        return f"Chunk at {spelled(np.multiply(key, self._world.store.shape))}"
