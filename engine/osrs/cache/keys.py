"""Finding and reading the keys of a cache's regions."""

import difflib
import fnmatch
import io
import lzma
import os
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import parse_json
from tilewright.engine.osrs.cache.cache import USUAL_KEY_FILE, Cache
from tilewright.engine.osrs.cache.key_dialects import binary_keys, json_keys, text_keys
from tilewright.engine.osrs.cache.names import region_name_hashes
from tilewright.engine.osrs.cache.xtea import Key
from tilewright.engine.osrs.layouts import Layout, names_in, number_in

MAX_KEY_FILE_BYTES = 16 << 20  # room for every possible region in the wordiest dialect

_PATTERNS = (
    *(USUAL_KEY_FILE, "keys.json", "xtea.json", "region_keys.json", "regionkeys.json"),
    *("*xtea*.json", "keys[-_ ]*.json", "keys.zip", "xteas.dat", "xteas.bin"),
)
_FOLDERS = ("keys", "xteas", "xtea")
_BINARY_SUFFIXES = (".dat", ".bin", ".mcx")
_MAX_TEXT_BYTES = 256
_MAPS = 5
_MOST_KEYS_TRIED = 200
_DIALECTS = (
    'Key files are JSON such as [{"mapsquare": 12850, "key": [1, 2, 3, 4]}], a folder or zip of files such as '
    "12850.txt, or a binary .dat."
)


class KeyFile(NamedTuple):
    keys: dict[int, Key]  # by region, in signed words. All-zero keys mean "not encrypted" and are left out
    data: bytes | None  # as JSON, so that a copy of the cache gets the keys that are in use


def keys_of(cache: Cache, named: Path | None) -> KeyFile:
    """From the file that the user named, or else from one in or beside the cache, if its kind is ever encrypted."""
    if named is None and cache.layout is not Layout.LEGACY and cache.is_named(_MAPS):
        named = find_key_file(cache.folder) or find_key_file(cache.path)
    return read_key_file(named, cache)


def find_key_file(path: Path) -> Path | None:
    """Keys in a folder or, failing that, beside it. Of several that are as usual, the one named most like it."""
    for place in (path, path.resolve().parent):
        entries = {name.lower(): place / name for name in names_in(place)}
        for pattern in _PATTERNS:
            names = [name for name in fnmatch.filter(entries, pattern) if os.path.isfile(entries[name])]  # noqa: PTH113
            if names:
                return entries[difflib.get_close_matches(path.name.lower(), names, 1, 0)[0]]
        for folder in (entries[name] for name in _FOLDERS if name in entries):
            if any(_region_in(name) is not None for name in names_in(folder)):
                return folder
    return None


def read_key_file(path: Path | None, cache: Cache | None = None) -> KeyFile:
    """With its cache, a JSON object may also give keys by group id."""
    if path is None:
        return KeyFile({}, None)
    data = None
    try:
        if os.path.isdir(path) or path.suffix.lower() == ".zip" or _region_in(path.name) is not None:  # noqa: PTH112
            keys = text_keys(_text_files(path))
        elif path.suffix.lower() in _BINARY_SUFFIXES:
            keys = binary_keys(_load(path))
        else:
            keys = json_keys(document := _parse(data := _load(path), path))
            if cache and isinstance(document, dict) and (by_region := _from_group_ids(keys, cache)):
                keys, data = by_region, None
    except ValueError as error:
        raise TilewrightError(f"{path} is not a key file that Tilewright knows: {error}.\n{_DIALECTS}") from None
    keys = {region: key for region, key in keys.items() if any(key)}
    return KeyFile(keys, data or msgspec.json.encode([{"mapsquare": id_, "key": key} for id_, key in keys.items()]))


def _parse(data: bytes, path: Path) -> object:
    try:
        return parse_json(data, str(path))
    except TilewrightError as error:
        raise TilewrightError(f"{error}\n{_DIALECTS}") from error


def _from_group_ids(keys: dict[int, Key], cache: Cache) -> dict[int, Key] | None:
    """The same keys by region, if their numbers turn out to be the groups that they open."""
    groups = cache.find_all(_MAPS, region_name_hashes("l")).tolist()
    regions = {group: region for region, group in enumerate(groups)}
    for number in [number for number in keys if number in regions][:_MOST_KEYS_TRIED]:
        if _opens(cache, number, keys[number]) and not _opens(cache, groups[number], keys[number]):
            return {regions[group]: key for group, key in keys.items() if group in regions}
    return None


def _opens(cache: Cache, group: int, key: Key) -> bool:
    with suppress(TilewrightError):
        return cache.working_key(_MAPS, group, key) is not None
    return False


def _region_in(name: str) -> int | None:
    return number_in(PureWindowsPath(name).name.lower(), ".txt")


def _text_files(path: Path) -> list[tuple[int, bytes]]:
    if path.suffix.lower() == ".zip" and not path.is_dir():
        files = _zipped_text_files(path)
    else:
        paths = [path / name for name in names_in(path)] if path.is_dir() else [path]
        files = [(id_, _load(file, _MAX_TEXT_BYTES)) for file in paths if (id_ := _region_in(file.name)) is not None]
    if not files:
        raise ValueError("expected files named by region id")
    return files


def _zipped_text_files(path: Path) -> list[tuple[int, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(_load(path))) as archive:
            names = [(id_, name) for name in archive.namelist() if (id_ := _region_in(name)) is not None]
            return [(id_, archive.open(name).read(_MAX_TEXT_BYTES)) for id_, name in names]
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError) as error:
        raise ValueError(f"expected a whole zip archive ({error})") from error


def _load(path: Path, limit: int = MAX_KEY_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise TilewrightError(f"Cannot read the key file {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise TilewrightError(f"{path} is over {limit:,} bytes, too large to be a key file.")
    return data
