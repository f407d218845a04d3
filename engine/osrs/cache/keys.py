"""Key files: the XTEA key of each region, in the JSON shapes that servers and tools use."""

import fnmatch
import reprlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import parse_json
from tilewright.engine.osrs.cache.names import name_hash, region_name_hashes
from tilewright.engine.osrs.cache.xtea import Key

MAX_KEY_FILE_BYTES = 16 << 20  # room for every possible region in the wordiest dialect

USUAL_KEY_FILE = "xteas.json"
_USUAL_NAMES = (USUAL_KEY_FILE, "keys.json", "xtea.json", "region_keys.json", "regionkeys.json")
_LOOSE_PATTERNS = ("*xtea*.json", "keys[-_ ]*.json")
_REGION_COUNT = 1 << 16


def find_key_file(folder: Path) -> Path | None:
    """A key file in the folder or, failing that, beside it."""
    for place in (folder, folder.resolve().parent):
        try:
            files = {path.name.lower(): path for path in sorted(place.glob("*.[jJ][sS][oO][nN]"))}
            for pattern in _USUAL_NAMES + _LOOSE_PATTERNS:
                for name in fnmatch.filter(files, pattern):
                    if files[name].is_file():
                        return files[name]
        except OSError:
            continue  # being allowed into a cache does not mean being allowed to list what is round it
    return None


class KeyFile(NamedTuple):
    keys: dict[int, Key]  # by region, in signed words. All-zero keys mean "not encrypted" and are left out
    data: bytes | None  # kept, so that a copy of the cache gets the keys that are in use


def read_key_file(path: Path | None) -> KeyFile:
    if path is None:
        return KeyFile({}, None)
    data = _load(path)
    return KeyFile(_keys_in(parse_json(data, str(path)), path), data)


def _keys_in(document: object, path: Path) -> dict[int, Key]:
    if isinstance(document, dict):
        entries = [(reprlib.repr(region), {"region": region, "key": key}) for region, key in document.items()]
    elif isinstance(document, list):
        entries = [(str(number), entry) for number, entry in enumerate(document, 1)]
    else:
        raise TilewrightError(f"{path} is not a key file: expected a list of entries, or an object of keys by region.")

    keys = {}
    for label, entry in entries:
        try:
            if not isinstance(entry, dict):
                raise _unexpected('an object such as {"mapsquare": 12850, "key": [1, 2, 3, 4]}', entry)
            region, key = _region_of(entry), _key_of(entry)
        except ValueError as error:
            raise TilewrightError(f"{path}, entry {label}: {error}.") from None
        if region is not None and any(key):
            keys[region] = key
    return keys


def _load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_KEY_FILE_BYTES + 1)
    except OSError as error:
        raise TilewrightError(f"Cannot read the key file {path}: {error.strerror}.") from error
    if len(data) > MAX_KEY_FILE_BYTES:
        raise TilewrightError(f"{path} is over {MAX_KEY_FILE_BYTES >> 20} MiB, too large to be a key file.")
    return data


def _region_of(entry: dict[str, object]) -> int | None:
    """None for an entry that says it does not know, or that names something other than a region."""
    for field in ("mapsquare", "region"):
        if (given := entry.get(field)) is not None:
            region = int(given) if isinstance(given, str) and given.isdecimal() else given
            if type(region) is not int or not 0 <= region < _REGION_COUNT:
                raise _unexpected(f"a region id from 0 to {_REGION_COUNT - 1}", given)
            return region
    if isinstance(name := entry.get("name"), str):
        return _regions_by_name_hash().get(name_hash(name[:16]))
    if isinstance(hashed := entry.get("name_hash"), int):
        return _regions_by_name_hash().get(_signed(hashed))
    if "mapsquare" in entry:
        return None
    raise _unexpected('a "mapsquare" or "region" field', entry)


def _key_of(entry: dict[str, object]) -> Key:
    words = entry.get("key", entry.get("keys"))
    if not (
        isinstance(words, list)
        and len(words) == 4
        and all(type(word) is int and -(1 << 31) <= word < 1 << 32 for word in words)
    ):
        raise _unexpected('a "key" or "keys" list of four 32-bit integers', words)
    first, second, third, fourth = map(_signed, words)
    return first, second, third, fourth


@cache
def _regions_by_name_hash() -> dict[int, int]:
    return {hashed: region for region, hashed in enumerate(region_name_hashes("l").tolist())}


def _signed(word: int) -> int:
    return (word + (1 << 31)) % (1 << 32) - (1 << 31)


def _unexpected(expected: str, found: object) -> ValueError:
    return ValueError(f"expected {expected}, found {'nothing' if found is None else reprlib.repr(found)}")
