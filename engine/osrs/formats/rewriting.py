"""Taking the era's definitions apart into opcodes and payloads, and putting them together as Old School files."""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from tilewright.engine.osrs.formats.opcodes import Handler, Table

TEXT_END = 10

Rewrites: TypeAlias = Mapping[int, Callable[[bytes], bytes]]
"""By opcode, what to write in place of it and its payload. Other opcodes are copied."""


def skip_line(after: int = 0) -> Handler:
    """Skips `after` bytes and then a text."""
    return lambda fields, data, at: data.index(TEXT_END, at + after) + 1


def drop(part: bytes) -> bytes:
    return b""


def end_with_zero(part: bytes) -> bytes:
    return part[:-1].replace(b"\0", b"") + b"\0"


def parts_of(data: bytes, table: Table, at: int = 0) -> list[bytes]:
    """Each opcode with its payload, as far as they can be read. A whole definition ends with the part b"\\0"."""
    parts: list[bytes] = []
    try:
        while opcode := data[at]:
            end = table[opcode]({}, data, at + 1)
            if end > len(data):
                return parts
            parts.append(data[at:end])
            at = end
    except (LookupError, ValueError, struct.error):
        return parts
    return [*parts, b"\0"]


def is_whole(parts: Sequence[bytes]) -> bool:
    return bool(parts) and parts[-1] == b"\0"


def rewritten(parts: Sequence[bytes], rewrites: Rewrites) -> bytes:
    return b"".join([rewrites[part[0]](part) if part[0] in rewrites else part for part in parts])


def counted_list(data: bytes, table: Table, at: int = 0) -> tuple[list[list[bytes]], int]:
    """Definitions that follow a count, and where they end. Nothing after an unknown opcode can be found."""
    definitions = []
    count = int.from_bytes(data[at : at + 2])
    at += 2
    for _ in range(count):
        definitions.append(parts := parts_of(data, table, at))
        if not is_whole(parts):
            return definitions, len(data)
        at += sum(map(len, parts))
    return definitions, at


class Translated(Mapping[int, bytes]):
    """Files with ids from 0, each made when it is asked for."""

    def __init__(self, count: int, make: Callable[[int], bytes]) -> None:
        self._ids, self._make = range(count), make

    def __getitem__(self, file_id: int) -> bytes:
        if file_id not in self:
            raise KeyError(file_id)
        return self._make(file_id)

    def __contains__(self, file_id: object) -> bool:
        return isinstance(file_id, int | np.integer) and int(file_id) in self._ids

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
