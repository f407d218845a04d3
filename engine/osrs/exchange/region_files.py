"""A region's two files as they would be saved now, unpacked and without a key."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.jobs import Export
from tilewright.engine.osrs.formats.locations import encode_locations
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, Terrain, encode_terrain
from tilewright.engine.osrs.grid import region_box, region_id
from tilewright.engine.osrs.heights import UNIT, steps_of
from tilewright.engine.osrs.regions.files import STORED_LAYERS, in_region
from tilewright.engine.osrs.regions.map_groups import TERRAIN
from tilewright.engine.world.object_table import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld


def regions_of(job: Export) -> list[int]:
    """Those that the area touches, since these formats hold only whole ones."""
    if regions := sorted(map(region_id, job.world.chunk_keys_in(job.box))):
        return regions
    raise TilewrightError("There is no region there. Choose a place on the map.")


def terrain_file(world: "OsrsWorld", region: int, era: str = "cache", fix_heights: bool = False) -> bytes:
    chunk, record = world.require_region(region), world.read_regions[region]
    wide = record.wide if era == "cache" else era == "wide"
    layers = {name: chunk.layers[name] for name in STORED_LAYERS}
    terrain = Terrain(**layers, wide=wide, tail=record.tail if wide == record.wide else b"")
    if fix_heights:
        terrain.height_bytes = fixed_heights(terrain.height_bytes, region)
    try:
        return encode_terrain(terrain, chunk.files.get(TERRAIN))
    except TilewrightError as error:
        remedy = "Export it as wide, or use floors with lower ids."
        raise TilewrightError(f"Region {region} does not fit that era of terrain: {error}. {remedy}") from error


def locations_file(world: "OsrsWorld", region: int) -> bytes:
    chunk = world.require_region(region)
    if problem := world.read_regions[region].problem:
        raise TilewrightError(problem)
    return encode_locations(in_region(chunk.tables[OBJECTS]))


def fixed_heights(stored: Array, region: int) -> Array:
    """Generated heights depend on the place. These are the ones that it has in `region`."""
    stored = stored.copy()
    stored[0] = np.where(stored[0] == DEFAULT_HEIGHT, steps_of(stored, region_box(region))[0] // UNIT, stored[0])
    return stored
