import math

import numpy as np
import pytest

from support.tiny_cache import TinyCache
from support.tiny_world import HOME, state
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.tools.bridge import build_bridge, remove_bridge
from tilewright.engine.osrs.tools.paint import TOO_FAR, Ink, fill_floor, paint
from tilewright.engine.osrs.tools.paint_patch import AT_LIMIT, NO_REGION, OUTSIDE
from tilewright.engine.osrs.tools.path import AT_BUILDING, lay_river, lay_road
from tilewright.engine.osrs.tools.shapes import cuts
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box

SAND, STONE, WATER = 1, 0, 1
ALL = np.s_[0, 3200:3328, 3200:3328]
# From the format's table of tile meshes: each shape's area, and the halves of its sides that it covers at rotation 0,
# clockwise from the south end of the west side.
AREAS = np.array([1, 1 / 2, 1 / 4, 1 / 4, 3 / 4, 3 / 4, 1 / 2, 1 / 8, 7 / 8, 11 / 32, 21 / 32, 3 / 16])
RIMS = "11111111 11000011 11100000 00011100 00011111 11100011 11100001 10000001 01111110 11110000 00001111 00000011"
HALVES = np.array([[list(map(int, np.roll(list(rim), 2 * turn))) for turn in range(4)] for rim in RIMS.split()])


@pytest.fixture
def world(tiny, opened):
    tiny.underlay(0xD0C080)
    tiny.overlay(0x808080)
    tiny.overlay(0x2040C0)
    return opened(tiny)


def cover(world, overlay):
    return AREAS[world.overlay_shapes[ALL]] * (world.overlays[ALL] == overlay)


def breaks(world):
    """Where one cut tile's overlay ends at a side and its cut neighbour's does not carry on."""
    shapes, laid = world.overlay_shapes[ALL], world.overlays[ALL] >= 0
    halves, cut = HALVES[shapes, world.overlay_rotations[ALL]], laid & (shapes > 0)
    east = (halves[:-1, :, [4, 5]] != halves[1:, :, [1, 0]]).any(2) & cut[:-1] & cut[1:]
    north = (halves[:, :-1, [2, 3]] != halves[:, 1:, [7, 6]]).any(2) & cut[:, :-1] & cut[:, 1:]
    return east.sum() + north.sum()


def test_the_table_of_cuts_agrees_with_the_format():
    assert cuts().cover[1:].mean(1) == pytest.approx(np.repeat(AREAS, 4), abs=0.01)
    west, south, east, north = (1, 2) @ HALVES.reshape(-1, 8).T[[[0, 1], [7, 6], [5, 4], [2, 3]]]
    assert (cuts().sides[1:] == np.stack([west, south, east, north], 1)).all()


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_square_brush_paints_its_size_across_four_regions_in_one_step(world, size):
    before = state(world)
    with world.edit("Paint"):
        paint(world, Ink("underlays", SAND), [(3260.2, 3264.2), (3270.2, 3264.2)], size, square=True)
    x, y = np.nonzero(world.underlays[ALL] == SAND)
    assert (len(x), np.ptp(x) + 1, np.ptp(y) + 1) == ((10 + size) * size, 10 + size, size)
    assert world.undo() and state(world) == before


@pytest.mark.parametrize("seed", range(6))
def test_a_smooth_stroke_has_the_area_of_its_outline_and_no_breaks(world, seed):
    random = np.random.default_rng(seed)
    start, size, angle = 3264 + random.random(2), random.uniform(3, 16), random.uniform(0, math.tau)
    with world.edit("Paint"):
        paint(
            world,
            Ink("overlays", STONE),
            np.linspace(start, start + 30 * np.array([np.cos(angle), np.sin(angle)]), 9),
            size,
        )
    assert cover(world, STONE).sum() == pytest.approx(30 * size + math.pi * size**2 / 4, rel=0.06)
    assert (world.overlay_shapes[ALL] > 0).sum() > 20 and breaks(world) == 0


def test_painting_only_adds_and_erasing_cuts_a_round_hole(world):
    with world.edit("Paint"):
        paint(world, Ink("overlays", STONE), (3230, 3230), 20)
        disc = cover(world, STONE)
        paint(world, Ink("overlays", STONE), (3236, 3230), 6)
        assert (cover(world, STONE) >= disc).all()
        paint(world, Ink("overlays", erase=True), (3230, 3230), 8)
    assert (disc - cover(world, STONE)).sum() == pytest.approx(math.pi * 16, rel=0.1)


