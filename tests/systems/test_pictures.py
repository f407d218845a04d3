"""Small scenes whose pictures follow from the client's arithmetic."""

import colorsys

import numpy as np
import pytest

from support.rendering import aim, extent_of, look_down, picks, picture
from support.tiny_cache import RED, TinyCache, box_model
from tilewright.engine.osrs.formats.models.model import Model

CORNER = (3200, 3200, 3216, 3216)
LEVEL_LIGHT = 84
GRASS = 17 << 10 | 4 << 7 | 40  # the client's HSL16 for 0x408020
BLUE_RGB, BLUE = 0x0000C0, 42 << 10 | 7 << 7 | 48
BLACK = 3  # the render type
BRIDGE, VISIBLE_FROM_BELOW = 2, 8


def lit(colour, light):
    """The client's RGB for an HSL16 colour in some light."""
    lightness = min(max((colour & 127) * light >> 7, 2), 126)
    rgb = colorsys.hls_to_rgb(((colour >> 10) + 0.5) / 64, lightness / 128, ((colour >> 7 & 7) + 0.5) / 8)
    return [int(256 * (int(256 * channel) / 256) ** 0.8) for channel in rgb]


def lid(height=64, colour=RED):
    """A flat-shaded square the size of a tile, facing up. Its light is 64 + 2560 // 319."""
    corners = [(-64, -height, -64), (64, -height, -64), (64, -height, 64), (-64, -height, 64)]
    model = Model.plain(corners, [(0, 1, 2), (0, 2, 3)], colour)
    model.render_types[:] = 1
    return model


def at(image, x, y, box=CORNER):
    """The pixel at a point in world tiles, in a picture from `look_down`."""
    scale = len(image) / (box[3] - box[1])
    return image[int((box[3] - y) * scale), int((x - box[0]) * scale)].tolist()


def from_above(document, box=CORNER, scale=8):
    look_down(document, box, scale)
    return picture(document)


def test_level_ground_has_the_clients_colour(tiny, show):
    tiny.terrains[12850].overlays[0, 4, 6] = tiny.overlay(BLUE_RGB)
    image = from_above(show(tiny))
    assert at(image, 3210.5, 3210.5) == lit(GRASS, LEVEL_LIGHT)
    assert extent_of((image == lit(BLUE, LEVEL_LIGHT)).all(2)) == (32, 72, 40, 80)


@pytest.mark.parametrize(
    ("rise", "light"),
    # With a slope of 64 over two tiles: d = 263, so 96 + (+-3100 - 2490) / 213.
    [((32, 0), 98), ((-32, 0), 70), ((0, 32), 98), ((0, -32), 70)],
)
def test_slopes_that_face_south_west_are_lighter(tiny, show, rise, light):
    x, y = np.mgrid[:16, :16]
    tiny.terrains[12850].height_bytes[0, :16, :16] = (800 + rise[0] * x + rise[1] * y) // 8
    assert at(from_above(show(tiny)), 3208.5, 3208.5) == lit(GRASS, light)


def test_an_object_shades_the_ground_at_its_corners(tiny, show):
    tiny.place(tiny.box_object(box_model((32, 128, 32)), shares_light=True), 3208, 3208)
    image = from_above(show(tiny), (3208, 3208, 3209, 3209), 64)
    # Each corner holds 15, and takes half its own, a quarter from west and south, and an eighth from east and north.
    assert image[-1, 0].tolist() == lit(GRASS, LEVEL_LIGHT - 7 - 1 - 1)
    assert image[0, -1].tolist() == lit(GRASS, LEVEL_LIGHT - 7 - 3 - 3)


def test_an_objects_face_has_the_clients_colour(tiny, show):
    tiny.place(tiny.box_object(lid(), casts_shadow=False), 3203, 3205)
    assert extent_of((from_above(show(tiny)) == lit(RED, 72)).all(2)) == (24, 80, 32, 88)


def test_a_see_through_face_mixes_with_the_ground(tiny, show):
    glass = lid()
    glass.alphas[:], glass.has_alpha = 64, True
    tiny.place(tiny.box_object(glass, casts_shadow=False), 3203, 3205)
    mixed = 0.75 * np.array(lit(RED, 72)) + 0.25 * np.array(lit(GRASS, LEVEL_LIGHT))
    assert at(from_above(show(tiny)), 3203.5, 3205.5) == pytest.approx(mixed, abs=1.5)


def test_a_textured_floor_is_its_texels_times_the_light(tiny, show):
    texels = np.full((128, 128), 0x808080)
    texels[:64, :64] = 0x800000  # u runs east and v north, so the image's top left is south-west
    tiny.terrains[12850].overlays[0, 4, 4] = tiny.overlay(texture=tiny.texture(texels))
    image = from_above(show(tiny), scale=16)
    level = int(256 * 0.5**0.8) * LEVEL_LIGHT / 128
    assert at(image, 3204.25, 3204.25) == pytest.approx([level, 0, 0], abs=1.5)
    assert at(image, 3204.25, 3204.75) == at(image, 3204.75, 3204.25) == pytest.approx([level] * 3, abs=1.5)


@pytest.mark.parametrize(
    ("rotation", "extent"),
    [(0, (32, 88, 48, 92)), (1, (36, 80, 40, 96)), (2, (32, 92, 48, 96)), (3, (32, 80, 36, 96))],
)
def test_objects_turn_clockwise_about_their_footprint(tiny, show, rotation, extent):
    northern_half = tiny.box_object(box_model((256, 64, 64), centre=(0, 32)), width=2)
    tiny.place(northern_half, 3204, 3204, rotation=rotation)
    look_down(document := show(tiny), CORNER)
    assert extent_of(picks(document) == document.world.objects()[0].handle) == extent


