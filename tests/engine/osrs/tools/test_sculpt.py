"""The four brushes."""

import numpy as np
import pytest

from support.tiny_world import EAST, HOME
from tilewright.engine.osrs.grid import EVERYWHERE
from tilewright.engine.osrs.tools.sculpt import Brush, Mode, Stroke
from tilewright.engine.world.box import Box

RISE = 900  # units a second


def drag(world, brush, *points, seconds=0.1, plane=0, limits=EVERYWHERE):
    stroke = Stroke(world.store, plane, points[0], limits)
    with world.edit("Sculpt"):
        for point in points:
            stroke.step(brush, point, seconds)
    return stroke


def around(world, x, y, plane=0):
    return world.heights[plane, x - 8 : x + 9, y - 8 : y + 9]


@pytest.mark.parametrize(("mode", "sign"), [(Mode.RAISE, 1), (Mode.LOWER, -1)])
def test_a_dab_is_round_and_fades_to_its_radius(world, mode, sign):
    stroke = drag(world, Brush(mode, 6, 0.8), (3220, 3220), seconds=0.2)
    rise = sign * (around(world, 3220, 3220) - 400)
    assert rise[8, 8] == RISE * 0.8 * 0.2
    assert rise[8, 11] == rise[8, 8] / 2
    assert (np.diff(rise[8, 8:]) <= 0).all()
    assert not rise[np.hypot(*np.mgrid[-8:9, -8:9]) >= 6].any()
    assert np.array_equal(rise, np.rot90(rise))
    assert not len(stroke.clamped)


def test_no_falloff_gives_a_plateau(world):
    drag(world, Brush(Mode.RAISE, 4.5, 0.8, falloff=0), (3220, 3220))
    assert np.array_equal(around(world, 3220, 3220), np.where(np.hypot(*np.mgrid[-8:9, -8:9]) < 4.5, 472, 400))


def test_steps_too_gentle_to_store_add_up(world):
    drag(world, Brush(Mode.RAISE, strength=1), *[(3264, 3220)] * 80, seconds=1 / RISE)
    assert world.heights[0, 3264, 3220] == 480


@pytest.mark.parametrize("mode", [Mode.RAISE, Mode.LOWER, Mode.SMOOTH, Mode.FLATTEN, Mode.SET, Mode.TERRACE])
def test_a_region_border_leaves_no_seam(tiny, opened, mode):
    bumps = np.random.default_rng(1).integers(40, 80, (32, 64))
    for region in (HOME, EAST):
        tiny.terrains[region].height_bytes[0] = np.tile(bumps, (2, 1))
    world = opened(tiny)
    before = around(world, 3264, 3220)
    for x in (3232, 3264):
        drag(world, Brush(mode), (x - 2.5, 3219), (x, 3220.25), (x + 2, 3221))
    assert np.array_equal(around(world, 3264, 3220), around(world, 3232, 3220))
    assert (around(world, 3264, 3220) != before).sum() > 30


def test_a_quick_drag_leaves_an_unbroken_ridge_in_one_undo_step(world):
    drag(world, Brush(Mode.RAISE, 3), (3210, 3220), (3300, 3220), seconds=0.001)
    assert (world.heights[0, 3210:3301, 3220] > 400).all()
    world.undo()
    assert (world.heights[0, 3200:3328, 3200:3264] == 400).all()


@pytest.mark.parametrize(("mode", "back", "limit"), [(Mode.RAISE, Mode.LOWER, 2040), (Mode.LOWER, Mode.RAISE, 0)])
def test_clamping_is_shown_and_stores_nothing_up(world, mode, back, limit):
    stroke = Stroke(world.store, 0, (3220, 3220), EVERYWHERE)
    with world.edit("Too far"):
        stroke.step(Brush(mode), (3220, 3220), 60)
        assert stroke.clamped.tolist() == (np.argwhere(around(world, 3220, 3220) == limit) + 3212).tolist() != []
        stroke.step(Brush(back, strength=0.8), (3220, 3220), 0.1)
    assert abs(world.heights[0, 3220, 3220] - limit) == 72


def test_smoothing_spreads_a_spike_evenly(world):
    with world.edit("Spike"):
        world.heights[0, 3220, 3220] = 400 + 9 * 80
    drag(world, Brush(Mode.SMOOTH, 4, 1, 0), (3220, 3220), seconds=10)
    assert np.array_equal(around(world, 3220, 3220), 400 + np.pad(np.full((3, 3), 80), 7))


def test_flattening_holds_the_height_where_it_began(world):
    with world.edit("Slope"):
        world.heights[0, 3200:3264, 3200:3264] = 400 + 16 * np.arange(64)
    drag(world, Brush(Mode.FLATTEN, 4, 1, 0), (3220, 3210.2), (3220, 3220), seconds=10)
    assert (world.heights[0, 3219:3222, 3208:3223] == 560).all()


def test_the_edge_of_the_world_neither_moves_the_ground_nor_stops_the_brush(world):
    drag(world, Brush(Mode.SMOOTH), (3200, 3200), seconds=10)
    assert not world.modified
    drag(world, Brush(Mode.RAISE, strength=0.8), (3200, 3200))
    assert world.heights[0, 3200, 3200] == 472


def test_a_stroke_stays_within_its_limits(world):
    limits = Box((0, 3200, 3200), (4, 3264, 3264))
    stroke = drag(world, Brush(Mode.RAISE), (3263, 3220), (3300, 3220), (3310, 3220), seconds=60, limits=limits)
    assert world.heights[0, 3263:3265, 3220].tolist() == [2040, 400]
    assert not len(stroke.clamped)


def test_an_upper_plane_moves_with_those_above_and_stops_at_the_one_below(world):
    drag(world, Brush(Mode.LOWER), (3220, 3220), seconds=60, plane=1)
    assert world.heights[:, 3220, 3220].tolist() == [400, 400, 640, 880]


def test_corners_outside_the_circle_stay_generated(world):
    drag(world, Brush(Mode.RAISE, 5), (3232, 3296))
    explicit = np.argwhere(world.store.chunks[0, 50, 51].layers["height_bytes"] >= 0)
    assert 0 < np.linalg.norm(explicit - (0, 32, 32), axis=1).max() < 5
