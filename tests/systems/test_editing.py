"""The picture follows edits, and ends up as a fresh load would draw it."""

import shutil

import numpy as np
import pytest

from support.rendering import aim, draw, extent_of, look_down, picks, picture
from support.tiny_cache import box_model
from tilewright.engine import Placement
from tilewright.engine.osrs.tools.sculpt import Brush, Stroke


def sculpt(document, x, y):
    stroke = Stroke(document.world.store, 0, (x, y), document.block)
    for step in range(4):
        stroke.step(Brush(radius=6, strength=1), (x + step, y), 0.1)
        document.frame(0)


def place(document, x, y):
    for name, shape in (("oak", 10), ("null", 0)):
        document.world.place(document.world.objects(name=name, shape=shape)[0].id, x, y, shape=shape, rotation=1)


def remove(document, x, y):
    for obj in document.world.objects(box=(x - 4, y - 4, x + 4, y + 4))[::2]:
        document.world.remove(obj)


def paint(document, x, y):
    document.world.underlays[0, x - 4 : x + 4, y - 4 : y + 4] = 3
    document.world.overlays[0, x, y - 2 : y + 2] = 1
    document.world.overlay_shapes[0, x, y] = 9


def test_after_each_kind_of_edit_the_picture_is_that_of_the_saved_cache(show, village, tmp_path):
    folder = shutil.copytree(village, tmp_path / "village")
    document = show(folder, [12850], size=(256, 192))
    house = next(obj for obj in document.world.objects(region=12850, plane=1, shape=0))
    camera = (house.x + 4, house.y - 16, 22), (house.x, house.y, 3)
    aim(document, *camera)
    pictures = [picture(document)]
    for edit in (sculpt, place, remove, paint):
        with document.world.edit("Edit"):
            edit(document, house.x - 2, house.y - 2)
        pictures.append(picture(document))
        assert (pictures[-1] != pictures[-2]).any(), edit.__name__
        document.world.save()
        aim(fresh := show(folder, [12850], size=(256, 192)), *camera)
        assert (picture(fresh) == pictures[-1]).all(), edit.__name__
    for earlier in pictures[-2::-1]:
        document.world.undo()
        assert (picture(document) == earlier).all()


@pytest.mark.parametrize("edit", [sculpt, place, remove, paint])
def test_an_edit_at_a_border_mends_the_regions_beside_it(tiny, show, edit):
    for region in (12851, 13106, 13107):
        tiny.region(region, 80)
    for rgb in (0x804020, 0x202080, 0xC0C040):
        tiny.underlay(rgb), tiny.overlay(rgb)
    oak = tiny.box_object(box_model((200, 300, 200)), name="Oak", width=2, length=2)
    wall = tiny.box_object(box_model((32, 200, 128), (-48, 0)), shares_light=True, follow_ground=0)
    tiny.place(oak, 3260, 3262)
    for y in range(3256, 3272):
        tiny.place(wall, 3264, y, shape=0)
    document, camera = show(tiny, [12850], 1), ((3256, 3250, 16), (3264, 3264, 0))
    aim(document, *camera)
    before = picture(document)
    with document.world.edit("Edit"):
        edit(document, 3263, 3263)
    document.world.save()
    aim(fresh := show(document.world.path, [12850], 1), *camera)
    assert (picture(document) == picture(fresh)).all()
    assert (picture(document) != before).any()


def test_a_cancelled_drag_leaves_the_picture_as_it_was(tiny, show):
    tiny.place(tiny.box_object(), 3232, 3232)
    before = picture(document := show(tiny))
    document.world.begin_edit("Drag")
    sculpt(document, 3232, 3232)
    assert (picture(document) != before).any()
    document.world.cancel_edit()
    assert (picture(document) == before).all()


def top_of(document, obj):
    """The row of an object's highest pixel, in a level view from the south that is 16 tiles high, 8 pixels to each."""
    camera = document.camera
    camera.eye, camera.yaw, camera.pitch, camera.extent = (obj.x + 0.5, 8, 8 - obj.y), 0, 0, (8, 8)
    document.view.size = (128, 128)
    return extent_of(picks(document) == obj.handle)[1]


@pytest.mark.parametrize("follow_ground", [-1, 0])
def test_objects_ride_the_ground_during_a_drag_and_only_a_rectangle_is_uploaded(tiny, show, follow_ground):
    tiny.place(tiny.box_object(follow_ground=follow_ground), 3232, 3232)
    document = show(tiny)
    world, scene, (crate,) = document.world, document.view.scene, document.world.objects()
    assert top_of(document, crate) == 128 - 8
    buffers, field = sum(buffer.uploaded_bytes for buffer in scene.buffers), scene.height_field.uploaded_bytes
    with world.edit("Drag"):
        world.heights[0, 3230:3236, 3232:3236] += 5 * 128
        assert top_of(document, crate) == 128 - 6 * 8
        assert sum(buffer.uploaded_bytes for buffer in scene.buffers) == buffers
        assert 0 < scene.height_field.uploaded_bytes - field <= 4 * 10 * 8 * 2  # planes, with a rim of 2; 16 bits


def test_ground_that_rises_into_view_during_a_drag_is_not_culled(tiny, show):
    document = show(tiny)
    aim(document, (3232, 3222, 12), (3232, 3232, 14), fov=10)
    assert not picks(document).any()
    with document.world.edit("Drag"):
        document.world.heights[0, 3224:3240, 3232:3240] = 2000
        assert picks(document).all()


def test_a_selected_object_keeps_its_pick_id_through_moves_and_undo(tiny, show):
    tiny.region(13106)
    tiny.place(tiny.box_object(box_model((128, 128, 128))), 3262, 3202)
    document = show(tiny, [12850], 1)
    look_down(document, (3260, 3200, 3268, 3208))
    (crate,) = document.world.objects()
    with document.world.edit("Across the border"):
        crate.entity.get(Placement).x = 3265
    assert extent_of(picks(document) == crate.handle) == (40, 40, 48, 48)
    document.world.undo()
    assert extent_of(picks(document) == crate.handle) == (16, 40, 24, 48)


def test_a_ghost_shows_but_cannot_be_picked_and_leaves_nothing_behind(tiny, show):
    crate = tiny.box_object(box_model((128, 128, 128)))
    look_down(document := show(tiny), (3200, 3200, 3208, 3208))
    before, ids = picture(document), picks(document)
    document.view.show_loose("ghost", np.array([(1, crate, 3202, 3202, 0, 10, 0)], document.world.object_type))
    assert extent_of((picture(document) != before).any(2)) == (16, 40, 24, 48)
    assert (picks(document) == ids).all()
    document.view.show_loose("ghost", None)
    draw(document)
    assert (picture(document) == before).all()


def test_ghosts_show_however_far_apart_they_are(tiny, show):
    crate = tiny.box_object(box_model((128, 128, 128)))
    look_down(document := show(tiny), (3200, 3200, 3240, 3240), scale=2)
    before = picture(document)
    rows = [(1, crate, x, y, 0, 10, 0) for x, y in ((3215, 3216), (3203, 3230), (3235, 3205))]
    document.view.show_loose("ghost", np.array(rows, document.world.object_type))
    changed = (picture(document) != before).any(2)
    assert extent_of(changed) == (6, 18, 72, 70) and changed.sum() == 3 * 2 * 2
