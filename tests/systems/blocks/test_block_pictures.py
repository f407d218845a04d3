"""Block maps as they are drawn. Expected colours follow from the formula for brightness and the sides' table."""

import json

import numpy as np
import pytest
from PIL import Image

from support.block_maps import DEFINITIONS, GRASS, LAMP, STONE, block_map
from support.model_files import Gltf
from support.rendering import aim, difference, draw, extent_of, picks, picture
from support.tilemap_data import sample
from tilewright.editor import camera_moves
from tilewright.editor.blocks.hand import specimen
from tilewright.engine.blocks.grid import LightSettings
from tilewright.engine.blocks.tileset import add_files

WHITE = {"name": "white", "cube": True, "opaqueSides": ["ALL"]}
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
SCALE = 16  # pixels a cell, from above
# For each side: its direction, and where the image's right and top lie.
SIDES = {
    "top": ((0, 1, 0), (1, 0, 0), (0, 0, -1)),
    "bottom": ((0, -1, 0), (-1, 0, 0), (0, 0, -1)),
    "front": ((0, 0, -1), (-1, 0, 0), (0, 1, 0)),
    "back": ((0, 0, 1), (1, 0, 0), (0, 1, 0)),
    "left": ((-1, 0, 0), (0, 0, 1), (0, 1, 0)),
    "right": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
}


def brightness(level):
    return min((level / 16) ** 1.4 + 0.086, 1)


def from_above(document, *, smooth=False, level=None):
    camera_moves.look_down(document)
    document.view.size = document.world.size[0] * SCALE, document.world.size[2] * SCALE
    document.view.shot.smooth_light = smooth
    if level is not None:
        document.set_planes(level, show_above=False)
    return picture(document)


