"""Shaping ground and heightmap images, in both kinds of world."""

import json

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from support.block_maps import BENCH, GLASS, GRASS, MIST, STONE, block_map, contents
from support.tiny_world import opened, state, tiny, world  # noqa: F401
from tilewright.engine import TilewrightError, terrain
from tilewright.engine.osrs.grid import EVERYWHERE
from tilewright.engine.osrs.tools.sculpt import Brush, Mode, PlaneRelief, Stroke
from tilewright.engine.world.area import Area
from tilewright.engine.world.tools.relief import Mask
from tilewright.engine.world.tools.stroke import ReliefStroke

# ruff: noqa: F811
ALL = (3200, 3200, 3328, 3328)


def do(world, function, *args, **options):
    with world.edit("Test"):
        return function(world, *args, **options)


def ground(world, plane=0):
    return world.heights[plane, 3200:3328, 3200:3328]


def incline(world, rise):
    with world.edit("Incline"):
        world.heights[0, 3200:3232, 3200:3264] = 400 + rise * np.arange(32)[:, None]


def test_setting_a_height_levels_whole_tiles_across_a_border(world):
    result = do(world, terrain.set_height, (3260, 3210, 3268, 3212), 803)
    assert (world.heights[0, 3260:3269, 3210:3213] == 800).all() and (ground(world) == 800).sum() == 27
    assert (result.changed, len(result.clamped), result.missing, result.shortfall) == (27, 0, 0, "")


def test_limits_and_missing_regions_are_reported(world):
    result = do(world, terrain.set_height, (3198, 3210, 3201, 3211), 5000)
    assert sorted(result.clamped.tolist()) == [[3200, 3210], [3200, 3211], [3201, 3210], [3201, 3211]]
    assert result.missing == 2 and world.heights[0, 3200, 3210] == 2040 and "4 heights stopped" in result.shortfall
    assert len(do(world, terrain.set_height, (3220, 3220, 3221, 3221), 0, plane=1).clamped) == 4
    assert world.heights[:, 3220, 3220].tolist() == [400, 400, 640, 880]


def test_an_area_of_any_shape_is_a_mask(world):
    do(world, terrain.raise_ground, Area.of_cells(np.array([(0, 3210, 3210), (0, 3220, 3220)])), 80)
    assert (ground(world)[:64, :64] == 480).sum() == 8


def test_floor_and_slope_mask(world):
    with world.edit("Road"):
        world.overlays[0, 3240, 3210:3212] = 0
    assert do(world, terrain.raise_ground, ALL, 80, floor_like=(3240, 3210)).changed == 6
    world.undo()
    with world.edit("Bank"):
        world.heights[0, 3200:3264, 3200:3264] = 400 + 128 * np.clip(np.arange(64) - 10, 0, 4)[:, None]
    before = ground(world)
    do(world, terrain.raise_ground, (3200, 3205, 3230, 3230), 80, slope=(40, 50))
    assert set(np.argwhere(ground(world) != before)[:, 0]) == {11, 12, 13}


