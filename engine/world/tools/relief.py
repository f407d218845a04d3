"""The ground of a world as a field of heights, whatever it is made of.

A sheet is a box one cell thick, indexed [0, x, y] on the plan. In a block map the plan's y is the map's z.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box

Spot = tuple[float, float]
PART = (1, 64, 64)  # what large operations do at a time


class Survey(NamedTuple):
    heights: Array
    present: Array  # where there is ground that may be shaped
    base: Array  # the lowest height that can be stored


class Relief(ABC):
    tile: ClassVar[int]  # units of height to a tile
    offset: ClassVar[float]  # from an index to the point whose height it holds
    north: ClassVar[int]  # the sign of y
    up: ClassVar[int]  # the axis of the world's cells that is not on the plan
    bounds: Box
    span: int  # from the base to the highest height that can be stored
    top: int  # no height is above it

    @abstractmethod
    def survey(self, sheet: Box) -> Survey: ...

    @abstractmethod
    def snapped(self, rises: Array) -> Array:
        """The nearest that can be stored, of rises above the base from 0 to `span`."""

    @abstractmethod
    def write(self, sheet: Box, heights: Array, chosen: Array) -> None:
        """The chosen heights must be present and snapped."""

    @abstractmethod
    def floors(self, sheet: Box) -> Array:
        """For each tile a number, the same for those that have the same floor."""

    @abstractmethod
    def floor_name(self, floor: int) -> str: ...

    def sheet_under(self, box: Box) -> Box:
        return sheet_of(*(at for corner in box for axis, at in enumerate(corner) if axis != self.up))

    def flattened(self, area: Area) -> Area:
        """An area of the world, as tiles of a sheet."""
        return Area(self.sheet_under(area.box), np.expand_dims(area.mask.any(self.up), 0))

    def touching(self, tiles: Array) -> Array:
        """The heights that chosen tiles rest on. `tiles` begins a row and a column before the result."""
        return tiles[1:, 1:]

    def exists(self, sheet: Box) -> bool:
        """Whether there may be ground, answered without reading any."""
        return not sheet.overlap(self.bounds).empty

    def generated(self, sheet: Box) -> Array:
        raise TilewrightError("This kind of map has no generated heights. Set a height instead.")

    def regenerate(self, sheet: Box, chosen: Array) -> None:
        """Marks heights that equal `generated` as not stored."""
        self.generated(sheet)

    def height_at(self, spot: Spot) -> int | None:
        heights, present, _ = self.survey(sheet_at(*np.add(spot, 0.5 - self.offset)))
        return int(heights[0, 0]) if present[0, 0] else None

    def floor_at(self, spot: Spot) -> int:
        return int(self.floors(sheet_at(*spot))[0, 0])


@dataclass(frozen=True)
class Mask:
    """Where the ground may change. All that is given must hold."""

    tiles: Area | None = None  # of a sheet
    floor: int | None = None
    slope: tuple[float, float] | None = None  # degrees, from and to

    def allows(self, relief: Relief, sheet: Box, around: Survey) -> Array:
        """`around` is of the sheet grown by one."""
        allowed, behind = around.present[1:-1, 1:-1], Box(sheet.grown((0, 1, 1)).low, sheet.high)
        tiles = self.tiles.mask_in(behind)[0] if self.tiles else np.ones(behind.shape[1:], bool)
        if self.floor is not None:
            tiles &= relief.floors(behind) == self.floor
        if self.slope:
            slopes = slopes_of(around.heights / relief.tile, around.present)
            allowed = allowed & (slopes >= self.slope[0]) & (slopes <= self.slope[1])
        return allowed & relief.touching(tiles)


def sheet_of(west: int, south: int, east: int, north: int) -> Box:
    return Box((0, west, south), (1, east, north))


def sheet_at(x: float, y: float) -> Box:
    return Box.of_cell((0, math.floor(x), math.floor(y)))


def sheet_around(points: Array, reach: float) -> Box:
    low, high = np.floor(points.min(0) - reach), np.floor(points.max(0) + reach + 2)
    return sheet_of(*(int(value) for value in (*low, *high)))


def axes_of(sheet: Box) -> tuple[Array, Array]:
    """Its x as a column and its y as a row."""
    return np.arange(sheet.low[1], sheet.high[1])[:, None], np.arange(sheet.low[2], sheet.high[2])[None]


def parts_of(sheet: Box) -> Iterator[Box]:
    return (sheet.overlap(Box.of_chunk(key, PART)) for key in sheet.chunk_keys(PART))


def slopes_of(heights: Array, present: Array) -> Array:
    """In degrees, of all but the border. Heights are in tiles."""
    middle, inner, ahead, behind = heights[1:-1, 1:-1], slice(1, -1), slice(2, None), slice(None, -2)
    rises = []
    for one, other in ((ahead, inner), (behind, inner)), ((inner, ahead), (inner, behind)):
        rise = np.where(present[one], heights[one], middle) - np.where(present[other], heights[other], middle)
        rises.append(rise / (1 + (present[one] & present[other])))
    return np.degrees(np.arctan(np.hypot(*rises)))
