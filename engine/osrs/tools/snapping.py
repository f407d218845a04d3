"""Where a wall or a wall decoration belongs, given where the user points."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.scene.placement import DIAGONAL, STRAIGHT
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

Point = tuple[float, float]  # in world tiles
CORNER_PIECES = (shapes.TRIANGLE_POST, shapes.L_WALL, shapes.SQUARE_POST, shapes.DIAGONAL_WALL)
MIDDLE = 0.12  # tiles each way from a tile's centre, where no edge is clearly the nearest
REACH = 1.0  # tiles from the middle of a wall


class Face(NamedTuple):
    """One side of a wall, and how a decoration is placed to hang on it."""

    x: int
    y: int
    plane: int
    shape: int
    rotation: int
    middle: complex  # x + yj
    outward: complex  # of length 1
    wall: int  # its handle

    def measured(self, point: complex) -> complex:
        """How far a point is in front of it, and how far to the side."""
        return (point - self.middle) / self.outward


def wall_rotation(shape: int, point: Point) -> int | None:
    """Puts a wall on the nearest edge of its tile, and a corner piece in the nearest corner. None in the middle."""
    east, north = (at % 1 - 0.5 for at in point)
    if max(abs(east), abs(north)) < MIDDLE:
        return None
    quarters = math.atan2(north, -east) / (math.pi / 2)  # clockwise from the west
    return (math.floor(quarters) if shape in CORNER_PIECES else round(quarters)) % 4


def face_beside(world: "OsrsWorld", point: Point, plane: int) -> Face | None:
    """The nearest that looks toward a point on the ground."""
    at = complex(*point)
    faces = _faces_around(world, (plane, math.floor(at.real), math.floor(at.imag)))
    near = (face for face in faces if face.measured(at).real >= 0 and abs(at - face.middle) <= REACH)
    return min(near, key=lambda face: abs(at - face.middle), default=None)


def face_seen(world: "OsrsWorld", handle: int, eye: Point, direction: Point) -> Face | None:
    """The one that a line of sight meets, on a wall or behind a decoration. The line is given as seen from above."""
    start, way = complex(*eye), complex(*direction)
    met: list[tuple[float, float, int, Face]] = []
    for row in world.rows_of(np.array([handle])):
        cell = int(row["plane"]), int(row["x"]), int(row["y"])
        hangs = shapes.SLOTS[row["shape"]] == shapes.DECORATION_SLOT
        for face in _faces_around(world, cell):
            closing = -(way / face.outward).real
            if closing > 1e-6 and ((face.x, face.y) == cell[1:] if hangs else face.wall == handle):
                distance = face.measured(start).real / closing
                aside = abs(face.measured(start + way * distance).imag)
                met.append((max(aside - 0.5, 0), distance, len(met), face))
    return min(met)[-1] if met else None


def _faces_around(world: "OsrsWorld", cell: tuple[int, int, int]) -> Iterator[Face]:
    rows: Array = world.rows_in(Box.of_cell(cell).grown((0, 1, 1)))
    for handle, _, x, y, plane, shape, rotation in rows.tolist():
        centre = complex(x + 0.5, y + 0.5)
        if shape == shapes.DIAGONAL_WALL:
            outward = complex(*DIAGONAL[rotation]) / math.sqrt(2)
            yield Face(x, y, plane, shapes.DIAGONAL_DECORATION, rotation, centre, outward, handle)
            yield Face(x, y, plane, shapes.FAR_DECORATION, rotation, centre, -outward, handle)
        # A straight wall's thickness lies inside its own tile, so only that side needs the offset.
        for step in range({shapes.STRAIGHT_WALL: 1, shapes.L_WALL: 2}.get(shape, 0)):
            east, north = STRAIGHT[edge := (rotation + step) % 4]
            inward = complex(east, north)
            yield Face(x, y, plane, shapes.OFFSET_DECORATION, edge, centre - inward / 2, inward, handle)
            yield Face(x - east, y - north, plane, shapes.DECORATION, edge ^ 2, centre - inward / 2, -inward, handle)