def test_one_overlay_over_another_leaves_no_bare_ground(world):
    with world.edit("Paint"):
        world.overlays[0, 3220:3240, 3220:3240] = WATER
        paint(world, Ink("overlays", STONE), (3230.3, 3230.3), 7)
    assert (cover(world, STONE) + cover(world, WATER))[20:40, 20:40].min() == 1
    assert cover(world, STONE).sum() == pytest.approx(math.pi * 3.5**2, rel=0.15)


def test_a_shape_by_hand_and_flags_one_at_a_time(world):
    with world.edit("Paint"):
        paint(world, Ink("overlays", WATER, shape=7, rotation=2), (3210.5, 3210.5), plane=1)
        world.flags[0, 3210, 3210] = 5
        paint(world, Ink("flags", 16), (3210.5, 3210.5))
        paint(world, Ink("flags", 1, erase=True), (3210.5, 3210.5))
    layers = world.overlays, world.overlay_shapes, world.overlay_rotations
    assert [layer[1, 3210, 3210] for layer in layers] == [WATER, 7, 2] and world.flags[0, 3210, 3210] == 20


def test_brushes_say_where_they_stop(world):
    with world.edit("Paint"):
        edge = paint(world, Ink("underlays", SAND), (3200, 3230), 4, square=True)
        area = Area.of_box(Box((0, 3230, 3200), (1, 3240, 3264)))
        masked = paint(world, Ink("underlays", SAND), (3230, 3230), 4, square=True, within=area)
    assert (edge.tiles, edge.notes, masked.tiles, masked.notes) == (8, (NO_REGION,), 8, (OUTSIDE,))
    assert (world.underlays[ALL] == SAND).sum() == 16


def test_a_fill_stays_inside_a_ring_and_keeps_shaped_edges(world):
    with world.edit("Fill"):
        world.overlays[0, 3260:3270, 3260:3270] = STONE
        world.overlays[0, 3261:3269, 3261:3269] = -1
        world.overlay_shapes[0, 3260, 3260] = 1
        assert fill_floor(world, Ink("overlays", WATER), (3264, 3264)).tiles == 64
        assert fill_floor(world, Ink("overlays", WATER), (3260, 3260)).tiles == 36
        assert fill_floor(world, Ink("underlays", SAND), (3200, 3200)).notes == (TOO_FAR,)
    assert cover(world, WATER).sum() == 99.5 and (world.underlays[ALL] == SAND).sum() == 65 * 65


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda w: paint(w, Ink("overlays", 9), (3210, 3210)), "no overlay 9"),
        (lambda w: paint(w, Ink("heights"), (3210, 3210)), "cannot be painted"),
        (lambda w: paint(w, Ink("flags", 32), (3210, 3210)), "0 to 31"),
        (lambda w: paint(w, Ink("flags", 1), (3210, math.nan)), "rows of 2 numbers"),
        (lambda w: paint(w, Ink("flags", 1), (3210, 3210), 1e6), "1 to 64"),
        (lambda w: paint(w, Ink("flags", 1), (3210, 3210), plane=4), "no plane 4"),
        (lambda w: lay_road(w, [(3210, 3210), (3210, 3210)], STONE), "two points"),
        (lambda w: lay_river(w, [(3210, 3210), (9000, 9000)], WATER), "in parts"),
        (lambda w: build_bridge(w, (3210, 3210), (3211, 3210), STONE), "at least 2"),
    ],
)
def test_bad_input_is_refused_whole(world, call, words):
    with world.edit("Try"), pytest.raises(TilewrightError, match=words):
        call(world)
    assert not world.modified


def test_a_floor_that_an_early_region_cannot_store_is_refused(opened):
    tiny = TinyCache()
    tiny.region(HOME)
    tiny.underlays *= 200
    world = opened(tiny)
    with world.edit("Try"), pytest.raises(TilewrightError, match="-1 to 173"):
        paint(world, Ink("underlays", 174), (3210, 3210))


def test_a_bridge_meets_both_banks_and_is_walked_on(world):
    with world.edit("River"):
        lay_river(world, [(3264, 3205), (3264, 3255)], WATER, 4, 96)
    before = state(world)
    with world.edit("Bridge"):
        build_bridge(world, (3254.2, 3230.4), (3273.8, 3231.4), STONE, 2, 64)
    deck = np.argwhere(world.flags[1, 3200:3328, 3200:3328] == 2)
    assert (deck.min(0).tolist(), deck.max(0).tolist(), len(deck)) == ([54, 30], [73, 31], 40)
    assert world.heights[1, 3254:3275:10, 3230:3233].tolist() == [[400] * 3, [464] * 3, [400] * 3]
    assert (world.overlays[1, 3254:3274, 3230:3232] == STONE).all()
    assert not world.collision[0, 3254:3274, 3230:3232].any() and world.collision[0, 3264, 3229]
    with world.edit("Remove"):
        remove_bridge(world, (3254, 3231), (3274, 3231), 2)
    assert state(world) == before


