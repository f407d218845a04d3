"""Earlier saves as copies in the user's own folder, so that the world's own folder stays fit to share.

Each is a line of JSON, and then what was saved, deflated.
"""

import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import write_file
from tilewright.engine.paths import MOST_FILE_BYTES, home, read_file
from tilewright.engine.stamps import digest_of
from tilewright.engine.world.saving.saves import (
    FIRST_NOTE,
    Save,
    all_taken_back,
    no_such_save,
    nothing_to_restore,
    timestamp,
)
from tilewright.engine.world.saving.turns import saving_turn

VERSION, SUFFIX = 1, ".save"
MOST_A_WORLD, MOST_IN_ALL, MOST_BYTES = 50, 1000, 512 << 20
_LONGEST_HEAD = 4096


class _Head(msgspec.Struct):
    version: int
    time: str
    note: str
    digest: str
    parent: int | None  # the save that this one replaced


@dataclass(frozen=True)
class Copies:
    """For one kind of file or folder, which it knows as bytes."""

    read: Callable[[Path], bytes]
    write: Callable[[Path, bytes], None]

    def saves_of(self, path: Path) -> list[Save]:
        """The newest first."""
        heads = _heads(path)
        current = _number_of(self.read(path), heads)
        saves = (Save.read(number, head.time, head.note, number == current) for number, head in heads.items())
        return sorted(saves, key=lambda save: -save.number)

    def keep(self, path: Path, replaced: bytes | None, data: bytes, note: str) -> None:
        """Call it once `data` is saved. A copy that cannot be kept is no reason to fail a save."""
        if replaced is not None and replaced != data:
            with suppress(TilewrightError, OSError):
                heads = _heads(path)
                _add(path, heads, data, timestamp(), note, _kept(path, heads, replaced))
                _trim(path, heads)

    def restore(self, path: Path, number: int | None = None) -> None:
        """Without a number, takes back the last save, or what another program has written since."""
        with saving_turn(path):
            if not (heads := _heads(path)):
                raise nothing_to_restore(path)
            if number is not None and number not in heads:
                raise no_such_save(path, number)
            current = _kept(path, heads, self.read(path))
            if (number := heads[current].parent if number is None else number) is None or number not in heads:
                raise all_taken_back(path)
            file = _file(path, number)
            with suppress(zlib.error):
                data = zlib.decompressobj().decompress(read_file(file).partition(b"\n")[2], MOST_FILE_BYTES)
                if digest_of(data) == heads[number].digest:
                    self.write(path, data)
                    _mark_used(file)
                    return
            raise TilewrightError(f"{file}, the copy of save {number}, is damaged. Choose another.")


def _kept(path: Path, heads: dict[int, _Head], data: bytes) -> int:
    if (number := _number_of(data, heads)) is not None:
        return number
    if not heads:
        return _add(path, heads, data, "", FIRST_NOTE, None)
    return _add(path, heads, data, timestamp(), "Changed by another program", next(iter(heads)))


def _number_of(data: bytes, heads: dict[int, _Head]) -> int | None:
    digest = digest_of(data)
    return next((number for number, head in heads.items() if head.digest == digest), None)


def _add(path: Path, heads: dict[int, _Head], data: bytes, when: str, note: str, parent: int | None) -> int:
    number = max(heads, default=-1) + 1
    heads[number] = _Head(VERSION, when, note[:300], digest_of(data), parent)
    write_file(_file(path, number), msgspec.json.encode(heads[number]) + b"\n" + zlib.compress(data, 1))
    _mark_used(_file(path, number))
    return number


def _mark_used(file: Path) -> None:
    with suppress(OSError):
        os.utime(file, ns=(used := time.time_ns(), used))


def _heads(path: Path) -> dict[int, _Head]:
    """The one last written or restored comes first: two saves may hold the same."""
    found = []
    for file in _folder().glob(f"{_key(path)}-*{SUFFIX}"):
        with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError), file.open("rb") as opened:
            if (head := msgspec.json.decode(opened.readline(_LONGEST_HEAD), type=_Head)).version == VERSION:
                found.append((file.stat().st_mtime_ns, int(file.stem.partition("-")[2]), head))
    return {number: head for _, number, head in sorted(found, key=lambda each: each[:2], reverse=True)}


def _trim(path: Path, heads: dict[int, _Head]) -> None:
    for number in sorted(heads)[:-MOST_A_WORLD]:
        _file(path, number).unlink()
    files, total = sorted(os.scandir(_folder()), key=lambda entry: -entry.stat().st_mtime_ns), 0
    for place, entry in enumerate(entry for entry in files if entry.name.endswith(SUFFIX)):
        if ((total := total + entry.stat().st_size) > MOST_BYTES and place > 1) or place >= MOST_IN_ALL:
            Path(entry).unlink()


def _folder() -> Path:
    return home() / "Earlier saves"


def _file(path: Path, number: int) -> Path:
    return _folder() / f"{_key(path)}-{number:06}{SUFFIX}"


def _key(path: Path) -> str:
    return digest_of(os.fsencode(os.path.normcase(os.path.realpath(path))))[:16]
