"""Checks of cells and objects. Each looks at whole chunks."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import large_tiles, refitting
from tilewright.engine.blocks.cells.access import cells_where, clear, distinct, read
from tilewright.engine.blocks.cells.large_tiles import Tiles
from tilewright.engine.blocks.grid import OFFSETS, ROTATIONS, TILES, pack_offsets
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.problem import Bounds, Fix, Problem
from tilewright.engine.world.object_table import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def missing_tiles(world: "BlockWorld", bounds: Bounds) -> Iterator[Problem]:
    """One problem for each such tile in each chunk."""
    pieces = world.pieces
    for key in world.chunk_keys_in(world.box_of(bounds)):
        for number in world.usage.numbers_of(key):
            if pieces.is_missing(number):
                cause = f"is not in {world.tileset.path.name}."
            elif problem := pieces[number].problem:
                cause = f"cannot be drawn. {problem}"
            else:
                continue
            cells, rows = _uses(world, key, number)
            places = np.concatenate([cells, world.cells_of(rows)])
            message = f'"{world.name_of(number)}" {cause}' + f" It is used {len(places):,} times here." * (
                len(places) > 1
            )
            yield Problem("missing-tile", "error", places[0], message, Fix("Erase it", partial(_erase, key, number)))


def _uses(world: "BlockWorld", key: Index, number: int) -> tuple[Array, Array]:
    chunk = world.store.chunks[key]
    cells = cells_where((chunk.layers[TILES] == number) & (chunk.layers[OFFSETS] == 0))
    if not len(cells):
        cells = cells_where(chunk.layers[TILES] == number)[:1]
    rows = chunk.tables[OBJECTS]
    return cells + Box.of_chunk(key, world.store.shape).low, rows[rows["id"] == number]


def _erase(key: Index, number: int, world: "BlockWorld") -> None:
    cells, rows = _uses(world, key, number)
    if len(cells):
        world.put_tiles(cells, 0)
    world.remove_rows(rows["handle"])


def broken_large_tiles(world: "BlockWorld", bounds: Bounds) -> Iterator[Problem]:
    store = world.store
    for key in world.chunk_keys_in(world.box_of(bounds)):
        box, layers = Box.of_chunk(key, store.shape), store.chunks[key].layers
        covered, roots = large_tiles.covered_cells(world, box)
        lost = (read(store, TILES, roots) != read(store, TILES, covered)) | (read(store, OFFSETS, roots) != 0)
        for root in distinct(roots[lost]):
            cells = covered[lost & (roots == root).all(1)]
            name = world.name_of(int(read(store, TILES, cells[:1])[0]))
            fix = Fix("Erase what is left", partial(_clear, cells))
            yield Problem("broken-large-tile", "error", cells[0], f'Part of "{name}" has lost its root.', fix)
        large = [n for n in world.pieces.large(world.usage.numbers_of(key)) if not world.pieces.is_missing(n)]
        if large:
            tiles = Tiles.at(store, cells_where(np.isin(layers[TILES], large) & (layers[OFFSETS] == 0)) + box.low)
            yield from _incomplete(world, tiles)


def _incomplete(world: "BlockWorld", tiles: Tiles) -> Iterator[Problem]:
    store = world.store
    owner, offsets = large_tiles.spread(*world.pieces.footprints(tiles.numbers, tiles.rotations))
    cells = tiles.roots[owner] + offsets
    inside = world.bounds.holds_each(cells)
    cells = cells.clip(0, np.subtract(world.size, 1))
    own = inside & (read(store, OFFSETS, cells) == pack_offsets(offsets))
    own &= (read(store, TILES, cells) == tiles.numbers[owner]) & (
        read(store, ROTATIONS, cells) == tiles.rotations[owner]
    )
    for number in np.unique(owner[~own]).tolist():
        root, lacking = tiles.roots[number], ~own & (owner == number)
        name = world.name_of(int(tiles.numbers[number]))
        message = f'"{name}" lacks {lacking.sum()} of its {(owner == number).sum()} cells.'
        if inside[lacking].all() and not read(store, TILES, cells[lacking]).any():
            fix = Fix("Complete it", partial(_mend, Box.around(cells[owner == number])))
        else:
            fix = Fix("Erase it", partial(_clear, cells[own & (owner == number)]))
        yield Problem("broken-large-tile", "error", root, message, fix)


def _clear(cells: Array, world: "BlockWorld") -> None:
    clear(world.store, cells)


def _mend(box: Box, world: "BlockWorld") -> None:
    refitting.mend(world, box, world.usage.numbers())