def test_diagonal_scenery_turns_an_eighth_clockwise(tiny, show):
    tiny.place(tiny.box_object(box_model((32, 64, 512))), 3208, 3208, shape=11)
    look_down(document := show(tiny), CORNER)
    shown = picks(document) == document.world.objects()[0].handle
    assert at(shown, 3209.7, 3209.7)
    assert not at(shown, 3207.3, 3209.7)


@pytest.mark.parametrize("distance", [3, 30, 300])
@pytest.mark.parametrize("winner", [slice(0, 2), slice(2, 4)])
def test_a_higher_priority_wins_in_one_plane_at_any_distance(tiny, show, distance, winner):
    square = lid()
    model = Model.plain(square.vertices, [*square.faces, (0, 1, 3), (1, 2, 3)], RED)
    model.render_types[:] = BLACK
    model.render_types[winner], model.priorities[winner] = 1, 1
    tiny.place(tiny.box_object(model), 3208, 3208)
    document = show(tiny)
    aim(document, (3208.5, 3208.5 - distance, distance), (3208.5, 3208.5, 0.5), fov=60 / distance)
    shown = picture(document)[picks(document) == document.world.objects()[0].handle]
    assert len(shown) > 500
    assert (shown == lit(RED, 72)).all()


def test_a_ground_decoration_never_fights_with_the_ground(tiny, show):
    tiny.place(tiny.box_object(lid(height=0)), 3208, 3208, shape=22)
    document = show(tiny, size=(32, 32))
    for distance in (3, 30, 300):
        aim(document, (3208.5, 3208.5 - distance, distance), (3208.5, 3208.5, 0), fov=15 / distance)
        assert (picture(document) == lit(RED, 72)).all()


def hills(left):
    """Rolling, patchy ground with a row of objects, 32 tiles square, laid down with its west and south at `left`."""
    tiny, random = TinyCache(), np.random.default_rng(1)
    terrains = {(x, y): tiny.region((50 + x << 8) + 50 + y, 400) for x in (0, 1) for y in (0, 1)}
    sand, wall = tiny.underlay(0xC0A060), tiny.box_object(box_model((128, 200, 32)), shares_light=True, follow_ground=0)
    for x, y in np.ndindex(32, 32):
        (i, column), (j, row) = divmod(left + x, 64), divmod(left + y, 64)
        terrains[i, j].height_bytes[0, column, row] = random.integers(45, 55)
        terrains[i, j].underlays[0, column, row] = sand * (random.random() < x / 32)
    for step in range(8, 24):
        tiny.place(wall, 3200 + left + step, 3200 + left + 15)
    return tiny, (3206 + left, 3206 + left, 3226 + left, 3226 + left)


def test_ground_across_four_regions_looks_as_it_does_within_one(show):
    (within, inner_box), (across, outer_box) = hills(16), hills(48)
    expected = from_above(show(within, [12850]), inner_box)
    assert len(np.unique(expected.reshape(-1, 3), axis=0)) > 200
    assert np.abs(from_above(show(across, [12850], 1), outer_box) - expected).max() <= 1


def test_no_crack_shows_between_regions(show):
    document = show(hills(48)[0], [12850], 1, (400, 400))
    aim(document, (3261, 3252, 24), (3264, 3264, 3))
    assert picks(document).all()


@pytest.mark.parametrize(("limit", "planes"), [(0, [0, 1, 2, 0]), (1, [1, 2, 2, 0]), (3, [1, 2, 2, 3])])
def test_the_plane_filter_lowers_bridges_and_keeps_what_shows_from_below(tiny, show, limit, planes):
    terrain, crate = tiny.terrains[12850], tiny.box_object(box_model((32, 32, 32)))
    terrain.flags[1, 2, 0], terrain.flags[2, 3, 0] = BRIDGE, VISIBLE_FROM_BELOW
    for plane, x in [(1, 1), (1, 2), (2, 2), (2, 3), (3, 4)]:
        terrain.underlays[plane, x, 0] = 0
        tiny.place(crate, 3200 + x, 3200, plane)
    for x in range(1, 5):
        tiny.place(crate, 3200 + x, 3200)
    document = show(tiny)
    document.set_planes(limit, show_above=False)
    look_down(document, CORNER)
    ids, world = picks(document), document.world
    plane_of = {obj.handle: obj.plane for obj in world.objects()}
    assert [world.scenery.tile_of(at(ids, 3200.1 + x, 3200.1))[0] for x in range(1, 5)] == planes
    assert [plane_of[at(ids, 3200.5 + x, 3200.5)] for x in range(1, 5)] == planes


def test_an_unreadable_model_shows_as_a_marker_and_costs_nothing_else(tiny, show):
    tiny.place(tiny.box_object(), 3203, 3203)
    tiny.models[0] = b"\1\2\3"
    tiny.place(tiny.box_object(lid(), casts_shadow=False), 3210, 3210)
    image = from_above(show(tiny), scale=16)
    red, green, blue = at(image, 3203.5, 3203.5)
    assert min(red, blue) > 2 * green
    assert at(image, 3210.5, 3210.5) == lit(RED, 72)


def test_objects_and_ground_show_when_the_nearest_section_has_none(tiny, show):
    tiny.place(tiny.box_object(), 3208, 3224)
    tiny.terrains[12850].underlays[0, :16, :16] = -1
    document = show(tiny)
    aim(document, (3208.5, 3208, 4), (3208.5, 3224.5, 0.5))
    assert picks(document)[60, 80] == document.world.objects()[0].handle
    assert document.world.scenery.tile_of(int(picks(document)[70, 80])) is not None
