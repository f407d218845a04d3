"""The palette of underlays and overlays. A floor's id is its place in its list."""

from enum import Enum

from tilewright.engine.osrs.demo.textures import Texture
from tilewright.engine.osrs.formats.floors import Overlay, Underlay


class Soil(Enum):
    GRASS = Underlay(0x8CC45C)
    MEADOW = Underlay(0xA2CA68)
    LUSH_GRASS = Underlay(0x78C058)
    FOREST = Underlay(0x60A444)
    DRY_GRASS = Underlay(0xB8CC74)
    HEATH = Underlay(0x8C8C54)
    SAND = Underlay(0xD8C488)
    EARTH = Underlay(0x8C6840)
    MUD = Underlay(0x5C4830)
    CLAY = Underlay(0xB86C44)
    ROCK = Underlay(0x908C84)
    SNOW = Underlay(0xF0F4F8)


class Paving(Enum):
    ROAD = Overlay(0xC8B496)
    WATER = Overlay(0x4C9CDC, Texture.WATER)
    COBBLES = Overlay(0xC8BCA0, Texture.COBBLES)
    PLANKS = Overlay(0xB88450, Texture.PLANKS)
    FLAGSTONES = Overlay(0xB0A894, Texture.MASONRY)
    FURROWS = Overlay(0x805830, Texture.FURROWS)
    STUBBLE = Overlay(0xD8B050)
    GRAVEL = Overlay(0xA8A498)
    BEACH = Overlay(0xE8D49C)
    LAWN = Overlay(0x68B840)
    RED_CARPET = Overlay(0xB83830)
    BLUE_CARPET = Overlay(0x3860B0)
    MARBLE = Overlay(0xECE8E0)
    TERRACOTTA = Overlay(0xC05830, Texture.CLAY_TILES)


def floor_id(floor: Soil | Paving) -> int:
    return list(type(floor)).index(floor)
