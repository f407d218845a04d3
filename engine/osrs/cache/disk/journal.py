"""The record of a save into a disk store: a journal while it runs, and afterwards what is needed to take it back."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from tilewright.engine.osrs.cache.disk.sectors import ENTRY_BYTES, entry_at, put_entry
from tilewright.engine.osrs.cache.records import Record
from tilewright.engine.osrs.cache.store import MAX_GROUP_ID, TABLES_INDEX

_Entry = Annotated[bytes, msgspec.Meta(min_length=ENTRY_BYTES, max_length=ENTRY_BYTES)]
_Index = Annotated[int, msgspec.Meta(ge=0, le=TABLES_INDEX)]
_IndexSize = Annotated[int, msgspec.Meta(ge=0, le=(MAX_GROUP_ID + 1) * ENTRY_BYTES)]
_DataSize = Annotated[int, msgspec.Meta(ge=0, lt=1 << 40)]


class Switch(msgspec.Struct, frozen=True, array_like=True):
    """One index entry changing."""

    index: _Index
    group: Annotated[int, msgspec.Meta(ge=0, le=MAX_GROUP_ID)]
    before: _Entry
    after: _Entry


class IndexSizes(msgspec.Struct, frozen=True, array_like=True):
    before: _IndexSize | None  # None: the save makes the file
    after: _IndexSize


class Journal(Record, frozen=True):
    data_size_before: _DataSize
    data_size_after: _DataSize
    appended_crc: int
    index_sizes: dict[_Index, IndexSizes]
    steps: list[list[Switch]]
    tables_crc: int | None = None  # of the old tables that a restore switches to, as it appends none

    def __post_init__(self) -> None:
        indexes = {switch.index for switch in self.switches}
        if indexes != self.index_sizes.keys() or (self.steps and not self.steps_to_commit):
            raise ValueError("its steps are incomplete")

    @property
    def switches(self) -> list[Switch]:
        return [switch for step in self.steps for switch in step]

    @property
    def steps_to_commit(self) -> int:
        """How many steps there are up to and including the first that switches a reference table."""
        switches_table = [any(switch.index == TABLES_INDEX for switch in step) for step in self.steps]
        return switches_table.index(True) + 1 if any(switches_table) else 0

    def explains(self, index_files: Mapping[int, bytes]) -> bool:
        """Whether the entries are ones that this save could have left, even by a write torn inside one."""
        values: dict[tuple[int, int], list[bytes]] = {}
        for switch in self.switches:
            values.setdefault((switch.index, switch.group), []).extend([switch.before, switch.after])
        return all(
            found in possible
            for (index, group), entries in values.items()
            for found, *possible in zip(entry_at(index_files.get(index, b""), group), *entries, strict=True)
        )

    def is_committed(self, index_files: Mapping[int, bytes]) -> bool:
        """A save counts from the moment a table switches, which is also when other programs begin to see it."""
        return not self.steps or any(
            entry_at(index_files[TABLES_INDEX], switch.group) != switch.before
            for switch in self.steps[self.steps_to_commit - 1]
            if switch.index == TABLES_INDEX
        )

    def settled(self, index_files: Mapping[int, bytes]) -> dict[int, bytes]:
        """The index files as they will be once this save is completed or rolled back."""
        committed = self.is_committed(index_files)
        patched = {index: bytearray(index_files.get(index, b"")) for index in self.index_sizes}
        for switch in self.switches if committed else reversed(self.switches):
            put_entry(patched[switch.index], switch.group, switch.after if committed else switch.before)
        result = dict(index_files)
        for index, sizes in self.index_sizes.items():
            size = sizes.after if committed else sizes.before
            result[index] = bytes(patched[index][: needed_size(patched[index], size or 0)])
            if size is None and not result[index]:
                del result[index]
        return result


def needed_size(entries: bytes | bytearray, planned_size: int) -> int:
    """`planned_size`, or more where another program has since added entries beyond it."""
    used = len(entries.rstrip(b"\0"))
    return planned_size if used <= planned_size else -(-used // ENTRY_BYTES) * ENTRY_BYTES
