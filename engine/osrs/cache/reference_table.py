"""The reference table of an index: which groups and files it has, with their names, checksums and versions."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, spans, starts_of
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.errors import DamagedError
from tilewright.engine.osrs.cache.names import find_hashes

NAMES, DIGESTS, LENGTHS, PLAIN_CHECKSUMS = 1, 2, 4, 8
_ALL_FLAGS = NAMES | DIGESTS | LENGTHS | PLAIN_CHECKSUMS
_DIGEST_BYTES = 64

_GROUP = np.dtype(
    [
        ("id", np.int64),
        ("name_hash", np.int32),
        ("crc", np.uint32),
        ("plain_crc", np.uint32),
        ("lengths", np.uint32, 2),
        ("version", np.uint32),
        ("file_count", np.int64),
    ]
)
_FILE = np.dtype([("id", np.int64), ("name_hash", np.int32)])


class Listing(NamedTuple):
    """What a table says about one group. The fields follow `_GROUP`."""

    id: int
    name_hash: int
    crc: int
    plain_crc: int
    lengths: tuple[int, int]  # packed, unpacked
    version: int
    files: Sequence[tuple[int, int]]  # id and name hash, ascending


@dataclass(frozen=True, eq=False)
class ReferenceTable:
    protocol: int
    version: int
    flags: int
    groups: Array  # `_GROUP` records in ascending id
    files: Array  # `_FILE` records, group after group

    @classmethod
    def empty(cls, *, named: bool) -> "ReferenceTable":
        return cls(6, 0, NAMES if named else 0, np.zeros(0, _GROUP), np.zeros(0, _FILE))

    @property
    def named(self) -> bool:
        return bool(self.flags & NAMES)

    @cached_property
    def group_ids(self) -> Array:
        ids: Array = self.groups["id"].copy()
        ids.flags.writeable = False
        return ids

    @cached_property
    def crcs(self) -> list[int]:
        crcs: list[int] = self.groups["crc"].tolist()
        return crcs

    def row_of(self, group: int) -> int | None:
        ids = self._id_view
        row = bisect_left(ids, group)
        return row if row < len(ids) and ids[row] == group else None

    def files_of(self, row: int) -> Array:
        start = self._file_starts[row]
        return self.files[start : start + self.groups["file_count"][row]]

    def find_all(self, name_hashes: Array) -> Array:
        """The group id for each hash, or -1."""
        return find_hashes(name_hashes, self.groups["name_hash"], self.group_ids if self.named else self.group_ids[:0])

    def with_groups(self, listings: Sequence[Listing], without: Collection[int] = ()) -> "ReferenceTable":
        """A copy with these groups added or replaced, and the ids in `without` dropped."""
        new_groups = np.array([(*listing[:-1], len(listing.files)) for listing in listings], _GROUP)
        new_files = np.array([file for listing in listings for file in listing.files], _FILE)
        groups = np.concatenate([self.groups, new_groups])
        files = np.concatenate([self.files, new_files])
        kept = np.ones(len(groups), bool)
        kept[: len(self.groups)] = ~np.isin(self.group_ids, [*new_groups["id"], *without])
        rows = np.flatnonzero(kept)[np.argsort(groups["id"][kept])]
        counts = groups["file_count"]
        return replace(self, groups=groups[rows], files=files[spans(starts_of(counts)[rows], counts[rows])])

    @cached_property
    def _id_view(self) -> memoryview:
        return self.group_ids.data

    @cached_property
    def _file_starts(self) -> Array:
        return starts_of(self.groups["file_count"])


def decode_table(data: bytes) -> ReferenceTable:
    columns = _Columns(data)
    protocol = int(columns.take("u1", 1)[0])
    if protocol not in (5, 6, 7):
        raise DamagedError(f"it has protocol {protocol}, and only 5 to 7 are known")
    version = int(columns.take(">u4", 1)[0]) if protocol >= 6 else 0
    flags = int(columns.take("u1", 1)[0])
    if flags & ~_ALL_FLAGS:
        raise DamagedError(f"it has unknown flags ({flags:#04x})")

    count = int(columns.numbers(protocol, 1)[0])
    columns.require(count * 12)  # the least that a group takes: id, CRC, version and file count
    id_steps = columns.numbers(protocol, count)
    if not id_steps[1:].all():
        raise DamagedError("it lists a group twice")
    groups = np.zeros(count, _GROUP)
    groups["id"] = np.cumsum(id_steps)
    if flags & NAMES:
        groups["name_hash"] = columns.take(">i4", count)
    groups["crc"] = columns.take(">u4", count)
    if flags & PLAIN_CHECKSUMS:
        groups["plain_crc"] = columns.take(">u4", count)
    if flags & DIGESTS:
        columns.take("u1", count * _DIGEST_BYTES)
    if flags & LENGTHS:
        groups["lengths"] = columns.take(">u4", 2 * count).reshape(count, 2)
    groups["version"] = columns.take(">u4", count)
    groups["file_count"] = file_counts = columns.numbers(protocol, count)

    running = np.concatenate([[0], np.cumsum(columns.numbers(protocol, int(file_counts.sum())))])
    files = np.zeros(len(running) - 1, _FILE)
    files["id"] = running[1:] - np.repeat(running[starts_of(file_counts)], file_counts)
    if flags & NAMES:
        files["name_hash"] = columns.take(">i4", len(files))
    return ReferenceTable(protocol, version, flags, groups, files)


def encode_table(table: ReferenceTable) -> bytes:
    if table.flags & DIGESTS:
        raise TilewrightError(
            "This cache's reference table holds Whirlpool digests, which Old School does not use and Tilewright "
            "cannot write. Repack the cache without them, then save again."
        )
    protocol, groups, files = table.protocol, table.groups, table.files
    file_counts = groups["file_count"]
    file_steps = np.diff(files["id"], prepend=0)
    first_files = starts_of(file_counts)[file_counts > 0]
    file_steps[first_files] = files["id"][first_files]

    def column(values: Array, flag: int | None = None) -> bytes:
        return values.astype(">u4").tobytes() if flag is None or table.flags & flag else b""

    return b"".join(
        [
            bytes([protocol]),
            table.version.to_bytes(4) if protocol >= 6 else b"",
            bytes([table.flags]),
            _encode_numbers(protocol, np.array([len(groups)])),
            _encode_numbers(protocol, np.diff(groups["id"], prepend=0)),
            column(groups["name_hash"], NAMES),
            column(groups["crc"]),
            column(groups["plain_crc"], PLAIN_CHECKSUMS),
            column(groups["lengths"], LENGTHS),
            column(groups["version"]),
            _encode_numbers(protocol, file_counts),
            _encode_numbers(protocol, file_steps),
            column(files["name_hash"], NAMES),
        ]
    )


def _encode_numbers(protocol: int, values: Array) -> bytes:
    if protocol < 7:
        if values.max(initial=0) > 0xFFFF:
            raise TilewrightError(f"A reference table of protocol {protocol} holds no id or count above 65,535.")
        return values.astype(">u2").tobytes()
    words = np.column_stack([values >> 16 | 0x8000, values & 0xFFFF])
    needed = np.column_stack([values > 0x7FFF, np.ones(len(values), bool)])
    return bytes(words[needed].astype(">u2"))


class _Columns:
    """Reads whole columns, checking each count against the bytes left before anything is allocated."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset = 0

    def require(self, length: int) -> None:
        if length > len(self._data) - self._offset:
            raise DamagedError("it is too short for the groups and files that it counts")

    def take(self, kind: str, count: int) -> Array:
        self.require(np.dtype(kind).itemsize * count)
        values: Array = np.frombuffer(self._data, kind, count, self._offset)
        self._offset += values.nbytes
        return values

    def numbers(self, protocol: int, count: int) -> Array:
        """Ids or counts: one 16-bit word each, or in protocol 7 two where the first has its top bit set."""
        start = self._offset
        words = self.take(">u2", count)
        if protocol < 7 or words.max(initial=0) < 0x8000:
            return words.astype(np.int64)

        words = np.frombuffer(self._data, ">u2", min(2 * count, (len(self._data) - start) // 2), start)
        places = np.arange(len(words), dtype=np.int32)
        # A word without the top bit always ends a number, so after it the words that have one pair up.
        last_plain = np.maximum.accumulate(np.where(words < 0x8000, places, -1))
        opens_pair = (places - last_plain) % 2 == 1
        ends = np.flatnonzero(~opens_pair)[:count]
        if len(ends) < count:
            raise DamagedError("it ends in the middle of its ids")
        self._offset = start + 2 * (int(ends[-1]) + 1)
        high_halves = np.where(np.diff(ends, prepend=-1) == 2, words[ends - 1] & 0x7FFF, 0).astype(np.int64)
        return high_halves << 16 | words[ends]
