"""Changing the size of a map."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.blocks.cells import refitting
from tilewright.engine.blocks.grid import FILLS, LINKS, MOST_CELLS_A_SIDE, SIZE, check_shape
from tilewright.engine.blocks.prefabs.links import Link
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def resize(world: "BlockWorld", size: Index, shift: Index) -> None:
    store, bounds = world.store, Box.of_shape(size)
    check_shape(size, store.shape)
    if max(map(abs, shift)) > MOST_CELLS_A_SIDE:
        raise TilewrightError(
            f"A map's contents cannot be shifted by {shift}. Use at most {MOST_CELLS_A_SIDE:,} cells."
        )
    back = (-shift[0], -shift[1], -shift[2])
    kept = bounds.moved(back).overlap(world.bounds)
    with store.all_or_nothing():
        rows = world.rows_in(world.bounds)
        staying = world.inside(rows, kept)
        world.remove_rows(rows["handle"][~staying])
        _move_cells(world, kept, shift)
        store.set_value(SIZE, size)
        world.markers.follow_resize(shift)
        world.attachments.move_tiles(kept, shift)
        if any(shift):
            rows = rows[staying]
            for column, step in zip(world.cell_columns, shift, strict=True):
                rows[column] += step
            world.put_rows(rows)
            world.cramped |= {Box.of_cell(root).moved(shift).low for root in world.cramped}
        links = [link for link in world.links if link.box.overlap(kept) == link.box or _may_return(link, shift)]
        store.set_value(
            LINKS, tuple(replace(link, at=link.box.moved(shift).low) if any(shift) else link for link in links)
        )
        refitting.mend(world, bounds, world.usage.numbers())


def _may_return(link: Link, shift: Index) -> bool:
    """One that is left out, for want of its file or of room, stays unless no map could hold it."""
    return link.stamp is None and max(map(abs, link.box.moved(shift).low)) < MOST_CELLS_A_SIDE


def _move_cells(world: "BlockWorld", kept: Box, shift: Index) -> None:
    store, taken = world.store, []
    for key in world.chunk_keys():
        whole = Box.of_chunk(key, store.shape)
        part = whole.overlap(kept)
        if not any(shift) and part == whole:
            continue
        for name, layer in store.chunks[key].layers.items():
            if layer.flags.writeable:
                if not part.empty:
                    taken.append((name, part.moved(shift), layer[part.within(whole)].copy()))
                store.write(name, whole, np.broadcast_to(FILLS[name], store.shape))
    for name, box, values in taken:
        store.write(name, box, values)
