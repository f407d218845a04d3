"""What is kept of each save in a cache's folder, whatever its layout."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import patiently, replace_file, require_writable, sync_folder
from tilewright.engine.osrs.cache.errors import SupersededError
from tilewright.engine.osrs.cache.store import Annex
from tilewright.engine.osrs.layouts import names_in, number_in
from tilewright.engine.world.saving.saves import timestamp

SAVES_FOLDER = "tilewright-saves"
FORMAT_VERSION = 1

_SideName = Annotated[str, msgspec.Meta(pattern=r"^tilewright-[a-z]{1,40}\.json\Z")]


class Versioned(msgspec.Struct, frozen=True):
    version: int


class Record(Versioned, frozen=True, kw_only=True, omit_defaults=True):
    """What the saves of every layout have. Files beside the store are written once the save counts."""

    time: str
    note: str = ""
    beside: dict[_SideName, tuple[bytes | None, bytes | None]] = {}  # before and after; None is no file
    restored: int | None = None  # the number of the save that this went back to

    @staticmethod
    def fields(folder: Path, annex: Annex) -> dict[str, Any]:
        for name, data in annex.beside.items():
            if read_beside(folder, name) != data:
                require_writable(folder / name)
        return {
            "version": FORMAT_VERSION,
            "time": timestamp(),
            "note": annex.note,
            "beside": {name: (read_beside(folder, name), data) for name, data in annex.beside.items()},
            "restored": annex.restored,
        }

    def pending_beside(self, folder: Path) -> dict[str, bytes | None]:
        """The files that it has yet to write. One that someone has changed since is left alone."""
        return {name: new for name, (old, new) in self.beside.items() if read_beside(folder, name) == old != new}

    def write_beside(self, folder: Path, *, back: bool = False) -> None:
        for name, contents in self.beside.items():
            old, new = reversed(contents) if back else contents
            if read_beside(folder, name) != old or old == new:
                continue
            if new is None:
                (folder / name).unlink()
            else:
                replace_file((folder / name).resolve(), new)


_Kind = TypeVar("_Kind", bound=Versioned)
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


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


def read_record(folder: Path, number: int, kind: type[_Kind]) -> _Kind:
    path = record_path(folder, number)
    try:
        if (record := read_journal(path, kind)) is not None:
            return record
    except (TilewrightError, OSError):
        pass
    raise TilewrightError(f"{path} is missing, damaged or from a later release, so that save cannot be taken back.")


def forget_records(folder: Path) -> None:
    """The oldest first, so that those that a kill leaves are still of use. Also what kills have left half written."""
    saves = folder / SAVES_FOLDER
    for name in sorted(name for name in names_in(saves) if number_in(name, ".json") is not None):
        (saves / name).unlink()
    for draft in saves.glob(".journal.json.*.tmp"):
        draft.unlink()
    sync_folder(saves)


def read_beside(folder: Path, name: str) -> bytes | None:
    try:
        return (folder / name).read_bytes()
    except FileNotFoundError:
        return None


def before_all(changes: Iterable[tuple[_Key, _Value, _Value]], now: Callable[[_Key], _Value]) -> dict[_Key, _Value]:
    """What differed from `now` before some changes, each a place, before and after, and the latest first."""
    earlier: dict[_Key, _Value] = {}
    for place, before, after in changes:
        if (earlier[place] if place in earlier else now(place)) != after:
            raise SupersededError
        earlier[place] = before
    return {place: value for place, value in earlier.items() if value != now(place)}


def annex_before(records: Sequence[Record], folder: Path, annex: Annex) -> Annex:
    """A file that someone has changed since is left as it is."""
    beside: dict[str, bytes | None] = {}
    for name in {name for record in records for name in record.beside}:
        changes = ((name, *record.beside[name]) for record in records if name in record.beside)
        with suppress(SupersededError):
            beside |= before_all(changes, partial(read_beside, folder))
    return annex._replace(beside=beside)


def write_journal(folder: Path, journal: Versioned) -> None:
    replace_file(journal_path(folder), msgspec.json.encode(journal) + b"\n")
    sync_folder(folder)


def keep_as_record(folder: Path) -> None:
    """End a save, by giving its journal the next free number."""
    patiently(journal_path(folder).replace, record_path(folder, last_record(folder) + 1))
