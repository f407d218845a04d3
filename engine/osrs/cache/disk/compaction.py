"""Gives back the sectors that earlier saves left unused, by moving those at the end of the data file into them.

The moves are made in a copy, where they also stay in their old places. Once that has replaced the data file, both the
old entries and the new ones read rightly, so the index files can follow one at a time. Then the end is cut off.
"""

import os
import shutil
from collections.abc import Callable, Mapping
from io import FileIO
from pathlib import Path

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import (
    draft_of,
    patiently,
    replace_file,
    require_writable,
    sync_file,
    sync_folder,
    write_at,
)
from tilewright.engine.osrs.cache.disk.sectors import (
    NO_ENTRY,
    SECTOR_BYTES,
    StoreFiles,
    entry_at,
    first_sectors,
    put_entry,
    read_chain,
    relinked,
    split_entry,
)
from tilewright.engine.osrs.cache.errors import RESTORE_ADVICE, DamagedError
from tilewright.engine.osrs.cache.records import forget_records
from tilewright.engine.osrs.cache.store import TABLES_INDEX

ReadAt = Callable[[int, int], bytes]
Chains = dict[tuple[int, int], list[int]]  # the sectors of each index and group


def compact(files: StoreFiles, index_files: Mapping[int, bytes], read_at: ReadAt, release: Callable[[], None]) -> None:
    """`release` closes the file behind `read_at`, since Windows cannot replace an open one."""
    data = files.data.resolve()
    for path in (data, *map(files.index, index_files)):
        require_writable(path)
    chains = _chains(files, index_files, read_at)
    used = np.array([sector for chain in chains.values() for sector in chain], np.int64)
    end = len(used) + 1  # sector 0 is never used
    free = np.setdiff1d(np.arange(1, end), used)
    moves = dict(zip(np.sort(used[used >= end]).tolist(), free.tolist(), strict=False))
    entries = {index: bytearray(stored) for index, stored in index_files.items()}
    for (index, group), chain in chains.items():
        if not chain or chain[0] in moves:
            length = entry_at(entries[index], group)[:3]
            put_entry(entries[index], group, length + moves[chain[0]].to_bytes(3) if chain else NO_ENTRY)
    draft = draft_of(data)
    try:
        if moves or data.stat().st_size > end * SECTOR_BYTES:
            _write_moved(data, draft, chains, moves, read_at)
        release()
        if draft.exists():
            patiently(data.replace, data)  # so that a server which holds it on Windows does not cost the records
        forget_records(files.folder)
        if not draft.exists():
            return
        patiently(draft.replace, data)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(data.parent)
    for index, changed in entries.items():
        if changed != index_files[index]:
            replace_file(files.index(index).resolve(), bytes(changed))
    with FileIO(data, "r+") as file:
        file.truncate(min(end * SECTOR_BYTES, os.fstat(file.fileno()).st_size))
        sync_file(file)


def _chains(files: StoreFiles, index_files: Mapping[int, bytes], read_at: ReadAt) -> Chains:
    chains: Chains = {}
    for index, entries in index_files.items():
        for group in np.flatnonzero(first_sectors(entries)).tolist():
            chain = chains[index, group] = []
            try:
                read_chain(read_at, files.tag(index), group, *split_entry(entry_at(entries, group)), chain)
            except DamagedError as error:
                if files.legacy or not _is_retired(group if index == TABLES_INDEX else index, index_files):
                    raise TilewrightError(
                        f"{files.data} was not compacted, as group {group} of index {index} cannot be read: {error}. "
                        f"{RESTORE_ADVICE}"
                    ) from error
                chain.clear()
    return chains


def _is_retired(index: int, index_files: Mapping[int, bytes]) -> bool:
    return not index_files.get(index) or entry_at(index_files[TABLES_INDEX], index) == NO_ENTRY


def _write_moved(data: Path, draft: Path, chains: Chains, moves: Mapping[int, int], read_at: ReadAt) -> None:
    shutil.copy(data, draft)
    with FileIO(draft, "r+") as file:
        for (_, group), chain in chains.items():
            for sector, following in zip(chain, [*chain[1:], 0], strict=False):
                if sector in moves or following in moves:
                    contents = read_at(sector * SECTOR_BYTES, SECTOR_BYTES).ljust(SECTOR_BYTES, b"\0")
                    contents = relinked(contents, group, moves.get(following, following))
                    write_at(file, moves.get(sector, sector) * SECTOR_BYTES, contents)
        sync_file(file)
