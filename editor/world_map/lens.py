"""Which part of the world a map shows, and where on the screen."""

import math

from imgui_bundle import imgui
from msgspec import Struct

from tilewright.engine.osrs.grid import PLANES, WORLD_TILES
from tilewright.engine.world.box import Box

Point = tuple[float, float]


class Lens(Struct):
    scale: float  # points to a tile
    least: float
    most: float
    middle: Point = (0.0, 0.0)  # in world tiles
    corner: Point = (0.0, 0.0)
    size: Point = (1.0, 1.0)

    def fill_window(self) -> None:
        """Takes the room that is left in the current window."""
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        self.corner, self.size = (corner.x, corner.y), (max(room.x, 8), max(room.y, 8))

    @property
    def far_corner(self) -> Point:
        return self.corner[0] + self.size[0], self.corner[1] + self.size[1]

    @property
    def box(self) -> Box:
        """The tiles in view."""
        (west, north), (east, south) = self.tile_at(self.corner), self.tile_at(self.far_corner)
        return Box((0, west, south), (PLANES, east + 1, north + 1))

    def point(self, x: float, y: float) -> Point:
        """In whole points, so that pictures meet without seams."""
        (left, top), (width, height), scale = self.corner, self.size, self.scale
        across, down = left + width / 2 + (x - self.middle[0]) * scale, top + height / 2 - (y - self.middle[1]) * scale
        return math.floor(across + 0.5), math.floor(down + 0.5)

    def rectangle(self, box: Box) -> tuple[Point, Point]:
        (_, west, south), (_, east, north) = box
        return self.point(west, north), self.point(east, south)

    def tile_at(self, point: Point) -> tuple[int, int]:
        x, y = self._place_at(point)
        return math.floor(x), math.floor(y)

    def slide(self, across: float, down: float) -> None:
        """Moves the picture by some points, though never out of the world."""
        x, y = self.middle[0] - across / self.scale, self.middle[1] + down / self.scale
        self.middle = min(max(x, 0), WORLD_TILES), min(max(y, 0), WORLD_TILES)

    def zoom(self, factor: float, about: Point | None = None) -> None:
        held = self._place_at(about) if about else self.middle
        self.scale = min(max(self.scale * factor, self.least), self.most)
        x, y = self._place_at(about) if about else self.middle
        self.slide((x - held[0]) * self.scale, (held[1] - y) * self.scale)

    def frame(self, box: Box) -> None:
        (_, west, south), (_, east, north) = box
        self.middle = (west + east) / 2, (south + north) / 2
        self.zoom(0.94 * min(self.size[0] / (east - west), self.size[1] / (north - south)) / self.scale)

    def _place_at(self, point: Point) -> Point:
        across, down = point[0] - self.corner[0] - self.size[0] / 2, point[1] - self.corner[1] - self.size[1] / 2
        return self.middle[0] + across / self.scale, self.middle[1] - down / self.scale
