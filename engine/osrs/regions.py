"""Reads a region's two files into a chunk, and writes a chunk back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, GroupWrite, Key, WrongKeyError, region_name_hashes
from tilewright.engine.osrs.formats.locations import LOCATION, decode_locations, encode_locations
from tilewright.engine.osrs.formats.terrain import decode_terrain, encode_terrain
from tilewright.engine.osrs.grid import REGION_TILES, region_box, region_key
from tilewright.engine.world.chunks import Chunk
from tilewright.engine.world.world import OBJECTS

MAPS = 5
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
        return self.cache.find_all(MAPS, region_name_hashes("m"))

    @cached_property
    def ids(self) -> list[int]:
        return np.flatnonzero(self._terrain_groups >= 0).tolist()

    def exists(self, key: tuple[int, int, int]) -> bool:
        return (
            key[0] == 0 and 0 <= key[1] < 256 and 0 <= key[2] < 256 and self._terrain_groups[key[1] << 8 | key[2]] >= 0
        )

    def read(self, region: int) -> Region:
        try:
            terrain = decode_terrain(self.cache.read(MAPS, int(self._terrain_groups[region])))
        except TilewrightError as error:
            return Region(region, None, problem=f"Region {region} cannot be read. {error}")
        problem, locations = None, np.empty(0, LOCATION)
        try:
            locations = decode_locations(self._location_bytes(region))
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
        return Region(region, chunk, terrain.wide, problem)

    def changes(self, region: Region) -> list[GroupWrite]:
        """The groups to write so that the cache holds this region. Files that would not change are left out."""
        assert region.chunk is not None
        writes = []
        group = int(self._terrain_groups[region.id])
        stored = self.cache.read(MAPS, group)
        terrain = encode_terrain(replace(decode_terrain(stored), **region.chunk.layers), stored)  # type: ignore[arg-type]
        if terrain != stored:
            writes.append(GroupWrite(MAPS, group, {0: terrain}))
        if region.problem is None:
            locations = encode_locations(_in_region(region.chunk.tables[OBJECTS]))
            if locations != encode_locations(decode_locations(self._location_bytes(region.id))):
                writes.append(self._location_write(region.id, locations))
        return writes

    def _location_bytes(self, region: int) -> bytes:
        group = self.cache.find(MAPS, _location_name(region))
        return b"\0" if group is None else self.cache.read(MAPS, group, self.keys.get(region))

    def _location_write(self, region: int, data: bytes) -> GroupWrite:
        name, key = _location_name(region), self.keys.get(region)
        group = self.cache.find(MAPS, name)
        if group is None:
            # Spaced by region, so that two new groups in one save cannot take the same id.
            lacking = [id_ for id_ in self.ids if self.cache.find(MAPS, _location_name(id_)) is None]
            group = int(self.cache.group_ids(MAPS)[-1]) + 1 + lacking.index(region)
            return GroupWrite(MAPS, group, {0: data}, name=name, key=key)
        return GroupWrite(MAPS, group, {0: data}, key=self.cache.working_key(MAPS, group, key))


def _location_name(region: int) -> str:
    return f"l{region >> 8}_{region & 255}"


def _in_world(locations: Array, region: int) -> Array:
    rows = np.zeros(len(locations), OBJECT)
    for column in LOCATION.names or ():
        rows[column] = locations[column]
    _, x, y = region_box(region).low
    rows["x"] += x
    rows["y"] += y
    rows["handle"] = np.arange(len(rows))
    return rows


def _in_region(rows: Array) -> Array:
    locations = np.zeros(len(rows), LOCATION)
    for column in LOCATION.names or ():
        locations[column] = rows[column] % REGION_TILES if column in ("x", "y") else rows[column]
    return locations