@pytest.mark.parametrize("step", [1, -1])
def test_a_river_never_runs_uphill_whichever_way_it_is_drawn(world, step):
    x = np.arange(64)
    with world.edit("River"):
        world.heights[0, 3200:3264, 3200:3264] = (900 - 6 * x + 300 * np.exp(-(((x - 30) / 4) ** 2)))[:, None]
        ground = world.heights[0, 3205:3260, 3230]
        lay_river(world, [(3205, 3230), (3259, 3230)][::step], WATER, 4, 96)
    bed = world.heights[0, 3205:3260, 3228:3233]
    assert (np.diff(bed, axis=0) <= 0).all() and (bed == bed[:, :1]).all() and (bed[:, 0] <= ground - 64).all()
    assert (world.flags[0, 3206:3258, 3227:3233] == [0, 1, 1, 1, 1, 0]).all()


def test_a_river_too_deep_for_the_ground_says_so(world):
    with world.edit("River"):
        assert lay_river(world, [(3280, 3280), (3340, 3300)], WATER).notes == (NO_REGION, AT_LIMIT)
    assert world.heights[0, 3264:3328, 3264:3328].max() == 0


@pytest.mark.parametrize("width", [1, 2.5, 6])
def test_a_curved_road_has_its_width_and_no_breaks(world, width):
    angles = np.linspace(0, math.pi, 9)
    with world.edit("Road"):
        lay_road(world, 3264 + 30 * np.stack([np.cos(angles), np.sin(angles)], 1), STONE, width)
    assert cover(world, STONE).sum() == pytest.approx(30 * math.pi * width + math.pi * width**2 / 4, rel=0.1)
    assert breaks(world) == 0


def test_a_road_is_level_across_and_clears_only_what_is_in_its_way(world):
    with world.edit("Road"):
        world.heights[0, 3200:3264, 3200:3264] = 16 * np.arange(64)
        lay_road(world, [(3203, 3210), (3240, 3210)], STONE, 4, clear=True)
    assert (world.heights[0, 3205:3238, 3208:3213] == 160).all() and world.heights[0, 3220, 3220] == 320
    assert [obj.plane for obj in world.objects(box=(3200, 3200, 3220, 3220))] == [1] and len(world.objects()) == 5


def test_a_road_to_a_door_leaves_the_house_whole(world):
    thing, house = world.objects()[0].id, np.s_[0, 3228:3235, 3240:3246]
    with world.edit("House"):
        world.heights[0, 3200:3264, 3200:3264] = 16 * np.arange(64)
        world.heights[0, 3227:3237, 3239:3248], world.flags[house] = 640, 4  # level for a tile around
        world.place(thing, 3230, 3240, shape=0, rotation=3)  # a wall, from inside
        world.place(thing, 3231, 3239, shape=0, rotation=1)  # a door, from outside
        world.place(thing, 3230, 3239)  # and something in the way
    with world.edit("Road"):
        done = lay_road(world, [(3231, 3225), (3231, 3241)], STONE, 4, clear=True)
    assert sorted((obj.x, obj.y) for obj in world.objects(box=(3225, 3235, 3240, 3250))) == [(3230, 3240), (3231, 3239)]
    assert (world.overlays[house] < 0).all() and (world.heights[0, 3227:3237, 3239:3248] == 640).all()
    assert world.overlays[0, 3231, 3239] == STONE and AT_BUILDING in done.notes
    with world.edit("Carpet"):
        lay_road(world, [(3229.5, 3243.5), (3233.5, 3243.5)], STONE, 1)
    assert world.overlays[0, 3231, 3243] == STONE


def test_a_missing_key_locks_only_the_objects(tiny, opened, tmp_path):
    tiny.overlay(0x808080)
    world = opened(tiny.write(tmp_path / "locked", key_file=False))
    with world.edit("Road"):
        lay_road(world, [(3203, 3210), (3240, 3210)], STONE, clear=True)
    assert world.overlays[0, 3210, 3210] == STONE


@pytest.mark.parametrize("bridges", [True, False])
def test_a_road_across_a_river_can_be_walked(world, bridges):
    with world.edit("Both"):
        lay_river(world, [(3245, 3205), (3245, 3255)], WATER)
        lay_road(world, [(3234, 3240.5), (3258, 3240.5)], STONE, bridges=bridges)
    assert not world.collision[0, 3235:3257, 3239:3242].any()
    assert (world.overlays[0, 3245, 3240], world.flags[1, 3245, 3240]) == ((WATER, 2) if bridges else (STONE, 0))
