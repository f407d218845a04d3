"""JAG archives: named entries, compressed together or one by one."""

import bz2
import struct
from collections.abc import Mapping
from typing import NamedTuple

from tilewright.engine.osrs.cache.container import BZIP2_HEADER, bzip2_stream
from tilewright.engine.osrs.cache.errors import DamagedError

_SIZES_BYTES, _ENTRY_BYTES = 6, 10


class _Entry(NamedTuple):
    name_hash: int
    size: int
    stored: bytes


class JagArchive:
    def __init__(self, data: bytes) -> None:
        size, packed_size = _sizes(data, 0)
        self._whole = size != packed_size
        body = _unpacked(data[_SIZES_BYTES:], size) if self._whole else data[_SIZES_BYTES:]
        count = int.from_bytes(body[:2])
        at = 2 + count * _ENTRY_BYTES
        self._entries = []
        for row in range(2, at, _ENTRY_BYTES):
            size, packed_size = _sizes(body, row + 4)
            self._entries.append(_Entry(int.from_bytes(body[row : row + 4]), size, body[at : at + packed_size]))
            at += packed_size
        if at > len(body):
            raise DamagedError("it is too short for its entries")
        self._by_hash = {entry.name_hash: entry for entry in reversed(self._entries)}  # the first of a name wins

    def __contains__(self, name: str) -> bool:
        return _name_hash(name) in self._by_hash

    def __getitem__(self, name: str) -> bytes:
        if (entry := self._by_hash.get(_name_hash(name))) is None:
            raise DamagedError(f"it has no {name}")
        return entry.stored if self._whole else _unpacked(entry.stored, entry.size)

    def get(self, name: str) -> bytes:
        """Empty if it has no such entry."""
        return self[name] if name in self else b""  # noqa: SIM401 (this is that method)

    def packed_with(self, changes: Mapping[str, bytes]) -> bytes:
        """The archive with these entries replaced. The others keep their bytes and their order."""
        replaced = {
            _name_hash(name): _Entry(_name_hash(name), len(data), data if self._whole else bzip2_stream(data))
            for name, data in changes.items()
        }
        entries = [replaced.pop(entry.name_hash, entry) for entry in self._entries]
        rows = [
            entry.name_hash.to_bytes(4) + entry.size.to_bytes(3) + len(entry.stored).to_bytes(3) for entry in entries
        ]
        body = b"".join([struct.pack(">H", len(entries)), *rows, *(entry.stored for entry in entries)])
        packed = bzip2_stream(body) if self._whole else body
        if self._whole and len(packed) == len(body):
            packed += b"\0"  # equal sizes would mean the other form
        return len(body).to_bytes(3) + len(packed).to_bytes(3) + packed


def _name_hash(name: str) -> int:
    value = 0
    for byte in name.upper().encode():
        value = (61 * value + byte - 32) & 0xFFFFFFFF
    return value


def _sizes(data: bytes, at: int) -> tuple[int, int]:
    if at + _SIZES_BYTES > len(data):
        raise DamagedError("it is cut short")
    return int.from_bytes(data[at : at + 3]), int.from_bytes(data[at + 3 : at + 6])


def _unpacked(stream: bytes, size: int) -> bytes:
    try:
        data = bz2.BZ2Decompressor().decompress(BZIP2_HEADER + stream, size + 1)
    except OSError as error:
        raise DamagedError(f"it does not decompress ({error})") from error
    if len(data) != size:
        raise DamagedError(f"it does not unpack to the {size:,} bytes that it claims")
    return data
