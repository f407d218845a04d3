"""Works out which map files a save has to write, in any layout."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, groupby
from typing import NamedTuple

from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.osrs.cache import Cache, GroupChange, GroupRemoval, GroupWrite, Key
from tilewright.engine.osrs.formats.locations import decode_locations, encode_locations
from tilewright.engine.osrs.formats.terrain import Terrain, decode_terrain, encode_terrain
from tilewright.engine.osrs.regions.files import NO_LOCATIONS, Region, in_region
from tilewright.engine.osrs.regions.map_groups import (
    FILE_IDS,
    LOCATIONS,
    MAPS,
    TERRAIN,
    WORLD_AREAS,
    MapGroups,
    file_name,
)
from tilewright.engine.world.saving.saves import note_of
from tilewright.engine.world.world import OBJECTS


class EditedFile(NamedTuple):
    region: Region
    kind: str
    data: bytes | None  # None removes it


def edited_files(regions: Iterable[Region]) -> list[EditedFile]:
    """The files that differ from what was read or last saved, whatever another program has made of them since.

    To add a region, give one that has a chunk and nothing `stored`, as `RegionFiles.blank` makes. It is not encrypted.
    To remove one, give it with its `stored` files and no chunk. `mark_saved` keeps `stored` right for both.
    """
    edited = []
    for region in regions:
        if region.chunk is None:
            edited += [EditedFile(region, kind, None) for kind in FILE_IDS if region.stored]
            continue
        stored = region.stored.get(TERRAIN)
        before = decode_terrain(stored) if stored else replace(Terrain.empty(region.wide), tail=region.tail)
        terrain = encode_terrain(replace(before, **region.chunk.layers), stored)  # type: ignore[arg-type]
        if terrain != stored:
            edited.append(EditedFile(region, TERRAIN, terrain))
        if not region.problem:
            stored, locations = region.stored.get(LOCATIONS), encode_locations(in_region(region.chunk.tables[OBJECTS]))
            if stored is None or locations != encode_locations(decode_locations(stored)):
                edited.append(EditedFile(region, LOCATIONS, locations))
    return edited


def group_writes(
    edited: list[EditedFile], cache: Cache, keys: Mapping[int, Key], *, overwrite: bool
) -> list[GroupChange]:
    """Groups are looked up each time, since a cache that was packed again has other ids."""
    maps = MapGroups(cache)
    for region, kind, data in () if overwrite else edited:
        # An overwriting save takes in the whole store, but this file may still be one that the world has never seen.
        found, _ = _on_disk(maps, kind, region.id, keys)
        if (found or NO_LOCATIONS) not in (region.stored.get(kind, NO_LOCATIONS), data or NO_LOCATIONS):
            raise ChangedOnDiskError(
                f"Another program changed region {region.id} in {cache.folder} after it was read, so nothing was "
                "saved. Save to another folder, or overwrite to replace its changes to that region."
            )
    return list(_numbered_changes(edited, maps) if maps.by_id else _named_changes(edited, maps, keys))


def save_note(names: list[str], edited: list[EditedFile]) -> str:
    """What the list of earlier saves says of one."""
    regions = [str(region) for region in dict.fromkeys(file.region.id for file in edited)]
    return " in ".join(filter(None, map(note_of, (names, regions))))


def mark_saved(edited: Iterable[EditedFile]) -> None:
    for region, kind, data in edited:
        region.stored = {name: file for name, file in (region.stored | {kind: data}).items() if file is not None}


def _named_changes(edited: list[EditedFile], maps: MapGroups, keys: Mapping[int, Key]) -> Iterator[GroupChange]:
    new_groups = count(int(maps.listed.max(initial=-1)) + 1)
    for region, kind, data in edited:
        group = maps.group(kind, region.id)
        if data is None:
            yield from () if group is None else [GroupRemoval(MAPS, group)]
            continue
        # The server sends the same key as before for a region that comes back, and none for a new one.
        key = keys.get(region.id) if region.stored else region.key
        if group is not None:
            found, working_key = _on_disk(maps, kind, region.id, keys)
            key = region.key if found is None else working_key
        group = next(new_groups) if group is None else group
        yield GroupWrite(MAPS, group, {0: data}, file_name(kind, region.id), key if kind == LOCATIONS else None)


def _numbered_changes(edited: list[EditedFile], maps: MapGroups) -> Iterator[GroupChange]:
    extras = {file.region.id: file.region.extras for file in edited}
    for region, its_files in groupby(edited, lambda file: file.region.id):
        files = {FILE_IDS[kind]: data for _, kind, data in its_files if data is not None}
        if region == WORLD_AREAS:
            raise TilewrightError(
                f"This cache keeps its world areas where region {region} would be. Delete the region."
            )
        if not files:
            yield GroupRemoval(MAPS, region)
        elif len(files) == len(FILE_IDS) and _on_disk(maps, TERRAIN, region, {})[0] is None:
            yield GroupWrite(MAPS, region, (extras[region] or _neighbours_extras(maps, region)) | files)
        else:
            yield GroupWrite(MAPS, region, files)


def _neighbours_extras(maps: MapGroups, region: int) -> dict[int, bytes]:
    """A new region has none of its own, so the nearest lends them."""
    for other in maps.nearest(region):
        with suppress(TilewrightError):
            return maps.extras(other)
    return {}


def _on_disk(maps: MapGroups, kind: str, region: int, keys: Mapping[int, Key]) -> tuple[bytes | None, Key | None]:
    try:
        return maps.read(kind, region, keys.get(region))
    except TilewrightError:
        return None, None
