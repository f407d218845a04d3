"""OpenRS2's flat files: `<index>/<group>.dat`, with the tables in `255/`."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.files import replace_file, sync_folder
from tilewright.engine.osrs.cache.errors import DamagedError
from tilewright.engine.osrs.cache.locking import OPENING_ATTEMPTS, keeps_changing, locked
from tilewright.engine.osrs.cache.records import (
    Record,
    annex_before,
    before_all,
    forget_records,
    journal_path,
    keep_as_record,
    last_record,
    read_journal,
    read_record,
    record_path,
    write_journal,
)
from tilewright.engine.osrs.cache.store import MAX_GROUP_ID, MAX_STORED_BYTES, NO_ANNEX, TABLES_INDEX, Annex, Step
from tilewright.engine.osrs.layouts import names_in, number_in

_Files = dict[tuple[int, int], bytes | None]


class _Swap(msgspec.Struct, frozen=True, array_like=True):
    """One file changing. None is no file."""

    index: Annotated[int, msgspec.Meta(ge=0, le=TABLES_INDEX)]
    group: Annotated[int, msgspec.Meta(ge=0, le=MAX_GROUP_ID)]
    before: bytes | None
    after: bytes | None


class _Journal(Record, frozen=True):
    swaps: list[_Swap]

    def files(self, *, committed: bool) -> _Files:
        if committed:
            return {(swap.index, swap.group): swap.after for swap in self.swaps}
        return {(swap.index, swap.group): swap.before for swap in reversed(self.swaps)}


class FlatStore:
    """A save replaces files, so what they held at opening is then taken from its journal or record."""

    def __init__(self, folder: Path) -> None:
        self.data_path = self._folder = folder
        for _ in range(OPENING_ATTEMPTS):
            self._last_record, journal = last_record(folder), self._read_journal()
            tables = {(TABLES_INDEX, index): self._on_disk(TABLES_INDEX, index) for index in self._listed(TABLES_INDEX)}
            self._journal = journal if journal and self._explained_by(journal) else None
            if (last_record(folder), self._read_journal()) == (self._last_record, journal):
                break
        else:
            raise keeps_changing(folder)
        self._as_opened, self._committed = tables, False
        if self._journal:
            # As in a disk store, a save counts from the moment its first table switches.
            first = [swap for swap in self._journal.swaps if swap.index == TABLES_INDEX][:1]
            self._committed = all(tables.get((TABLES_INDEX, swap.group)) != swap.before for swap in first)
            self._as_opened |= self._journal.files(committed=self._committed)
        self._ignored = None if self._journal else journal  # it no longer describes these files
        self.fingerprint = {at: stored for at, stored in self._as_opened.items() if at[0] == TABLES_INDEX and stored}

    def read(self, index: int, group: int) -> bytes | None:
        stored = None if index == TABLES_INDEX else self._on_disk(index, group)
        self._follow_saves()
        return self._as_opened.get((index, group), stored)

    def stored_groups(self, index: int) -> Array:
        groups = set(self._listed(index))
        self._follow_saves()
        known = {group: stored for (other, group), stored in self._as_opened.copy().items() if other == index}
        return np.array(sorted(group for group in groups | known.keys() if known.get(group, b"") is not None), np.int64)

    def locked(self) -> AbstractContextManager[object]:
        return locked(self._folder)

    def pending_beside(self) -> Mapping[str, bytes | None]:
        return self._journal.pending_beside(self._folder) if self._journal and self._committed else {}

    def settle(self) -> None:
        if journal := self._journal:
            if self._committed:
                self._finish(journal)
            else:
                tables = (at for at, swap in enumerate(journal.swaps) if swap.index == TABLES_INDEX)
                self._roll_back(journal, next(tables, 0))
            self._journal = None

    def take_back(self, records: Iterable[int], annex: Annex) -> None:
        saves = [read_record(self._folder, number, _Journal) for number in records]
        changes = (((s.index, s.group), s.before, s.after) for save in saves for s in reversed(save.swaps))
        self.commit([before_all(changes, lambda at: self._on_disk(*at))], annex_before(saves, self._folder, annex))

    def compact(self) -> None:
        forget_records(self._folder)

    def commit(self, steps: Sequence[Step], annex: Annex = NO_ANNEX) -> None:
        self.settle()
        latest: _Files = {}
        swaps = []
        for step in steps:
            for address, stored in sorted(step.items()):  # which puts the tables last
                swaps.append(_Swap(*address, latest.get(address, self._on_disk(*address)), stored))
                latest[address] = stored
        journal = _Journal(**Record.fields(self._folder, annex), swaps=swaps)
        begun = 0
        try:
            write_journal(self._folder, journal)
            for swap in swaps:
                begun += 1
                self._put(swap.index, swap.group, swap.after)
            self._finish(journal, begun)
        except BaseException:
            # If undoing fails as well, the journal stays and the next save settles it.
            with suppress(OSError):
                self._roll_back(journal, begun)
            raise

    def copy_into(self, folder: Path) -> None:
        for index in (*self.stored_groups(TABLES_INDEX).tolist(), TABLES_INDEX):
            (folder / str(index)).mkdir(exist_ok=True)
            for group in self.stored_groups(index).tolist():
                (folder / str(index) / f"{group}.dat").write_bytes(self.read(index, group) or b"")
        if sys.platform != "win32":
            os.sync()  # flushing each of 100,000 files would take minutes

    def close(self) -> None:
        """No file stays open."""

    def _finish(self, journal: _Journal, done: int = 0) -> None:
        for swap in journal.swaps[done:]:
            self._put(swap.index, swap.group, swap.after)
        journal.write_beside(self._folder)
        keep_as_record(self._folder)

    def _roll_back(self, journal: _Journal, begun: int) -> None:
        journal.write_beside(self._folder, back=True)
        for swap in reversed(journal.swaps[:begun]):
            self._put(swap.index, swap.group, swap.before)
        journal_path(self._folder).unlink(missing_ok=True)

    def _put(self, index: int, group: int, stored: bytes | None) -> None:
        path = self._folder / str(index) / f"{group}.dat"
        if stored == self._on_disk(index, group):
            return
        if stored is None:
            path.unlink()
            sync_folder(path.parent)
        else:
            path.parent.mkdir(exist_ok=True)
            replace_file(path, stored)

    def _follow_saves(self) -> None:
        """Looks after a file was read, and at the journal before the record that it becomes, so as to miss no save."""
        running, last, saves = self._read_journal(), self._last_record, []
        while record := read_journal(record_path(self._folder, last := last + 1), _Journal):
            saves.append(record)
        for save in (*saves, running):
            if save and save != self._ignored:
                for address, stored in save.files(committed=False).items():
                    self._as_opened.setdefault(address, stored)
        self._last_record = last - 1

    def _explained_by(self, journal: _Journal) -> bool:
        possible: dict[tuple[int, int], list[bytes | None]] = {}
        for swap in journal.swaps:
            possible.setdefault((swap.index, swap.group), []).extend([swap.before, swap.after])
        return all(self._on_disk(*address) in values for address, values in possible.items())

    def _read_journal(self) -> _Journal | None:
        return read_journal(journal_path(self._folder), _Journal)

    def _listed(self, index: int) -> Iterable[int]:
        numbers = (number_in(name, ".dat") for name in names_in(self._folder / str(index)))
        return (number for number in numbers if number is not None)

    def _on_disk(self, index: int, group: int) -> bytes | None:
        try:
            with (self._folder / f"{index}/{group}.dat").open("rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_STORED_BYTES:
                    raise DamagedError(f"{index}/{group}.dat is far larger than a group can be")
                return file.read()
        except FileNotFoundError:
            return None