def test_terraces_are_the_nearest_multiples(world):
    incline(world, 24)
    do(world, terrain.terrace, (3200, 3200, 3231, 3210), 160)
    assert ground(world)[:32, 5].tolist() == [(400 + 24 * x + 80) // 160 * 160 for x in range(32)]


def test_smoothing_across_a_border_is_the_plain_mean(world):
    do(world, lambda world: world.heights.__setitem__((0, 3263, 3220), 400 + 9 * 80))
    do(world, terrain.smooth_ground, (3250, 3210, 3280, 3230))
    assert np.array_equal(world.heights[0, 3261:3266, 3218:3223], 400 + np.pad(np.full((3, 3), 80), 1))


def test_noise_is_bounded_seeded_and_tied_to_the_place(world):
    fields = []
    for box, seed in (((3240, 3210, 3290, 3250), 1), ((3250, 3220, 3280, 3240), 1), ((3240, 3210, 3290, 3250), 2)):
        do(world, terrain.add_noise, box, 160, seed=seed)
        fields.append(world.heights[0, 3250:3280, 3220:3240] - 400)
        world.undo()
    assert np.array_equal(fields[0], fields[1]) and not np.array_equal(fields[0], fields[2])
    assert -160 <= fields[0].min() < -40 and 40 < fields[0].max() <= 160


def test_generated_heights_come_back_and_are_no_longer_stored(world):
    do(world, terrain.reset_heights, (3200, 3200, 3230, 3230))
    assert [world.heights[0, x, y] for x, y in ((3200, 3200), (3201, 3200), (3222, 3218))] == [8 * 29, 8 * 30, 8 * 31]
    assert (world.store.chunks[0, 50, 50].layers["height_bytes"][0] < 0).sum() == 31 * 31


def test_a_ramp_is_even_and_as_wide_as_asked(world):
    do(world, terrain.ramp, (3254, 3220), (3274, 3220), width=5, heights=(480, 800), edge=0)
    assert (world.heights[0, 3254:3275, 3218:3223] == 480 + 16 * np.arange(21)[:, None]).all()
    assert (world.heights[0, 3254:3275, 3217:3224:6] == 400).all()
    with pytest.raises(TilewrightError, match="no ground"):
        do(world, terrain.ramp, (3190, 3220), (3210, 3220))


@pytest.mark.parametrize("mode", [Mode.SET, Mode.TERRACE, Mode.NOISE, Mode.GENERATED])
def test_a_dab_does_what_was_foreseen_however_long_it_is_held(world, mode):
    incline(world, 24)
    brush, stroke = Brush(mode, 4.5, square=True), Stroke(world.store, 0, (3220, 3220), EVERYWHERE)
    before, dab = ground(world), stroke.foresee(brush, (3220, 3220), 0)
    with world.edit("Dab"):
        for _ in range(3):
            stroke.step(brush, (3220, 3220), 1)
    (_, west, south), (_, east, north) = dab.sheet
    assert np.array_equal(world.heights[0, west:east, south:north], dab.heights) and dab.touched.sum() == 81
    assert (ground(world) != before).sum() > 40


def test_a_stroke_keeps_to_its_mask_and_shows_where_regions_end(world):
    relief = PlaneRelief(world.store, 0)
    tiles = relief.flattened(Area.of_box(world.box_of((3200, 3220, 3201, 3221))))
    stroke = ReliefStroke(relief, (3200, 3220), EVERYWHERE, Mask(tiles))
    with world.edit("Stroke"):
        stroke.step(Brush(), (3200, 3220), 0.2)
    assert (ground(world)[:64, :64] != 400).sum() == 4 and set(stroke.missing[:, 0]) == {3196, 3197, 3198, 3199}


@pytest.mark.parametrize(("bits", "plane"), [(16, 0), (8, 0), (16, 2)])
def test_a_heightmap_comes_back_exactly(world, tmp_path, bits, plane):
    steps = np.random.default_rng(1).choice([0, *range(16, 2041, 8)], (64, 64))
    with world.edit("Rough"):
        world.heights[plane, 3200:3264, 3200:3264] = 400 * bool(plane) + 240 * bool(plane) + steps
    before, path = state(world), tmp_path / "Höhen map.PNG"
    terrain.export_heightmap(world, path, ALL, bits=bits, plane=plane)
    pixels = np.asarray(Image.open(path)).astype(float)
    assert pixels[-1 - 5, 70] == round(world.heights[plane, 3270, 3205] / 2040 / (plane + 1) * (2**bits - 1))
    assert do(world, terrain.import_heightmap, path, plane=plane).changed == 0 and len(world.history.edits) == 1
    do(world, terrain.set_height, ALL, 1000, plane=plane)
    do(world, terrain.import_heightmap, path, plane=plane)
    assert state(world) == before


def test_an_image_is_stretched_north_up_and_clear_pixels_are_left(world, tmp_path):
    Image.fromarray(np.array([[(255, 255), (255, 255)], [(0, 255), (0, 0)]], np.uint8)).save(path := tmp_path / "a.png")
    do(world, terrain.import_heightmap, path, (3210, 3210), (80, 240), (2, 3))
    assert world.heights[0, 3210:3212, 3210:3213].tolist() == [[80, 160, 240], [400, 160, 240]]


def test_bad_images_are_refused(world, tmp_path):
    (tmp_path / "text.png").write_text("heights")
    Image.new("F", (2, 2)).save(tmp_path / "float.tif")
    Image.new("1", (16_385, 1)).save(tmp_path / "wide.png")
    Image.new("L", (2, 2)).save(tmp_path / "plain.png")
    Image.effect_noise((64, 64), 50).save(cut := tmp_path / "cut.png")
    cut.write_bytes(cut.read_bytes()[:2000])
    (note := PngImagePlugin.PngInfo()).add_text("Tilewright heightmap", json.dumps({"version": 2}))
    Image.new("L", (2, 2)).save(tmp_path / "new.png", pnginfo=note)
    reasons = {"text.png": "damaged", "cut.png": "damaged", "float.tif": "32-bit", "wide.png": "over the limit"}
    for name, reason in (reasons | {"new.png": "newer", "plain.png": "Give at=", "none.png": "Cannot read"}).items():
        with pytest.raises(TilewrightError, match=f"{name}.*{reason}|{reason}.*{name}"):
            do(world, terrain.import_heightmap, tmp_path / name)
    assert not world.modified


@pytest.mark.parametrize(
    ("function", "args", "options"),
    [
        (terrain.set_height, (ALL, float("nan")), {}),
        (terrain.set_height, ((3210, 3210, 3200, 3200), 80), {}),
        (terrain.set_height, (ALL, 80), {"plane": 4}),
        (terrain.set_height, (ALL, 80), {"slopes": (0, 1)}),
        (terrain.terrace, (ALL, 0), {}),
        (terrain.ramp, ((3210,), (3220, 3220)), {}),
        (terrain.export_heightmap, ("a.jpg", ALL), {}),
        (terrain.export_heightmap, ("a.png", ALL), {"heights": (8, 8)}),
    ],
)
def test_bad_arguments_are_refused(world, function, args, options):
    with pytest.raises(TilewrightError):
        do(world, function, *args, **options)


@pytest.fixture
def level(tmp_path):
    with block_map(tmp_path, (40, 8, 16)) as level:
        with level.edit("Ground"):
            level.tiles[:, :2, :] = STONE
        yield level


def test_columns_grow_and_shrink_with_what_rests_on_them(level):
    with level.edit("Things"):
        level.tiles[31, 2, 2], level.tiles[32, 2, 2] = GLASS, MIST
        level.put_tiles([(30, 2, 3)], BENCH)
    result = do(level, terrain.set_height, (30, 0, 2, 34, 1, 4), 4, tile="grass")
    assert level.tiles[31, :6, 2].tolist() == [STONE, STONE, GRASS, GRASS, GLASS, 0]
    assert (result.changed, result.missing) == (5, 3) and level.tiles[31, 2, 3] == BENCH
    level.undo()
    do(level, terrain.raise_ground, (31, 0, 2, 33, 1, 3), -1)
    assert level.tiles[31:33, :3, 2].tolist() == [[STONE, GLASS, 0], [STONE, MIST, MIST]]
    assert len(do(level, terrain.set_height, (0, 0, 0, 2, 1, 2), 9).clamped) == 4 and level.tiles[0, 7, 0] == STONE


def test_a_block_map_has_north_at_low_z_and_comes_back_exactly(level, tmp_path):
    do(level, terrain.set_height, (3, 0, 0, 4, 1, 1), 8)
    before = contents(level)
    terrain.export_heightmap(level, path := tmp_path / "level.png", level.bounds, bits=8)
    assert np.argwhere(np.asarray(Image.open(path)) == 255).tolist() == [[0, 3]]
    do(level, terrain.set_height, level.bounds, 0)
    with pytest.raises(TilewrightError, match="no tile to grow by"):
        do(level, terrain.import_heightmap, path)
    do(level, terrain.import_heightmap, path, tile=STONE)
    assert contents(level) == before
