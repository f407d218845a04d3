"""Batches and textures as bytes: MessagePack, then its CRC-32. It holds only numbers and text, never code."""

import zlib
from typing import Any, TypeVar

import msgspec
import numpy as np

from tilewright.engine.world.batch import INSTANCE, MARKER

T = TypeVar("T")
_NUMBERS = ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8")
_TYPES = (INSTANCE, MARKER, *map(np.dtype, _NUMBERS))
_ARRAY = 1
_SHAPE_BYTES = 4 * 8  # the type, the number of axes, and up to six sides
_CRC_BYTES = 4


def encode(value: object) -> bytes:
    data = msgspec.msgpack.encode(value, enc_hook=_encode_numpy)
    return data + zlib.crc32(data).to_bytes(_CRC_BYTES)


def decode(data: bytes | None, kind: type[T]) -> T | None:
    """None if it is absent or damaged. Its arrays are read-only views of the data."""
    body = memoryview(data or b"")[:-_CRC_BYTES]
    if not data or zlib.crc32(body).to_bytes(_CRC_BYTES) != data[-_CRC_BYTES:]:
        return None
    try:
        return msgspec.msgpack.decode(body, type=kind, ext_hook=_decode_array, dec_hook=lambda _, value: value)
    except (msgspec.DecodeError, ValueError, IndexError):
        return None


def _encode_numpy(value: Any) -> object:
    if isinstance(value, np.generic):
        return value.item()
    shape = np.array([_TYPES.index(value.dtype), value.ndim, *value.shape], np.uint32)
    return msgspec.msgpack.Ext(_ARRAY, shape.tobytes().ljust(_SHAPE_BYTES, b"\0") + value.tobytes())


def _decode_array(_: int, data: memoryview) -> object:
    kind, axes, *sides = np.frombuffer(data[:_SHAPE_BYTES], np.uint32).tolist()
    return np.frombuffer(data[_SHAPE_BYTES:], _TYPES[kind]).reshape(sides[:axes])
