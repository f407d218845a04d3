"""What collision queries give."""

from dataclasses import dataclass

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.objects import PlacedPiece
from tilewright.engine.camera import Point
from tilewright.engine.world.box import Index


@dataclass(frozen=True, slots=True)
class Hit:
    distance: float  # in cells; for a sweep, how far the centre gets
    point: Point
    normal: Point  # of length 1, facing what came; zero for a ray that starts inside the cell it reports
    cell: Index
    root: Index  # the cell that the tile or object is placed in
    object: PlacedPiece | None  # None for a tile


@dataclass(frozen=True, slots=True, eq=False)
class Overlap:
    """It is true if anything is overlapped."""

    cells: Array  # (n, 3), sorted: the solid cells of tiles
    objects: list[PlacedPiece]

    def __bool__(self) -> bool:
        return bool(len(self.cells) or self.objects)
