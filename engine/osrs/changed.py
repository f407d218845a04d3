"""Which regions, models and definitions edits have changed. A cache remembers it in a file, so it outlasts saves."""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import parse_json
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.cache.records import journal_path
from tilewright.engine.osrs.definitions import OVERLAYS, UNDERLAYS
from tilewright.engine.osrs.regions.saving import EditedFile
from tilewright.engine.paths import read_file

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

NAME, FORMAT, VERSION = "tilewright-changes.json", "tilewright-changes", 1
Ids: TypeAlias = tuple[Annotated[int, msgspec.Meta(ge=0, lt=1 << 31)], ...]


class Changed(msgspec.Struct, frozen=True):
    """Ids, ascending. Some may have been removed since, or put back as they were."""

    regions: tuple[Annotated[int, msgspec.Meta(ge=0, lt=1 << 16)], ...] = ()
    models: Ids = ()
    objects: Ids = ()
    underlays: Ids = ()
    overlays: Ids = ()

    def __bool__(self) -> bool:
        return any(msgspec.structs.astuple(self))

    def __or__(self, other: "Changed") -> "Changed":
        pairs = ((getattr(self, name), getattr(other, name)) for name in Changed.__struct_fields__)
        return Changed(*(tuple(sorted({*ours, *theirs})) for ours, theirs in pairs))


class _File(Changed, frozen=True, kw_only=True):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1, le=VERSION)]


def changed_by(world: "OsrsWorld", edited: Iterable[EditedFile]) -> Changed:
    floors, objects, models = world.assets.additions[:3]
    return Changed() | Changed(
        tuple(file.region.id for file in edited),
        *(tuple(id_ for id_, _ in files) for files in (models, objects)),
        *(tuple(id_ for its, id_, _ in floors if its == group) for group in (UNDERLAYS, OVERLAYS)),
    )


def saved_changes(folder: Path) -> Changed:
    path, pending = folder / NAME, dict[str, bytes | None]()
    if os.path.lexists(journal_path(folder)):  # a save that was cut off may have yet to write it
        with closing(Cache(folder)) as cache:
            pending = dict(cache.pending_beside())
    data = pending.get(NAME, read_file(path) if os.path.isfile(path) else None)  # noqa: PTH113 (never raises)
    if data is None:
        return Changed()
    try:
        return Changed() | msgspec.convert(parse_json(data, str(path)), _File)
    except msgspec.ValidationError as error:
        raise TilewrightError(f"{path}: {error}. Mend it, or delete it to forget the earlier changes.") from error


def list_to_save(world: "OsrsWorld", edited: Iterable[EditedFile]) -> dict[str, bytes]:
    """The file to save with these edits, by name. One that cannot be read is left for shipping to complain of."""
    with suppress(TilewrightError):
        if changed := saved_changes(world.path) | changed_by(world, edited):
            entries = {"format": FORMAT, "version": VERSION, **msgspec.structs.asdict(changed)}
            lines = (b' "%s": %s' % (name.encode(), msgspec.json.encode(value)) for name, value in entries.items())
            return {NAME: b"{\n" + b",\n".join(lines) + b"\n}\n"}
    return {}
