"""Rotations in the client's fixed-point arithmetic. Angles count 2048 to a turn."""

import numpy as np

from tilewright.engine.arrays import Array

_RADIANS = 0.0030679615 * np.arange(2048)  # the client's constant, slightly under a 2048th of a turn
SIN, COS = (65536 * np.sin(_RADIANS)).astype(np.int64), (65536 * np.cos(_RADIANS)).astype(np.int64)
EIGHTH = 256
QUARTER_COS, QUARTER_SIN = np.array([1, 0, -1, 0], np.int32), np.array([0, 1, 0, -1], np.int32)


def rotated(first: Array, second: Array, angle: Array | int) -> tuple[Array, Array]:
    sin, cos = SIN[angle], COS[angle]
    return (second * sin + first * cos) >> 16, (second * cos - first * sin) >> 16


def quarter_turned(x: Array, z: Array, turns: Array | int) -> tuple[Array, Array]:
    """Clockwise, seen from above."""
    sin, cos = QUARTER_SIN[turns & 3], QUARTER_COS[turns & 3]
    return z * sin + x * cos, z * cos - x * sin
