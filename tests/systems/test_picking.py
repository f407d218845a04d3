"""What is under the cursor, and how it lights up."""

import esper
import numpy as np
import pytest
from pyglet import gl

from support.rendering import aim, draw, extent_of, look_down, picks, picture
from support.tiny_cache import box_model
from tilewright.engine import Placement, Tile
from tilewright.engine.gpu.picker import RING
from tilewright.engine.gpu.target import Target
from tilewright.systems.picking import pick_now, point_under_cursor

BOX = (3200, 3200, 3208, 3208)
CRATE_PIXELS = (16, 32, 24, 40)


@pytest.fixture
def document(tiny, show):
    """Seen from above: a crate that fills tile (3202, 3203), and at (3204, 3206) one that steps east each second."""
    cube, steps = box_model((128, 128, 128)), tiny.sequence([(0, 0, 0), (128, 0, 0)], [50, 50], 2)
    tiny.place(tiny.box_object(cube, name="Crate"), 3202, 3203)
    tiny.place(tiny.box_object(cube, name="Walker", sequence=steps, random_start=False), 3204, 3206)
    look_down(document := show(tiny), BOX)
    return document


def handle_of(document, name):
    return document.world.objects(name=name)[0].handle


def hover(document, pixel):
    """The tile or the name of the object there, as it comes through the ring of pixel buffers."""
    document.view.cursor = pixel
    draw(document)
    gl.glFinish()
    document.frame(0)
    pick, world = document.view.hovered, document.world
    return world.scenery.tile_of(pick) or {obj.handle: obj.name for obj in world.objects()}.get(pick)


def test_hovering_is_exact_to_the_pixel_and_never_reads_back_directly(document, monkeypatch):
    monkeypatch.delattr(Target, "_read")
    assert [hover(document, pixel) for pixel in [(16, 32), (23, 39)]] == ["Crate", "Crate"]
    around = [hover(document, pixel) for pixel in [(15, 32), (16, 31), (24, 39), (23, 40), (0, 0), (63, 63)]]
    tiles = [(3201, 3203), (3202, 3204), (3203, 3203), (3202, 3202), (3200, 3207), (3207, 3200)]
    assert around == [(0, *tile) for tile in tiles]


def test_an_animated_object_is_picked_in_its_present_pose(document):
    assert [hover(document, (x, 12)) for x in (39, 40)] == ["Walker", (0, 3205, 3206)]
    document.view.seconds = 1.5
    assert [hover(document, (x, 12)) for x in (40, 39)] == ["Walker", (0, 3204, 3206)]


def test_what_is_hovered_follows_an_edit_under_a_still_cursor(document):
    assert hover(document, (20, 36)) == "Crate"
    with document.world.edit("Remove"):
        document.world.remove(document.world.objects(name="Crate")[0])
    assert hover(document, (20, 36)) == (0, 3202, 3203)


@pytest.mark.parametrize("pixel", [None, (-1, 5), (64, 5), (5, 64)])
def test_nothing_is_hovered_once_the_cursor_is_off_the_picture(document, pixel):
    assert hover(document, (20, 36)) == "Crate"
    assert hover(document, pixel) is None
    assert pick_now(document.view) == 0


def test_the_ring_gives_the_newest_answer_and_gets_its_buffers_back(document):
    draw(document)
    picker, ids = document.view.picker, picks(document)
    for x in range(RING):
        assert picker.has_room
        picker.ask(document.view.target, (8 * x, 36))
    assert not picker.has_room
    gl.glFinish()
    assert picker.answer() == ids[36, 8 * (RING - 1)]
    assert picker.has_room
    assert picker.answer() is None


def test_in_perspective_each_pixel_picks_the_tile_that_its_ray_meets(document):
    aim(document, (3230, 3215, 14), (3233, 3232, 0), fov=40)
    document.view.size = (160, 120)
    rows, columns = np.mgrid[:120, :160] + 0.5
    forward = np.array([3, 17, -14]) / np.linalg.norm([3, 17, -14])
    right = np.array([17, -3, 0]) / np.hypot(17, 3)
    rays = forward * 60 / np.tan(np.radians(20)) + (columns - 80)[..., None] * right
    rays += (60 - rows)[..., None] * np.cross(right, forward)
    points = (3230, 3215) + rays[..., :2] * 14 / -rays[..., 2:]
    clear = (np.abs(points - np.rint(points)) > 0.01).all(2)
    ids = picks(document)
    assert (np.stack([ids >> 14 & 0x3FFF, ids & 0x3FFF], 2) == np.floor(points))[clear].all()
    document.view.cursor = (30, 100)
    assert point_under_cursor(document.view) == pytest.approx((points[100, 30, 0], 0, -points[100, 30, 1]), abs=0.02)


def test_the_holes_of_a_texture_pick_what_lies_behind(tiny, show):
    texels = np.zeros((128, 128), int)
    texels[:, :64] = 0x00FF00
    terrain = tiny.terrains[12850]
    terrain.overlays[1, 0, 7] = tiny.overlay(texture=tiny.texture(texels, opaque=False))
    look_down(document := show(tiny), BOX)
    assert [hover(document, (x, 4))[0] for x in (3, 4)] == [1, 0]


def test_hovering_makes_no_entities(document):
    hover(document, (20, 36)), hover(document, (1, 1))
    with document.world.entities.current():
        assert not esper.get_component(Tile)
        assert [placement.name for _, placement in esper.get_component(Placement)] == ["Walker"]


def outlined(extent):
    left, top, right, bottom = extent
    return left - 1, top - 1, right + 1, bottom + 1


def test_a_highlight_covers_its_object_and_one_pixel_around(document):
    plain = picture(document)
    hover(document, (20, 36))
    assert extent_of((picture(document) != plain).any(2)) == outlined(CRATE_PIXELS)
    hover(document, None)
    document.selection.set([handle_of(document, "Walker")])
    assert extent_of((picture(document) != plain).any(2)) == outlined((32, 8, 40, 16))
    document.selection.set(tile=(0, 3206, 3201))
    assert extent_of((picture(document) != plain).any(2)) == outlined((48, 48, 56, 56))
    document.selection.clear()
    assert (picture(document) == plain).all()


def test_selecting_100_000_objects_neither_draws_nor_uploads_the_scene(document):
    view, plain = document.view, picture(document)
    before = view.frames_drawn, view.scene.uploaded_bytes
    document.selection.set(np.setdiff1d(np.arange(1, 100_002), [handle_of(document, "Walker")]))
    assert extent_of((picture(document) != plain).any(2)) == outlined(CRATE_PIXELS)
    assert (view.frames_drawn, view.scene.uploaded_bytes) == before
