"""Where a project's base is. The manifest is shared; where the base was found on this machine is not."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.folder_save import PRIVATE, private_folder
from tilewright.engine.loose_json import parse_json
from tilewright.engine.osrs import layouts
from tilewright.engine.osrs.project import FORMAT, MANIFEST, VERSION, BaseMovedError
from tilewright.engine.osrs.project.lines import Head, blaming, check_head, numbered_lines
from tilewright.engine.paths import read_file, relative

LOCAL = "base.json"


class Base(NamedTuple):
    cache: Path
    keys: Path | None = None  # if they are not in or beside it


class Manifest(Head, forbid_unknown_fields=True, omit_defaults=True):
    base: str
    keys: str | None = None


class _Local(msgspec.Struct):
    version: int
    stands_for: str  # the manifest's words, so that this is passed over once they change
    base: str
    keys: str | None


def manifest_text(folder: Path, base: Base) -> bytes:
    keys = relative(base.keys, folder) if base.keys else None
    manifest = Manifest(FORMAT, VERSION, relative(base.cache, folder), keys)
    try:
        return msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n"
    except UnicodeError:
        raise TilewrightError(f"{base.cache!a} is not Unicode text, so a project cannot name it. Rename it.") from None


def read_manifest(folder: Path, data: bytes) -> Manifest:
    lines, tree = numbered_lines(folder / MANIFEST, data), parse_json(data, str(folder / MANIFEST))
    with blaming(folder / MANIFEST) as place:
        head = msgspec.convert(tree, Head)
        wanted = b"version" if head.format == FORMAT else b"format"
        place.line = next((number for number, text in lines if wanted in text), 1)
        check_head(head)
        place.line = 0
        try:
            return msgspec.convert(tree, Manifest)
        except UnicodeError:
            raise TilewrightError("it is not all Unicode text. Correct it.") from None


def find_base(folder: Path, manifest: Manifest) -> Base:
    places = [(_named(folder, manifest.base), _named(folder, manifest.keys))]
    with suppress(TilewrightError, msgspec.DecodeError, UnicodeError, RecursionError):
        local = msgspec.json.decode(read_file(folder / PRIVATE / LOCAL), type=_Local)
        if local.stands_for == manifest.base:
            places.append((Path(local.base), Path(local.keys) if local.keys else None))
    for cache, keys in places:
        if cache and is_cache(cache):
            return Base(cache, keys if keys and os.path.exists(keys) else None)  # noqa: PTH110 (never raises)
    raise BaseMovedError(folder, " ".join(str(places[0][0] or manifest.base)[:300].splitlines()))


def remember_base(folder: Path, manifest: Manifest, base: Base) -> None:
    local = _Local(VERSION, manifest.base, str(base.cache.absolute()), str(base.keys.absolute()) if base.keys else None)
    try:
        replace_file(private_folder(folder) / LOCAL, msgspec.json.encode(local) + b"\n")
    except (OSError, UnicodeError) as error:
        raise TilewrightError(f"Cannot write to {folder}: {error}. Make it writable.") from error


def is_cache(path: Path) -> bool:
    return bool(layouts.layout_of(path)) or layouts.is_archive(path)


def _named(folder: Path, name: str | None) -> Path | None:
    """Never a network share: merely looking would contact the host that the file names."""
    if not name or "\0" in name or PureWindowsPath(name).drive.startswith("\\\\"):
        return None
    return Path(os.path.normpath(folder.resolve() / name.replace("\\", "/")))
