"""Saving maps into a 317 store, by way of spare file ids as in `cache/save_plan.py`."""

import zlib
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.container import gzip_stream
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Step, Store
from tilewright.engine.osrs.legacy.jag import JagArchive
from tilewright.engine.osrs.legacy.map_index import MapIndex

MAP_FILES = 4  # an index
VERSION_LIST = 5  # an archive
_MAX_FILE_ID = 0xFFFF
_NO_LOCATIONS = b"\0"


class VersionedFile(NamedTuple):
    packed: bytes
    version: int

    @classmethod
    def replacing(cls, id_: int, versions: bytes, data: bytes) -> "VersionedFile":
        """Its version is the next after the one listed, but never 0, which means no such file."""
        return cls(gzip_stream(data), int.from_bytes(versions[2 * id_ : 2 * id_ + 2]) % 0xFFFF + 1)

    @property
    def stored(self) -> bytes:
        return self.packed + self.version.to_bytes(2)


def plan_map_save(store: Store, archive: JagArchive, maps: Mapping[int, Mapping[int, bytes] | None]) -> list[Step]:
    """`maps` gives by region its changed files (0 the terrain, 1 the locations), or None to remove it."""
    index = MapIndex.decode(archive["map_index"])
    versions = archive.get("map_version")
    used = [*index.rows["files"].ravel().tolist(), *store.stored_groups(MAP_FILES).tolist(), len(versions) // 2 - 1]
    fresh_ids = count(max(used) + 1)
    added: dict[int, VersionedFile] = {}
    replaced: dict[int, VersionedFile] = {}
    dropped: set[int] = set()
    for region, changed in maps.items():
        old_files = index.files_by_region().get(region)
        if changed is None:
            index = index.without(region)
            dropped.update(old_files or ())
            continue
        files = list(old_files or (-1, -1))
        for kind, data in sorted((changed if old_files else {1: _NO_LOCATIONS, **changed}).items()):
            # Servers let regions share a file, and only this region is to change.
            if np.count_nonzero(index.rows["files"] == files[kind]) == 1:
                replaced[files[kind]] = VersionedFile.replacing(files[kind], versions, data)
            else:
                files[kind] = next(fresh_ids)
                added[files[kind]] = VersionedFile(gzip_stream(data), 1)
        if max(files) > _MAX_FILE_ID:
            raise TilewrightError(f"{store.data_path} has no free map file id below 65,536. Repack the cache.")
        index = index.with_files(region, files)

    spares = dict(zip(replaced, fresh_ids, strict=False))
    unlisted, own_ids = _stored(added), _stored(replaced)
    final = _version_list(archive, index, added | replaced)
    tidy = {(MAP_FILES, file): None for file in dropped - set(index.rows["files"].ravel().tolist())}
    if not spares or max(spares.values()) > _MAX_FILE_ID:
        return [step for step in (unlisted, {**own_ids, **final}, tidy) if step]
    stand_ins = {spares[file]: content for file, content in replaced.items()}
    rows = index.rows.copy()
    for file, spare in spares.items():
        rows["files"][rows["files"] == file] = spare
    interim = _version_list(archive, MapIndex(rows), added | stand_ins)
    return [unlisted | _stored(stand_ins), interim, own_ids, final, tidy | dict.fromkeys(_stored(stand_ins))]


def _stored(files: Mapping[int, VersionedFile]) -> dict[tuple[int, int], bytes]:
    return {(MAP_FILES, id_): file.stored for id_, file in files.items()}


def _version_list(archive: JagArchive, index: MapIndex, files: Mapping[int, VersionedFile]) -> Step:
    entries = {"map_index": index.encode(), **listed_columns(archive, "map", files)}
    return {(TABLES_INDEX, VERSION_LIST): archive.packed_with(entries)}


def listed_columns(archive: JagArchive, kind: str, files: Mapping[int, VersionedFile]) -> dict[str, bytes]:
    """The versions and checksums of one kind of file, with these among them. Servers may leave both out."""
    entries = {}
    columns = {
        f"{kind}_version": {id_: file.version.to_bytes(2) for id_, file in files.items()},
        f"{kind}_crc": {id_: zlib.crc32(file.packed).to_bytes(4) for id_, file in files.items()},
    }
    for name, values in columns.items():
        if name in archive:
            column = archive[name]
            for id_, value in values.items():
                at = id_ * len(value)
                column = column[:at].ljust(at, b"\0") + value + column[at + len(value) :]
            entries[name] = column
    return entries
