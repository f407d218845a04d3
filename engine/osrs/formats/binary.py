"""Big-endian reading and writing in which every failure is a TilewrightError."""

import struct
from typing import Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError


class Reader:
    """A cursor over bytes."""

    def __init__(self, data: bytes, offset: int = 0) -> None:
        self.data = data
        self.offset = offset

    def take(self, count: int) -> bytes:
        start = self.offset
        self.offset += count
        if start < 0 or self.offset > len(self.data):
            raise TilewrightError("the data is cut short")
        return self.data[start : self.offset]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(">" + layout, self.take(struct.calcsize(">" + layout)))

    def u8(self) -> int:
        return self.take(1)[0]

    def u16(self) -> int:
        return int.from_bytes(self.take(2))

    def signed_smart(self) -> int:
        first = self.u8()
        return first - 64 if first < 128 else (first << 8 | self.u8()) - 0xC000

    def expect_end(self) -> None:
        if self.offset != len(self.data):
            raise TilewrightError(f"{len(self.data) - self.offset} bytes are left over at the end")


def pack(layout: str, *values: int) -> bytes:
    try:
        return struct.pack(">" + layout, *values)
    except struct.error as error:
        raise TilewrightError(f"a value does not fit its field: {error}") from error


def pack_rgb(rgb: int) -> bytes:
    return pack("BH", rgb >> 16, rgb & 0xFFFF)


def pack_signed_smart(value: int) -> bytes:
    if not -16384 <= value < 16384:
        raise TilewrightError(f"the value {value} is outside -16384..16383")
    return pack("B", value + 64) if -64 <= value < 64 else pack("H", value + 0xC000)


def pack_text(text: str) -> bytes:
    if "\0" in text:
        raise TilewrightError(f"the text {text!r} holds a zero character")
    try:
        return text.encode("cp1252") + b"\0"
    except UnicodeEncodeError as error:
        raise TilewrightError(f"the text {text!r} has characters outside Windows-1252") from error


def require_range(what: str, values: Array, lowest: int, highest: int) -> None:
    if values.size and (values.min() < lowest or values.max() > highest):
        outlier = values.min() if values.min() < lowest else values.max()
        raise TilewrightError(f"{what} {outlier} is outside {lowest}..{highest}")


def second_halves(opens_pair: Array) -> Array:
    """Which units of a stream belong to the unit before them.

    `opens_pair` marks the units that, when they start an item, take the next unit with them. A run of marks always
    begins on an item, so its first, third, fifth... are the true openers. The marks become the bits of one integer,
    where adding 1 at the start of a run clears the whole run: that sorts all runs by the parity of their start at once.
    """
    size = len(opens_pair) // 8 + 1
    marks = int.from_bytes(np.packbits(opens_pair, bitorder="little").tobytes(), "little")
    even = int.from_bytes(b"\x55" * size, "little")
    run_starts = marks & ~(marks << 1)
    odd_runs = marks & (marks + (run_starts & even))
    openers = marks & (even ^ odd_runs)
    packed = np.frombuffer((openers << 1).to_bytes(size, "little"), np.uint8)
    return np.unpackbits(packed, count=len(opens_pair), bitorder="little").view(np.bool_)
