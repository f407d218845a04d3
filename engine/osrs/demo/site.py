"""The ground being built on. Tile (0, 0) is the village centre, and heights count upward."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.demo.floors import Paving, floor_id
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.formats.locations import LOCATION
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, Terrain
from tilewright.engine.osrs.heights import UNIT
from tilewright.engine.osrs.shapes import SCENERY

CENTRE = 3232
REACH = 96
SIZE = 2 * REACH
WEST, NORTH, EAST, SOUTH = range(4)


class Plot(NamedTuple):
    x: int
    y: int
    width: int
    length: int

    @property
    def tiles(self) -> tuple[slice, slice]:
        """An index into the site's arrays."""
        return slice(REACH + self.x, REACH + self.x + self.width), slice(REACH + self.y, REACH + self.y + self.length)

    @property
    def corners(self) -> tuple[slice, slice]:
        return Plot(self.x, self.y, self.width + 1, self.length + 1).tiles

    def grown(self, by: int) -> "Plot":
        return Plot(self.x - by, self.y - by, self.width + 2 * by, self.length + 2 * by)

    def cells(self) -> list[tuple[int, int]]:
        return [(self.x + i, self.y + j) for i in range(self.width) for j in range(self.length)]

    def side(self, edge: int) -> list[tuple[int, int]]:
        """The tiles along one edge in clockwise order, which is left to right for someone inside."""
        xs, ys = range(self.x, self.x + self.width), range(self.y, self.y + self.length)
        if edge in (WEST, EAST):
            return [(xs[0], y) for y in ys] if edge == WEST else [(xs[-1], y) for y in reversed(ys)]
        return [(x, ys[-1]) for x in xs] if edge == NORTH else [(x, ys[0]) for x in reversed(xs)]

    def rim(self) -> Iterator[tuple[int, int, int, bool]]:
        """Each outer tile once: x, y, its edge, and whether it is the corner of that edge and the next."""
        for edge in range(4):
            _, *middle, corner = self.side(edge)
            yield from ((x, y, edge, False) for x, y in middle)
            yield *corner, edge, True


class Site:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.ground = np.zeros((SIZE + 1, SIZE + 1))  # for each corner
        self.is_generated = np.zeros((SIZE, SIZE), bool)
        self.is_taken = np.zeros((SIZE, SIZE), bool)  # kept clear of anything scattered
        planes = (4, SIZE, SIZE)
        self.height_bytes, self.underlays, self.overlays = np.full((3, *planes), -1, np.int16)
        self.overlay_shapes, self.overlay_rotations, self.flags = np.zeros((3, *planes), np.uint8)
        self._placed: list[tuple[int, int, int, int, int, int]] = []

    def place(self, key: str, x: int, y: int, rotation: int = 0, shape: int = SCENERY, plane: int = 0) -> None:
        self._placed.append((self.library.ids[key], plane, REACH + x, REACH + y, shape, rotation % 4))
        self.is_taken[self.footprint(key, x, y, rotation).tiles] = True

    def footprint(self, key: str, x: int, y: int, rotation: int) -> Plot:
        width, length = self.library[key].width, self.library[key].length
        return Plot(x, y, length, width) if rotation % 2 else Plot(x, y, width, length)

    def pave(self, plot: Plot, paving: Paving, plane: int = 0) -> None:
        self.overlays[plane][plot.tiles] = floor_id(paving)
        self.overlay_shapes[plane][plot.tiles] = self.overlay_rotations[plane][plot.tiles] = 0
        self.is_taken[plot.tiles] = True

    def level(self, plot: Plot) -> None:
        """Flattens a plot at its mean height, easing into the ground around it."""
        height = self.ground[plot.corners].mean()
        for margin, share in ((2, 0.3), (1, 0.5), (0, 1)):
            corners = plot.grown(margin).corners
            self.ground[corners] = height * share + self.ground[corners] * (1 - share)

    def regions(self) -> Iterator[tuple[int, int, Terrain, Array]]:
        """Each region's x and y, terrain and locations."""
        heights = self.height_bytes.copy()
        heights[0] = np.where(self.is_generated, DEFAULT_HEIGHT, np.rint(self.ground[:SIZE, :SIZE] / UNIT))
        layers = heights, self.underlays, self.overlays, self.overlay_shapes, self.overlay_rotations, self.flags
        placed = np.array(self._placed, LOCATION)
        for x in range(0, SIZE, 64):
            for y in range(0, SIZE, 64):
                rows = placed[(placed["x"] // 64 == x // 64) & (placed["y"] // 64 == y // 64)]
                rows["x"] -= x
                rows["y"] -= y
                height, under, over, shapes, turns, flags = (part[:, x : x + 64, y : y + 64].copy() for part in layers)
                terrain = Terrain(height, under, over, shapes, turns, flags, wide=False)
                yield (CENTRE - REACH + x) // 64, (CENTRE - REACH + y) // 64, terrain, rows
