"""Finds and replaces objects, floors and tiles, a chunk at a time."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.tools.select import Where, area_of
from tilewright.engine.world.tools.select_filter import Filter
from tilewright.engine.world.world import World


class Floor(NamedTuple):
    layer: str  # "underlays" or "overlays", or "tiles" in a block map
    value: int


@dataclass
class Found:
    tables: list[Array]  # of objects, by chunk
    areas: dict[Index, Area] = field(default_factory=dict)  # of floors or tiles, by chunk
    count: int = 0
    locked: dict[Index, str] = field(default_factory=dict)  # the chunks that were skipped, and why
    misfits: list[Array] = field(default_factory=list)  # objects not replaced, as the new one lacks their shape

    @property
    def rows(self) -> Array:
        if len(self.tables) > 1:
            self.tables = [join_rows(self.tables)]
        return self.tables[0]


class Search:
    """Goes through a world in steps. With `by`, it replaces what it finds, and needs an open edit."""

    def __init__(
        self,
        world: World,
        wanted: Filter | Floor,
        box: Where | None = None,
        *,
        among: Array | None = None,
        by: int | None = None,
    ) -> None:
        """`among` keeps it to the objects with these handles."""
        if not isinstance(wanted, Filter | Floor):
            raise TilewrightError(f"Say what to find with a Filter or a Floor, not {wanted!r:.40}.")
        if isinstance(wanted, Floor) and wanted.layer not in world.traits.floors:
            raise TilewrightError(
                f"There are no floors in {wanted.layer!r:.40}. Use {' or '.join(world.traits.floors)}."
            )
        self._world, self._wanted, self._among = world, wanted, among
        self._by = None if by is None else whole_number("A replacement", by)
        self._area = Area.of_box(world.traits.bounds) if box is None else area_of(world, box)
        self.keys = world.chunk_keys_in(self._area.box) if self._area else []
        self.done = 0
        self.found = Found([np.empty(0, world.object_type)])

    @property
    def finished(self) -> bool:
        return self.done == len(self.keys)

    def step(self) -> None:
        assert self._area
        world, wanted, key = self._world, self._wanted, self.keys[self.done]
        box = self._area.box.overlap(Box.of_chunk(key, world.store.shape))
        if lock := world.traits.lock_of(key, objects=isinstance(wanted, Filter)):
            self.found.locked[key] = lock
        elif isinstance(wanted, Filter):
            rows = wanted.rows(world, world.rows_in(box))
            self._take_objects(rows.compress(self._area.holds_each(world.cells_of(rows))))
        elif uses := Area.of_mask(box, self._area.mask_in(box) & world.traits.uses(*wanted, box)):
            if self._by is not None:
                world.traits.swap(wanted.layer, uses, self._by)
            self.found.areas[key] = uses
            self.found.count += uses.count
        self.done += 1

    def run(self) -> Found:
        while not self.finished:
            self.step()
        return self.found

    def _take_objects(self, rows: Array) -> None:
        world = self._world
        if self._among is not None:
            rows = rows.compress(np.isin(rows["handle"], self._among))
        if self._by is not None and len(rows):
            if not 0 <= self._by <= np.iinfo(rows["id"].dtype).max:
                raise TilewrightError(f"There is no object {self._by}. Use the id of one that this world has.")
            rows["id"] = self._by
            if (misfits := world.traits.misfits(rows)).any():
                self.found.misfits.append(rows.compress(misfits))
            world.put_rows(rows := rows.compress(~misfits))
        if len(rows):
            self.found.tables.append(rows)
            self.found.count += len(rows)


def find(world: World, wanted: Filter | Floor, box: Where | None = None) -> Found:
    """Every use in a box or an area, or else in the whole world."""
    return Search(world, wanted, box).run()


def replace(world: World, wanted: Filter | Floor, by: int, box: Where | None = None) -> Found:
    """Gives what `find` finds another id, inside an edit. If any of it is refused, nothing changes."""
    with world.store.all_or_nothing():
        return Search(world, wanted, box, by=by).run()
