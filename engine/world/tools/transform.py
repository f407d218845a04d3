"""Moves, turns, mirrors and clones what is in a world. Each is done inside an edit, whole or not at all."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.placed import Placed
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.prefab_world import PrefabWorld, handles_of

FARTHEST = 1 << 14


class Moved(NamedTuple):
    area: Area
    handles: Array


def move_objects(
    world: PrefabWorld[Any],
    objects: Iterable[Placed] | Array,
    by: Sequence[int] = (0, 0),
    turns: int = 0,
    mirror: bool = False,
    *,
    keep: bool = False,
) -> Array:
    """Mirrors and turns them about their middle, then moves them. With `keep`, copies move. Gives their handles.

    `by` is two steps along the ground, or three in the order in which layers are indexed.
    """
    rows, step = world.rows_of(handles_of(objects)), _step(world, by)
    stamp, box = world.copy_objects(rows["handle"]), world.box_around(rows)
    stamp = (world.paired(stamp) if mirror else stamp).turned(turns, mirror)
    to = centred(stamp, box).moved(step)
    moved, cells = stamp.rows.copy(), world.cells_of(stamp.rows).astype(np.int64) + to.low
    for column, values in zip(world.cell_columns, cells.T, strict=True):
        moved[column] = values
    if not np.array_equal(world.cells_of(moved), cells):
        raise TilewrightError("That reaches off the map. Move it less far.")
    with world.store.announcing_later(), world.store.all_or_nothing():
        moved["handle"] = rows["handle"]
        world.put_rows(moved)
        if not keep:
            return rows["handle"]
        world.put_rows(rows)
        return world.add_rows(moved)


def move_area(
    world: PrefabWorld[Any],
    box: Sequence[int] | Box | Area,
    by: Sequence[int] = (0, 0),
    turns: int = 0,
    mirror: bool = False,
    *,
    keep: bool = False,
    also: Iterable[Placed] | Array = (),
    **pasting: Any,
) -> Moved:
    """The same for cells, with all that is on them and the objects in `also`. Other keywords go to `paste`."""
    area, handles = world.area_of(box), handles_of(also)
    stamp, rows = world.copy(area, handles), world.rows_on(area, handles)
    turned = (world.paired(stamp) if mirror else stamp).turned(turns, mirror)
    to = Area(centred(turned, area.box).moved(_step(world, by)), turned.held)
    if world.cell_of(at := world.place_of(to.box.low)) != to.box.low:
        raise TilewrightError("Tiles cannot move to another plane. Select only objects to move those.")
    with world.store.announcing_later(), world.store.all_or_nothing():
        if not keep:
            world.lift(stamp, area.box)
            world.remove_rows(rows["handle"])
        world.paste(replace(turned, rows=turned.rows[:0]), at, layers=None, **pasting)
        handles = world.add_rows(turned.rows_at(to.box.low), None if keep else rows["handle"])
    return Moved(Area.of_mask(to.box, to.mask) or to, handles)


def centred(stamp: Prefab, box: Box) -> Box:
    """A prefab's box about the middle of another. It rounds toward that one, so that the next turn comes back."""
    a, b, c = (int((old - new) / 2) for old, new in zip(box.shape, stamp.size, strict=True))
    return Box.of_shape(stamp.size, box.low).moved((a, b, c))


def _step(world: PrefabWorld[Any], by: Sequence[int]) -> Index:
    try:
        steps = [operator.index(each) for each in by]
        if len(steps) == 2:
            steps.insert(3 - sum(world.prefab_type.ground_axes), 0)
        a, b, c = steps
    except (TypeError, ValueError):
        raise TilewrightError(f"by is two or three whole numbers of tiles, not {by!r:.40}.") from None
    if max(map(abs, steps)) >= FARTHEST:
        raise TilewrightError("That reaches off the map. Move it less far.")
    return a, b, c
