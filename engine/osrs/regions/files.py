"""Reads a region's two files into a chunk."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, Key, WrongKeyError
from tilewright.engine.osrs.formats.locations import LOCATION, decode_locations
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, Terrain, decode_terrain
from tilewright.engine.osrs.grid import REGION_TILES, REGIONS_A_SIDE, region_box, region_id, region_key
from tilewright.engine.osrs.regions.map_groups import LOCATIONS, MAPS, REGION_COUNT, TERRAIN, MapGroups
from tilewright.engine.world.box import Index
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import Chunk

NO_LOCATIONS = b"\0"
_MOST_TRIED = 32
FILLS: dict[str, np.generic] = {  # the layers that a chunk stores, and what a blank tile holds in each
    "height_bytes": np.int16(DEFAULT_HEIGHT),
    "underlays": np.int16(-1),
    "overlays": np.int16(-1),
    "overlay_shapes": np.uint8(0),
    "overlay_rotations": np.uint8(0),
    "flags": np.uint8(0),
}
STORED_LAYERS = tuple(FILLS)
OBJECT = np.dtype(
    [("handle", "u4"), ("id", "i4"), ("x", "i2"), ("y", "i2"), ("plane", "i1"), ("shape", "i1"), ("rotation", "i1")],
    align=True,
)


@dataclass
class Region:
    """What reading a region gave. With unreadable terrain there is no chunk; with unreadable objects, no rows."""

    id: int
    chunk: Chunk | None
    wide: bool = False
    problem: str | None = None
    stored: dict[str, bytes] = field(default_factory=dict)  # each readable file, as read or last saved
    tail: bytes = b""  # what follows the tiles in its terrain
    key: Key | None = None  # what its objects were encrypted with
    extras: dict[int, bytes] = field(default_factory=dict)  # from revision 237, its group's other files
    lacks_key: bool = False


class RegionFiles:
    """Follows the cache's own saves. A region whose terrain a partial cache lists but lacks does not exist here."""

    def __init__(self, cache: Cache, keys: Mapping[int, Key]) -> None:
        self.cache = cache
        self.keys = keys
        self._looked_up: tuple[MapGroups, list[int]] | None = None

    @property
    def ids(self) -> list[int]:
        return self._look_up()[1]

    @property
    def not_stored(self) -> int:
        """How many more regions are listed."""
        return int(np.count_nonzero(self._maps.groups[TERRAIN] >= 0)) - len(self.ids)

    def exists(self, key: Index) -> bool:
        plane, x, y = key
        on_the_map = plane == 0 and 0 <= x < REGIONS_A_SIDE and 0 <= y < REGIONS_A_SIDE
        return on_the_map and self._maps.is_stored[region_id(key)]

    def fingerprint(self, region: int) -> tuple[int, ...]:
        """Changes with the region's stored files, and unpacks nothing. Empty if it is not listed."""
        groups = [self._maps.group(kind, region) for kind in (TERRAIN, LOCATIONS)] if 0 <= region < REGION_COUNT else []
        return tuple(self.cache.identity(MAPS, group) for group in groups if group is not None)

    def with_objects(self, near: int) -> Iterator[int]:
        """Among the few regions nearest to one, those that are more than open sea."""
        regions = map(self.read, self._maps.nearest(near)[:_MOST_TRIED])
        return (region.id for region in regions if region.chunk and len(region.chunk.tables[OBJECTS]))

    def blank(self, region: int) -> Region:
        """An empty region that the cache lacks, in the same form of terrain as the nearest that it has."""
        model = next((other for other in map(self.read, self._maps.nearest(region)) if other.chunk), None)
        wide, tail = (model.wide, bytes(len(model.tail[:1]))) if model else (self._maps.by_id, bytes(self._maps.by_id))
        return Region(region, chunk_from(region, Terrain.empty(wide), np.empty(0, LOCATION)), wide, tail=tail)

    def read(self, region: int) -> Region:
        try:
            stored = {TERRAIN: self._maps.read(TERRAIN, region)[0] or b""}
            terrain = decode_terrain(stored[TERRAIN])
        except TilewrightError as error:
            return Region(region, None, problem=f"Region {region} cannot be read. {error}")
        problem, locations, key, lacks_key = None, np.empty(0, LOCATION), None, False
        try:
            data, key = self._maps.read(LOCATIONS, region, self.keys.get(region))
            locations, stored[LOCATIONS] = decode_locations(data or NO_LOCATIONS), data or NO_LOCATIONS
        except WrongKeyError:
            lacks_key = True
            cause = "its key is wrong" if region in self.keys else "there is no key for it"
            problem = (
                f"The objects of region {region} are locked: {cause}. "
                "Put this cache's xteas.json in its folder, or name it with --keys."
            )
        except TilewrightError as error:
            problem = f"The objects of region {region} cannot be read, so they are locked. {error}"
        chunk = chunk_from(region, terrain, locations)
        extras = self._maps.extras(region)
        return Region(region, chunk, terrain.wide, problem, stored, terrain.tail, key, extras, lacks_key)

    def read_objects(self, region: int) -> Chunk | None:
        """Without its terrain. None if anything is wrong, which `read` will tell."""
        try:
            data, _ = self._maps.read(LOCATIONS, region, self.keys.get(region))
            return Chunk(region_key(region), {}, {OBJECTS: _in_world(decode_locations(data or NO_LOCATIONS), region)})
        except TilewrightError:
            return None

    @property
    def _maps(self) -> MapGroups:
        return self._look_up()[0]

    def _look_up(self) -> tuple[MapGroups, list[int]]:
        if self._looked_up is None or self._looked_up[0].listed is not self.cache.group_ids(MAPS):
            maps = MapGroups(self.cache)
            self._looked_up = maps, np.flatnonzero(maps.is_stored).tolist()
        return self._looked_up


def chunk_from(region: int, terrain: Terrain, locations: Array) -> Chunk:
    layers = {name: getattr(terrain, name) for name in STORED_LAYERS}
    return Chunk(region_key(region), layers, {OBJECTS: _in_world(locations, region)})


def _in_world(locations: Array, region: int) -> Array:
    rows = np.zeros(len(locations), OBJECT)
    for column in LOCATION.names or ():
        rows[column] = locations[column]
    _, x, y = region_box(region).low
    rows["x"] += x
    rows["y"] += y
    rows["handle"] = np.arange(len(rows))
    return rows


def in_region(rows: Array) -> Array:
    locations = np.zeros(len(rows), LOCATION)
    for column in LOCATION.names or ():
        locations[column] = rows[column] % REGION_TILES if column in ("x", "y") else rows[column]
    return locations
