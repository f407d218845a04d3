"""RuneLite's flatcache: a text file for each index, with its groups in base64. It is only read."""

import binascii
import zlib
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NoReturn

import numpy as np
from msgspec import Struct, field

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import container
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.cache.errors import RESTORE_ADVICE, DamagedError
from tilewright.engine.osrs.cache.reference_table import LENGTHS, Listing, ReferenceTable, encode_table
from tilewright.engine.osrs.cache.store import TABLES_INDEX
from tilewright.engine.osrs.layouts import FLATCACHE_SUFFIX, names_in, number_in

_WORD = 0xFFFFFFFF
_CONTENTS = b"contents="


class _Index(Struct):
    table: ReferenceTable = field(default_factory=lambda: ReferenceTable.empty(named=False))
    crc: int = 0  # of the table's container, as the server had it
    contents: dict[int, tuple[int, int]] = field(default_factory=dict)  # offset and length, by group


class FlatcacheStore:
    """An index is scanned when it is first used, and its groups stay in the file until they are asked for."""

    fingerprint = None

    def __init__(self, folder: Path) -> None:
        self.data_path = folder
        numbers = (number_in(name, FLATCACHE_SUFFIX) for name in names_in(folder))
        self._numbers = sorted(number for number in numbers if number is not None and number < TABLES_INDEX)
        self._indexes: dict[int, _Index] = {}

    def read(self, index: int, group: int) -> bytes | None:
        if index == TABLES_INDEX:
            if group not in self._numbers:
                return None
            return container.pack(encode_table(self._index(group).table), container.UNCOMPRESSED)
        if (place := self._index(index).contents.get(group)) is None:
            return None
        with self._path(index).open("rb") as file:
            file.seek(place[0])
            try:
                return binascii.a2b_base64(file.read(place[1]))
            except binascii.Error as error:
                raise DamagedError(f"its contents are not base64 ({error})") from error

    def stored_groups(self, index: int) -> Array:
        return np.array(self._numbers if index == TABLES_INDEX else sorted(self._index(index).contents), np.int64)

    def locked(self) -> NoReturn:
        raise TilewrightError(f"{self.data_path} is a flatcache, which is only read. Use Save as to get a disk store.")

    def commit(self, *_: object) -> NoReturn:
        self.locked()

    settle = take_back = compact = commit

    def pending_beside(self) -> dict[str, bytes | None]:
        return {}

    def copy_into(self, folder: Path) -> None:
        """As a disk store, whose groups need version trailers."""
        contents = {}
        for number in self._numbers:
            index = self._index(number)
            groups = index.table.groups.copy()
            for row, (group, version) in enumerate(groups[["id", "version"]].tolist()):
                with suppress(DamagedError):  # left out, as if it had never been downloaded
                    if stored := self.read(number, group):
                        packed = container.without_trailer(stored)
                        contents[number, group] = packed + (stored[len(packed) :] or (version & 0xFFFF).to_bytes(2))
                        groups["lengths"][row] = len(packed), container.unpacked_length(packed)
            contents[TABLES_INDEX, number] = _original_table(replace(index.table, groups=groups), index.crc)
        DiskStore.create(folder, contents)

    def close(self) -> None:
        """No file stays open."""

    def _path(self, index: int) -> Path:
        return self.data_path / f"{index}{FLATCACHE_SUFFIX}"

    def _index(self, number: int) -> _Index:
        if number not in self._indexes:
            self._indexes[number] = _scan(self._path(number)) if number in self._numbers else _Index()
        return self._indexes[number]


def _original_table(table: ReferenceTable, crc: int) -> bytes:
    """The text leaves out the table's compression and whether it held lengths, but its checksum can tell."""
    tables = (encode_table(replace(table, flags=table.flags | flag)) for flag in (0, LENGTHS))
    compressions = container.GZIP, container.BZIP2, container.UNCOMPRESSED
    candidates = [container.pack(*choice) for choice in product(tables, compressions)]
    return next((packed for packed in candidates if zlib.crc32(packed) == crc), candidates[0])


def _scan(path: Path) -> _Index:
    header: dict[bytes, bytes] = {}
    groups: list[tuple[dict[bytes, bytes], list[bytes]]] = []
    places: dict[int, tuple[int, int]] = {}
    fields, offset = header, 0
    try:
        with path.open("rb", buffering=1 << 20) as file:
            for line in file:
                if line.startswith(_CONTENTS):
                    places[int(fields[b"id"])] = offset + len(_CONTENTS), len(line) - len(_CONTENTS)
                else:
                    name, _, value = line.partition(b"=")
                    if name == b"id":
                        groups.append((fields := {}, []))
                    if name == b"file":
                        groups[-1][1].append(value)
                    else:
                        fields[name.lstrip(b"\xef\xbb\xbf")] = value
                offset += len(line)
        empty = ReferenceTable.empty(named=header[b"named"].strip() == b"true")
        table = replace(empty, protocol=int(header[b"protocol"]), version=int(header[b"revision"]) & _WORD)
        if table.protocol not in (5, 6, 7):
            raise ValueError(f"protocol {table.protocol} is unknown")
        return _Index(table.with_groups([_listing(*group) for group in groups]), int(header[b"crc"]) & _WORD, places)
    except (LookupError, ValueError, OverflowError) as error:
        reason = f"a {error.args[0].decode()}= line is missing" if isinstance(error, KeyError) else "a line is garbled"
        raise TilewrightError(f"{path} is not a whole flatcache file: {reason}. {RESTORE_ADVICE}") from error


def _listing(fields: dict[bytes, bytes], file_lines: list[bytes]) -> Listing:
    files = sorted((int(id_), int(name)) for id_, name in (line.split(b"=") for line in file_lines))
    crc, version = int(fields[b"crc"]) & _WORD, int(fields[b"revision"]) & _WORD
    return Listing(int(fields[b"id"]), int(fields[b"namehash"]), crc, 0, (0, 0), version, files)
