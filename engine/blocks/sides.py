"""The six sides of a cell, and how things turn. A turn is a quarter, clockwise from above."""

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array

# Side number s has bit 1 << s, and faces side s ^ 1.
TOP, BOTTOM, FRONT, BACK, LEFT, RIGHT = (1 << side for side in range(6))
ALL_SIDES = 63
SIDE_NAMES = ("TOP", "BOTTOM", "FRONT", "BACK", "LEFT", "RIGHT")
DIRECTIONS = np.array([(0, 1, 0), (0, -1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0)])
IMAGE_RIGHT = np.array([(1, 0, 0), (-1, 0, 0), (-1, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, -1)])
IMAGE_UP = np.array([(0, 0, -1), (0, 0, -1), (0, 1, 0), (0, 1, 0), (0, 1, 0), (0, 1, 0)])

# For row vectors: `points @ TURNS[turns]`.
TURNS = np.array([np.linalg.matrix_power([(0, 0, 1), (0, 1, 0), (-1, 0, 0)], turns) for turns in range(4)], np.int8)

# TURNED_SIDE[turns, side] is where a side faces after turning, and TURNED_BITS[turns, bits] the same for a set.
TURNED_SIDE = ((DIRECTIONS @ TURNS) @ DIRECTIONS.T).argmax(2)
TURNED_BITS = ((np.arange(64)[:, None] >> np.arange(6) & 1) << TURNED_SIDE[:, None]).sum(2).astype(np.uint8)


def turned(points: ArrayLike, turns: int) -> Array:
    """Points or directions, turned about the origin."""
    return np.asarray(points) @ TURNS[turns % 4]
