"""Places that the user has named, in a file for each world under the editor's home."""

import hashlib
import os
from pathlib import Path
from typing import Annotated

import msgspec

from tilewright.editor.folders import home
from tilewright.engine import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.loose_json import read_json
from tilewright.engine.osrs.grid import PLANES, WORLD_TILES
from tilewright.engine.osrs.world_map.places import Place

VERSION = 1
Tile = Annotated[int, msgspec.Meta(ge=0, lt=WORLD_TILES)]


class _Bookmark(msgspec.Struct):
    name: str
    x: Tile
    y: Tile
    plane: Annotated[int, msgspec.Meta(ge=0, lt=PLANES)] = 0


class _Versioned(msgspec.Struct):
    version: int


class _File(_Versioned):
    world: str = ""  # for a person who looks into the folder
    bookmarks: list[_Bookmark] = []


def bookmark_file(world: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(world.resolve()))).hexdigest()[:16]
    return home() / "bookmarks" / f"{name}.json"


def read_bookmarks(world: Path) -> list[Place]:
    file = bookmark_file(world)
    if not os.path.lexists(file):
        return []
    contents = read_json(file)
    try:
        if msgspec.convert(contents, _Versioned).version > VERSION:
            raise TilewrightError(f"{file} holds bookmarks from a newer Tilewright. Update Tilewright to use them.")
        return [Place(*msgspec.structs.astuple(each)) for each in msgspec.convert(contents, _File).bookmarks]
    except msgspec.ValidationError as error:
        raise TilewrightError(f"The bookmarks in {file} cannot be read: {error}. Mend the file or delete it.") from None


def add_bookmark(world: Path, place: Place) -> None:
    """It takes the place of one with the same name. The file is read anew, since another window may share it."""
    _write(world, [*_all_but(world, place.name), place])


def remove_bookmark(world: Path, name: str) -> None:
    _write(world, _all_but(world, name))


def _all_but(world: Path, name: str) -> list[Place]:
    return [place for place in read_bookmarks(world) if place.name.casefold() != name.casefold()]


def _write(world: Path, places: list[Place]) -> None:
    file, bookmarks = bookmark_file(world), [_Bookmark(place.name, place.x, place.y, place.plane) for place in places]
    contents = _File(VERSION, str(world).encode(errors="replace").decode(), bookmarks)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        replace_file(file, msgspec.json.format(msgspec.json.encode(contents)))
    except OSError as error:
        raise TilewrightError(f"Cannot write {file}: {error.strerror}. Make its folder writable.") from error
