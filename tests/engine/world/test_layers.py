"""Layers are indexed like arrays, span regions, and refuse what cannot be stored."""

import numpy as np
import pytest

from support.tiny_world import LAYERS, state
from tilewright.engine import TilewrightError

s = np.s_


@pytest.mark.parametrize(
    ("index", "local"),
    [
        (s[0, 3263, 3264], s[0, 63, 64]),
        (s[np.int64(3), np.uint16(3327), 3327], s[3, 127, 127]),
        (s[1, 3260:3270, 3264], s[1, 60:70, 64]),
        (s[:, 3260:3270, 3250:3280], s[:, 60:70, 50:80]),
        (s[1:, 3201:3328:7, 3200:3328:64], s[1:, 1::7, ::64]),
        (s[::2, 3210, 3210:3211], s[::2, 10, 10:11]),
        (s[0, 3210:3210, 3200:3205], s[0, 10:10, 0:5]),
    ],
)
def test_indexing_is_numpys(world, index, local):
    expected = np.zeros((4, 128, 128), int)
    expected[local] = np.random.default_rng(1).integers(1, 32, expected[local].shape)
    with world.edit("Flags"):
        world.flags[index] = expected[local]
    assert np.array_equal(world.flags[index], expected[local])
    assert np.array_equal(world.flags[:, 3200:3328, 3200:3328], expected)


@pytest.mark.parametrize("name", LAYERS)
def test_a_read_is_an_int32_copy(world, name):
    before = state(world)
    values = getattr(world, name)[:, 3200:3264, 3200:3264]
    assert values.dtype == np.int32
    values += 1
    assert state(world) == before


def test_values_broadcast(world):
    with world.edit("Stripes"):
        world.underlays[0, 3263:3265, 3263:3266] = [5, 6.0, -1]
        world.flags[0, 3263:3265, 3210] |= 4
    assert world.underlays[0, 3262:3265, 3263:3266].tolist() == [[0, 0, 0], [5, 6, -1], [5, 6, -1]]
    assert world.flags[0, 3262:3266, 3210].tolist() == [0, 4, 4, 0]


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (0, r"three indexes: \[plane, x, y\]"),
        (s[3200, 3200], "three indexes"),
        (s[0, :, 3200], "give x both bounds"),
        (s[0, 3200, 3200:], "give y both bounds"),
        (s[4, 3200, 3200], "plane must lie in 0 to 3"),
        (s[-1, 3200, 3200], "plane must lie in 0 to 3"),
        (s[0, 3200:20000, 3200], "x must lie in 0 to 16383"),
        (s[0, 3200.5, 3200], "x must be a whole number"),
        (s[0, [3200, 3201], 3200], "x must be a whole number"),
        (s[0, 3210:3200:-1, 3200], "step of x"),
        (s[0, 3199:3201, 3200], "Region 12594 does not exist.*nearest that does is 12850"),
        (s[:, 0:16384, 0:16384], "Region 0 does not exist"),
    ],
)
def test_bad_indexes(world, index, message):
    with pytest.raises(TilewrightError, match=message):
        world.flags[index]
    with world.edit("Bad"), pytest.raises(TilewrightError, match=message):
        world.flags[index] = 1
    assert not world.modified


@pytest.mark.parametrize(
    ("name", "lowest", "highest"),
    [
        ("heights", 0, 2040),
        ("underlays", -1, 173),
        ("overlays", -1, 254),
        ("overlay_shapes", 0, 11),
        ("overlay_rotations", 0, 3),
        ("flags", 0, 31),
    ],
)
def test_both_ends_of_a_range_are_saved_and_one_more_is_refused(world, opened, name, lowest, highest):
    layer, across = getattr(world, name), s[0, 3263:3265, 3210]
    with world.edit("Ends"):
        layer[across] = lowest, highest
        for values in ((lowest - 1, highest), (highest, highest + 1), (highest, 2**32), (highest, 10**30)):
            with pytest.raises(TilewrightError, match=f"{name}: .*Use"):
                layer[across] = values
    world.save()
    assert getattr(opened(world.path), name)[across].tolist() == [lowest, highest]


@pytest.mark.parametrize("value", ["grass", None, 1.5, float("nan"), float("inf"), [1, 2, 3], [[1], [2, 3]], {}])
def test_values_that_are_no_whole_numbers_or_do_not_fit(world, value):
    with world.edit("Bad"), pytest.raises(TilewrightError, match="underlays"):
        world.underlays[0, 3200:3202, 3200] = value
    assert not world.modified


@pytest.mark.parametrize("name", LAYERS)
def test_writing_needs_an_edit(world, name):
    before = state(world)
    with pytest.raises(TilewrightError, match=r"world\.edit"):
        getattr(world, name)[0, 3200, 3200] = 1
    assert state(world) == before


def test_each_region_has_the_floor_ids_of_its_era(tiny, opened):
    tiny.wide = True
    tiny.region(13362)
    world = opened(tiny)
    with world.edit("Wide"):
        world.underlays[0, 3328, 3200] = world.overlays[0, 3328, 3200] = 32766
        with pytest.raises(TilewrightError, match=r"region 13106.*-1 to 173"):
            world.underlays[0, 3327:3329, 3200] = 174
    world.save()
    again = opened(world.path)
    assert again.underlays[0, 3327:3329, 3200].tolist() == [0, 32766]
    assert again.overlays[0, 3327:3329, 3200].tolist() == [-1, 32766]


def test_clearing_an_overlay_clears_its_shape_and_rotation(world):
    pair = s[0, 3263:3265, 3200]
    with world.edit("Road"):
        world.overlay_shapes[pair], world.overlay_rotations[pair], world.overlays[pair] = 5, 2, 0
        world.overlays[pair] = -1, 3
    assert world.overlay_shapes[pair].tolist() == [0, 5]
    assert world.overlay_rotations[pair].tolist() == [0, 2]
