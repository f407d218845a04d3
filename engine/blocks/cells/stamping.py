"""Putting large tiles into a map, where they fit."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import NO_CELLS, clear, codes_of, read, spelled
from tilewright.engine.blocks.cells.large_tiles import (
    Tiles,
    cells_of,
    erase,
    extents,
    roots_at,
    spread,
    with_collidable,
)
from tilewright.engine.blocks.grid import FILLS, FLAGS, OFFSETS, TILES, pack_offsets
from tilewright.engine.blocks.sides import TURNS
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def crowded(
    world: "BlockWorld", tiles: Tiles, lows: Array, highs: Array, *, replacing: bool = True, ignoring: Array = NO_CELLS
) -> dict[int, str]:
    """Which of these tiles do not fit, and why. Their cells must be empty, except the roots if `replacing`."""
    inside = world.bounds.holds_each(tiles.roots + lows) & world.bounds.holds_each(tiles.roots + highs)
    reasons = dict.fromkeys(np.flatnonzero(~inside).tolist(), "it would reach outside the map")
    # Each tile's cells are listed, so stop at the first tiles that could not all fit in any case.
    volumes = np.cumsum((highs - lows + 1).prod(1) * inside)
    room = Box.around(np.concatenate([tiles.roots + lows, tiles.roots + highs])).overlap(world.bounds).volume
    reasons |= dict.fromkeys(np.flatnonzero(inside & (volumes > 2 * room)).tolist(), "it would overlap another")
    tried = np.flatnonzero(inside & (volumes <= 2 * room))
    owner, offsets = spread(lows[tried], highs[tried])
    owner = tried[owner]
    codes = codes_of(cells := tiles.roots[owner] + offsets)
    there = read(world.store, TILES, cells) * ((offsets.any(1) | (not replacing)) & ~np.isin(codes, codes_of(ignoring)))
    _, first, places = np.unique(codes, return_index=True, return_inverse=True)
    there = np.where(owner[first][places] != owner, tiles.numbers[owner[first][places]], there)
    blocked = np.flatnonzero(there)
    for place in blocked[np.unique(owner[blocked], return_index=True)[1]].tolist():
        reasons[int(owner[place])] = f'it would overlap "{world.name_of(there[place])}" at {spelled(cells[place])}'
    return reasons


def refusal(world: "BlockWorld", tiles: Tiles) -> str | None:
    """Why these large tiles cannot be placed. One may replace another that has the same root."""
    covered = np.flatnonzero(read(world.store, OFFSETS, tiles.roots))
    if len(covered):
        other = world.name_of(read(world.store, TILES, tiles.roots[covered[:1]])[0])
        reasons = {int(covered[0]): f'it would overlap "{other}" there'}
    else:
        _, replaced = cells_of(world.store, roots_at(world, tiles.roots))
        reasons = crowded(world, tiles, *world.pieces.footprints(tiles.numbers, tiles.rotations), ignoring=replaced)
    return _in_words(world, tiles, reasons) if reasons else None


def _in_words(world: "BlockWorld", tiles: Tiles, reasons: dict[int, str]) -> str:
    first = min(reasons)
    name = world.name_of(tiles.numbers[first])
    return (
        f'"{name}" does not fit at {spelled(tiles.roots[first])}: {reasons[first]}. Make room, or choose another cell.'
    )


def place(world: "BlockWorld", tiles: Tiles) -> None:
    """Stamps all of these large tiles, or refuses."""
    if len(tiles.roots):
        if reason := refusal(world, tiles):
            raise TilewrightError(reason)
        erase(world.store, roots_at(world, tiles.roots))
        stamp(world.store, tiles, *world.pieces.footprints(tiles.numbers, tiles.rotations))


def shift(world: "BlockWorld", roots: Array, to: Array, rotations: Array) -> None:
    """Moves whole tiles, of any size, to new roots and rotations. Each keeps the shape that it has in the map."""
    store = world.store
    tiles, (lows, highs) = Tiles.at(store, roots), extents(store, roots)
    owner, offsets = spread(lows, highs)
    flags = read(store, FLAGS, roots[owner] + offsets)
    turns = TURNS[(rotations.astype(np.intp) - tiles.rotations) % 4]
    corners = np.sort(np.stack([lows, highs], 1) @ turns, 1)
    tiles = tiles._replace(roots=to, rotations=rotations)
    # A tile that had no room for all its cells gets them now.
    alone = (lows == highs).all(1)
    corners[alone] = np.stack(world.pieces.footprints(tiles.numbers[alone], rotations[alone]), 1)
    with store.all_or_nothing():
        clear(store, roots[owner] + offsets)
        if reasons := crowded(world, tiles, corners[:, 0], corners[:, 1], replacing=False):
            raise TilewrightError(_in_words(world, tiles, reasons))
        stamp(store, tiles, corners[:, 0], corners[:, 1])
        store.write_cells(FLAGS, to[owner] + (offsets[:, None] @ turns[owner])[:, 0], flags)


def stamp(store: Store, tiles: Tiles, lows: Array, highs: Array) -> None:
    owner, offsets = spread(lows, highs)
    each = tiles.where(owner)
    cells = each.roots + offsets
    flags = np.where(offsets.any(1), with_collidable(read(store, FLAGS, cells), each.flags), each.flags)
    for layer, values in zip(
        FILLS, (each.numbers, each.rotations, each.tints, flags, pack_offsets(offsets)), strict=True
    ):
        store.write_cells(layer, cells, values)
