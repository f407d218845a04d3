"""The top of a block map's ground as a place to scatter tiles on."""

import re
from collections.abc import Collection

import numpy as np

from tilewright.engine.arrays import Array, grid_cells, starts_of
from tilewright.engine.blocks.cells.access import read
from tilewright.engine.blocks.grid import OBJECT, OFFSETS, ROTATIONS, TILES, WHITE, unpack_offsets
from tilewright.engine.blocks.tools.columns import FLUID, GROUND, LARGE, SMALL, Columns
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.tools.relief import slopes_of
from tilewright.engine.world.tools.scatter import Land, Plot, Recipe
from tilewright.engine.world.tools.scatter_pattern import Size

PLANTS = re.compile(r"(?<![a-z])(tree|oak|pine|palm|birch|bush|flower|tuft|fern|plant|mushroom)s?(?![a-z])", re.I)
PAVING = re.compile(r"road|path|street|cobble|pave|paving|flagstone|brick|plank|slate|roof|carpet|water|lava", re.I)
MOST_PLANTS = 8


class ColumnPlot(Plot):
    """A block map has no overlays, so paving is told by its name."""

    relief: Columns

    def __init__(self, world: BlockWorld, things: Collection[int] = (), ceiling: int | None = None) -> None:
        self._world = world
        self.relief = Columns(world, None, ceiling, things)

    def footprint(self, thing: int) -> Size:
        pieces = self._world.pieces
        return pieces.known(pieces.checked(thing, 1)).footprint.shape[::2]

    def land(self, sheet: Box, recipe: Recipe) -> Land:
        world, wider = self._world, sheet.grown((0, 1, 1))
        profile = self.relief.profile(wider)
        slopes = slopes_of(profile.heights, profile.floors > 0)
        tops, kinds = profile.tops[1:-1, 1:-1], profile.kinds[1:-1, 1:-1]
        numbers = np.unique(tops[tops > 0]).tolist()
        fit = (kinds == GROUND) & (slopes.round() <= recipe.steepest)  # the corner of a single step is 35.3°
        if not recipe.on_roads:
            fit &= ~np.isin(tops, [number for number in numbers if PAVING.search(world.name_of(number))])
        solid = np.isin(tops, [number for number in numbers if world.pieces[number].collidable])
        taken = ((kinds == SMALL) | (kinds == LARGE)) & solid
        (_, west, north), (_, east, south) = sheet
        rows = world.rows_in(Box((west, 0, north), (east, self.relief.top, south)))
        x, z = rows["x"] - west, rows["z"] - north
        above = rows["y"] >= profile.heights[x + 1, z + 1] - 1
        taken[x[above], z[above]] = True
        return Land(fit, taken)

    def rows_for(self, spots: Array, recipe: Recipe) -> Array:
        rows = np.zeros(len(spots), OBJECT)
        if not len(spots):
            return rows
        lows, highs = self._world.pieces.footprints(spots["id"], spots["turns"])
        rows["id"], rows["rotation"], rows["tint"] = spots["id"], spots["turns"], WHITE
        rows["x"], rows["z"] = spots["x"] - lows[:, 0], spots["y"] - lows[:, 2]
        level, highest = self._ground_under(rows)
        rows["y"] = level - lows[:, 1]
        # A slope may rise beside a trunk, but not into the crown.
        clear = highest - level <= (highs - lows + 1)[:, 1] // 3
        return rows[clear & (rows["y"] + highs[:, 1] < self.relief.top)]

    def standing(self, tiles: Area, things: Collection[int] | None) -> Array:
        store, profile = self._world.store, self.relief.profile(tiles.box)
        chosen = tiles.mask[0] & (profile.floors > 0) & (profile.resting > 0)
        chosen &= profile.kinds != FLUID if things is None else np.isin(profile.resting, list(things))
        cells = np.insert(np.argwhere(chosen) + tiles.box.low[1:], 1, profile.heights[chosen], axis=1)
        rows = np.zeros(len(cells), OBJECT)
        rows["x"], rows["y"], rows["z"] = cells.T
        rows["id"], rows["rotation"], rows["tint"] = profile.resting[chosen], read(store, ROTATIONS, cells), WHITE
        offsets = unpack_offsets(read(store, OFFSETS, cells))
        # A cube with another on it is part of the land or of a building.
        cubes = [number for number in np.unique(rows["id"]).tolist() if self._is_cube(number)]
        stacked = np.isin(rows["id"], cubes) & (read(store, TILES, cells + np.array([0, 1, 0])) > 0)
        return join_rows([rows[~offsets[:, ::2].any(1) & ~stacked], self._objects_on(tiles, things or ())])

    def put(self, rows: Array) -> None:
        """A large tile would take cells from a slope, so there it becomes an object."""
        if not len(rows):
            return
        level, highest = self._ground_under(rows)
        self._world.add_rows(rows[highest > level])
        rows = rows[highest == level]
        for number, turns in np.unique(np.stack([rows["id"], rows["rotation"]], 1), axis=0).tolist():
            alike = rows[(rows["id"] == number) & (rows["rotation"] == turns)]
            self._world.put_tiles(self._world.cells_of(alike), number, turns)

    def remove(self, rows: Array) -> None:
        self._world.remove_rows(rows["handle"][rows["handle"] != 0])
        self._world.put_tiles(self._world.cells_of(rows[rows["handle"] == 0]), 0)

    def plants(self, sheet: Box) -> dict[int, float]:
        pieces = self._world.pieces
        known = [n for n in range(1, len(pieces)) if PLANTS.search(pieces.name_of(n)) and not pieces.is_missing(n)]
        here = self.standing(Area.of_box(sheet.overlap(self.relief.bounds)), known)["id"]
        areas = {number: np.prod(self.footprint(number)) for number in [n for n in known if n in here] or known}
        # Trees lead, with some undergrowth and the odd giant.
        return {n: 2 if area == 1 else 8 if area <= 16 else 1 for n, area in list(areas.items())[:MOST_PLANTS]}

    def obstacle(self, sheet: Box) -> str:
        return "" if sheet.overlap(self.relief.bounds) == sheet else "Stops at the edge of the map."

    def _ground_under(self, rows: Array) -> tuple[Array, Array]:
        """Its height at each one's root, and the greatest within each one's footprint."""
        lows, highs = self._world.pieces.footprints(rows["id"], rows["rotation"])
        sizes = highs - lows + 1
        owner, x, z = grid_cells(sizes[:, 0], sizes[:, 2])
        x, z = x + (rows["x"] + lows[:, 0])[owner], z + (rows["z"] + lows[:, 2])[owner]
        sheet = Box.around(np.stack([0 * x, x, z], 1))
        heights, (_, west, north) = self.relief.profile(sheet).heights, sheet.low
        highest = np.maximum.reduceat(heights[x - west, z - north], starts_of(sizes[:, 0] * sizes[:, 2]))
        return heights[rows["x"] - west, rows["z"] - north], highest

    def _objects_on(self, tiles: Area, things: Collection[int]) -> Array:
        (_, west, north), (_, east, south) = tiles.box
        rows = self._world.rows_in(Box((west, 0, north), (east, self.relief.top, south)))
        rows = rows[np.isin(rows["id"], list(things)) & tiles.mask[0, rows["x"] - west, rows["z"] - north]]
        return rows[rows["y"] >= self.relief.profile(tiles.box).heights[rows["x"] - west, rows["z"] - north]]

    def _is_cube(self, number: int) -> bool:
        return not self._world.pieces.large([number]) and self._world.pieces[number].cube is not None
