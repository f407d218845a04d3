"""RSPSi's `.pack`: a count, and for each region its group ids, its offset, its locations and its terrain."""

import re
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.jobs import Export, Import
from tilewright.engine.osrs.exchange.region_files import locations_file, regions_of, terrain_file
from tilewright.engine.osrs.exchange.region_piece import WIDEST, Part, RegionPiece, piece_of
from tilewright.engine.osrs.formats.locations import decode_locations
from tilewright.engine.osrs.formats.terrain import decode_terrain
from tilewright.engine.osrs.regions.files import NO_LOCATIONS
from tilewright.engine.osrs.regions.map_groups import LOCATIONS, TERRAIN, MapGroups
from tilewright.engine.paths import read_file

_NUMBER, _HEAD = struct.Struct(">i"), struct.Struct(">4i")


class Record(NamedTuple):
    locations_group: int
    terrain_group: int
    east: int
    north: int
    locations: bytes
    terrain: bytes


def read(job: Import) -> RegionPiece:
    data, parts = read_file(job.path), dict[tuple[int, int], Part]()
    try:
        for record in records_in(data):
            job.progress(len(parts) / _NUMBER.unpack_from(data)[0], "Reading regions")
            locations = decode_locations(record.locations or NO_LOCATIONS)
            parts[record[2:4]] = Part(record.east, record.north, decode_terrain(record.terrain), locations)
    except TilewrightError as error:
        raise TilewrightError(f"{job.path} is not a whole RSPSi pack: {error}. Export or download it again.") from error
    if len(parts) < (count := _NUMBER.unpack_from(data)[0]):  # RSPSi counts regions that had not loaded
        job.warn(f"{job.path.name} announces {count} regions and holds {len(parts)}.")
    return piece_of(job, list(parts.values()), _region_in(job.path.stem))


def write(job: Export) -> dict[str, object]:
    regions, maps, records = regions_of(job), MapGroups(job.world.files.cache), list[Record]()
    west, south = min(region >> 8 for region in regions), min(region & 255 for region in regions)
    for region in regions:
        job.progress(len(records) / len(regions), "Writing regions")
        locations, terrain = (maps.group(kind, region) or 0 for kind in (LOCATIONS, TERRAIN))
        files = locations_file(job.world, region), terrain_file(job.world, region, **job.options)
        records.append(Record(locations, terrain, (region >> 8) - west, (region & 255) - south, *files))
    if max(max(record[2:4]) for record in records) >= WIDEST:
        raise TilewrightError(f"A pack holds up to {WIDEST} by {WIDEST} regions. Choose fewer.")
    job.path.write_bytes(encode_pack(records))
    return {"regions": regions, "south_west": west << 8 | south}


def encode_pack(records: Sequence[Record]) -> bytes:
    parts = [_NUMBER.pack(len(records))]
    for record in records:
        parts += [_HEAD.pack(*record[:4]), *(_NUMBER.pack(len(file)) + file for file in record[4:])]
    return b"".join(parts)


def records_in(data: bytes) -> Iterator[Record]:
    try:
        (count,), at = _NUMBER.unpack_from(data), _NUMBER.size
        if not 0 < count <= WIDEST**2:
            raise TilewrightError(f"it does not start with a count of 1 to {WIDEST**2:,} regions")
        for _ in range(count):
            locations_group, terrain_group, east, north = _HEAD.unpack_from(data, at)
            if not (0 <= east < WIDEST and 0 <= north < WIDEST):
                raise TilewrightError(f"a region's offset is {east}, {north}, outside 0 to {WIDEST - 1}")
            locations, at = _sized(data, at + _HEAD.size)
            terrain, at = _sized(data, at)
            yield Record(locations_group, terrain_group, east, north, locations, terrain)
            if at == len(data):
                return
    except struct.error:
        raise TilewrightError("it is cut short") from None
    if data[at:].strip(b"\0"):
        raise TilewrightError("it has bytes left over")


def _sized(data: bytes, at: int) -> tuple[bytes, int]:
    (size,), start = _NUMBER.unpack_from(data, at), at + _NUMBER.size
    if not 0 <= size <= len(data) - start:
        raise TilewrightError("it is cut short")
    return data[start : start + size], start + size


def _region_in(stem: str) -> int | None:
    """OpenRune ends the name with the south-west region. A number where the game has no map is taken for chance."""
    found = re.search(r"(?<!\d)\d{4,5}$", stem)
    region = int(found[0]) if found else 0
    return region if 15 <= region >> 8 < 100 and region & 255 < 200 else None
