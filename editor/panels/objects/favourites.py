"""The objects that the user has starred, in a file under the editor's home."""

import os
from pathlib import Path

import msgspec

from tilewright.editor.folders import home
from tilewright.engine import TilewrightError
from tilewright.engine.files import write_file
from tilewright.engine.loose_json import read_json

VERSION = 1


class _Versioned(msgspec.Struct):
    version: int


class _File(_Versioned):
    objects: list[int] = []


class Favourites:
    def __init__(self) -> None:
        self.ids: tuple[int, ...] = ()
        self.problem = ""
        try:
            self.ids = _read()
        except TilewrightError as error:
            self.problem = str(error)

    def toggle(self, object_id: int) -> None:
        """The file is read anew, since another window may share it. One that cannot be read is left as it is."""
        others = [id_ for id_ in _read() if id_ != object_id]
        ids = others if object_id in self.ids else [*others, object_id]
        write_file(_path(), msgspec.json.format(msgspec.json.encode(_File(VERSION, ids))))
        self.ids, self.problem = tuple(ids), ""


def _path() -> Path:
    return home() / "favourites.json"


def _read() -> tuple[int, ...]:
    if not os.path.lexists(file := _path()):
        return ()
    contents = read_json(file)
    try:
        if msgspec.convert(contents, _Versioned).version > VERSION:
            raise TilewrightError(f"{file} holds favourites from a newer Tilewright. Update Tilewright to use them.")
        return tuple(dict.fromkeys(id_ for id_ in msgspec.convert(contents, _File).objects if 0 <= id_ < 1 << 31))
    except msgspec.ValidationError as error:
        raise TilewrightError(f"The favourites in {file} cannot be read: {error}. Mend or delete it.") from None
