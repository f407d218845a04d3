"""The record of one save: a journal while the save runs, and afterwards what is needed to take it back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file, sync_folder
from tilewright.engine.osrs.cache.sectors import ENTRY_BYTES, entry_at, put_entry
from tilewright.engine.osrs.cache.store import MAX_GROUP_ID, TABLES_INDEX
from tilewright.engine.osrs.layouts import names_in, number_in

SAVES_FOLDER = "tilewright-saves"
FORMAT_VERSION = 1

_Entry = Annotated[bytes, msgspec.Meta(min_length=ENTRY_BYTES, max_length=ENTRY_BYTES)]
_Index = Annotated[int, msgspec.Meta(ge=0, le=TABLES_INDEX)]
_IndexSize = Annotated[int, msgspec.Meta(ge=0, le=(MAX_GROUP_ID + 1) * ENTRY_BYTES)]
_DataSize = Annotated[int, msgspec.Meta(ge=0)]


class Switch(msgspec.Struct, frozen=True, array_like=True):
    """One index entry changing."""

    index: _Index
    group: Annotated[int, msgspec.Meta(ge=0, le=MAX_GROUP_ID)]
    before: _Entry
    after: _Entry


class IndexSizes(msgspec.Struct, frozen=True, array_like=True):
    before: _IndexSize | None  # None: the save makes the file
    after: _IndexSize


class Versioned(msgspec.Struct, frozen=True):
    version: int


_Kind = TypeVar("_Kind", bound=Versioned)


class Journal(Versioned, frozen=True):
    time: str
    data_size_before: _DataSize
    data_size_after: _DataSize
    appended_crc: int
    index_sizes: dict[_Index, IndexSizes]
    steps: list[list[Switch]]

    def __post_init__(self) -> None:
        if {switch.index for switch in self.switches} != self.index_sizes.keys() or not self.steps_to_commit:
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
        return any(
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


def journal_path(folder: Path) -> Path:
    return folder / SAVES_FOLDER / "journal.json"


def record_path(folder: Path, number: int) -> Path:
    return folder / SAVES_FOLDER / f"{number:06}.json"


def last_record(folder: Path) -> int:
    return max((number_in(name, ".json") or 0 for name in names_in(folder / SAVES_FOLDER)), default=0)


def read_journal(path: Path, kind: type[_Kind]) -> _Kind | None:
    try:
        text = path.read_bytes()
        version = msgspec.json.decode(text, type=Versioned).version
        if version != FORMAT_VERSION:
            raise TilewrightError(
                f"{path} is an unfinished save in format {version}, and this release reads {FORMAT_VERSION}. "
                "Open the cache with the release of Tilewright that wrote it."
            )
        return msgspec.json.decode(text, type=kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise TilewrightError(
            f"{path}, the record of an unfinished save, is damaged: {error}. Delete it to open the cache as it is."
        ) from error


def write_journal(folder: Path, journal: Versioned) -> None:
    replace_file(journal_path(folder), msgspec.json.encode(journal) + b"\n")
    sync_folder(folder)


def keep_as_record(folder: Path) -> None:
    """End a save, by giving its journal the next free number."""
    journal_path(folder).replace(record_path(folder, last_record(folder) + 1))
