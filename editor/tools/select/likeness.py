"""Picks what is like an object or a tile: all of it that shows, or only what is joined to it."""

import numpy as np

from tilewright.editor.document import Document
from tilewright.editor.tools.select.choices import Choices, pick, shown_box
from tilewright.editor.tools.select.footing import Footing
from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.tools.select import NOTHING, Picked, alike, connected
from tilewright.engine.world.tools.select_filter import Filter

REACH = (128, 128, 128)  # cells from the start, for what is joined


def like_objects(document: Document, rows: Array, *, joined: bool) -> Picked:
    if not len(rows):
        return NOTHING
    world, box = document.world, shown_box(document)
    start = Box.around(world.cells_of(rows[:1]))
    only = Filter(ids=np.unique(rows["id"]).tolist(), planes=document.state(Choices).only.planes, tiles=False)
    picked = pick(document, box.overlap(start.grown(REACH)) if joined else box, only)
    if not joined:
        return picked
    rows = world.rows_of(picked.handles)
    spots = Area.of_cells(cells := world.cells_of(rows))
    run = spots and spots.joined_to(start.low, by_corners=True)
    return Picked(rows["handle"][run.holds_each(cells)]) if run else NOTHING


def like_tile(document: Document, footing: Footing, cell: Index, *, joined: bool) -> Picked:
    world, box = document.world, footing.search_box(document, cell)
    area = connected(world, cell, box.overlap(Box.of_cell(cell).grown(REACH))) if joined else alike(world, cell, box)
    return pick(document, area and footing.whole(document, area))
