"""Where the map index keeps a region's files: in a named group each, or from revision 237 in one with its id."""

from functools import cache

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.cache import Cache, Key, region_name_hashes

MAPS = 5
TERRAIN, LOCATIONS = "m", "l"  # how the names of a region's two files begin
FILE_IDS = {TERRAIN: 0, LOCATIONS: 1}  # from revision 237
WORLD_AREAS = 25287  # from revision 237, this group is no region
REGION_COUNT = 1 << 16


def file_name(kind: str, region: int) -> str:
    return f"{kind}{region >> 8}_{region & 255}"


class MapGroups:
    """One state of the map index."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self.listed = cache.group_ids(MAPS)
        self.by_id = not cache.is_named(MAPS)
        if self.by_id:
            groups = np.full(REGION_COUNT, -1)
            regions = self.listed[(self.listed < REGION_COUNT) & (self.listed != WORLD_AREAS)]
            groups[regions] = regions
            self.groups = dict.fromkeys(FILE_IDS, groups)  # by kind and region, with -1 for none
        else:
            self.groups = {kind: cache.find_all(MAPS, _name_hashes(kind)) for kind in FILE_IDS}
        self.is_stored = np.isin(self.groups[TERRAIN], cache.stored_ids(MAPS))

    def group(self, kind: str, region: int) -> int | None:
        group = int(self.groups[kind][region])
        return group if group >= 0 else None

    def read(self, kind: str, region: int, key: Key | None = None) -> tuple[bytes | None, Key | None]:
        """The file, or None if it is not listed, and the key that it took."""
        if (group := self.group(kind, region)) is None:
            return None, None
        if self.by_id:
            return self._cache.files(MAPS, group).get(FILE_IDS[kind]), None
        return self._cache.open_group(MAPS, group, key)

    def extras(self, region: int) -> dict[int, bytes]:
        """From revision 237, the client expects more files in a region's group, for its light and fog."""
        files = self._cache.files(MAPS, region) if self.by_id else {}
        return {number: files[number] for number in files if number not in FILE_IDS.values()}

    def nearest(self, region: int) -> list[int]:
        """The stored regions, nearest first."""
        others = np.flatnonzero(self.is_stored)
        distances = ((others >> 8) - (region >> 8)) ** 2 + ((others & 255) - (region & 255)) ** 2
        ordered: list[int] = others[np.argsort(distances, kind="stable")].tolist()
        return ordered


@cache
def _name_hashes(kind: str) -> Array:
    return region_name_hashes(kind)
