"""The map is made of square pictures of one size: coarse ones of 4 x 4 regions, and fine ones of one."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import EVERYWHERE, PLANES, REGION_SHAPE, REGION_TILES, REGIONS_A_SIDE, region_id
from tilewright.engine.osrs.scene.minimap import PIXELS
from tilewright.engine.world.box import Box

SIDE = REGION_TILES * PIXELS
FINE, COARSE = 1, 4  # regions a side


class Sheet(NamedTuple):
    west: int  # in regions
    south: int
    span: int

    @classmethod
    @lru_cache(1024)  # the maps ask in every frame
    def holding(cls, region: int, span: int) -> "Sheet":
        x, y = divmod(region, REGIONS_A_SIDE)
        return cls(x - x % span, y - y % span, span)

    @property
    def box(self) -> Box:
        west, south, side = self.west * REGION_TILES, self.south * REGION_TILES, self.span * REGION_TILES
        return Box((0, west, south), (PLANES, west + side, south + side))

    def place_of(self, region: int) -> tuple[int, int]:
        """The top row and left column of a region's pixels."""
        x, y = divmod(region, REGIONS_A_SIDE)
        return (self.south + self.span - 1 - y) * SIDE // self.span, (x - self.west) * SIDE // self.span


class Patch(NamedTuple):
    """RGBA bytes for all or part of a sheet, rows north first."""

    sheet: Sheet
    pixels: Array
    place: tuple[int, int] = (0, 0)

    @property
    def is_whole(self) -> bool:
        return len(self.pixels) == SIDE


@lru_cache(16)  # the maps ask in every frame
def regions_in(box: Box, margin: int = 0) -> tuple[int, ...]:
    """The ids of the places within some tiles of a box, whether or not they hold a region."""
    return tuple(map(region_id, box.grown((0, margin, margin)).overlap(EVERYWHERE).chunk_keys(REGION_SHAPE)))


def coarsened(fine: Array) -> Array:
    from PIL import Image

    return np.asarray(Image.fromarray(fine).reduce(COARSE))
