"""Ways to pick objects and cells."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array, owners, spans
from tilewright.engine.world.area import Area, maskable
from tilewright.engine.world.batch import HIGHEST_LEVEL
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.sight import PLAIN, Category, Sight
from tilewright.engine.world.tools.select_filter import EVERYTHING, Filter, on_levels
from tilewright.engine.world.world import World

Where: TypeAlias = Area | Box | Sequence[int]


class Picked(NamedTuple):
    handles: Array  # of objects
    area: Area | None = None

    def plus(self, other: "Picked") -> "Picked":
        area = self.area.plus(other.area) if self.area else other.area
        return Picked(np.concatenate([self.handles, other.handles]), area)

    def minus(self, other: "Picked") -> "Picked":
        return Picked(self.handles[~np.isin(self.handles, other.handles)], self.area and self.area.minus(other.area))


NOTHING = Picked(np.empty(0, np.uint32))


def area_of(world: World, where: Where) -> Area | None:
    """The cells of an area, or of a box as scripts write it, that exist."""
    if not isinstance(where, Area):
        box = where if isinstance(where, Box) else world.box_of(where)
        if box.empty:
            return None
        where = Area.of_box(box)
    return world.traits.existing(where)


def select(
    world: World, box: Where, only: Filter = EVERYTHING, *, sight: Sight = PLAIN, highest: int = HIGHEST_LEVEL
) -> Picked:
    """The cells and objects there that pass a filter, and that show with this sight up to a highest level."""
    if (area := area_of(world, box)) is None:
        return NOTHING
    rows = only.rows(world, world.rows_within(area))
    if sight.adjusts or highest < world.traits.bounds.high[world.traits.up] - 1:
        rows = rows.compress(~world.traits.hidden(rows, sight, highest))
    cells = None if Category.GROUND in sight.hidden_categories else only.cells(world, area)
    shown = cells and on_levels(world, cells, lambda level: level <= highest and level not in sight.hidden_planes)
    return Picked(rows["handle"].copy(), shown)


def lasso(world: World, points: ArrayLike, levels: range | None = None) -> Area | None:
    """The cells whose middles lie inside an outline of (x, y) points, or (x, z) in a block map."""
    up, bounds, starts = world.traits.up, world.traits.bounds, np.asarray(points, float).reshape(-1, 2)
    if len(starts) < 3:
        return None
    corners = np.insert(np.floor([starts.min(0), starts.max(0)]).astype(int), up, 0, 1)
    if (box := Box.around(corners).overlap(bounds)).empty:
        return None
    low, (width, length) = np.delete(box.low, up), np.delete(maskable(box).shape, up)
    starts = starts - low - 0.5
    ends = np.roll(starts, 1, 0)
    # Each line of cells is inside from every odd crossing of the outline to the next.
    first, last = np.ceil(np.sort([starts[:, 0], ends[:, 0]], 0)).clip(0, width).astype(np.intp)
    side, line = owners(last - first), spans(first, last - first)
    (x, y), (run, rise) = starts[side].T, (ends - starts)[side].T
    crossings = np.zeros((width, length + 1), np.uint8)
    np.add.at(crossings, (line, np.ceil(y + (line - x) * rise / run).clip(0, length).astype(np.intp)), 1)
    flat = Area.of_mask(box, np.expand_dims(crossings.cumsum(1)[:, :-1] % 2 == 1, up))
    return flat and flat.stretched(up, levels or range(bounds.high[up]))


def alike(world: World, cell: Index, box: Where) -> Area | None:
    """The cells there that show the same floor or tile as one cell."""
    if (area := area_of(world, box)) is None:
        return None
    mask, fill = area.mask_in(maskable(area.box)), np.int32(world.traits.bare)
    for layer in world.traits.floors:
        value = world.store.read(layer, Box.of_cell(cell), fill).item()
        mask &= world.store.read(layer, area.box, fill) == value
        if value != fill:
            break
    return Area.of_mask(area.box, mask)


def connected(world: World, cell: Index, box: Where) -> Area | None:
    """Those of the cells `alike` that are joined to that cell."""
    area = alike(world, cell, box)
    return area and area.joined_to(cell)
