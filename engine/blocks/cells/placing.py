"""What the editor's tools do to scattered cells."""

from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import large_tiles, stamping
from tilewright.engine.blocks.cells.access import checked_cells, clear, distinct, read, spelled
from tilewright.engine.blocks.cells.large_tiles import Tiles, with_collidable
from tilewright.engine.blocks.grid import FLAGS, OFFSETS, ROTATIONS, TILES, TINTS, WHITE, unpack_offsets
from tilewright.engine.blocks.sides import turned
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def root_of(world: "BlockWorld", cell: Index) -> Index:
    x, y, z = (cell - unpack_offsets(world.store.read(OFFSETS, Box.of_cell(cell), np.uint32(0))[0, 0, 0])).tolist()
    return x, y, z


def tile_box(world: "BlockWorld", cell: Index) -> Box:
    root = np.array([root_of(world, cell)])
    return Box.around(root + np.concatenate(large_tiles.extents(world.store, root)))


def refusal(world: "BlockWorld", number: int, cell: Index, rotation: int) -> str | None:
    if not world.bounds.holds(cell):
        return f"{spelled(cell)} is outside the map. Choose another cell, or resize the map."
    if number and world.pieces.large([number]):
        return stamping.refusal(world, _new_tiles(world, np.array([cell]), number, rotation, WHITE))
    return None


def put_tiles(world: "BlockWorld", places: Any, number: int, rotation: int, tint: int) -> None:
    store, cells = world.store, checked_cells(places)
    store.require_transaction()
    if not len(cells):
        return
    world.require_cells(Box.around(cells))
    if number and world.pieces.large([number]):
        stamping.place(world, _new_tiles(world, distinct(cells), number, rotation, tint))
        return
    large_tiles.erase(store, large_tiles.roots_at(world, cells))
    if not number:
        clear(store, cells)
        return
    _, *columns = _new_tiles(world, cells, number, rotation, tint)
    for layer, values in zip((TILES, ROTATIONS, TINTS, FLAGS), columns, strict=True):
        store.write_cells(layer, cells, values)


def move_tile(world: "BlockWorld", cell: Index, to: Index) -> None:
    root = _root_of_tile(world, cell)
    stamping.shift(world, root, root + np.subtract(to, cell), read(world.store, ROTATIONS, root))


def turn_tile(world: "BlockWorld", cell: Index, turns: int) -> Index:
    """A tile as wide as it is deep keeps its cells. Any other turns about its root."""
    root = to = _root_of_tile(world, cell)
    corners = np.concatenate(large_tiles.extents(world.store, root))
    width, _, depth = corners[1] - corners[0]
    if width == depth:
        to = root + corners[0] - turned(corners, turns).min(0)
    stamping.shift(world, root, to, (read(world.store, ROTATIONS, root) + turns % 4) & 3)
    return Box.around(to).low


def _root_of_tile(world: "BlockWorld", cell: Index) -> Array:
    if not world.tiles[cell]:
        raise TilewrightError(f"The cell at {spelled(cell)} is empty. Choose one that holds a tile.")
    return np.array([root_of(world, cell)])


def _new_tiles(world: "BlockWorld", cells: Array, number: int, rotation: int, tint: int) -> Tiles:
    flags = with_collidable(read(world.store, FLAGS, cells), world.pieces.new_flags([number])[number])
    numbers, rotations, tints = (
        np.full(len(cells), value) for value in (np.uint16(number), np.uint8(rotation), np.uint32(tint))
    )
    return Tiles(cells, numbers, rotations, tints, flags)
