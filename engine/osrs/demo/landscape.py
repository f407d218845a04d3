"""Hills, the river, roads and the colours of the ground."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from tilewright.engine.arrays import Array, smoothstep
from tilewright.engine.osrs.demo.floors import Paving, Soil, floor_id
from tilewright.engine.osrs.demo.site import CENTRE, REACH, SIZE, Site
from tilewright.engine.osrs.formats.noise import generated_heights
from tilewright.engine.osrs.grid import BLOCKED

VILLAGE_LEVEL = 304
WATER_LEVEL = 192
RIVER_HALF_WIDTH = 2.5

_RIVER = [
    *[(10, -104), (0, -70), (10, -45), (-3, -26), (-11, -15), (-11, -6), (-11, 2)],
    *[(-20, 12), (-25, 24), (-13, 38), (-16, 50), (-34, 54), (-60, 42), (-80, 48), (-104, 40)],
]
# x, y, radius and height
_HILLS = [
    *[(25, 22, 14, 330), (-42, 22, 15, 520), (-40, 84, 26, 1150), (36, 70, 28, 1250), (72, 34, 24, 900)],
    *[
        (-80, 10, 22, 700),
        (58, -50, 24, 520),
        (80, 85, 22, 700),
        (-2, 92, 18, 700),
        (-32, -18, 9, 170),
        (32, -16, 10, 170),
    ],
]
_HIGHEST = 2000
# Which halves of a tile's edges each overlay shape covers, counted clockwise from the south-west corner.
_COVERED_HALF_EDGES = {
    1: (6, 7, 0, 1),
    2: (0, 1, 2),
    3: (3, 4, 5),
    4: (3, 4, 5, 6, 7),
    5: (6, 7, 0, 1, 2),
    6: (7, 0, 1, 2),
    7: (7, 0),
    8: (1, 2, 3, 4, 5, 6),
}
_NO_SHAPE = -1


def corner_grid() -> tuple[Array, Array]:
    steps = np.arange(-REACH, REACH + 1.0)
    return steps[:, None], steps[None, :]


def noise(seed: int, period: int) -> Array:
    """Smooth values from 0 to 1 for each corner."""
    lattice = np.random.default_rng(seed).random((SIZE // period + 2,) * 2)
    cell, offset = np.divmod(np.arange(SIZE + 1), period)
    share = _ease(offset, 0, period)
    rows = lattice[cell] + (lattice[cell + 1] - lattice[cell]) * share[:, None]
    return rows[:, cell] + (rows[:, cell + 1] - rows[:, cell]) * share


def distance_to(route: Sequence[tuple[float, float]], limit: int = 4) -> Array:
    """From each corner to a curve that follows the route, up to `limit`."""
    points = np.array(route, float)
    for _ in range(2):
        cut = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[0], cut.reshape(-1, 2), points[-1]])
    xs, ys = corner_grid()
    distances = np.full((SIZE + 1, SIZE + 1), float(limit))
    for (x0, y0), (x1, y1) in pairwise(points.tolist()):
        near_x, near_y = (
            slice(max(0, math.floor(min(ends)) + REACH - limit), math.ceil(max(ends)) + REACH + limit + 1)
            for ends in ((x0, x1), (y0, y1))
        )
        x, y, run_x, run_y = xs[near_x] - x0, ys[:, near_y] - y0, x1 - x0, y1 - y0
        along = ((x * run_x + y * run_y) / (run_x**2 + run_y**2)).clip(0, 1)
        window = distances[near_x, near_y]
        np.minimum(window, np.hypot(x - along * run_x, y - along * run_y), out=window)
    return distances


def woodedness() -> Array:
    """From 0 in the open to 1 in deep woods, for each tile."""
    x, y = corner_grid()
    beyond_village = _ease(np.hypot(x, (y - 4) * 1.1), 27, 40)
    return (_ease(noise(3, 14) + y / 700, 0.46, 0.66) * beyond_village)[:SIZE, :SIZE]


def shape_land(site: Site) -> Array:
    """Returns each corner's distance from the middle of the river."""
    x, y = corner_grid()
    river = distance_to(_RIVER, limit=22)
    hills = sum(height * np.exp(-((x - at_x) ** 2 + (y - at_y) ** 2) / r**2) for at_x, at_y, r, height in _HILLS)
    rolling = (220 * noise(1, 16) + 70 * noise(2, 6)) * _ease(np.hypot(x, y), 22, 50)
    rise = (hills + rolling) * _ease(np.hypot(x - 4, y), 15, 27) * _ease(river, 5, 22)
    ground = WATER_LEVEL + (VILLAGE_LEVEL - WATER_LEVEL) * _ease(river, 3, 5) + rise

    # The far south-west is left to the heights that the client makes up.
    wildness = _ease(-np.maximum(x, y), 36, 52)
    generated = 8 * generated_heights(CENTRE - REACH, CENTRE - REACH, SIZE + 1, SIZE + 1)
    site.ground[:] = np.minimum(ground + (generated - ground) * wildness, _HIGHEST)
    site.is_generated[:] = wildness[:SIZE, :SIZE] == 1

    _colour_ground(site, river[:SIZE, :SIZE])
    water = spread(site, Paving.WATER, river - RIVER_HALF_WIDTH)
    site.flags[0][water] |= BLOCKED
    return river


def spread(site: Site, paving: Paving, outside: Array) -> Array:
    """Paves where `outside`, given for each corner, is negative, and returns the tiles touched.

    A shape is chosen by what it covers of the tile's edges. Neighbours see the same edge, so outlines join up.
    """
    corners = [outside[:-1, :-1], outside[:-1, 1:], outside[1:, 1:], outside[1:, :-1], outside[:-1, :-1]]
    pattern = np.zeros((SIZE, SIZE), np.intp)
    for edge, (start, end) in enumerate(pairwise(corners)):
        pattern |= (3 * start + end < 0) << 2 * edge | (start + 3 * end < 0) << 2 * edge + 1
    shapes, rotations = _shape_table()[:, pattern]
    touched = shapes != _NO_SHAPE
    # A tile holds one overlay, so where two meet it is filled, or grass would show between them.
    shapes[site.overlays[0] >= 0] = 0
    site.overlays[0][touched] = floor_id(paving)
    site.overlay_shapes[0][touched] = shapes[touched]
    site.overlay_rotations[0][touched] = rotations[touched]
    site.is_taken |= touched
    return touched


@cache
def _shape_table() -> Array:
    """The shape and rotation for each pattern of covered half edges."""
    table = np.array([[0 if pattern.bit_count() > 4 else _NO_SHAPE for pattern in range(256)], [0] * 256])
    for shape, halves in _COVERED_HALF_EDGES.items():
        for rotation in range(4):
            table[:, sum(1 << (half + 2 * rotation) % 8 for half in halves)] = shape, rotation
    return table


def _colour_ground(site: Site, river: Array) -> None:
    patches, heights = noise(4, 9)[:SIZE, :SIZE], site.ground[:SIZE, :SIZE]
    site.underlays[0] = floor_id(Soil.GRASS)
    for soil, where in (
        (Soil.MEADOW, patches > 0.55),
        (Soil.DRY_GRASS, patches > 0.85),
        (Soil.LUSH_GRASS, (patches < 0.25) | (river < 6)),
        (Soil.DRY_GRASS, heights > 1550),
        (Soil.FOREST, woodedness() > 0.5),
        (Soil.SAND, river < 2),
    ):
        site.underlays[0][where] = floor_id(soil)


def _ease(values: Array, start: float, end: float) -> Array:
    return smoothstep(((values - start) / (end - start)).clip(0, 1))
