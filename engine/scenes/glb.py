"""The glTF container: lists that refer to each other by number, and arrays in one buffer."""

import struct
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
import numpy as np

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.errors import TilewrightError

_COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_VERTICES, _INDICES = 34962, 34963
_LEVELS = np.arange(256) / 255
_SHARES = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_LINEAR = np.rint(65535 * _SHARES).astype(np.uint16)
_AT_ONCE = 1 << 13

Chunks = list[bytes | memoryview]


def _linear(colours: Array) -> Array:
    """Sixteen bits, since eight would band in the dark."""
    linear = np.empty(colours.shape, np.uint16)
    for start in range(0, len(colours), _AT_ONCE):  # a lookup widens its indexes, which should stay in the cache
        _LINEAR.take(colours[start : start + _AT_ONCE], out=linear[start : start + _AT_ONCE], mode="wrap")
    linear[:, 3] = colours[:, 3] * np.uint16(257)
    return linear


@dataclass(frozen=True, eq=False)
class Role:
    """What arrays are for. Those of one role that are stored together lie in one view of the buffer."""

    kind: type[np.generic]
    width: int
    target: int | None = None
    bounded: bool = False
    convert: Callable[[Array], Array] | None = None  # to normalised integers


POSITIONS = Role(np.float32, 3, _VERTICES, bounded=True)
NORMALS, UVS = Role(np.float32, 3, _VERTICES), Role(np.float32, 2, _VERTICES)
COLOURS = Role(np.uint16, 4, _VERTICES, convert=_linear)
SHORT_INDEXES, LONG_INDEXES = Role(np.uint16, 1, _INDICES), Role(np.uint32, 1, _INDICES)
TIMES = Role(np.float32, 1, bounded=True)
KEYS = {width: Role(np.float32, width) for width in (1, 3, 4)}


class _Accessor(msgspec.Struct, rename="camel", omit_defaults=True, gc=False):
    buffer_view: int
    component_type: int
    type: str
    normalized: bool = False
    byte_offset: int = 0
    count: int = 0
    min: tuple[float, ...] | None = None
    max: tuple[float, ...] | None = None


class GltfFile:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self._accessors = self.lists["accessors"]
        self._numbers: dict[Role, dict[int, int]] = defaultdict(dict)  # by the identity of the array
        self._waiting: dict[Role, dict[int, Array]] = defaultdict(dict)  # by number
        self._stored: list[dict[int, Array]] = []  # kept, so that no other array takes their identities
        self._data: Chunks = []
        self._length = 0

    def add(self, kind: str, /, **entry: Any) -> int:
        """Gives its number. Equal entries share one, so it suits short lists."""
        if entry not in self.lists[kind]:
            self.lists[kind].append(entry)
        return self.lists[kind].index(entry)

    def accessor(self, role: Role, array: Array) -> int:
        """An array that is given again is stored once."""
        numbers = self._numbers[role]
        if (number := numbers.get(id(array))) is None:
            number = numbers[id(array)] = len(self._accessors)
            self._waiting[role][number] = array
            self._accessors.append(None)
        return number

    def store(self) -> None:
        """Puts the arrays given so far into the buffer."""
        while self._waiting:
            self._store(*self._waiting.popitem())

    def view(self, data: bytes | memoryview, **more: int) -> int:
        self.lists["bufferViews"].append({"buffer": 0, "byteOffset": self._length, "byteLength": len(data), **more})
        self._data += data, bytes(-len(data) % 4)
        self._length += len(data) + -len(data) % 4
        return len(self.lists["bufferViews"]) - 1

    def as_glb(self, **more: Any) -> Chunks:
        text, data = self.as_gltf(None, **more)
        padding = b" " * (-len(text) % 4)
        binary: Chunks = [struct.pack("<I4s", self._length & 0xFFFFFFFF, b"BIN"), *data] if data else []
        if (length := 20 + len(text) + len(padding) + sum(map(len, binary))) >> 32:
            raise TilewrightError("A .glb file cannot be over 4 GiB. Export less, or export it as .gltf.")
        return [struct.pack("<4sIII4s", b"glTF", 2, length, len(text) + len(padding), b"JSON"), text, padding, *binary]

    def as_gltf(self, uri: str | None, **more: Any) -> tuple[bytes, Chunks]:
        """The JSON and the buffer. It finishes the file."""
        self.store()
        if self._length:
            self.add("buffers", byteLength=self._length, **({"uri": uri} if uri else {}))
        lists = {kind: entries for kind, entries in self.lists.items() if entries}
        head = {"asset": {"version": "2.0", "generator": "Tilewright"}, "scene": 0}
        return msgspec.json.encode(head | more | lists), self._data

    def _store(self, role: Role, arrays: dict[int, Array]) -> None:
        self._stored.append(arrays)
        rows = np.concatenate(list(arrays.values())).reshape(-1, role.width)
        rows = (role.convert(rows) if role.convert else rows).astype(role.kind, copy=False)
        counts = np.array([array.size for array in arrays.values()]) // role.width
        starts, stride = starts_of(counts), rows.itemsize * role.width
        more = {"target": role.target} if role.target else {}
        view = self.view(rows.data.cast("B"), **more, **({"byteStride": stride} if role.target == _VERTICES else {}))
        bounds = []
        if role.bounded:
            bounds = [
                zip(*(end.reduceat(axis, starts).tolist() for axis in rows.T), strict=True)
                for end in (np.minimum, np.maximum)
            ]
        kind = f"VEC{role.width}" if role.width > 1 else "SCALAR"
        shared = partial(_Accessor, view, _COMPONENTS[rows.dtype.name], kind, role.convert is not None)
        for number, accessor in zip(
            arrays, map(shared, (starts * stride).tolist(), counts.tolist(), *bounds), strict=True
        ):
            self._accessors[number] = accessor
