"""Checks a fresh download against its own reference tables."""

import zlib
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Key, WrongKeyError, container, region_name_hashes
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.cache.errors import DamagedError
from tilewright.engine.osrs.cache.flat_store import FlatStore
from tilewright.engine.osrs.cache.reference_table import LENGTHS
from tilewright.engine.osrs.cache.snapshot import Snapshot
from tilewright.engine.osrs.cache.store import TABLES_INDEX
from tilewright.engine.osrs.downloads.progress import Progress, Report
from tilewright.engine.osrs.layouts import Layout, layout_of

MAPS = 5
WORLD_INDEXES = (0, 1, 2, MAPS, 7, 8, 9, 22)  # what a world is drawn from; the rest is sound, scripts and the like
_KEY_TEST_BYTES = 21  # a container's header, and two encrypted blocks
_EMPTY_MAP_BYTES = (30, 33, 42)  # containers that hold no objects, and so need no key
_ADVICE = "Download it again, or choose another version."


def verify(folder: Path, keys: Mapping[int, Key], report: Report) -> list[str]:
    """Damage is refused. What the archive never had gives a warning, since the rest is still of use."""
    report(Progress("Verifying"))
    with closing(FlatStore(folder) if layout_of(folder) is Layout.FLAT_FILES else DiskStore(folder)) as store:
        snapshot = Snapshot(store)
        tables = [snapshot.table(index) for index in range(TABLES_INDEX)]
        total, done, absent = sum(len(table.groups) for table in tables), 0, [0] * len(tables)
        for index, table in enumerate(tables):
            for row, group in enumerate(table.group_ids.tolist()):
                try:
                    absent[index] += not _is_stored(snapshot, index, row, group)
                except DamagedError as error:
                    message = f"{folder} is damaged, in group {group} of index {index}: {error}. {_ADVICE}"
                    raise TilewrightError(message) from error
                if (done := done + 1) % 256 == 0:
                    report(Progress("Verifying", done / total))
        if absent[MAPS] == len(tables[MAPS].groups):
            raise TilewrightError(f"{folder} holds no maps. Choose another version.")
        locked, regions = _count_locked(snapshot, keys)
    warnings = []
    if missing := sum(absent[index] for index in WORLD_INDEXES):
        warnings.append(f"The archive lacks {missing:,} of this cache's files, so parts of the world may be missing.")
    if locked:
        warnings.append(
            f"The archive has no key for {locked:,} of {regions:,} regions. Those show their ground but no objects."
        )
    return warnings


def _is_stored(snapshot: Snapshot, index: int, row: int, group: int) -> bool:
    table, stored = snapshot.table(index), snapshot.store.read(index, group)
    if stored is None:
        return False
    packed = container.without_trailer(stored)
    if table.flags & LENGTHS and len(packed) != table.groups["lengths"][row, 0]:
        raise DamagedError("its size is not the one in its reference table")
    if zlib.crc32(packed) != table.crcs[row]:
        raise DamagedError("its checksum is not the one in its reference table")
    return True


def _count_locked(snapshot: Snapshot, keys: Mapping[int, Key]) -> tuple[int, int]:
    groups = snapshot.table(MAPS).find_all(region_name_hashes("l"))
    regions, locked = np.flatnonzero(groups >= 0).tolist(), 0
    for region in regions:
        stored = snapshot.store.read(MAPS, int(groups[region]))
        if stored and len(packed := container.without_trailer(stored)) not in _EMPTY_MAP_BYTES:
            try:
                container.decrypted(packed[:_KEY_TEST_BYTES], keys.get(region))
            except WrongKeyError:
                locked += 1
    return locked, len(regions)
