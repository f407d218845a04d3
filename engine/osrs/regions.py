"""Reads a region's two files into a chunk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, Key, WrongKeyError, region_name_hashes
from tilewright.engine.osrs.formats.locations import LOCATION, decode_locations
from tilewright.engine.osrs.formats.terrain import decode_terrain
from tilewright.engine.osrs.grid import REGION_TILES, region_box, region_key
from tilewright.engine.world.chunks import Chunk
from tilewright.engine.world.world import OBJECTS

MAPS = 5
TERRAIN, LOCATIONS = "m", "l"  # how the names of a region's two files begin
NO_LOCATIONS = b"\0"
STORED_LAYERS = ("height_bytes", "underlays", "overlays", "overlay_shapes", "overlay_rotations", "flags")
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


class RegionFiles:
    def __init__(self, cache: Cache, keys: Mapping[int, Key]) -> None:
        self.cache = cache
        self.keys = keys

    @cached_property
    def _terrain_groups(self) -> Array:
        if len(self.cache.group_ids(MAPS)) and not self.cache.is_named(MAPS):
            raise TilewrightError(
                f"{self.cache.folder} stores its maps as revision 237 and later do, which Tilewright cannot read yet. "
                "Use an earlier cache."
            )
        return self.cache.find_all(MAPS, region_name_hashes(TERRAIN))

    @cached_property
    def ids(self) -> list[int]:
        return np.flatnonzero(self._terrain_groups >= 0).tolist()

    def exists(self, key: tuple[int, int, int]) -> bool:
        return (
            key[0] == 0 and 0 <= key[1] < 256 and 0 <= key[2] < 256 and self._terrain_groups[key[1] << 8 | key[2]] >= 0
        )

    def read(self, region: int) -> Region:
        try:
            stored = {TERRAIN: self.cache.read(MAPS, int(self._terrain_groups[region]))}
            terrain = decode_terrain(stored[TERRAIN])
        except TilewrightError as error:
            return Region(region, None, problem=f"Region {region} cannot be read. {error}")
        problem, locations = None, np.empty(0, LOCATION)
        try:
            group = self.cache.find(MAPS, file_name(LOCATIONS, region))
            data = NO_LOCATIONS if group is None else self.cache.read(MAPS, group, self.keys.get(region))
            locations, stored[LOCATIONS] = decode_locations(data), data
        except WrongKeyError:
            cause = "its key is wrong" if region in self.keys else "there is no key for it"
            problem = (
                f"The objects of region {region} are locked: {cause}. "
                "Put this cache's xteas.json in its folder, or name it with --keys."
            )
        except TilewrightError as error:
            problem = f"The objects of region {region} cannot be read, so they are locked. {error}"
        layers = {name: getattr(terrain, name) for name in STORED_LAYERS}
        chunk = Chunk(region_key(region), layers, {OBJECTS: _in_world(locations, region)})
        return Region(region, chunk, terrain.wide, problem, stored)


def file_name(kind: str, region: int) -> str:
    return f"{kind}{region >> 8}_{region & 255}"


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
