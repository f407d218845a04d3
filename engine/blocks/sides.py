"""The six sides of a cell, and how things turn. A turn is a quarter, clockwise from above."""

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array

# Side number s has bit 1 << s, and faces side s ^ 1.
TOP, BOTTOM, FRONT, BACK, LEFT, RIGHT = (1 << side for side in range(6))
ALL_SIDES = 63
SIDE_NAMES = ("TOP", "BOTTOM", "FRONT", "BACK", "LEFT", "RIGHT")
AXIS_SIDES = ((LEFT, RIGHT), (BOTTOM, TOP), (FRONT, BACK))  # the low one first
DIRECTIONS = np.array([(0, 1, 0), (0, -1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0)])
IMAGE_RIGHT = np.array([(1, 0, 0), (-1, 0, 0), (-1, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, -1)])
IMAGE_UP = np.array([(0, 0, -1), (0, 0, -1), (0, 1, 0), (0, 1, 0), (0, 1, 0), (0, 1, 0)])

# A face's corners, counter-clockwise from outside: in its image, as two triangles, and by side from the face's middle.
FACE_UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
FACE_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)], np.int32)
FACE_CORNERS = IMAGE_RIGHT[:, None] * (FACE_UVS[:, :1] - 0.5) + IMAGE_UP[:, None] * (0.5 - FACE_UVS[:, 1:])

# For row vectors: `points @ TURNS[turns]`.
TURNS = np.array([np.linalg.matrix_power([(0, 0, 1), (0, 1, 0), (-1, 0, 0)], turns) for turns in range(4)], np.int8)

# TURNED_SIDE[turns, side] is where a side faces after turning, and TURNED_BITS[turns, bits] the same for a set.
TURNED_SIDE = ((DIRECTIONS @ TURNS) @ DIRECTIONS.T).argmax(2)
TURNED_BITS = ((np.arange(64)[:, None] >> np.arange(6) & 1) << TURNED_SIDE[:, None]).sum(2).astype(np.uint8)


def side_bits(names: tuple[str, ...]) -> int:
    return ALL_SIDES if "ALL" in names else sum(1 << SIDE_NAMES.index(name) for name in set(names))


def side_names(bits: int) -> tuple[str, ...]:
    return ("ALL",) if bits == ALL_SIDES else tuple(name for side, name in enumerate(SIDE_NAMES) if bits >> side & 1)


def turned(points: ArrayLike, turns: int) -> Array:
    """Points or directions, turned about the origin."""
    return np.asarray(points) @ TURNS[turns % 4]
