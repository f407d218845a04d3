"""A character that walks from tile to tile at the game's pace."""

import math
from collections import deque
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import UNDER_ROOF
from tilewright.engine.osrs.walking.district import DOWN, UP, District, on_bridge
from tilewright.engine.world.box import Index

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

TICK = 0.6  # seconds in which it walks one tile or runs two, straight or diagonally


class Player:
    def __init__(self, world: "OsrsWorld", district: District, cell: Index) -> None:
        self.district = district
        self.cell = self._from = cell  # the tile that it stands on, or is stepping onto
        self.route: deque[Index] = deque()
        self.heading = 0.0  # radians clockwise from north
        self._world = world
        self._share = 1.0  # of the present step
        self._arrival: Index | None = None  # where the stairs at the end of the route lead

    @property
    def moving(self) -> bool:
        return bool(self.route or self._arrival) or self._share < 1

    @property
    def position(self) -> Array:
        """x and y."""
        return np.add(self._from, np.subtract(self.cell, self._from) * self._share)[1:] + 0.5

    @property
    def stored_plane(self) -> int:
        """The one whose heights it stands on, which is one higher on a bridge."""
        return min(self.cell[0] + int(on_bridge(self._world, np.array([[0, *self.position]], int))[0]), 3)

    def walk_to(self, x: int, y: int) -> None:
        self._follow(self.district.routes.path(self.cell, (self.cell[0], x, y)))

    def use(self, number: int, *, down: bool = False) -> bool:
        """Walks up to one of the district's usable objects, and climbs it if it leads to another plane."""
        district, routes = self.district, self.district.routes
        row, stands = district.usable[number], district.stands[district.owners == number]
        self._follow(routes.path(self.cell, (self.cell[0], int(row["x"]), int(row["y"])), stands))
        if routes.number_of(self._end) not in stands:
            return False
        ends = district.other_ends(np.array([number])) if district.uses[number] & (UP | DOWN) else stands[:0]
        if len(cells := routes.cells_of(district.stands[np.isin(district.owners, ends)])):
            order = np.lexsort((np.square(cells - self._end).sum(1), cells[:, 0] if down else -cells[:, 0]))
            plane, x, y = cells[order[0]].tolist()
            self._arrival = plane, x, y
        return True

    def advance(self, seconds: float, *, running: bool) -> None:
        self._share += seconds / TICK * (1 + running)
        while self._share >= 1 and self.route:
            self._from, self.cell, self._share = self.cell, self.route.popleft(), self._share - 1
            self.heading = math.atan2(self.cell[1] - self._from[1], self.cell[2] - self._from[2])
        if self._share >= 1:
            self.cell = self._from = self._arrival or self.cell
            self._share, self._arrival = 1, None

    def stop(self) -> None:
        self.route, self._arrival = deque(), None

    def is_roofed(self, seen_from: Array | None = None) -> bool:
        """Whether it is under a roof, or one lies on the way to it from a point (x, y)."""
        start = self.position if seen_from is None else seen_from
        tiles = np.linspace(start, self.position, int(np.abs(start - self.position).max() * 2) + 1).clip(0).astype(int)
        flags = self._world.store.read_cells("flags", np.insert(tiles, 0, self.cell[0], 1), np.int32(0))
        return bool((flags & UNDER_ROOF).any())

    @property
    def _end(self) -> Index:
        return self.route[-1] if self.route else self.cell

    def _follow(self, cells: Array) -> None:
        self.route, self._arrival = deque((plane, x, y) for plane, x, y in cells.tolist()), None
