"""The disk store: `main_file_cache.dat2` and one `.idx` file for each index."""

import os
import threading
import weakref
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file, sync_file, write_at, write_synced
from tilewright.engine.osrs.cache import transaction
from tilewright.engine.osrs.cache.errors import RESTORE_ADVICE, DamagedError
from tilewright.engine.osrs.cache.journal import SAVES_FOLDER, Journal, journal_path, read_journal
from tilewright.engine.osrs.cache.sectors import (
    DATA_NAME,
    ENTRY_BYTES,
    INDEX_PREFIX,
    NO_ENTRY,
    Appendix,
    count_entries_past,
    entry_at,
    index_path,
    put_entry,
    read_chain,
    split_entry,
)
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Step

LOCK_WAIT_SECONDS = 3.0
_COPY_BLOCK_BYTES = 1 << 20
_OPENING_ATTEMPTS = 50


class DiskStore:
    """Holds the index files as they were at opening. Saves only append, so those entries stay good through them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.data_path = folder / DATA_NAME
        _require_store(folder)
        self._journal, on_disk = _read_still_index_files(folder)
        # Not a memory map: Windows cannot shorten a mapped file, which a failed save has to do.
        self._data = FileIO(self.data_path)
        self._close = weakref.finalize(self, self._data.close)
        self._seeking = threading.Lock()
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
        if (folder / DATA_NAME).exists():
            raise TilewrightError(f"{folder} already holds a cache. Choose another folder.")
        appendix = Appendix(0)
        index_files = {TABLES_INDEX: bytearray()}
        for (index, group), stored in contents.items():
            put_entry(index_files.setdefault(index, bytearray()), group, appendix.add(index, group, stored))
        folder.mkdir(parents=True, exist_ok=True)
        for index, entries in index_files.items():
            write_synced(index_path(folder, index), entries)
        # The folder is a cache only once the data file has its name, so a failed attempt can be repeated.
        replace_file(folder / DATA_NAME, bytes(appendix.data))

    def read(self, index: int, group: int) -> bytes | None:
        entry = self._index_files.get(index, b"")[group * ENTRY_BYTES : (group + 1) * ENTRY_BYTES]
        length, sector = split_entry(entry)
        if len(entry) < ENTRY_BYTES or sector == 0:
            return None
        return read_chain(self._read_at, index, group, length, sector)

    def first_unused_group(self, index: int) -> int:
        return -(-len(self._index_files.get(index, b"")) // ENTRY_BYTES)

    @contextmanager
    def locked(self) -> Iterator[None]:
        import filelock  # slow to import, and only a save needs it

        (self._folder / SAVES_FOLDER).mkdir(exist_ok=True)
        lock = filelock.FileLock(self._folder / SAVES_FOLDER / "lock")
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except filelock.Timeout as error:
            raise TilewrightError(
                f"Another program is saving to {self._folder}. Nothing was lost: save again when it has finished."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def commit(self, steps: Sequence[Step]) -> None:
        if self._journal:
            transaction.settle(self._folder, self._journal, committed=self._committed)
        else:
            journal_path(self._folder).unlink(missing_ok=True)  # one that no longer describes these files
        transaction.commit(self._folder, self._index_files, self._data_size, steps)

    def copy_into(self, folder: Path) -> None:
        with FileIO(folder / DATA_NAME, "w") as copy:
            for offset, block in self._blocks(0, self._data_size):
                write_at(copy, offset, block)
            sync_file(copy)
        for index, entries in self._index_files.items():
            write_synced(index_path(folder, index), entries)

    def close(self) -> None:
        self._close()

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
            raise TilewrightError(f"{index_path(self._folder, TABLES_INDEX)} is cut short. {RESTORE_ADVICE}")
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
        for index in self._index_files.keys() - {TABLES_INDEX}:
            # A retired index may keep a broken table. Any other is reported when it is first used.
            with suppress(DamagedError):
                checksums[index] = zlib.crc32(self.read(TABLES_INDEX, index) or b"")
        return checksums


def _require_store(folder: Path) -> None:
    if (folder / DATA_NAME).is_file():
        if not index_path(folder, TABLES_INDEX).is_file():
            raise TilewrightError(f"{index_path(folder, TABLES_INDEX)} is missing. {RESTORE_ADVICE}")
    elif (folder / "main_file_cache.dat").is_file():
        raise TilewrightError(
            f"{folder} holds a cache in the older 317 layout, which Tilewright cannot open. "
            f"Choose an Old School cache, which has {DATA_NAME}."
        )
    else:
        problem = "is not a cache" if folder.exists() else "does not exist"
        raise TilewrightError(f"{folder} {problem}. Choose the folder that holds {DATA_NAME} and its .idx files.")


def _read_still_index_files(folder: Path) -> tuple[Journal | None, dict[int, bytes]]:
    """The journal and index files of one moment. Readers take no lock, so they look again if a save moved on."""
    tables_path = index_path(folder, TABLES_INDEX)
    for _ in range(_OPENING_ATTEMPTS):
        journal = read_journal(folder)
        index_files = {TABLES_INDEX: tables_path.read_bytes()}
        for path in folder.glob(f"{INDEX_PREFIX}*"):
            number = path.name[len(INDEX_PREFIX) :]
            if number.isdecimal() and int(number) < TABLES_INDEX:
                index_files[int(number)] = path.read_bytes()
        if read_journal(folder) == journal and tables_path.read_bytes() == index_files[TABLES_INDEX]:
            return journal, index_files
    raise TilewrightError(f"Another program keeps changing {folder}. Open it again when that has finished.")
