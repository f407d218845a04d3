"""Creates, copies and deletes whole regions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT
from tilewright.engine.osrs.grid import REGION_SHAPE, region_box, region_key
from tilewright.engine.osrs.heights import ABSENT, LARGEST_STEP, STORED, UNIT, steps_of, stored_bytes
from tilewright.engine.osrs.masks import eased_outward
from tilewright.engine.osrs.regions import landform
from tilewright.engine.osrs.regions.files import FILLS
from tilewright.engine.osrs.regions.map_groups import REGION_COUNT, WORLD_AREAS, MapGroups
from tilewright.engine.world.box import Box
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

BORDER_TILES = 12  # over which a region meets its neighbours


def create(world: "OsrsWorld", region: int, height: int, underlay: int | None, sea: bool) -> None:
    height, definitions = whole_number("A region's height", height), world.definitions
    if not 0 <= height <= LARGEST_STEP:
        raise TilewrightError(f"A region's height cannot be {height}. Use 0 to {LARGEST_STEP}; a tile is 128.")
    if underlay is None:
        underlay = landform.underlay_like(definitions, landform.GRASS)
    underlay = whole_number("A region's underlay", underlay)
    with _new_region(world, region) as region:
        ground = landform.island(definitions, height, underlay, region) if sea else landform.plain(height, underlay)
        for name, values in ground.items():
            world.layers[name][0, *_tiles(region)] = values
        _fix_heights(world, region, region)


def meet_neighbours(world: "OsrsWorld", region: int) -> None:
    """Slopes the ground along a region's borders up or down to that of the regions around, which stay as they are."""
    around = region_box(region).grown((0, 1, 1))
    stored = stored_bytes(world.store.chunk, around)
    ground, theirs = steps_of(stored, around)[0], stored[0] > ABSENT
    theirs[1:-1, 1:-1] = False
    own = ground[1:-1, 1:-1]
    rises = eased_outward(ground - np.pad(own, 1, "edge"), theirs, BORDER_TILES)[1:-1, 1:-1]
    world.heights[0, *_tiles(region)] = (own + rises).clip(0, LARGEST_STEP)


def copy(world: "OsrsWorld", source: int, target: int) -> None:
    source = whole_number("A region id", source)
    original = _whole(world, source, "copied").copy()
    with _new_region(world, target) as target:
        world.store.write(STORED, region_box(target), original.layers.pop(STORED))
        _fix_heights(world, target, source)
        for name, values in original.layers.items():
            world.layers[name][:, *_tiles(target)] = values
        rows = original.tables[OBJECTS].copy()
        rows["handle"] = world.store.new_handles(len(rows))
        for axis, start, end in zip("xy", region_box(source).low[1:], region_box(target).low[1:], strict=True):
            rows[axis] += end - start
        if len(rows):  # unchecked, since real maps name objects that their cache lacks
            world.store.exchange_rows(OBJECTS, region_key(target), rows[:0], rows)


def delete(world: "OsrsWorld", region: int) -> None:
    region = whole_number("A region id", region)
    store, chunk = world.store, _whole(world, region, "deleted")
    if len(store.keys) == 1:
        raise TilewrightError(f"Region {region} is the only one, and a cache needs one. Create another first.")
    with store.announcing_later(), store.all_or_nothing():
        empty(store, chunk)
        world.attachments.clear(region_box(region))
        store.set_exists(region_key(region), False)


def empty(store: Store, chunk: Chunk) -> None:
    """Before a region is deleted, so that the edit holds all that undo needs."""
    if len(rows := chunk.tables[OBJECTS]):
        store.exchange_rows(OBJECTS, chunk.key, rows, rows[:0])
    for layer, fill in FILLS.items():
        store.write(layer, Box.of_chunk(chunk.key, REGION_SHAPE), np.full(REGION_SHAPE, fill))


@contextmanager
def _new_region(world: "OsrsWorld", region: int) -> Iterator[int]:
    region, store = whole_number("A region id", region), world.store
    if not 0 <= region < REGION_COUNT:
        raise TilewrightError(f"A region id cannot be {region}. Use 0 to {REGION_COUNT - 1}.")
    if region == WORLD_AREAS and MapGroups(world.files.cache).by_id:
        raise TilewrightError(f"This cache keeps its world areas where region {region} would be. Choose another.")
    if store.exists(region_key(region)):
        raise TilewrightError(f"Region {region} exists already. Choose a free one, or delete it first.")
    with store.announcing_later(), store.all_or_nothing():
        store.set_exists(region_key(region), True)
        yield region


def _whole(world: "OsrsWorld", region: int, done: str) -> Chunk:
    chunk = world.require_region(region)
    if problem := world.read_regions[region].problem:
        raise TilewrightError(f"Region {region} cannot be {done} while part of it is unread. {problem}")
    return chunk


def _fix_heights(world: "OsrsWorld", region: int, generated_at: int) -> None:
    """Stores the heights of plane 0 that are left to be generated, as they come out in the region `generated_at`."""
    box = region_box(region)
    stored = world.store.read(STORED, box, np.int16(0))
    generated = steps_of(stored, region_box(generated_at))[0] // UNIT
    stored[0] = np.where(stored[0] == DEFAULT_HEIGHT, generated, stored[0])
    world.store.write(STORED, box, stored)


def _tiles(region: int) -> tuple[slice, slice]:
    (_, west, south), (_, east, north) = region_box(region)
    return slice(west, east), slice(south, north)
