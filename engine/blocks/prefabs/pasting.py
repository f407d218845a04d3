"""Cutting prefabs out of a block map and putting them in."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import large_tiles, refitting
from tilewright.engine.blocks.grid import FILLS, FLAGS, OFFSETS, PIECES, TILES
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.prefab_world import Lack, Replacements

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def prefab_of(world: "BlockWorld", area: Area, layers: dict[str, Array], rows: Array) -> BlockPrefab:
    """Large tiles that reach outside the area are left out."""
    box, roots = area.box, large_tiles.roots_under(world, area.box, area.mask)
    owner, cells = large_tiles.cells_of(world.store, roots)
    inside = area.holds_each(cells)
    cut = tuple((cells[inside & np.isin(owner, owner[~inside])] - box.low).T)
    for name, layer in layers.items():
        layer[cut] = FILLS[name]
    return BlockPrefab(layers, rows, world.pieces)


def numbers_for(world: "BlockWorld", stamp: BlockPrefab) -> Array:
    """The map's number for each of a prefab's. Tiles that the map lacks become placeholders."""
    pieces, numbers = stamp.numbered_as(world.pieces)
    if pieces is not world.pieces:
        world.store.set_value(PIECES, pieces)
    return numbers


def lacking(world: "BlockWorld", stamp: BlockPrefab) -> list[Lack]:
    pieces, numbers = stamp.numbered_as(world.pieces)
    names = [stamp.pieces.name_of(number) for number in stamp.used if pieces.is_missing(int(numbers[number]))]
    return [Lack(name, "tile", name) for name in names]


def replaced(world: "BlockWorld", stamp: BlockPrefab, replacements: Replacements) -> BlockPrefab:
    """It takes the map's own numbers. A large tile leaves only its root to the one that takes its place."""
    (pieces, numbers), exchanged = stamp.numbered_as(world.pieces), np.zeros(len(stamp.pieces), bool)
    for old, new in replacements.items():
        theirs = stamp.pieces.checked(old, 1)
        numbers[theirs], exchanged[theirs] = 0 if new is None else world.pieces.checked(new), True
    before, rows = stamp.layers[TILES], stamp.rows.copy()
    tiles, rows["id"] = numbers[before], numbers[rows["id"]]
    gone = exchanged[before] & ((tiles == 0) | (stamp.layers[OFFSETS] != 0))
    layers = {name: np.where(gone, FILLS[name], layer) for name, layer in {**stamp.layers, TILES: tiles}.items()}
    return replace(stamp, layers=layers, rows=rows[rows["id"] != 0], pieces=pieces)


def lift(world: "BlockWorld", stamp: BlockPrefab, box: Box) -> None:
    world.put_tiles(np.argwhere(stamp.filled) + box.low, 0)


def paste(world: "BlockWorld", stamp: BlockPrefab, box: Box, chosen: Array) -> Array:
    store, ours = world.store, numbers_for(world, stamp)
    were = {int(ours[number]): stamp.pieces.known(number) for number in stamp.used}
    layers = {**stamp.layers, TILES: ours[stamp.layers[TILES]]}
    layers[FLAGS] = refitting.follow_collidable(world, were, layers[TILES], layers[FLAGS])
    large_tiles.erase(store, large_tiles.roots_under(world, box, chosen))
    everywhere = chosen.all()
    for name, layer in layers.items():
        store.write(name, box, layer if everywhere else np.where(chosen, layer, store.read(name, box, FILLS[name])))
    if (changed := refitting.reshaped(world, were)) or stamp.cramped:
        refitting.mend(world, box, list(were), changed)
    rows = stamp.rows_at(box.low)
    rows["id"] = ours[rows["id"]]
    return rows
