"""Cutting prefabs out of a block map and putting them in."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks import large_tiles, refitting
from tilewright.engine.blocks.grid import FILLS, FLAGS, PIECES, TILES
from tilewright.engine.blocks.prefab import BlockPrefab
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def prefab_of(world: "BlockWorld", box: Box, layers: dict[str, Array], rows: Array) -> BlockPrefab:
    """Large tiles that reach outside the box are left out."""
    roots = large_tiles.roots_under(world, box, np.broadcast_to(True, box.shape))
    owner, cells = large_tiles.cells_of(world.store, roots)
    inside = box.holds_each(cells)
    cut = tuple((cells[inside & np.isin(owner, owner[~inside])] - box.low).T)
    for name, layer in layers.items():
        layer[cut] = FILLS[name]
    return BlockPrefab(layers, rows, world.pieces)


def numbers_for(world: "BlockWorld", stamp: BlockPrefab) -> list[int]:
    """The map's numbers for the tiles that a prefab uses. Those that the map lacks become markers."""
    if stamp.pieces is world.pieces:
        return stamp.used
    pieces, numbers = world.pieces.including([stamp.pieces.known(number) for number in stamp.used])
    world.store.set_value(PIECES, pieces)
    return numbers


def paste(world: "BlockWorld", stamp: BlockPrefab, box: Box, chosen: Array) -> Array:
    store, numbers = world.store, numbers_for(world, stamp)
    were = {number: stamp.pieces.known(theirs) for number, theirs in zip(numbers, stamp.used, strict=True)}
    ours = np.zeros(len(stamp.pieces), np.uint16)
    ours[stamp.used] = numbers
    layers = {**stamp.layers, TILES: ours[stamp.layers[TILES]]}
    layers[FLAGS] = refitting.follow_collidable(world, were, layers[TILES], layers[FLAGS])
    large_tiles.erase(store, large_tiles.roots_under(world, box, chosen))
    everywhere = chosen.all()
    for name, layer in layers.items():
        store.write(name, box, layer if everywhere else np.where(chosen, layer, store.read(name, box, FILLS[name])))
    if (changed := refitting.reshaped(world, were)) or stamp.cramped:
        refitting.mend(world, box, numbers, changed)
    rows = stamp.rows_at(box.low)
    rows["id"] = ours[rows["id"]]
    return rows
