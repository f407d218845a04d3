"""Copying and deleting what is selected: objects, a tile, a box, or a linked prefab's box."""

from dataclasses import replace

import numpy as np

from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.naming import dimensions
from tilewright.editor.prefabs.files import prefab_name
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.grid import FILLS, TILES
from tilewright.engine.blocks.objects import NO_OBJECTS
from tilewright.engine.blocks.prefabs.links import Link
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.tools.joining import draw_joined, rejoining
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
    if area := document.selection.area:
        return world.copy(area)
    if document.selection.tile is not None:
        return replace(world.copy(box), rows=NO_OBJECTS)
    if box.volume > MOST_PREFAB_CELLS:
        raise TilewrightError("These objects are too far apart to take as one. Select fewer.")
    return world.copy_objects(document.selection.handles)


def delete(document: Document) -> None:
    world, selection = block_world(document), document.selection
    with world.edit(f"Delete {title(document)}"):
        if placement := link(document):
            world.remove_link(placement)
        elif area := selection.area:
            for key in world.chunk_keys_in(area.box):
                part = area.box.overlap(Box.of_chunk(key, world.store.shape))
                filled = world.store.read(TILES, part, FILLS[TILES]) != 0
                draw_joined(world, np.argwhere(filled & area.mask_in(part)) + part.low, 0)
            world.remove_rows(world.rows_on(area)["handle"])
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
    with rejoining(world, box):
        world.lift(stamp, box)
    world.remove_rows(
        world.rows_on(area)["handle"] if (area := document.selection.area) else document.selection.handles
    )


def _required(document: Document) -> Box:
    if box := bounds(document):
        return box
    raise TilewrightError("Nothing is selected. With the Select tool, click something or drag a box.")
