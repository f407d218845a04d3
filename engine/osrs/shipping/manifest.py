"""The list of what was shipped, for the server's tools and for the next shipment."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import read_json
from tilewright.engine.osrs.changed import Changed

NAME, VERSION = "tilewright-shipment.json", 1


class Manifest(msgspec.Struct, kw_only=True):
    format: str = "tilewright-shipment"
    version: int = VERSION
    source: str = ""  # tells one world from another, without giving its path away
    changed: Changed = Changed()
    removed: Changed = Changed()  # those of them that no longer exist
    groups: dict[str, int] = {}  # of the changed maps, by name
    files: dict[str, str] = {}  # the SHA-256 of each


def source_of(world: Path) -> str:
    return hashlib.sha256(os.fsencode(world.resolve())).hexdigest()[:16]


def previous_manifest(folder: Path, world: Path) -> Manifest:
    """An empty one, unless this world was shipped there before."""
    with suppress(TilewrightError, msgspec.ValidationError):
        found = msgspec.convert(read_json(folder / NAME), Manifest)
        if found.version == VERSION and found.source == source_of(world):
            return found
    return Manifest()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def leftovers(folder: Path, before: Manifest, now: Manifest, within: set[str]) -> list[Path]:
    """Files of the last shipment that this one would not write. One that somebody has edited since is theirs."""
    paths = (path for name in within for path in (folder / name).rglob("*") if path.is_file())
    named = ((path, path.relative_to(folder).as_posix()) for path in paths)
    gone = before.files.keys() - now.files.keys()
    return [path for path, name in named if name in gone and digest_of(path) == before.files[name]]
