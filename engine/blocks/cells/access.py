"""Many cells at a time: scattered ones as (n, 3) arrays, and boxes a chunk at a time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import FILLS, TILES
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

NO_CELLS: Array = np.empty((0, 3), np.intp)


def read(store: Store, layer: str, cells: Array) -> Array:
    return store.read_cells(layer, cells, FILLS[layer])


def clear(store: Store, cells: Array) -> None:
    for layer, fill in FILLS.items():
        store.write_cells(layer, cells, fill)


def cells_where(chosen: Array) -> Array:
    """As `np.argwhere`, which is several times slower."""
    return np.stack(np.unravel_index(np.flatnonzero(chosen), chosen.shape), 1)


def codes_of(cells: Array) -> Array:
    """One number for each cell, in the order of x, then y, then z."""
    return cells.astype(np.int64) @ (1 << 40, 1 << 20, 1)


def distinct(cells: Array) -> Array:
    return cells[np.unique(codes_of(cells), return_index=True)[1]]


def spelled(cell: Array | tuple[int, ...]) -> str:
    return ", ".join(str(int(value)) for value in cell)


def checked_cells(places: Any) -> Array:
    try:
        cells = np.asarray(places)
    except ValueError:
        cells = np.zeros(1)
    if cells.size and (cells.dtype.kind not in "iu" or cells.ndim > 2 or cells.shape[-1:] != (3,)):
        raise TilewrightError(f"Cells are rows of whole numbers (x, y, z), not {places!r:.60}.")
    return cells.astype(np.intp).reshape(-1, 3)


def parts_in(world: "BlockWorld", box: Box, *layers: str) -> Iterator[tuple[Box, list[Array]]]:
    """For each chunk that exists: the part of a box that lies in it, and views of these layers there."""
    for key in world.chunk_keys_in(box):
        part = box.overlap(whole := Box.of_chunk(key, world.store.shape))
        yield part, [world.store.chunks[key].layers[layer][part.within(whole)] for layer in layers]


def occupied(world: "BlockWorld", box: Box) -> Box | None:
    """The smallest box around the tiles and objects in this one."""
    corners = [world.cells_of(world.rows_in(box))]
    for part, (tiles,) in parts_in(world, box, TILES):
        if (plan := (filled := tiles != 0).any(1)).any():
            used = plan.any(1), filled.any(0).any(1), plan.any(0)
            corners.append(np.array([np.flatnonzero(each)[[0, -1]] for each in used]).T + part.low)
    return Box.around(cells) if len(cells := np.concatenate(corners)) else None
