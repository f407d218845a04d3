"""Regions, and where tiles lie in them. Cells are indexed [plane, x, y]."""

from typing import TypeVar

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index

Numbers = TypeVar("Numbers", int, Array)

PLANES = 4
REGION_TILES = 64
REGION_SHAPE = (PLANES, REGION_TILES, REGION_TILES)
REGIONS_A_SIDE = 256
WORLD_TILES = REGION_TILES * REGIONS_A_SIDE
TILE = 128  # model units
EVERYWHERE = Box((0, 0, 0), (PLANES, WORLD_TILES, WORLD_TILES))
LUMBRIDGE = 12850

BLOCKED, BRIDGE, UNDER_ROOF, VISIBLE_BELOW, HIDDEN_FROM_MAP = 1, 2, 4, 8, 16


def region_key(region: int) -> Index:
    return 0, region >> 8, region & 255


def region_id(key: Index) -> int:
    return key[1] << 8 | key[2]


def region_at(x: int, y: int) -> int:
    return x // REGION_TILES << 8 | y // REGION_TILES


def region_box(region: int) -> Box:
    return Box.of_chunk(region_key(region), REGION_SHAPE)


def pack_tile(plane: Numbers, x: Numbers, y: Numbers) -> Numbers:
    """In the low 30 bits of a word, as pick ids and the shaders have it."""
    return plane << 28 | x << 14 | y


def unpack_tile(word: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    return word >> 28 & 3, word >> 14 & 0x3FFF, word & 0x3FFF


def all_planes(box: Box) -> Box:
    return Box((0, *box.low[1:]), (PLANES, *box.high[1:]))
