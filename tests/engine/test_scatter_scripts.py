"""Scattering, in both kinds of world."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from support.block_maps import BENCH, GLASS, MIST, STONE, TREE, block_map, contents
from support.tiny_world import EAST, HOME, KEY, opened, rows, tiny  # noqa: F401
from tilewright.engine import TilewrightError
from tilewright.engine.scattering import erase_scattered, scatter

# ruff: noqa: F811
BUSH, BIG, LOG, FENCE = range(4, 8)
SIZES = {BUSH: (1, 1), BIG: (3, 3), LOG: (1, 4)}
MIX = {BUSH: 6, BIG: 1, LOG: 3}
FIELD = (3200, 3200, 3328, 3264)


@pytest.fixture
def world(tiny, opened):
    for width, length in SIZES.values():
        tiny.box_object(width=width, length=length)
    tiny.object(models=(0,), shapes=(0,))
    return opened(tiny)


def sown(world, *boxes, things=MIX, **options):
    with world.edit("Scatter"):
        for box in boxes:
            scatter(world, box, things, **options)
    found = [row for row in rows(world.objects(box=(3200, 3200, 3328, 3328))) if row[0] in SIZES]
    world.undo()
    return found


def tiles(row, margin=0):
    id_, x, y, _, _, rotation = row
    width, length = SIZES[id_][:: -1 if rotation % 2 else 1]
    return set(product(range(x - margin, x + width + margin), range(y - margin, y + length + margin)))


@pytest.mark.parametrize("spacing", [0, 2])
def test_footprints_keep_their_spacing_and_weights_hold(world, spacing):
    found = sown(world, FIELD, spacing=spacing, density=1)
    cover = Counter(tile for row in found for tile in tiles(row))
    assert max(cover.values()) == 1 and all(tiles(row, spacing) & cover.keys() == tiles(row) for row in found)
    counts = Counter(row[0] for row in found)
    assert [counts[thing] / len(found) for thing in MIX] == pytest.approx([0.6, 0.1, 0.3], abs=0.07)
    assert {row[5] for row in found} == {0, 1, 2, 3}


def test_the_result_depends_on_the_seed_and_not_on_how_it_is_brushed(world):
    random = np.random.default_rng(1)
    dabs = [(x, y, x + 13, y + 13) for x, y in random.permutation(list(product(range(3240, 3280, 9), (3205, 3214))))]
    whole = sown(world, (3240, 3205, 3289, 3227), seed=5)
    assert sown(world, *dabs, *dabs, seed=5) == whole != sown(world, (3240, 3205, 3289, 3227), seed=6)


def test_density_thins_the_same_wood(world):
    full, half = (set(sown(world, FIELD, density=density, turns=False)) for density in (1, 0.5))
    assert half < full and len(half) / len(full) == pytest.approx(0.5, abs=0.07) and {row[5] for row in full} == {0}


def test_it_keeps_off_roads_blocked_tiles_slopes_objects_and_the_void(world):
    with world.edit("Obstacles"):
        world.overlays[0, 3205, 3200:3264] = 0
        world.flags[0, 3215, 3200:3264] = 1
        world.flags[0, 3225, 3200:3264] = 4
        world.underlays[0, 3235, 3200:3264] = -1
        world.heights[0, 3246:3264, 3200:3264] = 600
    box = (3190, 3190, 3262, 3262)
    cover = set().union(*map(tiles, sown(world, box, things=[BUSH], spacing=0, density=1)))
    free = {x for x in range(3200, 3262) if x not in (3205, 3215, 3225, 3235, 3245)}
    assert cover == set(product(free, range(3200, 3262))) - {(3210, 3210), (3230, 3230)}
    cover = set().union(*map(tiles, sown(world, box, spacing=0, density=1, on_roads=True)))
    assert {x for x, _ in cover} & {3199, 3205, 3215, 3225, 3235, 3245} == {3205, 3225}


def test_trees_stand_on_tufts_but_no_tuft_on_another(tiny, opened):
    bush, tuft = tiny.box_object(), tiny.object(models=(0,), shapes=(22,))
    tiny.place(tuft, 3240, 3240, 0, 22)
    world = opened(tiny)
    with world.edit("Scatter"):
        counts = [scatter(world, (3240, 3240, 3242, 3241), [thing], spacing=0, density=1) for thing in (tuft, bush)]
    assert counts == [1, 2]


def test_a_region_without_its_key_is_passed_over(tiny, opened, tmp_path):
    tiny.box_object()
    world = opened(tiny.write(tmp_path / "keyless", key_file=False))
    assert {row[1] >= 3264 for row in sown(world, FIELD, things=[BUSH])} == {True}


def test_erasing_takes_only_the_set(world):
    before = rows(world.objects())
    with world.edit("Both"):
        assert scatter(world, FIELD, MIX) == erase_scattered(world, FIELD, MIX) > 100
    assert rows(world.objects()) == before


@pytest.mark.parametrize(
    ("things", "options"),
    [
        ([], {}),
        ([999], {}),
        ([FENCE], {}),
        ("Oak", {}),
        ({BUSH: -1}, {}),
        (MIX, {"density": 2}),
        (MIX, {"spacing": 0.5}),
    ],
)
def test_bad_sets_are_refused(world, things, options):
    with pytest.raises(TilewrightError):
        sown(world, FIELD, things=things, **options)


def test_tiles_stand_on_dry_ground_however_they_are_brushed(tmp_path):
    with block_map(tmp_path, (48, 8, 40)) as level:
        with level.edit("Ground"):
            level.tiles[:, :2, :] = STONE
            level.tiles[30:, 2, :] = STONE
            level.tiles[10:14, 2, :] = MIST
        bare, things, results = contents(level), {"tree": 2, "bench": 1, "glass": 1}, []
        for boxes in ([level.bounds], [(20, 0, 0, 48, 1, 40), (0, 0, 0, 33, 1, 40), level.bounds]):
            with level.edit("Scatter"):
                count = sum(scatter(level, box, things, seed=3) for box in boxes)
            results.append(contents(level))
            cells = level.tiles[:, :, :]
            as_tiles = (cells == TREE).sum() / 36 + (cells == BENCH).sum() / 3 + (cells == GLASS).sum()
            assert count == as_tiles + len(level.objects()) > 20
            assert (cells[10:14, 2] == MIST).all() and not cells[10:14, 3:].any() and (cells[30:, 2] == STONE).all()
            assert all(cells[x, y - 1, z] == STONE for x, y, z in np.argwhere(cells == GLASS))
            with level.edit("Erase"):
                assert erase_scattered(level, level.bounds, things) == count
            assert contents(level) == bare
        assert results[0] == results[1]


def test_a_gentle_slope_takes_as_many_trees_as_a_plain_and_keeps_its_ground(tmp_path):
    x, y, z = np.indices((48, 40, 48))
    counts, inland = [], (4, 0, 4, 44, 40, 44)
    with block_map(tmp_path, (48, 40, 48)) as level:
        for ground in (y < 1, y <= (x + z) // 3):
            with level.edit("Wood"):
                level.tiles[:, :, :] = 0
                level.tiles[:, :, :] = ground * STONE
                counts.append(scatter(level, inland, ["tree"]))
                assert scatter(level, inland, ["tree"]) == 0
            assert np.array_equal(level.tiles[:, :, :] == STONE, ground)
        assert all(ground[tree.x, tree.y - 1, tree.z] > ground[tree.x, tree.y, tree.z] for tree in level.objects())
        with level.edit("Erase"):
            assert erase_scattered(level, level.bounds, ["tree"]) == counts[1] == counts[0] > 40
