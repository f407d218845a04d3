"""A JSON file in a world's folder, for a value of the store that the world's own format cannot hold."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import replace_file, unused_name
from tilewright.engine.loose_json import read_json
from tilewright.engine.stamps import stamp_of
from tilewright.engine.world.world import World

VERSION = 1


class _Head(msgspec.Struct):
    format: str
    version: int


@dataclass(frozen=True)
class Listing:
    """How a value is written: as a list of entries, one to a line, under its own name."""

    name: str
    entry: type
    entries_of: Callable[[Any], Iterable[Any]]
    value_from: Callable[[Any], Any]

    @property
    def format(self) -> str:
        return f"tilewright-{self.name}"

    def read(self, path: Path) -> Any:
        tree = read_json(path)
        fields = [(self.name, list[self.entry], [])]  # type: ignore[name-defined]
        contents = msgspec.defstruct("Contents", fields, bases=(_Head,), forbid_unknown_fields=True)
        try:
            head = msgspec.convert(tree, _Head)
            if head.format != self.format:
                raise TilewrightError(f'Its "format" is not "{self.format}". Correct that, or move the file away.')
            if head.version > VERSION:
                raise TilewrightError(f"It has version {head.version}, and this Tilewright reads {VERSION}. Update it.")
            return self.value_from(getattr(msgspec.convert(tree, contents), self.name))
        except (msgspec.ValidationError, UnicodeError) as error:
            raise TilewrightError(f"{path}: {str(error)[:300]}. Correct it, and open the world again.") from error
        except TilewrightError as error:
            raise TilewrightError(f"{path}: {error}") from error

    def encoded(self, value: Any) -> bytes:
        lines = (b"\n  " + msgspec.json.format(msgspec.json.encode(each), indent=0) for each in self.entries_of(value))
        head = f'{{\n "format": "{self.format}",\n "version": {VERSION},\n "{self.name}": ['
        return head.encode() + b",".join(lines) + b"\n ]\n}\n"


class SideFile:
    """It gives the world its value when made. One that cannot be read gives none, and is never written over."""

    def __init__(self, world: World, listing: Listing) -> None:
        self.problem: str | None = None
        self._world, self._listing, self._name = world, listing, f"{listing.format}.json"
        self._saved = self._value
        self._stamp = stamp_of(path := world.path / self._name)
        if self._stamp:
            try:
                self._saved = world.store.values[listing.name] = listing.read(path)
            except TilewrightError as error:
                self.problem = f"{error} Until then its {listing.name} are left out, and the file is kept."

    @property
    def _value(self) -> Any:
        return self._world.store.values[self._listing.name]

    def require_savable(self, overwrite: bool) -> None:
        folder, path = self._world.path, self._world.path / self._name
        if self._value == self._saved:
            return
        if not folder.is_dir():
            raise TilewrightError(f"{folder} is not a folder, so it cannot hold {self._listing.name}. Use Save As.")
        if not overwrite and stamp_of(path) != self._stamp:
            raise ChangedOnDiskError(f"{path} was changed by another program. Save under a new name, or overwrite it.")
        if not self.problem and path.exists() and not os.access(path, os.W_OK):
            raise TilewrightError(f"{path} is read-only. Make it writable, or save under a new name.")

    def save(self) -> None:
        if self._value == self._saved:
            return
        path = self._world.path / self._name
        try:
            if self.problem and path.exists():
                path.rename(unused_name(path.with_suffix(".unreadable.json")))
                self._stamp = None
            replace_file(path.resolve(), self._listing.encoded(self._value))
        except OSError as error:
            raise TilewrightError(f"Cannot write {path}: {error.strerror}. Save again, or use Save As.") from error
        self.mark_saved(self._world.path)

    def copy_into(self, folder: Path) -> None:
        if self._value:
            replace_file(folder / self._name, self._listing.encoded(self._value))

    def mark_saved(self, folder: Path) -> None:
        self._saved, self._stamp, self.problem = self._value, stamp_of(folder / self._name), None
