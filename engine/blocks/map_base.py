"""What a block map is as a whole: its size, its settings, and which cells it has."""

import operator
from collections.abc import Sequence
from math import prod

from tilewright.engine.arguments import whole_numbers
from tilewright.engine.blocks import grid
from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.grid import LightSettings, three_numbers
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.tileset import TileSet
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.prefab_world import PrefabWorld


class BlockMapBase(PrefabWorld[BlockPrefab]):
    @property
    def size(self) -> Index:
        return self.store.values[grid.SIZE]

    @property
    def bounds(self) -> Box:
        return Box((0, 0, 0), self.size)

    @property
    def light_settings(self) -> LightSettings:
        return self.store.values[grid.LIGHT]

    @light_settings.setter
    def light_settings(self, settings: LightSettings) -> None:
        if not isinstance(settings, LightSettings):
            raise TilewrightError(f"light_settings takes LightSettings(mode, sky, ambient), not {settings!r:.40}.")
        self.store.set_value(grid.LIGHT, settings)

    @property
    def flag_names(self) -> dict[int, str]:
        return dict(sorted([*grid.FIXED_FLAGS.items(), *self.store.values[grid.FLAG_NAMES]]))

    def name_flag(self, bit: int, name: str) -> None:
        """An empty name takes the name away."""
        grid.check_flag(bit, name)
        names = dict(self.store.values[grid.FLAG_NAMES]) | {int(bit): name}
        self.store.set_value(grid.FLAG_NAMES, tuple(sorted(pair for pair in names.items() if pair[1])))

    @property
    def pieces(self) -> Pieces:
        return self.store.values[grid.PIECES]

    @property
    def tileset(self) -> TileSet:
        return self.pieces.tileset

    def chunk_keys(self) -> list[Index]:
        return self.chunk_keys_in(self.bounds)

    def chunk_keys_in(self, box: Box) -> list[Index]:
        """Only chunks that have been written to exist."""
        chunks, shape = self.store.chunks, self.store.shape
        box = box.overlap(self.bounds)
        if box.empty or box.snapped(shape).volume <= len(chunks) * prod(shape):
            return [key for key in box.chunk_keys(shape) if key in chunks]
        return sorted(key for key in chunks if not Box.of_chunk(key, shape).overlap(box).empty)

    def cell_boxes(self) -> list[Box]:
        return [self.bounds]

    def cell_of(self, at: Sequence[int]) -> Index:
        return three_numbers(at, "A cell")

    def box_of(self, bounds: Sequence[int] | Box) -> Box:
        numbers = (*bounds.low, *bounds.high) if isinstance(bounds, Box) else bounds
        a, b, c, d, e, f = whole_numbers(numbers, 6, "A box is (x0, y0, z0, x1, y1, z1) in cells")
        return Box((a, b, c), (d, e, f))

    def block(self, at: Sequence[int] | None, radius: int) -> Box:
        return self.bounds

    def require_cells(self, box: Box) -> None:
        self._require_open()
        if min(box.low) < 0 or any(map(operator.gt, box.high, self.size)):
            cells = spelled(box.low) + f" to {spelled(box.moved((-1, -1, -1)).high)}" * (box.volume > 1)
            size = " x ".join(map(str, self.size))
            raise TilewrightError(f"{cells} is not inside the map, which is {size}. Move it in, or resize the map.")
