"""Loose terrain and locations files, plain or in gzip. Names are often swapped, so the kind is told by decoding."""

import gzip
import io
import re
import zlib
from contextlib import suppress
from pathlib import Path

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.jobs import Export, Import
from tilewright.engine.osrs.exchange.region_files import locations_file, regions_of, terrain_file
from tilewright.engine.osrs.exchange.region_piece import Part, RegionPiece, piece_of
from tilewright.engine.osrs.formats.locations import decode_locations
from tilewright.engine.osrs.formats.terrain import Terrain, decode_terrain
from tilewright.engine.osrs.grid import REGIONS_A_SIDE
from tilewright.engine.osrs.regions.map_groups import LOCATIONS, TERRAIN, file_name
from tilewright.engine.paths import read_file

GZIP = b"\x1f\x8b\x08"
MOST_BYTES = 1 << 22  # the decoders take no more
_NAMED = re.compile(r"([ml])(\d{1,3})_(\d{1,3})(\..*)?", re.IGNORECASE | re.ASCII)
_NUMBERED = re.compile(r"(\d{1,6})(\..*)", re.ASCII)


def read(job: Import) -> RegionPiece:
    files = [decoded(job.path)]
    if job.options["partner"] and (partner := partner_of(job.path)):
        files.append(decoded(partner))
    terrain = next((file for file in files if isinstance(file, Terrain)), None)
    locations = next((file for file in files if not isinstance(file, Terrain)), None)
    return piece_of(job, [Part(0, 0, terrain, locations)], region_in(job.path.name))


def write_one(job: Export) -> dict[str, object]:
    regions, named = regions_of(job), region_in(job.path.name)
    if len(regions) > 1 and named not in regions:
        raise TilewrightError(
            f"{job.target.name} can hold one region, and {len(regions)} are chosen. "
            "Choose one with --at, or export them as a .pack or with --format maps."
        )
    region, kind = named if named is not None and named in regions else regions[0], job.options["kind"]
    if kind == "by-name":
        kind = "locations" if re.match(r"l\d|loc|obj", job.path.name, re.IGNORECASE) else "terrain"
    job.path.write_bytes(packed(_file(job, region, TERRAIN if kind == "terrain" else LOCATIONS), job.path))
    return {"region": region, "kind": kind}


def write_all(job: Export) -> dict[str, object]:
    regions = regions_of(job)
    for done, region in enumerate(regions):
        job.progress(done / len(regions), "Writing regions")
        for kind in (TERRAIN, LOCATIONS):
            path = job.path / f"{file_name(kind, region)}{'.gz' if job.options['gzip'] else '.dat'}"
            path.write_bytes(packed(_file(job, region, kind), path))
    return {"regions": regions}


def packed(data: bytes, path: Path) -> bytes:
    return gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".gz" else data


def decoded(path: Path) -> Terrain | Array:
    data = read_file(path)
    if data.startswith(GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise TilewrightError(f"{path} is a gzip file that is cut short or damaged. Copy it again.") from error
    if not data:
        raise TilewrightError(f"{path} is empty. Export or download it again.")
    with suppress(TilewrightError):
        return decode_terrain(data)
    with suppress(TilewrightError):
        return decode_locations(data)
    raise TilewrightError(
        f"{path} does not decode as terrain, locations or a model: it is cut short, encrypted or of another kind. "
        "Export it again, without a key."
    )


def is_map_file(path: Path) -> bool:
    with suppress(TilewrightError):
        decoded(path)
        return True
    return False


def region_in(name: str) -> int | None:
    if (found := _NAMED.fullmatch(name)) and max(x := int(found[2]), y := int(found[3])) < REGIONS_A_SIDE:
        return x << 8 | y
    return None


def partner_of(path: Path) -> Path | None:
    """The region's other file: `l50_50` for `m50_50`, or by group id, where locations follow their terrain."""
    with suppress(TilewrightError):
        is_terrain = isinstance(decoded(path), Terrain)
        if _NAMED.fullmatch(path.name):
            other = path.with_name(path.name[0].translate(str.maketrans("mlML", "lmLM")) + path.name[1:])
        elif found := _NUMBERED.fullmatch(path.name):
            other = path.with_name(f"{int(found[1]) + (1 if is_terrain else -1)}{found[2]}")
        else:
            return None
        return other if isinstance(decoded(other), Terrain) != is_terrain else None
    return None


def _file(job: Export, region: int, kind: str) -> bytes:
    if kind == LOCATIONS:
        return locations_file(job.world, region)
    return terrain_file(job.world, region, job.options["era"], job.options["fix_heights"])
