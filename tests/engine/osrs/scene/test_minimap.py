import numpy as np
import pytest
from PIL import Image

from support.real_data import real
from tilewright.engine.osrs.grid import BRIDGE, HIDDEN_FROM_MAP, VISIBLE_BELOW, region_box
from tilewright.engine.osrs.scene.colours import palette

X, Y = 3210, 3210
HOME = region_box(12850)
BLACK, WHITE, RED, INK = (0, 0, 0), (0xEE, 0xEE, 0xEE), (0xEE, 0, 0), (0x12, 0x34, 0x56)
DARK_RGB, LIGHT_RGB = 0x404040, 0x808080
# A grey's lightness is half its channel, and the minimap takes three quarters of that.
DARK, LIGHT = (tuple(palette()[lightness, :3].tolist()) for lightness in (24, 48))


@pytest.fixture
def grey(tiny):
    """The terrain of `tiny`, dark grey all over."""
    return tiny.region(underlay=tiny.underlay(DARK_RGB))


@pytest.fixture
def draw(tiny, site_of):
    return lambda plane=0, box=HOME: site_of(tiny).world.scenery.minimap(box, plane)


def mask(picture, colour, x=X, y=Y):
    """Where a tile has a colour: a hex digit for each row, north first."""
    tile = picture[4 * (3263 - y) :][:4, 4 * (x - 3200) :][:, :4]
    return "".join(f"{row:X}" for row in (tile == colour).all(2) @ [8, 4, 2, 1])


@pytest.mark.parametrize(
    ("shape", "rotation", "expected"),
    [(0, 1, "FFFF"), (1, 0, "8CEF"), (1, 1, "FEC8"), (7, 0, "008C"), (7, 1, "C800"), (7, 2, "3100"), (11, 3, "1331")],
)
def test_overlay_shapes_turn_clockwise(tiny, grey, draw, shape, rotation, expected):
    tile = 0, 10, 10
    grey.overlays[tile], grey.overlay_shapes[tile], grey.overlay_rotations[tile] = (
        tiny.overlay(LIGHT_RGB),
        shape,
        rotation,
    )
    picture = draw()
    assert mask(picture, LIGHT) == expected
    assert int(mask(picture, DARK), 16) == 0xFFFF - int(expected, 16)


def test_overlay_colours(tiny, grey, draw):
    texture = tiny.texture(np.ones((64, 64), int), average=64)
    grey.overlays[0, 10:14, 10] = [
        tiny.overlay(0xFF00FF, texture=99, minimap_rgb=LIGHT_RGB),
        tiny.overlay(0xFF00FF, texture=texture),
        *[tiny.overlay(0xFF00FF)] * 2,
    ]
    grey.overlay_shapes[0, 13, 10] = 6
    picture = draw()
    assert [mask(picture, LIGHT, X + x) for x in (0, 1)] == ["FFFF", "FFFF"]
    assert [mask(picture, BLACK, X + x) for x in (2, 3)] == ["FFFF", "CCCC"]


@pytest.mark.parametrize(
    ("own", "above", "plane", "floor", "wall"),
    [
        (0, 0, 0, DARK, "0000"),
        (0, 0, 1, LIGHT, "8888"),
        (HIDDEN_FROM_MAP, 0, 0, BLACK, "0000"),
        (0, BRIDGE, 0, LIGHT, "8888"),
        (0, BRIDGE, 1, BLACK, "0000"),
        (0, BRIDGE, 3, BLACK, "0000"),
        (0, VISIBLE_BELOW, 0, LIGHT, "8888"),
        (0, VISIBLE_BELOW, 1, BLACK, "0000"),
    ],
)
def test_flags_choose_the_plane(tiny, grey, draw, own, above, plane, floor, wall):
    grey.overlays[1, 10, 10] = tiny.overlay(LIGHT_RGB)
    grey.flags[:2, 10, 10] = own, above
    tiny.place(tiny.box_object(), X, Y, plane=1, shape=0)
    picture = draw(plane)
    assert mask(picture, WHITE) == wall
    assert int(mask(picture, floor), 16) == 0xFFFF - int(wall, 16)


def test_wall_lines(tiny, draw):
    lines = {
        0: ["8888", "F000", "1111", "000F"],
        1: ["0000"] * 4,
        2: ["F888", "F111", "111F", "888F"],
        3: ["8000", "1000", "0001", "0008"],
        9: ["1248", "8421", "1248", "8421"],
    }
    wall, door = tiny.box_object(), tiny.box_object(actions=("Open",))
    for shape in lines:
        for rotation in range(4):
            tiny.place(wall, X + shape, Y + rotation, shape=shape, rotation=rotation)
    tiny.place(wall, X, Y - 1, shape=0, rotation=1)
    tiny.place(door, X, Y - 1, shape=0)
    tiny.place(tiny.object(), X, Y - 1, shape=2)
    picture = draw()
    assert {shape: [mask(picture, WHITE, X + shape, Y + turn) for turn in range(4)] for shape in lines} == lines
    assert (mask(picture, RED, y=Y - 1), mask(picture, WHITE, y=Y - 1)) == ("8888", "0000")


def test_a_picture_is_centred_on_the_unturned_footprint_in_place_of_a_line(tiny, draw):
    tiny.sprite([[[0x123456, 0x123456], [0x123456, 0]]], "mapscene")
    tiny.place(tiny.box_object(width=3, map_scene=0), X, Y, shape=0, rotation=1)
    picture = draw()
    assert (mask(picture, INK, X + 1), mask(picture, WHITE), mask(picture, BLACK, X + 1)) == ("0640", "0000", "0000")


def test_icons_lie_on_top_and_cross_region_borders(tiny, draw):
    tiny.region(13106)
    tiny.sprite([np.full((12, 12), 0x123456)], "mapfunction")
    tiny.place(tiny.box_object(map_icon=0), 3263, 3263, shape=22)
    tiny.place(tiny.box_object(), 3264, 3263, shape=0)
    rows, columns = np.nonzero((draw(box=HOME.union(region_box(13106))) == INK).all(2))
    assert (len(rows), rows.max(), columns.min(), columns.max()) == (8 * 12, 7, 248, 259)


@pytest.mark.parametrize("sprite", ["absent", "short", "damaged"])
def test_missing_pictures_are_skipped_and_missing_regions_black(tiny, grey, draw, sprite):
    if sprite != "absent":
        tiny.sprite([[[1]]], "mapscene")
    if sprite == "damaged":
        tiny.sprites[0] = b"\1\2\3"
    tiny.place(tiny.box_object(map_scene=1, map_icon=1), X, Y, shape=22)
    tiny.place(99, X, Y, shape=0)
    picture = draw(box=HOME.union(region_box(12851)))
    assert (picture.shape, picture.dtype) == ((512, 256, 3), np.uint8)
    assert (picture[:256] == BLACK).all() and (picture[256:] == DARK).all()


@pytest.mark.parametrize(("name", "share"), [("rev1", 0.02), ("mixed211", 0.005)])
def test_lumbridge_looks_like_another_viewers_map(real_site, name, share):
    """Its picture has no icons, which cover over 1% of ours in revision 1."""
    ours = real_site(name).world.scenery.minimap(HOME.grown((0, 128, 128)), 0)
    theirs = np.array(Image.open(real(f"{name}/map-lumbridge.png")).convert("RGB"), int)
    difference = np.abs(ours - theirs).max(2)
    assert (difference > 12).mean() < share
    assert (difference == 0).mean() > 0.95
