"""Plans for putting down the piece in hand, as tiles or as objects."""

from functools import partial

import numpy as np

from tilewright.editor.blocks.building.aim import AXES, Aim, index, rows_at, workspace
from tilewright.editor.blocks.building.forms import extents_of
from tilewright.editor.blocks.building.plan import MOST_GHOSTS, Plan
from tilewright.editor.blocks.building.snapping import objects_near, repeated, snap_for, snapped, spots_of
from tilewright.editor.blocks.hand import Hand, Snap, block_world
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import codes_of, read, spelled
from tilewright.engine.blocks.grid import TINTS, WHITE
from tilewright.engine.blocks.objects import NO_OBJECTS
from tilewright.engine.blocks.tools import drawing, joining
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.box import Box, Index

MOST_OBJECTS = 20_000


def require_shown(document: Document, cell: Index) -> None:
    if reason := block_world(document).refusal(0, cell):
        raise TilewrightError(reason)
    if not workspace(document).holds(cell):
        raise TilewrightError(f"Level {cell[1]} is cut away. Raise the level, or press H to show it.")


def lay(document: Document, aim: Aim, cells: Array) -> Plan:
    """The piece in each cell, placed as a click would place it at `aim`."""
    world, hand = block_world(document), document.state(Hand)
    if (snap := snap_for(world, hand, aim)) is Snap.CELL:
        return lay_tiles(document, cells)
    _check_count(len(cells))
    return lay_objects(document, repeated(snapped(world, hand, aim, snap), cells - aim.cell))


def lay_tiles(document: Document, cells: Array) -> Plan:
    world, hand = block_world(document), document.state(Hand)
    shown = cells[workspace(document).holds_each(cells)]
    fits = drawing.fitting(world, shown, hand.number, hand.rotation)
    if not len(fits):
        require_shown(document, cell := index(cells[0]))
        overlap = f'It would overlap the large tile "{world.name_of(world.tiles[cell])}". Erase that first.'
        raise TilewrightError(world.refusal(hand.number, cell, hand.rotation) or overlap)
    caption = counted(len(fits), "tile") if len(cells) > 1 else ""
    if len(fits) < len(shown) and not world.pieces.large([hand.number]):
        caption += ". Large tiles stay."
    ghost = joined_ghost(world, fits, hand.number, hand.rotation, hand.tint)
    run = partial(joining.draw_joined, world, fits, hand.number, hand.rotation, hand.tint)
    return Plan(run, footprint(document, Box.around(fits)), ghost, caption=caption)


def joined_ghost(world: BlockWorld, cells: Array, number: int, rotation: int = 0, tint: int = WHITE) -> Array:
    """The tiles that drawing these cells gives, with the neighbours that it changes."""
    joined, plain = joining.foresee(world, cells, number, rotation), outermost(cells if number else cells[:0])
    tints = np.where(np.isin(codes_of(joined.cells), codes_of(cells)), tint, read(world.store, TINTS, joined.cells))
    plain = plain[~np.isin(codes_of(plain), codes_of(joined.cells))]
    return np.concatenate([rows_at(plain, number, rotation, tint), rows_at(*joined, tints)])


def lay_objects(document: Document, rows: Array) -> Plan:
    """Taken spots are passed over, except that a wall placed alone takes the place of another."""
    world, wanted = block_world(document), len(rows)
    _check_count(wanted)
    if not (shown := world.inside(rows, workspace(document))).any():
        require_shown(document, index(world.cells_of(rows)[0]))
    rows = rows[shown]
    near = objects_near(world, rows)
    ours, theirs = spots_of(world, rows), spots_of(world, near)
    rivals = near[np.isin(theirs, ours)]
    if wanted == 1 and len(rivals) and rows["id"][0] not in rivals["id"]:
        caption = f"Replaces {world.name_of(int(rivals['id'][0]))}"
    else:
        free = rows[~np.isin(ours, theirs)]
        if not len(free):
            return Plan(caption=f"There is one at {spelled(world.cells_of(rows)[0])} already.")
        rows, rivals, caption = free, NO_OBJECTS, counted(len(free), "piece") if wanted > 1 else ""

    def run() -> None:
        world.remove_rows(rivals["handle"])
        world.add_rows(rows)

    return Plan(run, None, rows, extents_of(world, rivals), caption)


def footprint(document: Document, roots: Box) -> Box:
    """All that the tile in hand takes when it stands in these cells."""
    hand = document.state(Hand)
    (low,), (high,) = block_world(document).pieces.footprints(np.array([hand.number]), np.array([hand.rotation]))
    return Box(index(low + roots.low), index(high + roots.high))


def outermost(cells: Array) -> Array:
    """For a ghost of many cells: those that others do not enclose."""
    if len(cells) <= MOST_GHOSTS or (box := Box.around(cells).grown((1, 1, 1))).volume > 2 * drawing.MOST_SHAPE_CELLS:
        return cells
    filled = np.zeros(box.shape, bool)
    filled[tuple((cells - box.low).T)] = True
    enclosed, inner = np.ones(np.subtract(box.shape, 2), bool), box.grown((-1, -1, -1))
    for step in (*AXES, *-AXES):
        enclosed &= filled[inner.moved(index(step)).within(box)]
    return np.argwhere(filled[inner.within(box)] & ~enclosed) + inner.low


def _check_count(count: int) -> None:
    if count > MOST_OBJECTS:
        raise TilewrightError(f"That is over {MOST_OBJECTS:,} objects. Do it in parts, or snap to Cell for tiles.")
