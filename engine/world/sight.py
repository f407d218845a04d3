"""Choices about how a world is seen. None of them changes the world or its meshes."""

import math
from dataclasses import dataclass
from enum import IntEnum, IntFlag

Rgb = tuple[float, float, float]


class Category(IntEnum):
    """What can be hidden together. An instance holds its own in three bits."""

    SCENERY = 0
    TREES = 1
    WALLS = 2
    DOORS = 3
    WALL_DECORATIONS = 4
    ROOFS = 5
    GROUND_DECORATIONS = 6
    GROUND = 7


class Overlay(IntFlag):
    """What can be drawn on a height field. `shaders/overlay.frag` knows them by name."""

    GRID = 1
    CHUNKS = 2
    REGIONS = 4
    HEIGHTS = 8
    FLAGS = 16
    COLLISION = 32


@dataclass(frozen=True)
class Sight:
    hidden_planes: frozenset[int] = frozenset()
    hidden_categories: frozenset[Category] = frozenset()
    draw_distance: float = math.inf  # tiles
    fog_distance: float = math.inf  # where nothing shows through it
    fog_colour: Rgb = (0, 0, 0)
    brightness: float = 1.0  # as a gamma, so that nothing burns out
    anti_aliasing: bool = False
    markers: bool = False
    overlays: Overlay = Overlay(0)  # noqa: RUF009 (flags are immutable)
    plane: int = 0  # that of the overlays

    @property
    def reach(self) -> float:
        return min(self.draw_distance, self.fog_distance)

    @property
    def adjusts(self) -> bool:
        """Whether scene shaders have more to do than for the plain picture."""
        return bool(self.hidden_planes or self.hidden_categories or self.reach < math.inf or self.brightness != 1)


PLAIN = Sight()

# Colours as 0xRRGGBB, with what they stand for. Shaders index each table in this order.
BORDER_COLOURS = {"Chunk, 8 x 8": 0x5CC8FF, "Region, 64 x 64": 0xFF5CD6}
HEIGHT_COLOURS = {0: 0x2B5FD9, 256: 0x21B8A6, 512: 0xD9DB4A, 1024: 0xEB6A2E, 2048: 0xFFF0F5}
FLAG_COLOURS = {
    "Blocked": 0xF0443A,
    "Bridge": 0x3D9BFF,
    "Under a roof": 0xA678FF,
    "Visible from below": 0x35E0B0,
    "Off the minimap": 0xF2F2F2,
}
COLLISION_COLOURS = {
    "Blocked floor": 0xF0443A,
    "Object": 0xFF9A2E,
    "Ground decoration": 0xD873E6,
    "Wall": 0xFFF06A,
    "Can be shot past": 0x55E6F2,
}
MARKER_COLOURS = {
    "Map icon": 0x4FB4FF,
    "State that shows nothing": 0xC792FF,
    "Blocker": 0xFF6257,
    "Sound or other": 0x6BE08A,
}
