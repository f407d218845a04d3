"""Decides what of a chunk shows."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import FILLS, OFFSETS, ROTATIONS, TILES, TINTS, WHITE
from tilewright.engine.blocks.scene.assembly import PLACED, assemble, channels
from tilewright.engine.blocks.scene.cubes import covered_sides, face_records, shared_sides
from tilewright.engine.blocks.scene.library import MODEL, UNPREPARED, Library
from tilewright.engine.blocks.sides import ALL_SIDES, TURNED_BITS
from tilewright.engine.world.batch import TILE_PICK, Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Chunk, join_rows
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

OBJECT_BIAS = 4  # so that an object wins over a tile whose surface it shares


def mesh_chunk(world: "BlockWorld", key: Index, library: Library, ceiling: int, known: Known) -> Batch:
    placed, faces, bounds = shown_in(world, key, library, ceiling)
    return assemble(key, bounds, placed, faces, library, known, lit=True)


def shown_in(world: "BlockWorld", key: Index, library: Library, ceiling: int) -> tuple[Array, Array, Array]:
    """The placed pieces, the faces of cubes, and the bounds of those faces.

    Cells above `ceiling` hide nothing of that level, since they are cut away.
    """
    chunk, box = world.store.chunks[key], Box.of_chunk(key, world.store.shape)
    around = box.grown((1, 1, 1))
    tiles, rotations = chunk.layers[TILES].ravel(), chunk.layers[ROTATIONS].ravel()
    forms = library.forms.take(tiles)
    if forms.max() >= UNPREPARED:
        library.prepare(tiles)
        forms = library.forms.take(tiles)
    hides = world.lighting.hides(around)
    if box.low[1] <= ceiling < box.high[1]:
        hides = hides.copy()
        hides[:, ceiling + 1 - around.low[1]] = 0
    covered = covered_sides(hides).ravel()
    exposed = (covered != ALL_SIDES) & (forms != 0)
    if library.tiles["large"].any():
        large = library.tiles["large"].take(tiles)
        exposed = np.where(large, chunk.layers[OFFSETS].ravel() == 0, exposed)

    chosen = np.flatnonzero(exposed)
    numbers, turns, forms = tiles.take(chosen), rotations.take(chosen), forms.take(chosen)
    cells, kinds = np.array(np.unravel_index(chosen, box.shape)), library.tiles.take(numbers)
    tints, colours = _tints(chunk, chosen, kinds)
    sides = TURNED_BITS.take(turns.astype(np.intp) << 6 | forms & ALL_SIDES) & ~covered.take(chosen)
    glass = kinds["alpha"] & (colours[:, 3] < 255) & (forms != MODEL)
    if glass.any():
        neighbours = world.store.read(TILES, around, FILLS[TILES])
        if box.low[1] <= ceiling < box.high[1]:
            neighbours[:, ceiling + 1 - around.low[1]] = 0
        sides[glass] &= ~shared_sides(neighbours, cells[:, glass] + 1)
    cells += np.array(box.low)[:, None]
    picks = ((cells[0] * world.size[1] + cells[1]) * world.size[2] + cells[2]) | TILE_PICK

    (whole,) = ((forms == MODEL) | ((glass | kinds["see_through"]) & (sides != 0))).nonzero()
    placed = np.zeros(len(whole), PLACED)
    if len(whole):
        placed["position"], placed["level"], placed["pick"] = cells[:, whole].T + 0.5, cells[1, whole], picks[whole]
        placed["tint"], placed["number"], placed["turns"] = tints[whole], numbers[whole], turns[whole]
        placed["hidden"] = TURNED_BITS[-turns[whole].astype(int), ~sides[whole] & ALL_SIDES]
        # Kit pieces overlap their neighbours a little, and would flicker there if they had the same bias.
        placed["bias"] = (forms[whole] == MODEL) * ((cells[0, whole] & 1) + (cells[2, whole] & 1) * 2)
        sides[whole] = 0
    if len(rows := chunk.tables[OBJECTS]):
        placed = join_rows([placed, placed_objects(rows, library)])
    bounds = np.array([cells.min(1), cells.max(1) + 1] if len(chosen) else [box.low, box.low], float)
    return placed, face_records(cells, sides, turns, kinds, colours, picks), bounds


def placed_objects(rows: Array, library: Library) -> Array:
    library.prepare(rows["id"])
    placed = np.zeros(len(rows), PLACED)
    placed["position"] = np.stack([rows[axis] + rows[f"d{axis}"] + 0.5 for axis in "xyz"], 1)
    placed["level"], placed["pick"], placed["tint"] = np.maximum(rows["y"], 0), rows["handle"], channels(rows["tint"])
    placed["number"], placed["turns"] = rows["id"], rows["rotation"]
    placed["bias"] = OBJECT_BIAS + (rows["x"] + rows["z"] & 1) + (rows["rotation"] & 1) * 2
    return placed


def _tints(chunk: Chunk, chosen: Array, kinds: Array) -> tuple[Array, Array]:
    """Each cell's own tint, and that times its cube's colour."""
    stored = chunk.layers[TINTS].ravel().take(chosen)
    tints, colours = channels(stored), np.ascontiguousarray(kinds["colour"])
    if (stored != WHITE).any():
        colours = ((tints * colours.astype(np.uint16) + 127) // 255).astype(np.uint8)
    return tints, colours
