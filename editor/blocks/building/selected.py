"""Copying, deleting, moving and turning what is selected: objects, a tile, a box, or a linked prefab's box."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tilewright.editor.blocks.building.aim import index
from tilewright.editor.blocks.building.stamps import require_room, shifted
from tilewright.editor.blocks.building.trail import moving
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.naming import dimensions
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.files import PREFAB_SUFFIX
from tilewright.engine.blocks.grid import FILLS, TILES
from tilewright.engine.blocks.large_tiles import spelled
from tilewright.engine.blocks.links import Link
from tilewright.engine.blocks.objects import NO_OBJECTS
from tilewright.engine.blocks.prefab import BlockPrefab
from tilewright.engine.world.box import Box
from tilewright.engine.world.prefab import MOST_PREFAB_CELLS


def bounds(document: Document) -> Box | None:
    """None if nothing is selected."""
    world, selection = block_world(document), document.selection
    if selection.tile is not None:
        return (
            world.tile_box(selection.tile)
            if world.bounds.holds(selection.tile) and world.tiles[selection.tile]
            else None
        )
    rows = document.selected_rows()
    return selection.box or (Box.around(world.cells_of(rows)) if len(rows) else None)


def link(document: Document) -> Link | None:
    return next((each for each in reversed(block_world(document).links) if each.box == document.selection.box), None)


def prefab_name(path: Path) -> str:
    return path.name[: -len(PREFAB_SUFFIX)] if path.name.lower().endswith(PREFAB_SUFFIX) else path.name


def title(document: Document) -> str:
    selection = document.selection
    if placement := link(document):
        return prefab_name(placement.path)
    if selection.box:
        return f"box of {dimensions(selection.box.shape)}"
    if selection.tile is not None:
        return document.world.describer.tile_title(selection.tile)
    return document.title_of(document.selected_rows())


def take(document: Document) -> BlockPrefab:
    world, box = block_world(document), _required(document)
    if document.selection.box:
        return world.copy(box)
    if document.selection.tile is not None:
        return replace(world.copy(box), rows=NO_OBJECTS)
    if box.volume > MOST_PREFAB_CELLS:
        raise TilewrightError("These objects are too far apart to take as one. Select fewer.")
    rows = shifted(document.selected_rows(), -np.array(box.low))
    rows["handle"] = 0
    return BlockPrefab({name: np.broadcast_to(fill, box.shape) for name, fill in FILLS.items()}, rows, world.pieces)


def delete(document: Document) -> None:
    world, selection = block_world(document), document.selection
    with world.edit(f"Delete {title(document)}"):
        if placement := link(document):
            world.remove_link(placement)
        elif box := selection.box:
            for key in world.chunk_keys_in(box):
                part = box.overlap(Box.of_chunk(key, world.store.shape))
                world.put_tiles(np.argwhere(world.store.read(TILES, part, FILLS[TILES])) + part.low, 0)
            world.remove_rows(world.rows_in(box)["handle"])
        else:
            lift(document, take(document))
    if not len(selection.handles):
        selection.clear()


def lift(document: Document, stamp: BlockPrefab) -> None:
    """Takes out of the map just what `take` gave, so a large tile that is partly selected stays."""
    world, box = block_world(document), _required(document)
    if placement := link(document):
        world.remove_link(placement)
        return
    world.put_tiles(np.argwhere(stamp.filled) + box.low, 0)
    world.remove_rows(world.rows_in(box)["handle"] if document.selection.box else document.selection.handles)


def check_move(document: Document, stamp: BlockPrefab, to: Box) -> None:
    world, box, placement = block_world(document), _required(document), link(document)
    whole = placement is not None and not placement.skip_empty
    require_room(world, to, np.broadcast_to(True, to.shape) if whole else stamp.filled, box)
    if document.selection.tile is not None:
        taken = np.argwhere(world.store.read(TILES, to, FILLS[TILES])) + to.low
        for cell in taken[~box.holds_each(taken)][:1]:
            name = world.name_of(world.tiles[index(cell)])
            raise TilewrightError(f'"{name}" is in the way at {spelled(cell)}. Erase that first.')


def move(document: Document, by: Array) -> None:
    world, selection = block_world(document), document.selection
    with moving(document, f"Move {title(document)}"):
        if selection.tile is not None:
            world.move_tile(selection.tile, to := index(by + selection.tile))
            selection.set(tile=to)
        elif box := selection.box:
            _put(document, box.moved(index(by)), 0)
        else:
            world.put_rows(shifted(document.selected_rows(), by))


def turn(document: Document, steps: int) -> None:
    """One object turns where it stands, and several about their middle."""
    world, selection, box = block_world(document), document.selection, _required(document)
    width, height, depth = box.shape
    shift = int((width - depth) / 2)  # toward zero, so that the next turn comes back
    to = Box.of_shape((depth, height, width), box.low).moved((shift, 0, -shift))
    with moving(document, f"Turn {title(document)}"):
        if selection.tile is not None:
            selection.set(tile=world.turn_tile(selection.tile, steps))
        elif selection.box:
            _put(document, to, steps)
        elif len(rows := document.selected_rows()) == 1:
            world.put_rows(world.turned_rows(rows, steps))
        else:
            turned = take(document).turned(steps).rows_at(to.low)
            turned["handle"] = rows["handle"]
            world.put_rows(turned)


def _put(document: Document, to: Box, turns: int) -> None:
    world, stamp = block_world(document), take(document)
    check_move(document, stamp.turned(turns), to)
    if placement := link(document):
        world.move_link(placement, to.low, placement.turns + turns)
    else:
        lift(document, stamp)
        world.paste(stamp, to.low, turns, skip_empty=True)
    document.selection.set(box=to)


def _required(document: Document) -> Box:
    if box := bounds(document):
        return box
    raise TilewrightError("Nothing is selected. Press 1, then click something or drag a box.")
