"""Absolute heights over the steps that a terrain file stores."""

import numpy as np
import pytest

from tilewright.engine import TilewrightError
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, decode_terrain

STORABLE = np.array([0, *range(16, 2041, 8)])


def stored_heights(world, name):
    cache = world.files.cache
    return decode_terrain(cache.read(5, cache.find(5, name), (4, 3, -2, 1))).height_bytes


def test_planes_stack_240_apart(world):
    assert world.heights[:, 3200, 3200].tolist() == [400, 640, 880, 1120]


def test_every_height_snaps_to_the_nearest_that_can_be_stored(world, opened):
    wanted = np.linspace(0, 2040, 128 * 128).reshape(128, 128)
    with world.edit("Ramp"):
        world.heights[0, 3200:3328, 3200:3328] = wanted
    world.save()
    heights = opened(world.path).heights[0, 3200:3328, 3200:3328]
    assert np.isin(heights, STORABLE).all()
    assert np.array_equal(abs(heights - wanted), abs(STORABLE - wanted[..., None]).min(-1))


@pytest.mark.parametrize(
    ("planes", "values", "column"),
    [
        (0, 464, [464, 704, 944, 1184]),
        (1, 800, [400, 800, 1040, 1280]),
        (slice(0, 2), [480, 640], [480, 640, 880, 1120]),
        (slice(0, 4, 2), [0, 1000], [0, 240, 1000, 1240]),
        (slice(None), 400, [400, 400, 400, 400]),
        (slice(None), [2040, 4080, 6120, 8160], [2040, 4080, 6120, 8160]),
        # Snapping a lower plane must not put the next one out of reach.
        (slice(None), 405, [408, 408, 408, 408]),
        (slice(0, 2), [403, 2443], [400, 2440, 2680, 2920]),
    ],
)
def test_planes_that_are_not_assigned_ride_along(world, planes, values, column):
    with world.edit("Column"):
        world.heights[planes, 3210, 3210] = values
    assert world.heights[:, 3210, 3210].tolist() == column
    assert world.heights[:, 3211, 3210].tolist() == [400, 640, 880, 1120]


@pytest.mark.parametrize("height", [399, 2441])
def test_a_plane_stays_within_one_step_of_the_plane_below(world, height):
    with world.edit("Bad"), pytest.raises(TilewrightError, match=r"\[1, 3211, 3210\]. Use 400 to 2440"):
        world.heights[1, 3210:3212, 3210] = 800, height
    assert not world.modified


def test_only_corners_that_move_stop_being_generated(world):
    with world.edit("Dimple"):
        heights = world.heights[:, 3200:3264, 3264:3328]
        heights[:, 5, 6] += 64
        heights[0, 7, 7] += 3
        world.heights[:, 3200:3264, 3264:3328] = heights
    world.save()
    assert np.argwhere(stored_heights(world, "m50_51") != DEFAULT_HEIGHT).tolist() == [[0, 5, 6]]
    world.undo()
    world.save()
    assert (stored_heights(world, "m50_51") == DEFAULT_HEIGHT).all()
