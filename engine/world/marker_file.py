"""Markers as JSON, one to a line, and the file that holds them for a world whose own format cannot."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import replace_file, unused_name
from tilewright.engine.loose_json import read_json
from tilewright.engine.stamps import stamp_of
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.marker import Marker, Value
from tilewright.engine.world.markers import MARKERS, require_inside
from tilewright.engine.world.world import World

NAME, FORMAT, VERSION = "tilewright-markers.json", "tilewright-markers", 1


class MarkerEntry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    kind: str
    at: Index
    size: Index | None = None
    rotation: int = 0
    npc: int | None = None
    properties: dict[str, Value] = {}


class _Head(msgspec.Struct):
    format: str
    version: int


class _Contents(_Head, forbid_unknown_fields=True):
    markers: list[MarkerEntry] = []


def entries_of(markers: Iterable[Marker]) -> list[MarkerEntry]:
    return [
        MarkerEntry(m.name, m.kind, m.at, None if m.size == (1, 1, 1) else m.size, m.rotation, m.npc, {**m.properties})
        for m in markers
    ]


def markers_from(entries: Iterable[MarkerEntry], room: Box) -> tuple[Marker, ...]:
    markers: dict[str, Marker] = {}
    for entry in entries:
        marker = Marker.checked(**msgspec.structs.asdict(entry) | {"size": entry.size or (1, 1, 1)})
        require_inside(marker, room)
        if markers.setdefault(marker.name, marker) is not marker:
            raise TilewrightError(f'Two markers are called "{marker.name}". Rename one.')
    return tuple(markers[name] for name in sorted(markers))


class MarkerFile:
    """It gives the world its markers when made. One that cannot be read gives none, and is never written over."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.problem: str | None = None
        self._saved: tuple[Marker, ...] = ()
        path = world.path / NAME
        self._stamp = stamp_of(path)
        if self._stamp:
            try:
                self._saved = world.store.values[MARKERS] = _read(path, world.markers.room)
            except TilewrightError as error:
                self.problem = f"{error} Until then its markers are left out, and the file is kept."

    @contextmanager
    def saving(self, overwrite: bool) -> Iterator[None]:
        """Around the saving of the world's own files, so that a refusal comes before anything is written."""
        folder, markers = self._world.path, self._world.markers.all
        path, changed = folder / NAME, markers != self._saved
        if changed and not folder.is_dir():
            raise TilewrightError(f"{folder} is not a folder, so it cannot hold markers. Use Save As.")
        if changed and not overwrite and stamp_of(path) != self._stamp:
            raise ChangedOnDiskError(f"{path} was changed by another program. Save under a new name, or overwrite it.")
        if changed and not self.problem and path.exists() and not os.access(path, os.W_OK):
            raise TilewrightError(f"{path} is read-only. Make it writable, or save under a new name.")
        yield
        if changed:
            try:
                if self.problem and path.exists():
                    path.rename(unused_name(path.with_suffix(".unreadable.json")))
                    self._stamp = None
                replace_file(path.resolve(), _encoded(markers))
            except OSError as error:
                raise TilewrightError(f"Cannot write {path}: {error.strerror}. Save again, or use Save As.") from error
            self.mark_saved(folder)

    def copy_into(self, folder: Path) -> None:
        if markers := self._world.markers.all:
            replace_file(folder / NAME, _encoded(markers))

    def mark_saved(self, folder: Path) -> None:
        self._saved, self._stamp, self.problem = self._world.markers.all, stamp_of(folder / NAME), None


def _read(path: Path, room: Box) -> tuple[Marker, ...]:
    tree = read_json(path)
    try:
        head = msgspec.convert(tree, _Head)
        if head.format != FORMAT:
            raise TilewrightError(f'Its "format" is not "{FORMAT}". Correct that, or move the file away.')
        if head.version > VERSION:
            raise TilewrightError(f"It has version {head.version}, and this Tilewright reads {VERSION}. Update it.")
        return markers_from(msgspec.convert(tree, _Contents).markers, room)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise TilewrightError(f"{path}: {str(error)[:300]}. Correct it, and open the world again.") from error
    except TilewrightError as error:
        raise TilewrightError(f"{path}: {error}") from error


def _encoded(markers: Iterable[Marker]) -> bytes:
    lines = (b"\n  " + msgspec.json.format(msgspec.json.encode(entry), indent=0) for entry in entries_of(markers))
    head = f'{{\n "format": "{FORMAT}",\n "version": {VERSION},\n "markers": ['
    return head.encode() + b",".join(lines) + b"\n ]\n}\n"
