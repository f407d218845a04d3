"""A save of both a map and its tile set, which counts from the moment the tile set is replaced.

Before that, the new map is written to a hidden file, under a line that says what the other two then hold. If the save
is cut off between them, that file is read as the map, and the next save puts it in place.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from tilewright.engine.blocks.files.finding import find_named, name_for
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import write_file
from tilewright.engine.paths import read_file
from tilewright.engine.stamps import digest_of

VERSION = 1


class _Head(msgspec.Struct):
    version: int
    old_map: str
    tileset: str
    new_tileset: str


def write_pending(path: Path, data: bytes, tileset: Path, tileset_data: bytes) -> None:
    head = _Head(VERSION, digest_of(read_file(path)), name_for(tileset, path.parent), digest_of(tileset_data))
    write_file(_pending_path(path), msgspec.json.encode(head) + b"\n" + data)


def read_map_file(path: Path) -> bytes:
    data = read_file(path)
    return _pending(path, data) or data


def settle(path: Path) -> None:
    if os.path.lexists(_pending_path(path)):
        if path.exists() and (data := _pending(path, read_file(path))):
            write_file(path, data)
        drop_pending(path)


def drop_pending(path: Path) -> None:
    with suppress(OSError):  # once the map has changed, it means nothing
        _pending_path(path).unlink()


def _pending(path: Path, on_disk: bytes) -> bytes | None:
    if os.path.lexists(file := _pending_path(path)):
        with suppress(TilewrightError, msgspec.DecodeError, UnicodeError, RecursionError):
            line, _, data = read_file(file).partition(b"\n")
            head = msgspec.json.decode(line, type=_Head)
            found = VERSION, digest_of(on_disk), digest_of(read_file(find_named(head.tileset, path.parent)))
            return data if found == (head.version, head.old_map, head.new_tileset) else None
    return None


def _pending_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.pending")