def middles(image):
    """[x, z] of the pixel in the middle of each cell."""
    return image[SCALE // 2 :: SCALE, SCALE // 2 :: SCALE].swapaxes(0, 1)


def seen_at(document, point):
    x, y = document.camera.project(np.array([point], float), document.view.size)[0][0]
    return tuple(picture(document)[int(y), int(x)])


def with_atlas(folder, images, tiles, **atlas):
    side = len(images[0])
    Image.fromarray(np.hstack(images).astype(np.uint8)).save(folder / "atlas.png")
    grid = {"autogrid": True, "tileWidth": side, "tileHeight": side, "numTilesX": len(images), "numTilesY": 1}
    (folder / "atlas.json").write_text(json.dumps({"texture": "atlas.png", "tiles": [grid], **atlas}))
    (folder / "tiles.json").write_text(json.dumps({"textureAtlas": "atlas.json", "tiles": tiles}))


def plain(colour, side=16):
    return np.tile(colour, (side, side, 1))


@pytest.fixture
def lit_floor(tmp_path):
    world = block_map(tmp_path, (12, 4, 3), definitions=[WHITE, DEFINITIONS[LAMP - 1]], sky=0)
    with world.edit("Floor"):
        world.tiles[:, 0, :] = "white"
        world.tiles[0, 1, 1] = "lamp"
    return world


def test_flat_light_is_the_brightness_of_the_cell_in_front(lit_floor, show):
    row = middles(from_above(show(lit_floor)))[1:, 1, 0]
    assert row == pytest.approx([255 * brightness(12 - x) for x in range(1, 12)], abs=1)


def test_smooth_light_runs_evenly_between_cells(lit_floor, show):
    row = from_above(show(lit_floor), smooth=True)[SCALE + SCALE // 2, 2 * SCALE : -SCALE, 0]
    assert set(np.diff(row)) <= {0, -1, -2}
    corners = [np.mean([brightness(level) for level in (n, n - 1, n - 1, n - 2)]) for n in (8, 7)]
    assert row[3 * SCALE + SCALE // 2] == pytest.approx(255 * np.mean(corners), abs=2)


def test_daylight_dims_the_sky_but_not_lamps_or_ambient(lit_floor, show):
    with lit_floor.edit("Sky"):
        lit_floor.light_settings = LightSettings("full", 15, 2)
    document = show(lit_floor)
    for daylight in (1, 0.4, 0):
        document.view.shot.daylight = daylight
        expected = [255 * brightness(max(15 * daylight, 12 - x, 2)) for x in range(1, 12)]
        assert middles(from_above(document))[1:, 1, 0] == pytest.approx(expected, abs=1)


def test_unlit_shows_the_definition_times_the_tint(tmp_path, show):
    world = block_map(tmp_path, (2, 1, 1), sky=0)
    with world.edit("Cells"):
        world.light_settings = LightSettings("unlit", 0, 0)
        world.tiles[:, 0, 0] = STONE
        world.tints[1, 0, 0] = 0xFF8000FF
    assert middles(from_above(show(world)))[:, 0] == pytest.approx(np.array([(128, 128, 128), (128, 64, 0)]), abs=1)


def test_corners_are_darker_and_no_light_comes_through_a_thin_wall(tmp_path, show):
    wall = {"name": "wall", "cube": True, "faces": ["LEFT"], "opaqueSides": ["LEFT"]}
    world = block_map(tmp_path, (8, 2, 5), definitions=[WHITE, wall, {**WHITE, "name": "lamp", "light": 15}], sky=0)
    with world.edit("Rooms"):
        world.tiles[:, 0, :], world.tiles[4, 1, :], world.tiles[1, 1, 2] = "white", "wall", "lamp"
    row = from_above(show(world), smooth=True)[2 * SCALE + SCALE // 2, :, 0]
    assert row[4 * SCALE :].max() == round(255 * brightness(0))
    assert row[4 * SCALE] < 0.8 * row[6 * SCALE]
    assert row[4 * SCALE - 1] > 255 * brightness(8)


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("alpha", [False, True])
def test_each_side_shows_its_own_texture_the_right_way_up(tmp_path, show, turns, alpha):
    # Each image is red at the top right, green at the top left and blue below, by an amount that names its side.
    images = [plain((0, 0, 40 * number + 40, 240 if alpha else 255)) for number in range(6)]
    for image in images:
        image[:8, 8:, :3], image[:8, :8, :3] = RED, GREEN
    with_atlas(tmp_path, images, [{"cube": True, "alpha": alpha, "textures": dict(zip(SIDES, range(6), strict=True))}])
    world = block_map(tmp_path, (3, 3, 3))
    with world.edit("Cube"):
        world.put_tiles([(1, 1, 1)], 1, turns)
    document = show(world, size=(64, 64))
    turn = np.linalg.matrix_power([(0, 0, 1), (0, 1, 0), (-1, 0, 0)], turns)  # north to east, for row vectors
    for number, axes in enumerate(SIDES.values()):
        normal, right, up = np.array(axes) @ turn
        centre = 1.5 + normal / 2
        document.camera.eye = tuple(centre + 2 * normal + 0.01 * up)
        document.camera.look_at(tuple(centre))
        seen = np.array([seen_at(document, centre + (right * u + up * v) / 4) for u, v in ((1, 1), (-1, 1), (0, -1))])
        assert seen / seen.max() * 255 == pytest.approx(np.array([RED, GREEN, (0, 0, 40 * number + 40)]), abs=4)


@pytest.mark.parametrize("side", [16, 24])
def test_neighbours_in_an_atlas_never_bleed(tmp_path, show, side):
    with_atlas(
        tmp_path,
        [plain(colour, side) for colour in (RED, GREEN, BLUE)],
        [{"cube": True, "texture": n} for n in range(3)],
    )
    world = block_map(tmp_path, (200, 2, 200))
    with world.edit("Floor"):
        world.tiles[:, 0, :] = 2
        world.tiles[0, 0, 199], world.tiles[199, 0, 199] = 1, 3  # behind the camera, but beside it on the GPU
    document = show(world)
    aim(document, (100, 190, 3), (100, 100, 1))
    image = picture(document)
    assert image[..., 1].max() == 255
    assert not image[..., ::2].any()


@pytest.mark.parametrize(
    ("loop", "frames"), [(True, [GREEN, BLUE, YELLOW, GREEN]), (False, [GREEN, BLUE, YELLOW, YELLOW])]
)
def test_animated_textures_follow_the_clock_and_upload_nothing(tmp_path, show, loop, frames):
    animation = {"name": "a", "tileIndex": 0, "startIndex": 1, "endIndex": 3, "delay": 0.5, "loop": loop}
    images = [plain(colour) for colour in (RED, GREEN, BLUE, YELLOW)]
    with_atlas(tmp_path, images, [{"cube": True, "texture": 0}], animations=[animation])
    world = block_map(tmp_path, (1, 1, 1))
    with world.edit("Cube"):
        world.tiles[0, 0, 0] = 1
    document = show(world)
    uploaded = document.view.scene.uploaded_bytes
    for number, colour in enumerate(frames):
        document.view.seconds = number * 0.5 + 0.1
        assert tuple(middles(from_above(document))[0, 0]) == colour
    assert document.view.scene.uploaded_bytes == uploaded


@pytest.mark.parametrize("chunk", [(4, 4, 4), (32, 32, 32)])
@pytest.mark.parametrize("as_object", [False, True])
def test_glass_blends_in_order_from_either_side(tmp_path, show, chunk, as_object):
    panes = [{"name": c, "cube": True, "alpha": True, "color": {c: 1, "a": 0.5}} for c in "rgb"]
    world = block_map(tmp_path, (9, 3, 3), definitions=panes, chunk=chunk)
    with world.edit("Panes"):
        world.tiles[1, 1, 1], world.tiles[5, 1, 1] = "r", "b"
        world.place("g", 3, 1, 1) if as_object else world.put_tiles([(3, 1, 1)], "g")
    document = show(world)
    for x, shares in ((-3, (4, 2, 1)), (12, (1, 2, 4)), (-3, (4, 2, 1)), (2.5, (0, 4, 2))):
        aim(document, (x, 1.5, 1.5), (4, 1.5, 1.5))
        seen = picture(document)[60, 80]
        assert seen / seen.max() * 4 == pytest.approx(shares, abs=0.15)


def test_the_cut_away_hides_what_is_above_and_caps_what_it_cuts(tmp_path, show):
    world = block_map(tmp_path, (3, 8, 3), chunk=(4, 4, 4))
    with world.edit("Tower"):
        world.tiles[:, :4, :], world.tiles[:, 4:7, :] = GRASS, STONE
        world.place(LAMP, 1, 7, 1)
    document = show(world)
    whole = from_above(document)
    for level in (3, 1, 5):
        red, green, _ = middles(from_above(document, level=level))[1, 1]
        assert green > 30
        assert red == (0 if level < 4 else green)
        assert world.scenery.tile_of(int(middles(picks(document))[1, 1])) == (1, level, 1)
    document.set_planes(0, show_above=True)
    assert np.array_equal(from_above(document), whole)


def test_cells_and_objects_are_picked_to_the_pixel(tmp_path, show):
    world = block_map(tmp_path, (6, 2, 4))
    with world.edit("Things"):
        world.tiles[4, 1, 2] = STONE
        lamp = world.place(LAMP, 1, 0, 1, (0.25, 0, -0.5))
    document = show(world)
    from_above(document)
    ids = picks(document)
    assert extent_of(ids == world.scenery.pick_of((4, 1, 2))) == (64, 32, 80, 48)
    assert extent_of(ids == lamp.handle) == (20, 8, 36, 24)
    assert len(np.unique(ids)) == 3


def test_the_last_cell_of_the_largest_map_can_be_picked(tmp_path, show):
    world = block_map(tmp_path, (4096, 16, 4096))
    with world.edit("Far"):
        world.tiles[4095, 15, 4095] = GRASS
    document = show(world)
    aim(document, (4095.5, 4097, 19), (4095.5, 4095.5, 16))
    assert world.scenery.tile_of(int(picks(document)[60, 80])) == (4095, 15, 4095)
    assert tuple(picture(document)[60, 80]) == GREEN
    assert document.view.gpu_bytes < 2 << 20


@pytest.mark.parametrize(
    ("turns", "box"), list(enumerate([(16, 16, 32, 24), (24, 16, 32, 32), (16, 24, 32, 32), (16, 16, 24, 32)]))
)
def test_models_turn_clockwise(tmp_path, show, turns, box):
    (tmp_path / "north.obj").write_text("v -.5 0 -.5\nv -.5 0 0\nv .5 0 0\nv .5 0 -.5\nf 1 2 3 4\n")
    world = block_map(tmp_path, (3, 1, 3), definitions=[{"model": "north.obj"}])
    with world.edit("Half"):
        world.put_tiles([(1, 0, 1)], 1, turns)
    assert extent_of(from_above(show(world)).any(2)) == box


def test_a_large_tile_is_lit_vertex_by_vertex(tmp_path, show):
    (tmp_path / "strip.obj").write_text("v 0 -.4 -.4\nv 0 -.4 .4\nv 7 -.4 .4\nv 7 -.4 -.4\nf 1 2 3 4\n")
    strip = {"model": "strip.obj", "footprint": {"x": 8, "y": 1, "z": 1}}
    world = block_map(tmp_path, (9, 2, 1), definitions=[strip, DEFINITIONS[LAMP - 1]], sky=0)
    with world.edit("Strip"):
        world.tiles[1, 0, 0], world.tiles[0, 0, 0] = "strip", "lamp"
    near, far = world.tile_light[1:9:7, 0, 0]
    assert near - far >= 7
    row = from_above(show(world))[SCALE // 2, :, 0]
    assert row[SCALE + SCALE // 2] / row[8 * SCALE + SCALE // 2 - 1] == pytest.approx(
        brightness(near) / brightness(far), rel=0.05
    )


@pytest.mark.parametrize("as_object", [False, True])
def test_a_skinned_model_plays_where_it_is_placed(tmp_path, show, as_object):
    world = block_map(tmp_path, (3, 3, 3))
    with world.edit("Fox"):
        world.set_tileset(add_files(world.tileset, [next(sample("gltf/Fox").rglob("*.gl*"))]))
        world.place("Fox", 1, 1, 1) if as_object else world.put_tiles([(1, 1, 1)], "Fox")
    document = show(world)
    aim(document, (3, 1.5, 1.6), (1.5, 1.5, 1.2))
    seconds, frames = world.tileset.piece("Fox").animation.seconds, []
    for document.view.seconds in (0.001, seconds / 3, round(seconds * 50) / 50 + 0.001):
        frames.append(picture(document))
    assert difference(frames[0], frames[1]) > 0.05
    assert np.array_equal(frames[0], frames[2])


def test_a_face_that_fades_out_at_one_corner_keeps_its_shape(tmp_path, show):
    def covered(alpha):
        model = Gltf([(-0.5, 0, 0.5), (0.5, 0, 0.5), (0.5, 0, -0.5)])
        model.attribute("COLOR_0", [(1, 1, 1, alpha), (1, 1, 1, 1), (1, 1, 1, 1)])
        model.material(alphaMode="BLEND")
        world = block_map(tmp_path / str(alpha), (4, 2, 4))
        (path := tmp_path / str(alpha) / "veil.glb").write_bytes(model.glb())
        with world.edit("Veil"):
            world.set_tileset(add_files(world.tileset, [path]))
            world.put_tiles([(0, 0, 0)], "veil")
        from_above(document := show(world))
        return picks(document) != 0

    assert extent_of(covered(0)) == pytest.approx((0, 0, SCALE, SCALE), abs=1)
    assert covered(0.5).sum() == pytest.approx(SCALE**2 / 2, abs=SCALE)


def test_thumbnails_show_their_own_piece(tmp_path, show):
    document = show(block_map(tmp_path))
    sheet = document.view.thumbnails
    while not all(found := [sheet.get(number, lambda number=number: specimen(number)) for number in (GRASS, LAMP)]):
        draw(document)
    image = sheet._sheet.read_colours()[::-1]
    for thumbnail, channels in zip(found, ([False, True, False], [True, True, False]), strict=True):
        u, v = np.mean([thumbnail.top_left, thumbnail.bottom_right], 0) * len(image)
        assert (image[int(v), int(u)] > 100).tolist() == channels


def test_the_plan_shows_the_highest_tile_north_first(tmp_path):
    with block_map(tmp_path, (3, 40, 2)) as world:
        with world.edit("Tiles"):
            world.tiles[:, 0, :], world.tiles[2, 35, 0] = GRASS, LAMP
        plan, below = (world.scenery.minimap(world.bounds, level)[::4, ::4] for level in (None, 34))
    assert [tuple(colour) for colour in plan[0]] == [GREEN, GREEN, YELLOW]
    assert (below == GREEN).all()
