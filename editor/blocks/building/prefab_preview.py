"""What a prefab would look like in a map, and whether it can go there."""

import numpy as np

from tilewright.editor.blocks.building.aim import index, rows_at
from tilewright.editor.blocks.building.laying import outermost
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import large_tiles
from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.grid import OFFSETS, ROTATIONS, TILES, TINTS
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.box import Box


def rows_of(world: BlockWorld, stamp: BlockPrefab) -> Array:
    """Its tiles and objects, all as objects, for a ghost or a thumbnail."""
    layers = stamp.layers
    roots = outermost(np.argwhere((layers[TILES] != 0) & (layers[OFFSETS] == 0)))
    tiles = rows_at(roots, *(layers[name][tuple(roots.T)] for name in (TILES, ROTATIONS, TINTS)))
    return renumbered(world, stamp, np.concatenate([tiles, stamp.rows]))


def renumbered(world: BlockWorld, stamp: BlockPrefab, rows: Array) -> Array:
    """Its rows with the map's numbers, leaving out those that the map has none for."""
    rows = rows.copy()
    rows["id"] = stamp.numbered_as(world.pieces)[1][rows["id"]]
    return rows[rows["id"] < len(world.pieces)]


def shifted(rows: Array, by: Array) -> Array:
    rows = rows.copy()
    for column, step in zip("xyz", by.tolist(), strict=True):
        rows[column] += step
    return rows


def require_room(world: BlockWorld, box: Box, written: Array, leaving: Box | None = None) -> None:
    """Refuses to write part of a large tile, unless that tile lies within `leaving`."""
    world.require_cells(box)
    roots = large_tiles.roots_under(world, box, written)
    owner, cells = large_tiles.cells_of(world.store, roots)
    covered = box.holds_each(cells)
    covered[covered] = written[tuple((cells[covered] - box.low).T)]
    cut = np.unique(owner[~covered])
    if leaving:
        cut = np.intersect1d(cut, owner[~leaving.holds_each(cells)])
    if len(cut):
        root = index(roots[cut[0]])
        name = world.name_of(world.tiles[root])
        raise TilewrightError(f'It would cut the large tile "{name}" at {spelled(root)}. Erase that first.')
