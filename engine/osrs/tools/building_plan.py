"""The ground plan of a building: which tiles it takes, and which of them a diagonal cuts in half."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array

Tile: TypeAlias = tuple[int, int]
Edge: TypeAlias = tuple[int, int, int]  # a tile, and its west, north, east or south side

# Corner n lies between edges n and n + 1, as rotations count them.
ACROSS = ((-1, 0), (0, 1), (1, 0), (0, -1))
CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))
WHOLE = -1


def beyond(x: int, y: int, edge: int) -> Edge:
    """The same edge, as the tile on its other side has it."""
    east, north = ACROSS[edge % 4]
    return x + east, y + north, (edge + 2) % 4


def ahead(values: Array, edge: int) -> Array:
    """For each tile, the value across one of its edges. It wraps, so the rim must not matter."""
    east, north = ACROSS[edge % 4]
    return np.roll(values, (-east, -north), (0, 1))


def listed(mask: Array, origin: Tile) -> list[list[int]]:
    return (np.argwhere(mask) + origin).tolist()


class GroundPlan(Struct, frozen=True, eq=False):
    """Its arrays have an empty rim."""

    origin: Tile
    tiles: Array  # bool, half tiles included
    cuts: Array  # the corner that a half tile lacks, or WHOLE

    @classmethod
    def of(cls, origin: Tile, tiles: Array, cut: int) -> "GroundPlan":
        """Each outer corner loses up to `cut` tiles of both its walls, as far as they are long enough."""
        left, cuts = tiles.copy(), np.full(tiles.shape, WHOLE)
        for corner in range(4):
            # In these views the corner is the north-west one.
            whole, kept, halves = (np.rot90(each, corner) for each in (tiles, left, cuts))
            for x, y in np.argwhere(whole & ~ahead(whole, 0) & ~ahead(whole, 1)).tolist():
                size = next((size for size in range(cut, 0, -1) if _has_room(whole, x, y, 2 * size + 1)), 0)
                for step in range(size):
                    halves[x + step, y - size + 1 + step] = corner
                    kept[x + step, y - size + 2 + step : y + 1] = False
        return cls(origin, left, cuts)

    def edges(self, *, outside: bool) -> Iterator[Edge]:
        """Its straight outline, as the tiles outside or inside have it."""
        whole = self.tiles & (self.cuts == WHOLE)
        for edge in range(4):
            for x, y in listed(whole & ~ahead(self.tiles, edge), self.origin):
                yield beyond(x, y, edge) if outside else (x, y, edge)

    def diagonals(self, *, outside: bool) -> Iterator[Edge]:
        """The half tiles, each with the rotation that puts a wall on its outer or inner half."""
        for corner in range(4):
            yield from ((x, y, (corner + 2 * outside) % 4) for x, y in listed(self.cuts == corner, self.origin))


def _has_room(tiles: Array, x: int, y: int, side: int) -> bool:
    if y < side:
        return False
    around = tiles[x - 1 : x + side, y - side + 1 : y + 2]
    return bool(around[1:, :-1].sum() == around.sum() == side * side)
