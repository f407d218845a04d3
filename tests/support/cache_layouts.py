"""A `TinyCache` in every layout. The writers and readers here follow the format notes, and not our own code."""

import base64
import bz2
import gzip
import shutil
import struct
import tarfile
import zipfile
import zlib
from contextlib import closing

import numpy as np

from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.cache.snapshot import Snapshot
from tilewright.engine.osrs.formats.locations import LOCATION, encode_locations
from tilewright.engine.osrs.formats.terrain import encode_terrain

WORLD_AREAS = 25287


def signed(word):
    return word - (word >> 31 << 32)


def map_files(tiny, region):
    return encode_terrain(tiny.terrains[region]), encode_locations(np.array(tiny.locations[region], LOCATION))


def write_numbered(tiny, folder):
    """As from revision 237. File 2 of a region's group is its id, in text."""
    maps = [GroupWrite(5, WORLD_AREAS, {0: b"areas"})]
    for region, terrain in tiny.terrains.items():
        terrain.wide, terrain.tail = True, b"\0"
        maps.append(GroupWrite(5, region, dict(enumerate([*map_files(tiny, region), b"%d" % region, b"\0\0", b"\0"]))))
    Cache.create(folder, [*maps, *tiny._definitions(), *tiny._assets()]).close()
    return folder


def to_flat_files(folder):
    with closing(DiskStore(folder)) as store:
        for index in range(256):
            for group in store.stored_groups(index).tolist():
                (folder / str(index)).mkdir(exist_ok=True)
                (folder / str(index) / f"{group}.dat").write_bytes(store.read(index, group))
    return _without_store(folder)


def to_flatcache(folder, newline="\n"):
    with closing(DiskStore(folder)) as store:
        for index in store.stored_groups(255).tolist():
            table = Snapshot(store).table(index)
            lines = [f"protocol={table.protocol}", f"revision={table.version}", "compression=0"]
            lines += [f"crc={signed(zlib.crc32(store.read(255, index)))}", f"named={str(table.named).lower()}"]
            for row, (id_, name, version, crc) in enumerate(
                table.groups[["id", "name_hash", "version", "crc"]].tolist()
            ):
                lines += [f"id={id_}", f"namehash={name}", f"revision={version}", f"crc={signed(crc)}"]
                if stored := store.read(index, id_):
                    lines.append(f"contents={base64.b64encode(stored[:-2]).decode()}")
                lines.append("compression=0")
                lines += [f"file={file}={name}" for file, name in table.files_of(row).tolist()]
            (folder / f"{index}.flatcache").write_text("\n".join(lines) + "\n", encoding="utf-8", newline=newline)
    return _without_store(folder)


def _without_store(folder):
    for path in list(folder.glob("main_file_cache.*")):
        path.unlink()
    return folder


