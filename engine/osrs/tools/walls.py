"""Choosing the pieces for walls along edges and diagonals. A tile has room for only one wall."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.shapes import DIAGONAL_WALL, L_WALL, SQUARE_POST, STRAIGHT_WALL, TRIANGLE_POST
from tilewright.engine.osrs.tools.building_plan import Edge, Tile, beyond

POSTS = (SQUARE_POST, TRIANGLE_POST)


class Part(NamedTuple):
    id: int
    x: int
    y: int
    shape: int
    rotation: int

    @property
    def edges(self) -> list[Edge]:
        count = {STRAIGHT_WALL: 1, L_WALL: 2}.get(self.shape, 0)
        return [(self.x, self.y, (self.rotation + step) % 4) for step in range(count)]


class Walls:
    """The walls of one plane. Of those that stand already, only posts and the straight ones in `bendable` give way."""

    def __init__(
        self, wall: int, shapes: Collection[int], standing: Iterable[Part] = (), bendable: Collection[int] = ()
    ) -> None:
        self._wall, self._shapes, self._bendable = wall, shapes, {wall, *bendable} if L_WALL in shapes else set()
        self._slots: dict[Tile, Part] = {}
        self._diagonals: dict[Tile, Part] = {}
        for part in standing:
            (self._diagonals if part.shape == DIAGONAL_WALL else self._slots)[part.x, part.y] = part

    @property
    def parts(self) -> list[Part]:
        return [*self._slots.values(), *self._diagonals.values()]

    def holds(self, edge: Edge) -> bool:
        """Whether a wall stands on this side of the edge."""
        part = self._slots.get(edge[:2])
        return part is not None and edge in part.edges

    def add(self, edges: Iterable[Edge], diagonals: Iterable[Edge] = ()) -> None:
        """An edge whose tile is taken gets its wall from the other side."""
        edges, diagonals = list(edges), list(diagonals)
        for edge in [edge for edge in edges if not (self.holds(beyond(*edge)) or self._put(*edge))]:
            if not self._put(*beyond(*edge)):
                raise TilewrightError(
                    f"There is no room for a wall at {edge[0]}, {edge[1]}: a tile holds one wall, and the tiles on "
                    "both sides are taken. Leave a tile more between the walls."
                )
        for x, y, rotation in diagonals:
            if (x, y) not in self._diagonals or (self._diagonals[x, y].rotation - rotation) % 2:
                self._diagonals[x, y] = Part(self._wall, x, y, DIAGONAL_WALL, rotation)
        for edge in edges:
            for x, y, corner in self._open_corners(*edge):
                self._put_post(x, y, corner, POSTS)
        for x, y, rotation in diagonals:
            for step in (2, 3):
                self._put_post(*beyond(x, y, rotation + step)[:2], rotation, (TRIANGLE_POST,))

    def _put(self, x: int, y: int, edge: int) -> bool:
        there = self._slots.get((x, y))
        if there is None or there.shape in POSTS:
            self._slots[x, y] = Part(self._wall, x, y, STRAIGHT_WALL, edge)
        elif there.shape == STRAIGHT_WALL and (there.rotation - edge) % 2 and there.id in self._bendable:
            first = edge if (edge + 1) % 4 == there.rotation else there.rotation
            self._slots[x, y] = Part(self._wall, x, y, L_WALL, first)
        return self.holds((x, y, edge))

    def _open_corners(self, x: int, y: int, edge: int) -> Iterator[Edge]:
        """Where this wall and another leave a notch, because they stand outside the tile that they enclose."""
        inner_x, inner_y, _ = beyond(x, y, edge)
        for turn in (1, -1):
            if self.holds((x, y, edge)) and self.holds(beyond(inner_x, inner_y, edge + turn)):
                yield *beyond(x, y, edge + turn)[:2], (edge - (turn == 1)) % 4

    def _put_post(self, x: int, y: int, corner: int, shapes: Iterable[int]) -> None:
        for shape in shapes:
            if shape in self._shapes:
                self._slots.setdefault((x, y), Part(self._wall, x, y, shape, corner))
