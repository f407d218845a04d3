"""A world that streams around the camera, with its far regions simplified."""

import numpy as np
import pytest

from support.rendering import aim, difference, draw, picks, picture
from support.tiny_cache import TinyCache, box_model
from tilewright.editor import camera_moves
from tilewright.engine import open_world
from tilewright.engine.gpu.culling import LOST_PIXELS
from tilewright.engine.world.batch import far_section
from tilewright.systems import planning

ROW = range(50, 62)  # regions from west to east, all at y = 50
TOWER, PEBBLE = 0, 1


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    tiny = TinyCache()
    tiny.box_object(box_model((512, 1024, 512)))
    tiny.box_object(box_model((8, 8, 8)))
    for x in ROW:
        tiny.region(x << 8 | 50, 400)
        tiny.place(TOWER, x * 64 + 32, 3232)
        tiny.place(PEBBLE, x * 64 + 10, 3210)
    return tiny.write(tmp_path_factory.mktemp("row") / "cache")


@pytest.fixture
def document(folder, show, monkeypatch):
    """It follows the camera two regions each way. Only the nearest is in full."""
    monkeypatch.setattr(planning, "NEAR", 1)
    monkeypatch.setattr(planning, "STILL_NEAR", 1)
    document = show(open_world(folder), (52 << 8 | 50,), 2)
    document.view.shot.lost_pixels, document.follows_camera = LOST_PIXELS, True
    over(document, 52)
    return document


def over(document, x, height=20):
    aim(document, (x * 64 + 32, 3231, height), (x * 64 + 32, 3232, 0))
    document.frame(0)
    draw(document)


def columns(keys):
    return sorted(x for _, x, _ in keys)


def far_ones(document):
    return columns(key for key in document.view.stream.shown if far_section(key) in document.view.scene.sections)


def test_regions_come_and_go_with_the_camera_and_only_the_nearest_are_in_full(document):
    assert (columns(document.view.stream.shown), far_ones(document)) == ([50, 51, 52, 53, 54], [50, 51, 53, 54])
    over(document, 57)
    assert (columns(document.view.stream.shown), far_ones(document)) == ([55, 56, 57, 58, 59], [55, 56, 58, 59])
    assert len(document.view.scene.sections) == 64 + 4


def test_flying_back_and_forth_takes_no_more_memory(document):
    sizes = []
    for _ in range(3):
        for x in (*ROW[::2], *ROW[::-2]):
            over(document, x)
        sizes.append(document.view.gpu_bytes)
    assert sizes[1] == sizes[2]


def test_leaving_the_world_empties_the_scene(document):
    over(document, 90)
    assert not document.view.scene.sections
    assert not picture(document).any()


def test_a_fixed_block_stays_when_the_camera_leaves(document):
    document.follows_camera = False
    over(document, 59)
    assert columns(document.view.stream.shown) == [50, 51, 52, 53, 54]
    camera_moves.go_to(document, (59 * 64 + 5, 3210))
    draw(document)
    assert columns(document.view.stream.shown) == [57, 58, 59, 60, 61]


def test_far_regions_look_like_near_ones_and_keep_only_what_shows(document):
    document.view.size = 320, 120
    over(document, 52, height=150)
    simplified, ids = picture(document), picks(document)
    towers = {obj.handle for obj in document.world.objects(id=TOWER, box=(3200, 3200, 3520, 3264))}
    assert towers <= set(np.unique(ids).tolist())
    x, y = document.camera.project(np.array([(3300.5, 400 / 128, -3240.5)]), document.view.size)[0][0]
    _, east, north = document.world.scenery.tile_of(int(ids[int(y), int(x)]))
    assert (east, north) == (pytest.approx(3300, abs=1), pytest.approx(3240, abs=1))
    assert len(document.view.scene.sections[far_section((0, 51, 50))].upload.runs[0]) == 1  # no pebble

    document.view.shot.lost_pixels = 0
    document.frame(0)
    assert difference(simplified, picture(document)) < 1
    assert not far_ones(document)


def test_edits_survive_leaving_and_show_in_far_regions(document):
    world = document.world
    world.store.budget = 0
    with world.edit("Tower"):
        tower = world.place(TOWER, 53 * 64 + 8, 3232)
        world.heights[0, 3420:3440, 3240:3260] += 800
    over(document, 52, height=150)
    edited = picture(document)
    assert tower.handle in picks(document)
    over(document, 61)
    assert (0, 53, 50) not in world.store.chunks
    over(document, 52, height=150)
    assert np.array_equal(picture(document), edited)
    assert tower.handle in picks(document)
    world.undo()
    assert tower.handle not in picks(document)


def test_created_and_deleted_regions_show_and_vanish(document):
    world = document.world
    over(document, 52, height=250)
    before = picture(document)
    with world.edit("Regions"):
        world.delete_region(51 << 8 | 50)
        world.copy_region(52 << 8 | 50, 52 << 8 | 51)
    assert difference(picture(document), before) > 1
    assert document.view.stream.shown == {(0, 50, 50), (0, 52, 50), (0, 52, 51), (0, 53, 50), (0, 54, 50)}
    world.undo()
    assert np.array_equal(picture(document), before)
