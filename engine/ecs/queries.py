"""Finding entities by component and area."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import TYPE_CHECKING, Any

import esper
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.columns import Columns
from tilewright.engine.ecs.components import Animated, Placement, Tile
from tilewright.engine.ecs.entity import Entity, key_of
from tilewright.engine.ecs.look_table import SPAWNED, TILE, Roster, cells_of, tile_keys
from tilewright.engine.ecs.looks import Look, Spawned
from tilewright.engine.ecs.saving import is_saved
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.changes import CHUNKS

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

MOST_NEW_ENTITIES = 1_000_000  # a million take about 8 s and 600 MB
MOST_TILE_ROWS = 1 << 24


def query(world: "World", components: Sequence[type], box: Box | None) -> list[tuple[Entity, tuple[Any, ...]]]:
    entities, wanted = world.entities, _wanted(components)
    with entities.current():
        if (keys := _of_map(world, wanted, box, MOST_NEW_ENTITIES)[0]) is not None:
            _refuse_too_many(len(keys), MOST_NEW_ENTITIES)
            numbers = sorted(entities.numbers_of(keys))
        else:
            numbers = _having(world, wanted, box).numbers or []
        for number in numbers if Look in components else ():
            if not esper.has_component(number, Look) and (key := key_of(number)):
                esper.add_component(number, Look(world.display, key))
        found: Iterator[tuple[int, Any]] = ((number, esper.try_components(number, *components)) for number in numbers)
        return [(entities.bind(number), tuple(parts)) for number, parts in found if parts]


def columns(world: "World", components: Sequence[type], box: Box | None) -> Columns:
    wanted = _wanted(components)
    with world.entities.current():
        keys, rows = _of_map(world, wanted, box, MOST_TILE_ROWS)
        if keys is None:
            return Columns(world, components, _having(world, wanted, box))
    found = Columns(world, components, Roster(keys))
    if rows is not None:
        found._objects = rows
    return found


def _wanted(components: Sequence[type]) -> tuple[type, ...]:
    """Every entity has a look, so that narrows nothing. Asked for alone, it means what is spawned."""
    for each in components:
        if not isinstance(each, type):
            raise TilewrightError(f"A query takes classes of component, such as Placement, not {each!r:.40}.")
    return tuple(each for each in components if each is not Look) or (Spawned,) * bool(components)


def _of_map(world: "World", wanted: Sequence[type], box: Box | None, most: int) -> tuple[Array | None, Array | None]:
    """The keys and rows of what the map's own arrays can answer, with no entities."""
    if set(wanted) == {Tile}:
        boxes = [part for whole in world.cell_boxes() if not (part := whole.overlap(box or whole)).empty]
        _refuse_too_many(sum(prod(part.shape) for part in boxes), most)
        keys = (tile_keys(np.indices(part.shape).reshape(3, -1).T + part.low) for part in boxes)
        return np.concatenate([np.empty(0, np.int64), *keys]), None
    if not wanted or not set(wanted) <= {Placement, Animated}:
        return None, None
    rows = world.survey(box or world.bounds)
    if Animated in wanted:
        rows = rows[np.isin(rows["id"], [id_ for id_ in np.unique(rows["id"]).tolist() if world.sequence_of(id_) >= 0])]
    return rows["handle"].astype(np.int64), rows


def _having(world: "World", wanted: tuple[type, ...], box: Box | None) -> Roster:
    entities = world.entities
    if any(map(is_saved, wanted)):
        entities.mirror.catch_up(box or world.bounds)
    # esper gives the same list for as long as no entity gains or loses a component.
    found: list[Any] = esper.get_components(*wanted)
    if wanted not in entities.answers or entities.answers[wanted][0] is not found:
        numbers = sorted(number for number, _ in found)
        entities.answers[wanted] = found, Roster(np.array(list(map(key_of, numbers)), np.int64), numbers)
    roster = entities.answers[wanted][1]
    if box is None and not world.store.values.get(CHUNKS):
        return roster
    kept = _present(world, roster.keys, box)
    return roster if kept.all() else Roster(roster.keys[kept], np.array(roster.numbers, np.int64)[kept].tolist())


def _present(world: "World", keys: Array, box: Box | None) -> Array:
    """Which entities are in the box, and are not tiles of a region that has been deleted."""
    kept, tiles, spawned = np.ones(len(keys), bool), (keys >= TILE) & (keys < SPAWNED), keys >= SPAWNED
    cells = cells_of(keys[tiles])
    if box is not None:
        kept = np.isin(keys, world.rows_in(box)["handle"]) if (keys < TILE).any() else ~kept
        kept[tiles] = box.holds_each(cells)
        kept[spawned] = box.holds_each(world.display.cells(keys[spawned]))
    if world.store.values.get(CHUNKS):
        kept[tiles] &= np.array([bool(world.chunk_keys_in(Box.of_cell(cell))) for cell in cells.tolist()], bool)
    return kept


def _refuse_too_many(entities: int, most: int) -> None:
    if entities > most:
        raise TilewrightError(
            f"This query would make {entities:,} entities, and the limit is {most:,}. "
            "Give it a smaller box=, or read the layers as arrays."
        )
