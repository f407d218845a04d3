"""A JSON file in a world's folder, for a value of the store that the world's own format cannot hold."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import replace_file, require_writable, unused_name
from tilewright.engine.loose_json import parse_json
from tilewright.engine.paths import read_file
from tilewright.engine.world.world import World

VERSION = 1


class _Head(msgspec.Struct):
    format: str
    version: int


class Listing(Struct, frozen=True):
    """How a value is written: as a list of entries, one to a line, under its own name."""

    name: str
    entry: type
    entries_of: Callable[[Any], Iterable[Any]]
    value_from: Callable[[Any], Any]

    @property
    def format(self) -> str:
        return f"tilewright-{self.name}"

    def decoded(self, data: bytes, path: Path) -> Any:
        tree = parse_json(data, str(path))
        fields: list[Any] = [(self.name, list[self.entry], [])]  # type: ignore[name-defined]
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

    def __init__(self, world: World, listing: Listing, pending: Mapping[str, bytes | None]) -> None:
        """`pending` are files that a save which was cut off has yet to write."""
        self.problem: str | None = None
        self._world, self._listing, self.name = world, listing, f"{listing.format}.json"
        self._saved, path = self._value, world.path / self.name
        self._known = [self._on_disk()]  # what the file may hold without being another program's work
        if self.name in pending:
            self._known.append(pending[self.name])
        try:
            if (data := self._known[-1]) is not None:
                self._saved = world.store.values[listing.name] = listing.decoded(data or read_file(path), path)
        except TilewrightError as error:
            self.problem = f"{error} Until then its {listing.name} are left out, and the file is kept."

    @property
    def _value(self) -> Any:
        return self._world.store.values[self._listing.name]

    @property
    def changed(self) -> bool:
        return self._value is not self._saved and self._value != self._saved

    @property
    def saved(self) -> tuple[str, Any]:
        return self._listing.name, self._saved

    def require_savable(self, overwrite: bool) -> None:
        folder, path = self._world.path, self._world.path / self.name
        if not self.changed:
            return
        if not folder.is_dir():
            raise TilewrightError(f"{folder} is not a folder, so it cannot hold {self._listing.name}. Use Save as.")
        if not overwrite and self._on_disk() not in self._known:
            raise ChangedOnDiskError(f"{path} was changed by another program. Save under a new name, or overwrite it.")
        if not self.problem:
            require_writable(path)

    def prepare(self) -> bytes:
        """What to write. A file that could not be read is first set aside."""
        path = self._world.path / self.name
        if self.problem and path.exists():
            try:
                path.rename(unused_name(path.with_suffix(".unreadable.json")))
            except OSError as error:
                raise _unwritten(path, error) from error
            self._known = [None]
        return self._listing.encoded(self._value)

    def save(self) -> None:
        if self.changed:
            data, path = self.prepare(), self._world.path / self.name
            try:
                replace_file(path.resolve(), data)
            except OSError as error:
                raise _unwritten(path, error) from error
            self.mark_saved(self._world.path)

    def copy_into(self, folder: Path) -> None:
        if self._value:
            replace_file(folder / self.name, self._listing.encoded(self._value))

    def expect(self, data: bytes) -> None:
        """A save that fails may still leave this in the file."""
        self._known.append(data)

    def mark_saved(self, folder: Path) -> None:
        self._saved, self._known, self.problem = self._value, [self._on_disk(folder)], None

    def _on_disk(self, folder: Path | None = None) -> bytes | None:
        """Empty if it cannot be read."""
        path = (folder or self._world.path) / self.name
        with suppress(TilewrightError):
            return read_file(path) if os.path.exists(path) else None  # noqa: PTH110 (never raises)
        return b""


def _unwritten(path: Path, error: OSError) -> TilewrightError:
    return TilewrightError(f"Cannot write {path}: {error.strerror}. Save again, or use Save as.")
