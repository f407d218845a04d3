"""Reads the early draft of UBJSON that g3db files use. Its integers are wider than today's standard has them."""

import struct
from typing import Any

import numpy as np

from tilewright.engine.loose_json import MOST_NESTING

_NUMBERS = {"B": ">B", "U": ">B", "i": ">h", "I": ">i", "l": ">i", "L": ">q", "d": ">f", "D": ">d"}
_SIZES = {"i": ">B", "I": ">H", "l": ">I", "L": ">Q"}
_CONSTANTS = {"Z": None, "T": True, "F": False}


def parse_ubjson(data: bytes) -> Any:
    """Packed lists of numbers come back as arrays, which keeps the exact bits of each float."""
    parser = _Parser(data)
    return parser.value(parser.marker(), 1)


class _Parser:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def marker(self) -> str:
        return chr(self._number(">B"))

    def value(self, marker: str, depth: int) -> Any:
        if marker in _NUMBERS:
            return self._number(_NUMBERS[marker])
        if marker in _CONSTANTS:
            return _CONSTANTS[marker]
        if marker in "sS":
            return self._text(self._number(">B") if marker == "s" else self._size())
        if depth > MOST_NESTING:
            raise ValueError(f"its data is nested over {MOST_NESTING} deep")
        if marker in "aA":
            return self._list(self.marker(), self._number(">B" if marker == "a" else ">I"), depth)
        if marker in "[{":
            kind = self.marker() if self._skip("$") else None
            count = self._size() if self._skip("#") else None
            return self._list(kind, count, depth) if marker == "[" else self._object(kind, count, depth)
        raise ValueError(f"byte {self._at - 1} is not g3db data")

    def _list(self, kind: str | None, count: int | None, depth: int) -> Any:
        if kind in _NUMBERS and count is not None:
            dtype = np.dtype(_NUMBERS[kind])
            return np.frombuffer(self._take(count * dtype.itemsize), dtype)
        if kind in _CONSTANTS:
            raise ValueError(f"the list at byte {self._at} has no contents")
        items: list[Any] = []
        while not self._ends("]", len(items), count):
            items.append(self.value(kind or self.marker(), depth + 1))
        return items

    def _object(self, kind: str | None, count: int | None, depth: int) -> dict[str, Any]:
        entries: list[tuple[str, Any]] = []
        while not self._ends("}", len(entries), count):
            key = self._key()
            entries.append((key, self.value(kind or self.marker(), depth + 1)))
        return dict(entries)

    def _ends(self, bracket: str, read: int, count: int | None) -> bool:
        return self._skip(bracket) if count is None else read == count

    def _key(self) -> str:
        if self._skip("s"):
            return self._text(self._number(">B"))
        self._skip("S")
        return self._text(self._size())

    def _size(self) -> int:
        for marker, layout in _SIZES.items():
            if self._skip(marker):
                return self._number(layout)
        return self._number(">I")

    def _skip(self, marker: str) -> bool:
        found = self._data.startswith(marker.encode(), self._at)
        self._at += found
        return found

    def _text(self, length: int) -> str:
        return self._take(length).decode(errors="replace")

    def _number(self, layout: str) -> Any:
        return struct.unpack(layout, self._take(struct.calcsize(layout)))[0]

    def _take(self, length: int) -> bytes:
        self._at += length
        if self._at > len(self._data):
            raise ValueError("it is cut short")
        return self._data[self._at - length : self._at]
