"""What fills each cell as far as light cares: tiles and objects combined."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.light.bricks import BRICK, Bricks, Marks
from tilewright.engine.blocks.light.dimming import dimming_of
from tilewright.engine.blocks.light.effects import HALVES, ObjectEffects, TileEffects
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.storage.store import RowsChanged

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class Matter:
    """It notes edits as they come, and catches up in `refresh`."""

    def __init__(self, world: "BlockWorld") -> None:
        self.reclosed, self.redimmed, self.reglowed = Marks(), Marks(), Marks()  # for the light to take
        self.closed = Bricks(0, self.reclosed)
        self.dimming = Bricks(0, self.redimmed)
        self.glow = Bricks(0, self.reglowed)
        self.screens = Bricks(0, self.reglowed)  # where something glows: the sides that other things close
        self.hides = Bricks(0)
        self._world = world
        self._grids = {"closed": self.closed, "dimming": self.dimming, "glow": self.glow, "hides": self.hides}
        self._stale = Marks()
        self._exchanges: list[RowsChanged] = []
        self._effects: tuple[TileEffects, ObjectEffects] | None = None

    def note_cells(self, box: Box) -> None:
        if self._effects:
            self._stale.add(box.overlap(self._world.bounds))

    def note_objects(self, change: RowsChanged) -> None:
        if self._effects:
            self._exchanges.append(change)

    def note_pieces(self) -> None:
        self._effects = None
        self._exchanges.clear()

    def refresh(self) -> None:
        tiles, objects = self._effects = self._effects or self._survey()
        if self._exchanges:
            involved = join_rows([rows for change in self._exchanges for rows in (change.removed, change.added)])
            objects.remove(involved, self._stale)
            objects.add(self._world.rows_of(np.unique(involved["handle"])), self._stale)
            self._exchanges.clear()
        if self._stale.boxes:
            for key, box in self._stale.boxes.items():
                if key in objects.by_brick or self._was_or_is_used(key, box):
                    self._fill(box, tiles, objects.by_brick.get(key))
            self._stale.boxes.clear()

    def _survey(self) -> tuple[TileEffects, ObjectEffects]:
        """Marks everywhere that holds something, or did."""
        world, objects = self._world, ObjectEffects(self._world)
        bricks: set[Index] = {key for grid in self._grids.values() for key in grid.held}
        for key in world.chunk_keys():
            bricks.update(Box.of_chunk(key, world.store.shape).chunk_keys(BRICK))
        for key in bricks:
            self._stale.add(Box.of_chunk(key, BRICK).overlap(world.bounds))
        objects.add(world.rows_in(world.bounds), self._stale)
        return TileEffects(world), objects

    def _was_or_is_used(self, key: Index, box: Box) -> bool:
        store = self._world.store
        return any(map(store.chunk, box.chunk_keys(store.shape))) or any(
            key in grid.held for grid in self._grids.values()
        )

    def _fill(self, box: Box, tiles: TileEffects, objects: Array | None) -> None:
        rows = tiles.rows_in(box)
        values = {name: tiles.table[name].take(rows) for name in self._grids}
        screens = np.zeros(box.shape, np.uint8)
        if objects is not None:
            objects = objects.compress(box.holds_each(objects["cell"]))
            places = np.ravel_multi_index((objects["cell"] - box.low).T, box.shape)
            cells, cell_of = np.unique(places, return_inverse=True)
            halves = np.zeros(len(cells), np.uint8)
            np.bitwise_or.at(halves, cell_of, objects["halves"])
            for side, both in HALVES.items():
                objects["closed"][(halves[cell_of] & both == both) & (objects["halves"] > 0)] |= side
            screens = values["closed"] * (values["glow"] == 0)
            np.bitwise_or.at(screens.reshape(-1), places, objects["closed"] * (objects["glow"] == 0))
            for name, combine in (("closed", np.bitwise_or), ("hides", np.bitwise_or), ("glow", np.maximum)):
                combine.at(values[name].reshape(-1), places, objects[name])
            passed = tiles.table["passed"].take(rows.take(cells))
            np.multiply.at(passed, cell_of, objects["passed"])
            values["dimming"].put(cells, dimming_of(passed))
            screens *= values["glow"] > 0
        if objects is not None or self.screens.held:
            self.screens.write(box, screens)
        for name, grid in self._grids.items():
            grid.write(box, values[name])
