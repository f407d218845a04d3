"""The shapes in which servers and tools keep XTEA keys. Each reader raises ValueError to say what it expected."""

import reprlib
import struct
from collections.abc import Iterable
from functools import cache

from tilewright.engine.osrs.cache.names import name_hash, region_name_hashes
from tilewright.engine.osrs.cache.xtea import Key

_REGION_COUNT = 1 << 16
_KEY = struct.Struct(">4i")
_TABLE_SIDE = 128


def json_keys(document: object) -> dict[int, Key]:
    if isinstance(document, dict):
        entries = [(reprlib.repr(region), {"region": region, "key": key}) for region, key in document.items()]
    elif isinstance(document, list):
        entries = [(str(number), entry) for number, entry in enumerate(document, 1)]
    else:
        raise _unexpected("a list of entries, or an object of keys by region", document)

    keys = {}
    for label, entry in entries:
        try:
            if not isinstance(entry, dict):
                raise _unexpected('an object such as {"mapsquare": 12850, "key": [1, 2, 3, 4]}', entry)
            words = entry.get("key", entry.get("keys"))
            region, key = _region_of(entry), _key_of(words, 'a "key" or "keys" list of four 32-bit integers')
        except ValueError as error:
            raise ValueError(f"entry {label}: {error}") from None
        if region is not None and any(key):
            keys[region] = key
    return keys


def text_keys(files: Iterable[tuple[int, bytes]]) -> dict[int, Key]:
    """From the region in the name of each file, and its content. Dumps leave a file empty where they have no key."""
    keys = {}
    for region, data in files:
        try:
            if words := data.decode("utf-8-sig", "replace").replace(",", " ").split():
                keys[_region_of({"region": region}) or 0] = _key_of(words, "four lines with a 32-bit integer each")
        except ValueError as error:
            raise ValueError(f"{region}.txt: {error}") from None
    return keys


def binary_keys(data: bytes) -> dict[int, Key]:
    if len(data) == _TABLE_SIDE**2 * _KEY.size:
        return {at // _TABLE_SIDE << 8 | at % _TABLE_SIDE: key for at, key in enumerate(_KEY.iter_unpack(data))}
    # A size may suit both kinds of record, but only one way gives region ids.
    for record in (struct.Struct(">I16s"), struct.Struct(">H16s")):
        if data and len(data) % record.size == 0:
            keys = {region: _KEY.unpack(key) for region, key in record.iter_unpack(data)}
            if max(keys) < _TABLE_SIDE << 8:
                return keys
    raise ValueError("expected records of a region id in 2 or 4 bytes and a key in 16, or 128 x 128 keys")


def _region_of(entry: dict[str, object]) -> int | None:
    """None for an entry that says it does not know, or that names something other than a region."""
    for field in ("mapsquare", "region"):
        if (given := entry.get(field)) is not None:
            region = _as_integer(given)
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


def _key_of(words: object, expected: str) -> Key:
    words = list(map(_as_integer, words)) if isinstance(words, list) else words
    if not (
        isinstance(words, list)
        and len(words) == 4
        and all(type(word) is int and -(1 << 31) <= word < 1 << 32 for word in words)
    ):
        raise _unexpected(expected, words)
    first, second, third, fourth = map(_signed, words)
    return first, second, third, fourth


@cache
def _regions_by_name_hash() -> dict[int, int]:
    return {hashed: region for region, hashed in enumerate(region_name_hashes("l").tolist())}


def _as_integer(value: object) -> object:
    """Scripts and spreadsheets also write 7 as "7" or 7.0."""
    if isinstance(value, str) and len(value) < 12 and value.removeprefix("-").isdecimal():
        return int(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _signed(word: int) -> int:
    return (word + (1 << 31)) % (1 << 32) - (1 << 31)


def _unexpected(expected: str, found: object) -> ValueError:
    return ValueError(f"expected {expected}, found {'nothing' if found is None else reprlib.repr(found)}")
