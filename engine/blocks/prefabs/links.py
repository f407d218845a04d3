"""Prefabs that stay linked to their files.

A map is its links, pasted in order, and then whatever differs from that. The store holds the result, so the
differences are found by pasting the links again into a blank map: the base.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import refitting
from tilewright.engine.blocks.cells.access import NO_CELLS
from tilewright.engine.blocks.grid import FILLS, FLAGS, LINKS
from tilewright.engine.blocks.objects import NO_OBJECTS, unmatched, without
from tilewright.engine.blocks.prefabs import pasting
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.prefabs.sources import Source
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import join_rows

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


@dataclass(frozen=True, eq=False)
class Link:
    """One placement. Without its prefab it has no `stamp`, and keeps its erased cells and objects for later."""

    path: Path
    at: Index
    turns: int
    mirror: bool
    skip_empty: bool
    size: Index  # as placed
    stamp: BlockPrefab | None = field(default=None, repr=False)  # as placed
    source: Source | None = field(default=None, repr=False)  # the reading of the file that gave the stamp
    erased: Array = field(default_factory=lambda: NO_CELLS, repr=False)  # counted from `at`
    removed: Array = field(default_factory=lambda: NO_OBJECTS, repr=False)  # the same

    @property
    def box(self) -> Box:
        return Box.of_shape(self.size, self.at)


def loaded(link: Link, source: Source, bounds: Box) -> Link:
    """With the prefab as this reading of its file has it. The same link, if there is none or it does not fit."""
    stamp = source.fitted(link.at, link.turns, link.mirror, bounds)
    return replace(link, size=stamp.size, stamp=stamp, source=source) if stamp else link


def base_of(world: "BlockWorld", links: Iterable[Link]) -> "BlockWorld":
    """A map of these links alone, with the same numbers. Close it after use."""
    base = world.blank_copy()
    with base.store.filling():
        for link in links:
            if link.stamp:
                base.paste(link.stamp, link.at, skip_empty=link.skip_empty)
                continue
            # Something stands in for what was erased, so that its absence still counts as a difference.
            cells, rows = link.erased + link.at, BlockPrefab({}, link.removed, world.pieces).rows_at(link.at)
            base.store.write_cells(FLAGS, cells[base.bounds.holds_each(cells)], np.uint16(0xFFFF))
            base.add_rows(rows[base.inside(rows, base.bounds)])
    return base


def same_cells(first: "BlockWorld", second: "BlockWorld", box: Box) -> Array:
    same = np.ones(box.shape, bool)
    for name, fill in FILLS.items():
        same &= first.store.read(name, box, fill) == second.store.read(name, box, fill)
    return same


def touching(links: Iterable[Link], boxes: Sequence[Box]) -> list[Link]:
    lows, highs = np.array(boxes).reshape(-1, 2, 3).swapaxes(0, 1)
    return [link for link in links if ((lows < link.box.high) & (highs > link.box.low)).all(1).any()]


def rebase(world: "BlockWorld", links: Sequence[Link]) -> None:
    """Gives a map other links. Cells and objects follow them, except those that were changed by hand."""
    old, changed = world.links, set(world.links) ^ set(links)
    for link in links:
        if link in changed and link.stamp:
            pasting.numbers_for(world, link.stamp)
    boxes = [box for link in (*old, *links) if link in changed and not (box := link.box.overlap(world.bounds)).empty]
    # A link can take a large tile out of its neighbour, so what touches the changed boxes may change as well.
    boxes += [link.box.overlap(world.bounds) for link in touching(set(old) - changed, boxes)]
    with base_of(world, touching(old, boxes)) as before, base_of(world, touching(links, boxes)) as after:
        areas = _by_chunk(boxes, world.store.shape)
        for box, wanted in areas:
            follows = wanted & same_cells(world, before, box)
            for name, fill in FILLS.items():
                cells = np.where(follows, after.store.read(name, box, fill), world.store.read(name, box, fill))
                world.store.write(name, box, cells)
        _rebase_objects(world, *(_rows_in(source, areas) for source in (world, before, after)))
    world.store.set_value(LINKS, tuple(links))
    if boxes:
        refitting.mend(world, world.bounds, world.usage.numbers())


def _by_chunk(boxes: Sequence[Box], shape: Index) -> list[tuple[Box, Array]]:
    """The chunks that some boxes touch, each with which of its cells they hold."""
    held: dict[Box, Array] = {}
    for box in boxes:
        for key in box.chunk_keys(shape):
            whole = Box.of_chunk(key, shape)
            held.setdefault(whole, np.zeros(shape, bool))[box.overlap(whole).within(whole)] = True
    return list(held.items())


def _rows_in(world: "BlockWorld", areas: list[tuple[Box, Array]]) -> Array:
    found = [NO_OBJECTS]
    for box, wanted in areas:
        rows = world.rows_in(box)
        found.append(rows[wanted[tuple((world.cells_of(rows) - box.low).T)]])
    return join_rows(found)


def _rebase_objects(world: "BlockWorld", present: Array, before: Array, after: Array) -> None:
    own = without(without(present, before), without(after, before))
    wanted = join_rows([own, without(after, without(before, present))])
    world.remove_rows(present["handle"][unmatched(present, wanted)])
    world.add_rows(without(wanted, present))
