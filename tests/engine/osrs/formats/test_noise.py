import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.osrs.formats.noise import generated_heights


def tile_hash(a, b):
    n = a + 57 * b
    m = n ^ (n << 13)
    return ((15731 * m**3 + 789221 * m + 1376312589) >> 19) & 255


def blur(a, b):
    edges = sum(tile_hash(a + i, b + j) for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    corners = sum(tile_hash(a + i, b + j) for i in (-1, 1) for j in (-1, 1))
    return tile_hash(a, b) // 4 + edges // 8 + corners // 16


def mix(p, q, step, period):
    weight = (65536 - int(65536 * math.cos(0.0030679615 * (1024 * step // period)))) >> 1
    return (p * (65536 - weight) >> 16) + (q * weight >> 16)


def octave(a, b, period):
    (a, s), (b, t) = divmod(a, period), divmod(b, period)
    south, north = (mix(blur(a, row), blur(a + 1, row), s, period) for row in (b, b + 1))
    return mix(south, north, t, period) - 128


def one_height(x, y):
    u, v = x + 932731, y + 556238
    total = octave(u + 45365, v + 91923, 4) + (octave(u + 10294, v + 37821, 2) >> 1) + (octave(u, v, 1) >> 2)
    return min(max(int(0.3 * total) + 35, 10), 60)


@pytest.mark.parametrize(("x", "y", "height"), [(0, 0, 39), (3200, 3200, 29), (3222, 3218, 31), (2500, 9800, 41)])
def test_known_heights(x, y, height):
    assert generated_heights(x, y, 1, 1).tolist() == [[height]]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(-64, 16383), st.integers(-64, 16383), st.integers(0, 9), st.integers(0, 9))
def test_any_block_follows_the_formula(x0, y0, width, length):
    heights = generated_heights(x0, y0, width, length)
    assert (heights.dtype, heights.shape) == (np.int32, (width, length))
    assert heights.tolist() == [[one_height(x0 + x, y0 + y) for y in range(length)] for x in range(width)]
