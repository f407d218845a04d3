"""What a piece's shape says about how it is meant to be placed."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.objects import offsets_of
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.sides import turned
from tilewright.engine.blocks.tileset import back_of, snapping
from tilewright.engine.blocks.world import BlockWorld

WHOLE, HALF, THIN = 0.8, 0.45, 0.35  # widths, in cells
FLOOR_TOP = -0.35
T = TypeVar("T")


class Form(Enum):
    CUBE = auto()
    FLOOR = auto()
    BLOCK = auto()  # fills its cell from side to side: a roof, a tree
    WALL = auto()  # also fences and rails
    POST = auto()  # stands where walls meet
    SPAN = auto()  # crosses its cell one way: narrow stairs
    FIXTURE = auto()  # hangs on a wall
    PROP = auto()


def _once_a_piece(measure: Callable[[Piece], T]) -> Callable[[Piece], T]:
    known: WeakKeyDictionary[Piece, T] = WeakKeyDictionary()
    return lambda piece: known[piece] if piece in known else known.setdefault(piece, measure(piece))


stands_on_lines = _once_a_piece(snapping.stands_on_lines)


@_once_a_piece
def form_of(piece: Piece) -> Form:
    if piece.cube or piece.problem:
        return Form.CUBE
    low, high = extent_of(piece)
    narrow, wide = sorted((high - low)[::2])
    if high[1] < FLOOR_TOP and narrow >= HALF:
        return Form.FLOOR
    if back_of(piece) and narrow <= THIN and wide >= HALF and low[1] < -HALF:
        return Form.WALL if piece.collidable else Form.FIXTURE  # a banner
    if stands_on_lines(piece):
        return Form.POST
    if narrow >= WHOLE or piece.footprint.shape[::2] != (1, 1):
        return Form.BLOCK
    return Form.SPAN if wide >= WHOLE else Form.FIXTURE if back_of(piece) else Form.PROP


@_once_a_piece
def extent_of(piece: Piece) -> Array:
    """Its low and high corner, unturned, from the centre of its cell."""
    points = piece.mesh.positions
    return np.array([points.min(0), points.max(0)], float) if len(points) else np.array([[-0.5] * 3, [0.5] * 3])


def origins_of(world: BlockWorld, rows: Array) -> Array:
    return world.cells_of(rows) + offsets_of(rows) + 0.5


def extents_of(world: BlockWorld, rows: Array) -> Array:
    """(n, 2, 3): the low and high corner of each placed piece."""
    placings, which = np.unique(rows["id"].astype(np.intp) * 4 + rows["rotation"], return_inverse=True)
    corners = [np.sort(turned(extent_of(world.pieces[each >> 2]), each & 3), 0) for each in placings.tolist()]
    return np.reshape(corners, (-1, 2, 3))[which] + origins_of(world, rows)[:, None]


def are_walls(world: BlockWorld, rows: Array) -> Array:
    walls = [number for number in np.unique(rows["id"]).tolist() if form_of(world.pieces[number]) is Form.WALL]
    return np.isin(rows["id"], walls)


def fences_of(world: BlockWorld, walls: Array) -> Array:
    """The edge that each wall stands on, as `drawing.flood` takes it: x, y, z and the axis that crosses it."""
    low, high = extents_of(world, walls).swapaxes(0, 1)
    across = np.where((high - low)[:, 0] < (high - low)[:, 2], 0, 2)
    middles = (low + high) / 2 + np.eye(3)[across] / 2
    return np.column_stack([np.floor(middles).astype(np.intp), across])
