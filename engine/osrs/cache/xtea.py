"""XTEA with 32 cycles, on all of a message's blocks at once. A last partial block stays plain."""

from typing import TypeAlias

import numpy as np

from tilewright.engine.arrays import Array

Key: TypeAlias = tuple[int, int, int, int]

_DELTA = 0x9E3779B9
_CYCLES = 32
# Arrays, because numpy converts a Python number anew in every operation, which is most of the cost on short data.
_FOUR, _FIVE = np.array(4, np.uint32), np.array(5, np.uint32)


def real_key(key: Key | None) -> Key | None:
    """An all-zero key means no encryption."""
    return key if key is not None and any(key) else None


def encrypt(data: bytes, key: Key) -> bytes:
    left, right = _halves(data)
    for first, second in _round_keys(key):
        left += _mix(right) ^ first
        right += _mix(left) ^ second
    return _joined(left, right, data)


def decrypt(data: bytes, key: Key) -> bytes:
    left, right = _halves(data)
    for first, second in _round_keys(key)[::-1]:
        right -= _mix(left) ^ second
        left -= _mix(right) ^ first
    return _joined(left, right, data)


def _round_keys(key: Key) -> Array:
    words = np.array([word & 0xFFFFFFFF for word in key], np.uint32)
    sums = np.arange(_CYCLES + 1, dtype=np.uint32) * np.uint32(_DELTA)
    before, after = sums[:-1], sums[1:]
    return np.column_stack([before + words[before & 3], after + words[(after >> 11) & 3]])


def _mix(words: Array) -> Array:
    mixed: Array = ((words << _FOUR) ^ (words >> _FIVE)) + words
    return mixed


def _halves(data: bytes) -> tuple[Array, Array]:
    words = np.frombuffer(data, ">u4", len(data) // 8 * 2)
    return words[0::2].astype(np.uint32), words[1::2].astype(np.uint32)


def _joined(left: Array, right: Array, original: bytes) -> bytes:
    return np.column_stack([left, right]).astype(">u4").tobytes() + original[8 * len(left) :]
