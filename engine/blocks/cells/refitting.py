"""Brings cells into line with definitions that have changed, and mends large tiles that were cut."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import large_tiles, stamping
from tilewright.engine.blocks.cells.access import NO_CELLS, cells_where, clear, codes_of, distinct, parts_in, read
from tilewright.engine.blocks.cells.large_tiles import Tiles
from tilewright.engine.blocks.grid import COLLIDABLE, FLAGS, OFFSETS, ROTATIONS, TILES, TINTS, pack_offsets
from tilewright.engine.blocks.pieces import KnownTile
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def follow_collidable(world: "BlockWorld", cells_were: Mapping[int, KnownTile], tiles: Array, flags: Array) -> Array:
    """Flags for tiles that were placed under other definitions. Where `collidable` differs, the new one wins."""
    now = world.pieces.known
    changed = [number for number, tile in cells_were.items() if tile.collidable != now(number).collidable]
    if not changed:
        return flags
    return np.where(
        np.isin(tiles, changed), flags & ~np.uint16(COLLIDABLE) | world.pieces.new_flags(changed)[tiles], flags
    )


def reshaped(world: "BlockWorld", cells_were: Mapping[int, KnownTile]) -> list[int]:
    return [number for number, tile in cells_were.items() if tile.footprint != world.pieces.known(number).footprint]


def refit(world: "BlockWorld", cells_were: Mapping[int, KnownTile]) -> None:
    """For a whole map whose definitions have just been replaced."""
    for key in world.chunk_keys():
        layers = world.store.chunks[key].layers
        if (flags := follow_collidable(world, cells_were, layers[TILES], layers[FLAGS])) is not layers[FLAGS]:
            world.store.write(FLAGS, Box.of_chunk(key, world.store.shape), flags)
    if changed := reshaped(world, cells_were):
        mend(world, world.bounds, changed, changed)


def mend(world: "BlockWorld", box: Box, used: Collection[int], changed: Collection[int] = ()) -> None:
    """Stamps again the large tiles in a box that are incomplete, or whose footprints have `changed`.

    One that has no room keeps just its root, and so loses nothing: it spreads when it is next mended with room.
    """
    store = world.store
    covered, their_roots = large_tiles.covered_cells(world, box)
    roots = np.concatenate([their_roots, _cells_holding(world, box, world.pieces.large(used))])
    if not len(roots):
        return
    tiles = Tiles.at(store, distinct(roots))
    tiles = tiles.where((tiles.numbers != 0) & (read(store, OFFSETS, tiles.roots) == 0))
    lows, highs = large_tiles.extents(store, tiles.roots)
    # Offsets that were written by hand could claim boxes far larger than all the cells that hold any.
    implausible = (highs - lows + 1).prod(1) > 64 * (len(covered) + 4096)
    lows[implausible] = highs[implausible] = 0
    owner, offsets = large_tiles.spread(lows, highs)
    cells = tiles.roots[owner] + offsets
    belongs = read(store, OFFSETS, cells) == pack_offsets(offsets)
    sound = belongs & (read(store, TILES, cells) == tiles.numbers[owner])
    sound &= read(store, ROTATIONS, cells) == tiles.rotations[owner]

    wanted_lows, wanted_highs = world.pieces.footprints(tiles.numbers, tiles.rotations)
    differs = ((lows != wanted_lows) | (highs != wanted_highs)).any(1)
    # Gered King's large tiles have one-cell definitions, and keep the shape that the map gives them.
    again = differs & (np.isin(tiles.numbers, list(changed)) | (wanted_lows != wanted_highs).any(1))
    again[owner[~sound]] = True
    kept = ~again[owner]
    store.write_cells(TINTS, cells[kept], tiles.tints[owner[kept]])
    strays = covered[~np.isin(codes_of(covered), codes_of(cells[kept]))]
    clear(store, np.concatenate([strays, cells[~kept & belongs & offsets.any(1)]]))
    if again.any():
        cramped = np.flatnonzero(again)[
            list(stamping.crowded(world, tiles.where(again), wanted_lows[again], wanted_highs[again]))
        ]
        world.cramped.update((x, y, z) for x, y, z in tiles.roots[cramped].tolist())
        again[cramped] = False
        stamping.stamp(store, tiles.where(again), wanted_lows[again], wanted_highs[again])


def _cells_holding(world: "BlockWorld", box: Box, numbers: list[int]) -> Array:
    wanted, found = np.zeros(len(world.pieces), bool), [NO_CELLS]
    wanted[numbers] = True
    for part, (tiles,) in parts_in(world, box, TILES) if numbers else ():
        if (held := wanted.take(tiles)).any():
            found.append(cells_where(held) + part.low)
    return np.concatenate(found)
