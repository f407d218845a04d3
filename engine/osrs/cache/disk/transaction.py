"""Changing a disk store's files under a journal."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from io import FileIO

from tilewright.engine.files import sync_file, sync_folder, write_at
from tilewright.engine.osrs.cache.disk.journal import IndexSizes, Journal, Switch, needed_size
from tilewright.engine.osrs.cache.disk.sectors import (
    ENTRY_BYTES,
    NO_ENTRY,
    Appendix,
    StoreFiles,
    entry_at,
    put_entry,
)
from tilewright.engine.osrs.cache.records import Record, journal_path, keep_as_record, write_journal
from tilewright.engine.osrs.cache.store import Annex, Step


def commit(files: StoreFiles, journal: Journal, appended: bytes | bytearray = b"") -> None:
    """Append, journal, then switch entries step by step. Any exception undoes it all."""
    data_size = journal.data_size_before
    with ExitStack() as opened:
        # Opening everything first finds a locked or read-only file before a byte has changed.
        data = opened.enter_context(FileIO(files.data, "r+"))
        switcher = _Switcher(files, journal, opened)
        steps_begun = 0
        try:
            write_at(data, data_size, appended)
            sync_file(data)
            write_journal(files.folder, journal)
            for step in journal.steps:
                steps_begun += 1
                switcher.apply(step)
            switcher.finish()
        except BaseException:
            # If undoing fails as well, the journal stays and the next save settles it.
            with suppress(OSError):
                switcher.roll_back(steps_begun)
                data.truncate(data_size)
            raise


def settle(files: StoreFiles, journal: Journal, *, committed: bool) -> None:
    """Complete or roll back a save that was cut off. Its sectors stay: other readers may hold entries for them."""
    with ExitStack() as opened:
        switcher = _Switcher(files, journal, opened)
        if committed:
            for step in journal.steps:
                switcher.apply(step)
            switcher.finish()
        else:
            switcher.roll_back(journal.steps_to_commit)


def prepare(
    files: StoreFiles, index_files: Mapping[int, bytes], data_size: int, steps: Sequence[Step], annex: Annex
) -> tuple[Journal, bytearray]:
    appendix = Appendix(files, data_size)
    latest: dict[tuple[int, int], bytes] = {}
    switch_steps = []
    for step in steps:
        switches = []
        for (index, group), stored in step.items():
            before = latest.get((index, group), entry_at(index_files.get(index, b""), group))
            latest[index, group] = after = NO_ENTRY if stored is None else appendix.add(index, group, stored)
            switches.append(Switch(index, group, before, after))
        switch_steps.append(switches)

    sizes = {index: len(index_files.get(index, b"")) for index, _ in latest}
    for (index, group), entry in latest.items():
        if entry != NO_ENTRY:
            sizes[index] = max(sizes[index], (group + 1) * ENTRY_BYTES)
    journal = Journal(
        **Record.fields(files.folder, annex),
        data_size_before=data_size,
        data_size_after=data_size + len(appendix.data),
        appended_crc=zlib.crc32(appendix.data),
        index_sizes={
            index: IndexSizes(len(index_files[index]) if index in index_files else None, size)
            for index, size in sizes.items()
        },
        steps=switch_steps,
    )
    return journal, appendix.data


class _Switcher:
    """Moves the index files forwards or backwards through a journal's steps."""

    def __init__(self, files: StoreFiles, journal: Journal, opened: ExitStack) -> None:
        self._folder, self._path_of = files.folder, files.index
        self._journal = journal
        self._opened = opened
        self._files: dict[int, FileIO] = {}
        for index in journal.index_sizes:
            if files.index(index).exists():
                self._open(index)

    def apply(self, step: Sequence[Switch]) -> None:
        self._write_entries({(switch.index, switch.group): switch.after for switch in step})

    def finish(self) -> None:
        self._journal.write_beside(self._folder)
        for index, sizes in self._journal.index_sizes.items():
            self._trim(index, sizes.after)
        keep_as_record(self._folder)

    def roll_back(self, steps_begun: int) -> None:
        self._journal.write_beside(self._folder, back=True)
        # Retracing the steps passes only through states that the save itself would have.
        for step in reversed(self._journal.steps[:steps_begun]):
            self._write_entries({(switch.index, switch.group): switch.before for switch in step})
        for index, file in self._files.items():
            size = self._journal.index_sizes[index].before
            if self._trim(index, size or 0) == 0 and size is None:
                file.close()
                self._path_of(index).unlink()
        journal_path(self._folder).unlink(missing_ok=True)

    def _open(self, index: int) -> FileIO:
        if index not in self._files:
            path = self._path_of(index)
            if not path.exists():
                path.touch()
                sync_folder(self._folder)
            self._files[index] = self._opened.enter_context(FileIO(path, "r+"))
        return self._files[index]

    def _contents(self, index: int) -> bytearray:
        file = self._open(index)
        file.seek(0)
        return bytearray(file.readall())

    def _write_entries(self, entries: Mapping[tuple[int, int], bytes]) -> None:
        """One write for each file, the tables' last, with nothing slow between the writes."""
        writes = []
        for index in sorted({index for index, _ in entries}):
            contents = self._contents(index)
            # Skipping entries that are right already means that undoing never has to grow a file on a full disk.
            groups = [
                group
                for (entry_index, group), entry in entries.items()
                if entry_index == index and entry != entry_at(contents, group)
            ]
            if not groups:
                continue
            size = len(contents)
            for group in groups:
                put_entry(contents, group, entries[index, group])
            start, end = min(groups) * ENTRY_BYTES, (max(groups) + 1) * ENTRY_BYTES
            if entries[index, max(groups)] == NO_ENTRY:
                end = min(end, size)
            writes.append((self._files[index], start, contents[start:end]))
        for file, start, span in writes:
            write_at(file, start, span)
        for file, _, _ in writes:
            sync_file(file)

    def _trim(self, index: int, planned_size: int) -> int:
        contents = self._contents(index)
        size = needed_size(contents, planned_size)
        if size < len(contents):
            self._files[index].truncate(size)
        return size
