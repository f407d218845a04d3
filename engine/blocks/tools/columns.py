"""The ground of a block map, as brushes shape it: a column's height is the top of its highest ground tile."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, owners, spans
from tilewright.engine.blocks.cells.access import clear, read
from tilewright.engine.blocks.grid import FILLS, TILES
from tilewright.engine.blocks.sides import TOP
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.relief import Relief, Survey, sheet_of

EMPTY, GROUND, FLUID, SMALL, LARGE = range(5)


class Profile(NamedTuple):
    heights: Array
    floors: Array  # the highest ground tile
    resting: Array  # the tile on that
    tops: Array  # the highest tile of any kind
    kinds: Array  # of `tops`


class Columns(Relief):
    """Raising adds `tile`. A small tile on the ground rides along, water flows in, and a large tile pins it."""

    tile, offset, north, up = 1, 0.5, -1, 1

    def __init__(
        self, world: BlockWorld, tile: int | None = None, ceiling: int | None = None, loose: Collection[int] = ()
    ) -> None:
        """Levels from `ceiling` up are left alone. Tiles in `loose` never count as ground."""
        width, height, depth = world.size
        self.bounds, self.top = sheet_of(0, 0, width, depth), min(height, ceiling or height)
        self.span, self._world, self._tile, self._loose = self.top, world, tile, loose
        self._kind_of = cache(self._classify)
        if tile is not None and self._kind_of(tile) != GROUND:
            raise TilewrightError(f'"{world.name_of(tile)}" cannot be ground. Choose a solid cube, such as grass.')

    def profile(self, sheet: Box) -> Profile:
        (_, west, north), (_, east, south), store = *sheet, self._world.store
        keys = self._world.chunk_keys_in(Box((west, 0, north), (east, self.top, south)))
        height = min(max(((key[1] + 1) * store.shape[1] for key in keys), default=0), self.top)
        tiles = np.zeros((east - west, height + 2, south - north), np.uint16)  # an empty level under and over
        tiles[:, 1:-1] = store.read(TILES, Box((west, 0, north), (east, height, south)), FILLS[TILES])
        kinds, levels = self._kinds(tiles), np.arange(height + 2, dtype=np.int16)[:, None]
        heights, highest = (((chosen * levels).max(1)).astype(np.intp) for chosen in (kinds == GROUND, tiles > 0))
        picks = (tiles, heights), (tiles, heights + 1), (tiles, highest), (kinds, highest)
        return Profile(heights, *(np.take_along_axis(values, at[:, None], 1)[:, 0] for values, at in picks))

    def survey(self, sheet: Box) -> Survey:
        profile = self.profile(sheet)
        present = Area.of_box(self.bounds).mask_in(sheet)[0] & (profile.kinds != LARGE)
        return Survey(profile.heights, present, np.zeros_like(profile.heights))

    def snapped(self, rises: Array) -> Array:
        return np.floor(rises + 0.5).astype(np.int32)

    def write(self, sheet: Box, heights: Array, chosen: Array) -> None:
        world, store, profile = self._world, self._world.store, self.profile(sheet)
        chosen = chosen & (heights != profile.heights)
        places, old, new = np.argwhere(chosen) + sheet.low[1:], profile.heights[chosen], heights[chosen].astype(np.intp)
        kinds = self._kinds(profile.resting[chosen])
        riding = (kinds == SMALL) & (new < self.top)
        riders = np.insert(places[riding], 1, old[riding], axis=1)
        carried = {layer: read(store, layer, riders) for layer in FILLS}
        column = owners(np.abs(new - old))
        cells = np.insert(places[column], 1, spans(np.minimum(old, new), np.abs(new - old)), axis=1)
        clear(store, np.concatenate([riders, cells[(new < old)[column]]]))
        # Without a tile of its own, each column grows by the tile that it ends in.
        fills = np.where(new > old, self._tile or profile.floors[chosen], profile.resting[chosen] * (kinds == FLUID))
        if not fills[new > old].all():
            raise TilewrightError("An empty column has no tile to grow by. Choose a solid cube to build with.")
        for number in np.unique(fills[fills > 0]).tolist():
            world.put_tiles(cells[fills[column] == number], number)
        riders[:, 1] = new[riding]
        for layer, values in carried.items():
            store.write_cells(layer, riders, values)

    def floors(self, sheet: Box) -> Array:
        return self.profile(sheet).floors

    def floor_name(self, floor: int) -> str:
        return self._world.name_of(floor) or "no floor"

    def _kinds(self, tiles: Array) -> Array:
        counts = np.bincount(tiles.ravel())
        table = np.zeros(len(counts), np.uint8)
        table[counts > 0] = [self._kind_of(number) for number in np.flatnonzero(counts).tolist()]
        return table[tiles]

    def _classify(self, number: int) -> int:
        if not number:
            return EMPTY
        if self._world.pieces.large([number]):
            return LARGE
        piece = self._world.pieces[number]
        if piece.cube and not piece.collidable:
            return FLUID
        level = not piece.alpha if piece.cube else piece.filling(0).closed[0] & TOP
        return GROUND if level and piece.collidable and number not in self._loose else SMALL
