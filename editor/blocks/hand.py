"""The tile in hand, which the tile set panel and the building tools share."""

from enum import Enum

import numpy as np
from msgspec import Struct, field

from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import OBJECT, WHITE
from tilewright.engine.blocks.world import BlockWorld

KIND = (BlockWorld.kind,)


def block_world(document: Document) -> BlockWorld:
    assert isinstance(document.world, BlockWorld)
    return document.world


class Snap(Enum):
    """Where a piece goes. In a cell it is a tile, and anywhere else an object."""

    AUTO = "Auto"
    CELL = "Cell"
    FACE = "Face"
    EDGE = "Edge"
    CORNER = "Corner"
    SURFACE = "Surface"


class Hand(Struct):
    number: int = 1
    rotation: int = 0
    tint: int = WHITE
    reversed: bool = False  # for a wall, which takes its turn from its edge
    on_level: bool = False  # whether tools aim past everything, at the floor of the working level
    snaps: dict[int, Snap] = field(default_factory=dict)  # as the user chose them, by tile

    @property
    def snap(self) -> Snap:
        return self.snaps.get(self.number, Snap.AUTO)

    def held(self, world: BlockWorld) -> int | None:
        """None if the tile set has no such tile, as after undoing its addition."""
        return self.number if 0 < self.number < len(world.pieces) else None


def specimen(number: int) -> Array:
    """One piece at the origin, for previews and thumbnails."""
    row = np.zeros(1, OBJECT)
    row["id"], row["tint"] = number, WHITE
    return row