def to_archive(folder, suffix):
    """As OpenRS2 and Runestats pack them: the cache under cache/, and the keys beside it."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    names = {
        path: f"{'' if path.suffix == '.json' else 'cache/'}{path.relative_to(folder).as_posix()}" for path in paths
    }
    archive = folder.with_name(folder.name + suffix)
    with zipfile.ZipFile(archive, "w") if suffix == ".zip" else tarfile.open(archive, "w:gz") as packed:
        for path, name in names.items():
            packed.write(path, name) if suffix == ".zip" else packed.add(path, name)
    shutil.rmtree(folder)
    return archive


def jag_hash(name):
    return sum((byte - 32) * 61**power for power, byte in enumerate(name.upper().encode()[::-1])) % 2**32


def jag(entries, whole):
    stored = {name: data if whole else bz2.compress(data, 1)[4:] for name, data in entries.items()}
    rows = [
        jag_hash(name).to_bytes(4) + len(entries[name]).to_bytes(3) + len(stored[name]).to_bytes(3) for name in stored
    ]
    body = len(rows).to_bytes(2) + b"".join([*rows, *stored.values()])
    packed = bz2.compress(body, 1)[4:] if whole else body
    return len(body).to_bytes(3) + len(packed).to_bytes(3) + packed


def unjag(data):
    """Entries by the hashes of their names."""
    whole = data[:3] != data[3:6]
    body = bz2.decompress(b"BZh1" + data[6:]) if whole else data[6:]
    at, entries = 2 + 10 * int.from_bytes(body[:2]), {}
    for row in range(2, at, 10):
        stored = body[at : (at := at + int.from_bytes(body[row + 7 : row + 10]))]
        entries[int.from_bytes(body[row : row + 4])] = stored if whole else bz2.decompress(b"BZh1" + stored)
    return entries


def counted(definitions):
    return len(definitions).to_bytes(2) + b"".join(definitions)


def indexed(name, definitions):
    return {f"{name}.dat": counted(definitions), f"{name}.idx": counted([len(d).to_bytes(2) for d in definitions])}


def write_legacy(tiny, folder, *, archives=None, frame_sets=(), whole=False, flagged=True, shared=None):
    """Each object is a "Thing" of model 0. `shared` gives regions that use the files of another."""
    maps = [gzip.compress(data, mtime=0) for region in tiny.terrains for data in map_files(tiny, region)]
    firsts = {region: 2 * number for number, region in enumerate(tiny.terrains)}
    firsts |= {region: firsts[other] for region, other in (shared or {}).items()}
    rows = [struct.pack(">HHH", region, first, first + 1) + b"\1" * flagged for region, first in firsts.items()]
    versions = {
        "model_version": b"kept",
        "map_index": b"".join(rows) if flagged else counted(rows),
        "map_version": b"\0\7" * len(maps),
        "map_crc": b"".join(zlib.crc32(data).to_bytes(4) for data in maps),
    }
    config = {"flo.dat": counted([b"\1\x40\x80\x20\0"]), **indexed("loc", [b"\2Thing\n\5\1\0\0\0"] * len(tiny.objects))}
    archives = {5: versions, **(archives or {}), 2: config | (archives or {}).get(2, {})}
    indexes = {
        0: {number: jag(entries, whole) for number, entries in archives.items()},
        1: dict(enumerate(map(gzip.compress, tiny.models))),
        2: dict(enumerate(map(gzip.compress, frame_sets))),
        4: {id_: data + b"\0\7" for id_, data in enumerate(maps)},
    }
    folder.mkdir(parents=True)
    sectors = [bytes(520)]
    for index, files in indexes.items():
        entries = [bytes(6)] * (max(files, default=-1) + 1)
        for id_, data in files.items():
            entries[id_] = len(data).to_bytes(3) + len(sectors).to_bytes(3)
            for position, at in enumerate(range(0, len(data), 512)):
                following = len(sectors) + 1 if at + 512 < len(data) else 0
                header = struct.pack(">HHI", id_, position, following << 8 | index + 1)
                sectors.append(header + data[at : at + 512].ljust(512, b"\0"))
        (folder / f"main_file_cache.idx{index}").write_bytes(b"".join(entries))
    (folder / "main_file_cache.dat").write_bytes(b"".join(sectors))
    return folder


def legacy_file(folder, index, id_):
    entry = (folder / f"main_file_cache.idx{index}").read_bytes()[6 * id_ : 6 * id_ + 6]
    length, sector = int.from_bytes(entry[:3]), int.from_bytes(entry[3:])
    data, stored = (folder / "main_file_cache.dat").read_bytes(), b""
    for position in range(-(-length // 512)):
        found_id, found_position, link = struct.unpack_from(">HHI", data, 520 * sector)
        assert (found_id, found_position, link & 255) == (id_, position, index + 1)
        stored, sector = stored + data[520 * sector + 8 : 520 * sector + 520], link >> 8
    return stored[:length]


def legacy_maps(folder, regions=None):
    """Each region's two stored files, as a client finds them. Fails if one disagrees with the version list."""
    entries = unjag(legacy_file(folder, 0, 5))
    index, versions, crcs = (entries[jag_hash(f"map_{name}")] for name in ("index", "version", "crc"))
    is_counted = len(index) == 2 + 6 * int.from_bytes(index[:2])
    maps = {}
    for region, *ids in struct.iter_unpack(">HHH" if is_counted else ">HHHx", index[2 * is_counted :]):
        if regions is None or region in regions:
            maps[region] = [legacy_file(folder, 4, id_) for id_ in ids]
            for id_, stored in zip(ids, maps[region], strict=True):
                assert stored[-2:] == versions[2 * id_ : 2 * id_ + 2]
                assert zlib.crc32(stored[:-2]).to_bytes(4) == crcs[4 * id_ : 4 * id_ + 4]
    return maps


WRITABLE = {
    "disk store": lambda tiny, folder: tiny.write(folder),
    "disk store from 237": write_numbered,
    "flat files": lambda tiny, folder: to_flat_files(tiny.write(folder)),
    "flat files from 237": lambda tiny, folder: to_flat_files(write_numbered(tiny, folder)),
    "317 store": write_legacy,
    "317 store of a server": lambda tiny, folder: write_legacy(tiny, folder, whole=True, flagged=False),
}
READ_ONLY = {
    "flatcache": lambda tiny, folder: to_flatcache(tiny.write(folder)),
    "flatcache from 237 with CRLF": lambda tiny, folder: to_flatcache(write_numbered(tiny, folder), "\r\n"),
    "disk store in a zip": lambda tiny, folder: to_archive(tiny.write(folder), ".zip"),
    "flat files in a tar": lambda tiny, folder: to_archive(to_flat_files(tiny.write(folder)), ".tar.gz"),
}
LAYOUTS = WRITABLE | READ_ONLY
