"""What the cursor points at in a block map: a point on a face, and the cells on either side of it."""

import numpy as np
from msgspec import Struct

from tilewright.editor.blocks.building.forms import Form, extents_of, form_of, origins_of
from tilewright.editor.blocks.hand import Hand, block_world
from tilewright.editor.document import Document
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.large_tiles import Tiles
from tilewright.engine.blocks.collision import ray_triangles
from tilewright.engine.blocks.grid import MOST_CELLS_A_SIDE, OBJECT
from tilewright.engine.blocks.sides import turned
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.box import Box, Index

UP = 1
AXES = np.eye(3, dtype=np.intp)
CLEARANCE = 0.05  # from a surface to a point that is surely in front of it


class Aim(Struct, frozen=True, eq=False):
    point: Array
    axis: int  # that the face looks along
    sign: int
    cell: Index  # where a new tile goes
    struck: Index  # the cell of the tile that is pointed at; without one, `cell` again
    row: Array | None = None  # the tile or object, as one object; a tile has handle 0
    form: Form | None = None

    @property
    def on_tile(self) -> bool:
        return self.row is not None and not self.row["handle"][0]

    @property
    def faces_up(self) -> bool:
        return self.axis == UP and self.sign > 0

    def travel(self, pointer: Pointer, axis: int | None = None) -> Array | None:
        """From its point to the cursor, within the plane of its face or the one across `axis`."""
        axis = self.axis if axis is None else axis
        point = _on_plane(pointer, axis, self.point[axis])
        return None if point is None else (point - self.point) * (1 - AXES[axis])

    def steps(self, travel: Array) -> Array:
        """How many borders between cells that crosses."""
        return (np.floor(self.point + travel) - np.floor(self.point)).astype(np.intp)


class _Sight(Struct):
    aim: Aim | None = None


def index(cell: Array) -> Index:
    x, y, z = (int(at) for at in cell)
    return x, y, z


def workspace(document: Document) -> Box:
    """The cells that are not cut away."""
    width, height, depth = block_world(document).size
    return Box((0, 0, 0), (width, min(height, document.view.shot.plane_limit + 1), depth))


def aim_at(document: Document, pointer: Pointer, *, to_build: bool = True) -> Aim | None:
    world, sight = block_world(document), document.state(_Sight)
    row = row_under(world, pointer)
    if row is None or (to_build and document.state(Hand).on_level):
        point = _on_plane(pointer, UP, document.plane)
        sight.aim = None if point is None else Aim(point, UP, 1, cell := index(np.floor(point)), cell)
    else:
        # The pick is a frame or two older than the ray, so a moving cursor can miss what it names.
        sight.aim = _strike(world, pointer, row) or sight.aim
    return sight.aim


def row_under(world: BlockWorld, pointer: Pointer) -> Array | None:
    if pointer.tile is not None and world.bounds.holds(pointer.tile):
        rows = tile_rows(world, np.array([world.root_of(pointer.tile)]))
    else:
        rows = world.rows_of(np.array([pointer.handle or 0]))
    return rows if len(rows) and rows["id"][0] else None


def tile_rows(world: BlockWorld, roots: Array) -> Array:
    tiles = Tiles.at(world.store, roots)
    return rows_at(roots, tiles.numbers, tiles.rotations, tiles.tints)


def rows_at(cells: Array, number: Array | int, rotation: Array | int, tint: Array | int) -> Array:
    rows = np.zeros(len(cells), OBJECT)
    rows["x"], rows["y"], rows["z"] = cells.T
    rows["id"], rows["rotation"], rows["tint"] = number, rotation, tint
    return rows


def _on_plane(pointer: Pointer, axis: int, coordinate: float) -> Array | None:
    gap, speed = coordinate - pointer.origin[axis], pointer.direction[axis]
    if gap * speed <= 0 or abs(gap) > abs(speed) * 2 * MOST_CELLS_A_SIDE:
        return None
    point: Array = pointer.origin + pointer.direction * (gap / speed)
    point[axis] = coordinate
    return point


def _strike(world: BlockWorld, pointer: Pointer, row: Array) -> Aim | None:
    piece, turns = world.pieces[int(row["id"][0])], int(row["rotation"][0])
    form, extent = form_of(piece), extents_of(world, row)[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        entries, exits = np.sort((extent + np.array([[-1e-4], [1e-4]]) - pointer.origin) / pointer.direction, 0)
    if not max(entries.max(), 0) <= exits.min():
        return None
    axis, distance = int(entries.argmax()), max(float(entries.max()), 0)
    sign = -1 if pointer.direction[axis] > 0 else 1
    start = turned(pointer.origin - origins_of(world, row)[0], -turns)
    if hit := ray_triangles(start, turned(pointer.direction, -turns), piece.mesh.positions[piece.mesh.triangles]):
        distance, normal = hit[0], turned(hit[1], turns)
        if form is not Form.WALL:  # whose bricks and frames face every way
            axis = int(np.abs(normal).argmax())
            sign = 1 if normal[axis] > 0 else -1
    if form is Form.FLOOR:
        axis, sign = UP, -1 if pointer.direction[UP] > 0 else 1
    point, outward = pointer.origin + pointer.direction * distance, AXES[axis] * sign
    if row["handle"][0]:
        cell = np.floor(point + outward * CLEARANCE)
        if form is Form.FLOOR:
            cell[UP] = np.floor(extent[1, UP] + 2 * CLEARANCE) - (sign < 0)
        return Aim(point, axis, sign, index(cell), index(cell), row, form)
    box = world.tile_box(world.cells_of(row)[0])
    cell = np.clip(np.floor(point - outward * CLEARANCE), box.low, np.subtract(box.high, 1))
    struck = index(cell)
    if form is not Form.FLOOR or sign < 0:  # a floor lies at the bottom of its cell, so what stands on it shares that
        cell[axis] = box.high[axis] if sign > 0 else box.low[axis] - 1
    return Aim(point, axis, sign, index(cell), struck, row, form)
