"""Reads and writes one field of many objects or tiles."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index, Slices
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.world import World

Change = Callable[[Array], Any]  # from old values to new ones


class Spread(NamedTuple):
    """What many values have in common."""

    lowest: Any
    highest: Any
    in_all: int  # bits
    in_any: int

    @classmethod
    def of(cls, values: Array) -> "Spread":
        bits = values if values.dtype.kind in "iu" else np.zeros(1, int)
        ends = values.min().item(), values.max().item()
        return cls(*ends, int(np.bitwise_and.reduce(bits)), int(np.bitwise_or.reduce(bits)))

    @property
    def mixed(self) -> bool:
        return bool(self.lowest != self.highest)

    def joined(self, other: "Spread") -> "Spread":
        ends = min(self.lowest, other.lowest), max(self.highest, other.highest)
        return Spread(*ends, self.in_all & other.in_all, self.in_any | other.in_any)


class Tiles:
    """The tiles of an area that an edit means while a level is being worked on."""

    def __init__(self, world: World, area: Area, level: int) -> None:
        up, self._world = world.traits.up, world
        self.level = min(max(level, area.box.low[up]), area.box.high[up] - 1)
        self._parts = [part for part in self._cut(area) if part]
        self.count = sum(part.count for part in self._parts)

    @property
    def first(self) -> Index:
        return Box.around(self._parts[0].cells()[:1]).low

    def cells(self) -> Array:
        return np.concatenate([np.empty((0, 3), np.intp), *(part.cells() for part in self._parts)])

    def spread(self, layer: str) -> Spread:
        values = self._world.layers[layer]
        return reduce(Spread.joined, (Spread.of(values[_index(part)][part.mask]) for part in self._parts))

    def change(self, layer: str, change: Change) -> None:
        values = self._world.layers[layer]
        with self._world.store.all_or_nothing():
            for part in self._parts:
                old = values[_index(part)].astype(np.int64)
                values[_index(part)] = np.where(part.mask, change(old), old)

    def _cut(self, area: Area) -> Iterator[Area | None]:
        world = self._world
        for key in world.chunk_keys_in(area.box):
            if not world.traits.lock_of(key, objects=False):
                box = area.box.overlap(Box.of_chunk(key, world.store.shape))
                yield Area.of_mask(box, area.mask_in(box) & world.traits.editable(box, self.level))


def change_objects(world: World, rows: Array, column: str, change: Change) -> Array:
    """Gives back those that it left alone, as they would have been, since they would have had no model."""
    changed = join_rows([rows])
    values = np.asarray(change(rows[column]))
    limits = np.iinfo(rows[column].dtype) if rows[column].dtype.kind in "iu" else None
    if limits and not limits.min <= values.min() <= values.max() <= limits.max:
        raise TilewrightError(f"An object's {column} cannot be {values.flat[0]}. Use one that this world can store.")
    changed[column] = values
    misfits = world.traits.misfits(changed) & ~world.traits.misfits(rows)
    world.put_rows(changed.compress(~misfits))
    return changed.compress(misfits)


def _index(area: Area) -> Slices:
    return area.box.within(Box.of_cell((0, 0, 0)))
