"""The disk store: `main_file_cache.dat2`, or `.dat` in the 317 era, and one `.idx` file for each index."""

import os
import threading
import weakref
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from io import FileIO
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file, sync_file, write_at, write_synced
from tilewright.engine.osrs.cache.disk import compaction, transaction
from tilewright.engine.osrs.cache.disk.journal import Journal
from tilewright.engine.osrs.cache.disk.sectors import (
    ENTRY_BYTES,
    NO_ENTRY,
    Appendix,
    StoreFiles,
    count_entries_past,
    entry_at,
    first_sectors,
    put_entry,
    read_chain,
    split_entry,
)
from tilewright.engine.osrs.cache.disk.taking_back import journal_back
from tilewright.engine.osrs.cache.errors import RESTORE_ADVICE, DamagedError, SupersededError
from tilewright.engine.osrs.cache.locking import OPENING_ATTEMPTS, keeps_changing, locked
from tilewright.engine.osrs.cache.records import journal_path, read_journal, read_record
from tilewright.engine.osrs.cache.store import NO_ANNEX, TABLES_INDEX, Annex, Step

_COPY_BLOCK_BYTES = 1 << 20


class DiskStore:
    """Holds the index files as they were at opening. Saves only append, so those entries stay good through them."""

    def __init__(self, folder: Path, *, legacy: bool = False) -> None:
        self._folder, self._files = folder, StoreFiles(folder, legacy)
        self.data_path = self._files.data
        if not self._files.index(TABLES_INDEX).is_file():
            raise TilewrightError(f"{self._files.index(TABLES_INDEX)} is missing. {RESTORE_ADVICE}")
        self._journal, on_disk = _read_still_index_files(self._files)
        # Not a memory map: Windows cannot shorten a mapped file, which a failed save has to do.
        self._data = FileIO(self.data_path)
        self._close = weakref.finalize(self, self._data.close)
        self._seeking = threading.Lock()
        try:
            self._look_over(on_disk)
        except BaseException:
            self.close()  # or the error would hold the file, and Windows could not remove a bad download
            raise

    def _look_over(self, on_disk: dict[int, bytes]) -> None:
        self._data_size = os.fstat(self._data.fileno()).st_size
        self._index_files, self._committed = on_disk, False
        if self._journal and self._journal.explains(on_disk) and self._holds_sectors_of(self._journal):
            self._index_files, self._committed = self._journal.settled(on_disk), self._journal.is_committed(on_disk)
        else:
            self._journal = None
        self._refuse_if_cut_short()
        # Other editors overwrite chains in place, so the entries alone would not show every change.
        self.fingerprint = (self._data_size, self._index_files, self._table_checksums())

    @staticmethod
    def create(folder: Path, contents: Mapping[tuple[int, int], bytes]) -> None:
        files = StoreFiles(folder)
        if files.data.exists():
            raise TilewrightError(f"{folder} already holds a cache. Choose another folder.")
        appendix = Appendix(files, 0)
        index_files = {TABLES_INDEX: bytearray()}
        for (index, group), stored in contents.items():
            put_entry(index_files.setdefault(index, bytearray()), group, appendix.add(index, group, stored))
        folder.mkdir(parents=True, exist_ok=True)
        for index, entries in index_files.items():
            write_synced(files.index(index), entries)
        # The folder is a cache only once the data file has its name, so a failed attempt can be repeated.
        replace_file(files.data, bytes(appendix.data))

    def read(self, index: int, group: int) -> bytes | None:
        entry = self._index_files.get(index, b"")[group * ENTRY_BYTES : (group + 1) * ENTRY_BYTES]
        length, sector = split_entry(entry)
        if len(entry) < ENTRY_BYTES or sector == 0:
            return None
        return read_chain(self._read_at, self._files.tag(index), group, length, sector)

    def stored_groups(self, index: int) -> Array:
        return np.flatnonzero(first_sectors(self._index_files.get(index, b"")))

    def locked(self) -> AbstractContextManager[object]:
        return locked(self._folder)

    def pending_beside(self) -> Mapping[str, bytes | None]:
        return self._journal.pending_beside(self._folder) if self._journal and self._committed else {}

    def settle(self) -> None:
        if self._journal:
            transaction.settle(self._files, self._journal, committed=self._committed)
            self._journal = None
        else:
            journal_path(self._folder).unlink(missing_ok=True)  # one that no longer describes these files

    def commit(self, steps: Sequence[Step], annex: Annex = NO_ANNEX) -> None:
        self.settle()
        files = self._files
        transaction.commit(files, *transaction.prepare(files, self._index_files, self._data_size, steps, annex))

    def take_back(self, records: Iterable[int], annex: Annex) -> None:
        saves, files = [read_record(self._folder, number, Journal) for number in records], self._files
        if not all(map(self._holds_sectors_of, saves)):
            raise SupersededError
        journal = journal_back(files, self._index_files, self._data_size, saves, annex, self._read_entry)
        transaction.commit(files, journal)
        for index in (index for save in saves for index, sizes in save.index_sizes.items() if sizes.before is None):
            with suppress(OSError):
                if not files.index(index).stat().st_size:
                    files.index(index).unlink()

    def compact(self) -> None:
        compaction.compact(self._files, self._index_files, self._read_at, self.close)

    def copy_into(self, folder: Path) -> None:
        files = StoreFiles(folder, self._files.legacy)
        with FileIO(files.data, "w") as copy:
            for offset, block in self._blocks(0, self._data_size):
                write_at(copy, offset, block)
            sync_file(copy)
        for index, entries in self._index_files.items():
            write_synced(files.index(index), entries)

    def close(self) -> None:
        self._close()

    def _read_entry(self, index: int, group: int, entry: bytes) -> bytes:
        length, sector = split_entry(entry)
        return read_chain(self._read_at, self._files.tag(index), group, length if sector else 0, sector)

    def _read_at(self, offset: int, length: int) -> bytes:
        with self._seeking:
            if self._data.closed:
                raise TilewrightError(f"The cache in {self._folder} has been closed. Open it again.")
            self._data.seek(offset)
            return self._data.read(length)

    def _blocks(self, start: int, end: int) -> Iterator[tuple[int, bytes]]:
        for offset in range(start, end, _COPY_BLOCK_BYTES):
            yield offset, self._read_at(offset, min(_COPY_BLOCK_BYTES, end - offset))

    def _holds_sectors_of(self, journal: Journal) -> bool:
        if journal.data_size_after > self._data_size:
            return False
        crc = 0
        for _, block in self._blocks(journal.data_size_before, journal.data_size_after):
            crc = zlib.crc32(block, crc)
        return crc == journal.appended_crc

    def _refuse_if_cut_short(self) -> None:
        """One message at opening, in place of a hole in the scene for each lost group."""
        tables = self._index_files[TABLES_INDEX]
        if len(tables) % ENTRY_BYTES or (self._data_size and not tables):
            raise TilewrightError(f"{self._files.index(TABLES_INDEX)} is cut short. {RESTORE_ADVICE}")
        live = [index for index in self._index_files if index != TABLES_INDEX and entry_at(tables, index) != NO_ENTRY]
        lost_tables = count_entries_past(b"".join(entry_at(tables, index) for index in live), self._data_size)
        lost_groups = sum(count_entries_past(self._index_files[index], self._data_size) for index in live)
        # A game client that is killed while it downloads can leave one such entry in an otherwise sound cache.
        if lost_tables or lost_groups > 1:
            raise TilewrightError(
                f"{self.data_path} is cut short: it ends before {lost_tables + lost_groups:,} of its groups. "
                f"{RESTORE_ADVICE}"
            )

    def _table_checksums(self) -> dict[int, int]:
        checksums = {}
        for index in self.stored_groups(TABLES_INDEX)[:TABLES_INDEX].tolist():
            # A retired index may keep a broken table. Any other is reported when it is first used.
            with suppress(DamagedError):
                checksums[index] = zlib.crc32(self.read(TABLES_INDEX, index) or b"")
        return checksums


def _read_still_index_files(files: StoreFiles) -> tuple[Journal | None, dict[int, bytes]]:
    """The journal and index files of one moment."""
    path, tables_path = journal_path(files.folder), files.index(TABLES_INDEX)
    for _ in range(OPENING_ATTEMPTS):
        journal = read_journal(path, Journal)
        index_files = {index: files.index(index).read_bytes() for index in (TABLES_INDEX, *files.group_indexes())}
        if read_journal(path, Journal) == journal and tables_path.read_bytes() == index_files[TABLES_INDEX]:
            return journal, index_files
    raise keeps_changing(files.folder)
