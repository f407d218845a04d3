"""The checks of a block map. All of one is the user's work, so there is nothing to compare it with."""

from typing import TYPE_CHECKING

from tilewright.engine.blocks import grid
from tilewright.engine.blocks.checks import markers, tiles
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.problem import Bounds, Check

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class BlockChecker:
    has_base = False
    checks = (
        Check("Tiles", tiles.missing_tiles, reach=0),
        Check("Large tiles", tiles.broken_large_tiles),
        Check("Markers", markers.misplaced_markers, reach=None),
    )

    def __init__(self, world: "BlockWorld") -> None:
        self._world = world

    def bounds_of(self, box: Box) -> Bounds:
        return *box.low, *box.high

    def around(self, box: Box, reach: int) -> Box:
        return box.grown((reach, reach, reach)).snapped(self._world.store.shape)

    def edited(self) -> None:
        return None

    def original(self, key: Index | None) -> None:
        return None

    def matters(self, value: str) -> bool:
        return value in (grid.PIECES, grid.SIZE)

    def close(self) -> None:
        """It holds nothing open."""
