"""The disk store's file names and byte layout: chains of sectors in the data file, and entries that point at them."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.errors import DamagedError
from tilewright.engine.osrs.cache.store import TABLES_INDEX
from tilewright.engine.osrs.layouts import STORE_STEM, names_in, number_in

SECTOR_BYTES = 520
ENTRY_BYTES = 6
NO_ENTRY = bytes(ENTRY_BYTES)

_INDEX_PREFIX = f"{STORE_STEM}.idx"
_MAX_U24 = 0xFFFFFF
# Group, position in the chain, then the next sector and the index in one word.
_HEADER, _WIDE_HEADER = struct.Struct(">HHI"), struct.Struct(">IHI")
# Chains are mostly consecutive, so one read fetches many sectors. The cap bounds the waste on a scattered one.
_READ_AHEAD_SECTORS = 64


class StoreFiles(Struct, frozen=True):
    """A store's names. In a 317 store, `idx0` lists the maps as a table would, so it is known here as index 255."""

    folder: Path
    legacy: bool = False

    @property
    def data(self) -> Path:
        return self.folder / (f"{STORE_STEM}.dat" if self.legacy else f"{STORE_STEM}.dat2")

    def index(self, index: int) -> Path:
        return self.folder / f"{_INDEX_PREFIX}{index % TABLES_INDEX if self.legacy else index}"

    def group_indexes(self) -> list[int]:
        """Those that have a file, apart from the tables'."""
        names = (name.removeprefix(_INDEX_PREFIX) for name in names_in(self.folder) if name.startswith(_INDEX_PREFIX))
        numbers = (number_in(name, "") for name in names)
        return [number for number in numbers if number is not None and self.legacy <= number < TABLES_INDEX]

    def tag(self, index: int) -> int:
        """How a sector's header names the index."""
        return index % TABLES_INDEX + 1 if self.legacy else index


def entry_at(entries: bytes | bytearray, group: int) -> bytes:
    return bytes(entries[group * ENTRY_BYTES : (group + 1) * ENTRY_BYTES]).ljust(ENTRY_BYTES, b"\0")


def put_entry(entries: bytearray, group: int, entry: bytes) -> None:
    end = (group + 1) * ENTRY_BYTES
    entries.extend(bytes(max(0, end - len(entries))))
    entries[end - ENTRY_BYTES : end] = entry


def split_entry(entry: bytes) -> tuple[int, int]:
    """The stored length and the first sector."""
    return divmod(int.from_bytes(entry), _MAX_U24 + 1)


def first_sectors(entries: bytes) -> Array:
    """By group, with 0 for an absent one."""
    rows = np.frombuffer(entries, [("high", ">u2"), ("low", ">u4")], len(entries) // ENTRY_BYTES)
    sectors: Array = rows["low"] & _MAX_U24
    return sectors


def count_entries_past(entries: bytes, data_size: int) -> int:
    """How many chains would begin beyond the end of the data file."""
    return int(np.count_nonzero(first_sectors(entries) >= max(1, -(-data_size // SECTOR_BYTES))))


def read_chain(
    read_at: Callable[[int, int], bytes], tag: int, group: int, length: int, sector: int, path: list[int] | None = None
) -> bytes:
    """Adds each of its sectors to `path`."""
    header = _HEADER if group <= 0xFFFF else _WIDE_HEADER
    payload_bytes = SECTOR_BYTES - header.size
    pieces = []
    block, block_start = b"", 0
    for position, remaining in enumerate(range(length, 0, -payload_bytes)):
        if sector == 0:
            raise DamagedError("its chain of sectors ends early")
        offset = sector * SECTOR_BYTES - block_start
        if not 0 <= offset < len(block):
            block_start, offset = sector * SECTOR_BYTES, 0
            block = read_at(block_start, min(-(-remaining // payload_bytes), _READ_AHEAD_SECTORS) * SECTOR_BYTES)
        end = offset + header.size + min(remaining, payload_bytes)
        if end > len(block):
            raise DamagedError("the file is cut short")
        found_group, found_position, link = header.unpack_from(block, offset)
        if found_group != group or found_position != position or link & 0xFF != tag:
            raise DamagedError(f"sector {sector:,} holds something else")
        pieces.append(block[offset + header.size : end])
        if path is not None:
            path.append(sector)
        sector = link >> 8
    return b"".join(pieces)


def relinked(sector: bytes, group: int, following: int) -> bytes:
    link = (_HEADER if group <= 0xFFFF else _WIDE_HEADER).size - 4
    return sector[:link] + following.to_bytes(3) + sector[link + 3 :]


class Appendix:
    """New chains, laid out to follow a data file of `data_size` bytes."""

    def __init__(self, files: StoreFiles, data_size: int) -> None:
        self._files = files
        self._data_size = data_size
        self.data = bytearray()

    def add(self, index: int, group: int, stored: bytes) -> bytes:
        """Lay out one chain and return its index entry."""
        header = _HEADER if group <= 0xFFFF else _WIDE_HEADER
        payload_bytes = SECTOR_BYTES - header.size
        end = self._data_size + len(self.data)
        first = max(1, -(-end // SECTOR_BYTES))
        count = -(-len(stored) // payload_bytes)
        if len(stored) > _MAX_U24:
            raise TilewrightError(f"Group {group} of index {index} packs to over 16 MiB, the most that a cache holds.")
        if first + count - 1 > _MAX_U24:
            raise TilewrightError(f"{self._files.data} has reached the format's limit of 8 GiB. Repack the cache.")
        self.data += bytes(first * SECTOR_BYTES - end)
        for position in range(count):
            following = first + position + 1 if position + 1 < count else 0
            self.data += header.pack(group, position, following << 8 | self._files.tag(index))
            # The last sector is padded too, because some readers insist on whole ones.
            self.data += stored[position * payload_bytes : (position + 1) * payload_bytes].ljust(payload_bytes, b"\0")
        return len(stored).to_bytes(3) + first.to_bytes(3)
