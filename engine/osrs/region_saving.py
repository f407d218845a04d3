"""Works out which map files a save has to write."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.osrs.cache import Cache, GroupWrite, Key
from tilewright.engine.osrs.formats.locations import decode_locations, encode_locations
from tilewright.engine.osrs.formats.terrain import decode_terrain, encode_terrain
from tilewright.engine.osrs.regions import LOCATIONS, MAPS, NO_LOCATIONS, TERRAIN, Region, file_name, in_region
from tilewright.engine.world.world import OBJECTS


class EditedFile(NamedTuple):
    region: Region
    kind: str
    data: bytes


def edited_files(regions: Iterable[Region]) -> list[EditedFile]:
    """The files that differ from what was read or last saved, whatever another program has made of them since."""
    edited = []
    for region in regions:
        assert region.chunk is not None
        stored = region.stored[TERRAIN]
        terrain = encode_terrain(replace(decode_terrain(stored), **region.chunk.layers), stored)  # type: ignore[arg-type]
        if terrain != stored:
            edited.append(EditedFile(region, TERRAIN, terrain))
        if LOCATIONS in region.stored:
            locations = encode_locations(in_region(region.chunk.tables[OBJECTS]))
            if locations != encode_locations(decode_locations(region.stored[LOCATIONS])):
                edited.append(EditedFile(region, LOCATIONS, locations))
    return edited


def group_writes(
    edited: Iterable[EditedFile], cache: Cache, keys: Mapping[int, Key], *, overwrite: bool
) -> list[GroupWrite]:
    """Groups are looked up by name each time, since a cache that was packed again has other ids."""
    writes = []
    new_groups = count(int(cache.group_ids(MAPS).max(initial=-1)) + 1)
    for region, kind, data in edited:
        name, key = file_name(kind, region.id), keys.get(region.id) if kind == LOCATIONS else None
        group = cache.find(MAPS, name)
        # An overwriting save takes in the whole store, but this file may still be one that the world has never seen.
        if not overwrite and _stored(cache, group, key) not in (region.stored[kind], data):
            raise ChangedOnDiskError(
                f"Another program changed region {region.id} in {cache.folder} after it was read, so nothing was "
                "saved. Save to another folder, or overwrite to replace its changes to that region."
            )
        if group is None:
            writes.append(GroupWrite(MAPS, next(new_groups), {0: data}, name=name, key=key))
        else:
            writes.append(GroupWrite(MAPS, group, {0: data}, key=key and cache.working_key(MAPS, group, key)))
    return writes


def mark_saved(edited: Iterable[EditedFile]) -> None:
    for region, kind, data in edited:
        region.stored = region.stored | {kind: data}


def _stored(cache: Cache, group: int | None, key: Key | None) -> bytes | None:
    try:
        return NO_LOCATIONS if group is None else cache.read(MAPS, group, key)
    except TilewrightError:
        return None
