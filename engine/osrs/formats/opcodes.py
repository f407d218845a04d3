"""Definitions stored as opcodes with payloads, read through a table of one handler for each opcode."""

import re
import struct
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from tilewright.engine.errors import TilewrightError

Fields: TypeAlias = dict[str, Any]
# Given the data and a payload's offset, a handler stores what it wants and returns the offset after the payload.
# It need not check bounds, because read_fields deals with running off the end.
Handler: TypeAlias = Callable[[Fields, bytes, int], int]
Table: TypeAlias = Mapping[int, Handler]

# Enough that a few damaged or foreign definitions cannot decide the layout of a whole cache.
_DECISIVE_LEAD = 8


def read_fields(data: bytes, table: Table) -> tuple[Fields, bool]:
    """The fields read, and whether the closing opcode was reached and was the last byte."""
    fields: Fields = {}
    at = 0
    try:
        while opcode := data[at]:
            at = table[opcode](fields, data, at + 1)
    except (LookupError, ValueError, struct.error):
        return fields, False
    return fields, at == len(data) - 1


def read_some_fields(data: bytes, table: Table) -> Fields:
    """The fields that came before any trouble. Raises if there was trouble and none did."""
    fields, complete = read_fields(data, table)
    if not complete and not fields:
        raise TilewrightError("the definition has an unknown opcode or the wrong length")
    return fields


def likeliest_layout(files: Iterable[bytes], tables: Sequence[Table], disputed: Collection[int]) -> int:
    """Which of several tables, differing in the disputed opcodes, reads most files cleanly; of equals, the first.

    One file can read cleanly in two ways with different results, so no file is judged alone.
    """
    votes = [0] * len(tables)
    for data in filter(re.compile(b"[%s]" % re.escape(bytes(disputed))).search, files):
        votes = [count + read_fields(data, table)[1] for count, table in zip(votes, tables, strict=True)]
        *_, second, first = sorted(votes)
        if first - second == _DECISIVE_LEAD:
            break
    return votes.index(max(votes))


def read_text(data: bytes, at: int) -> tuple[str, int]:
    end = data.index(0, at)
    raw = data[at:end]
    return raw.decode() if raw.isascii() else raw.decode("cp1252", "replace").replace("\ufffd", "?"), end + 1


def constants(**values: object) -> Handler:
    def handle(fields: Fields, data: bytes, at: int) -> int:
        fields.update(values)
        return at

    return handle


def number(name: str, layout: str, factor: int = 1) -> Handler:
    codec = struct.Struct(">" + layout)
    unpack, size = codec.unpack_from, codec.size

    def handle(fields: Fields, data: bytes, at: int) -> int:
        fields[name] = unpack(data, at)[0] * factor
        return at + size

    return handle


def colour(name: str) -> Handler:
    def handle(fields: Fields, data: bytes, at: int) -> int:
        fields[name] = data[at] << 16 | data[at + 1] << 8 | data[at + 2]
        return at + 3

    return handle


def skip(size: int) -> Handler:
    return lambda fields, data, at: at + size


def skip_text(after: int = 0) -> Handler:
    """Skips `after` bytes and then a text."""
    return lambda fields, data, at: data.index(0, at + after) + 1


def skip_list(item_size: int, after: int = 0) -> Handler:
    """Skips `after` bytes, a one-byte count and that many items."""
    return lambda fields, data, at: at + after + 1 + data[at + after] * item_size
