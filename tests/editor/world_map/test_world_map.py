"""The world map, the minimap and the Regions panel. Four regions meet at tile 3264, 3264, and HOME is loaded."""

import numpy as np
import pytest

from support.tiny_world import EAST, HOME, NORTH, SHORE, rows, state
from tilewright.editor import camera_moves
from tilewright.editor.world_map import marks
from tilewright.editor.world_map.canvas import MapCanvas
from tilewright.editor.world_map.large_map import LargeMap, is_open
from tilewright.engine.osrs.grid import region_box
from tilewright.engine.osrs.world_map.jobs import RegionsJob, Sources

FREE, IN_FREE = 12594, (3170, 3230)


def shown(editor):
    return {x << 8 | y for _, x, y in editor.document.view.stream.shown}


def on_map(editor, x, y):
    return editor.document.state(LargeMap).lens.point(x + 0.5, y + 0.5)


def drawn(editor):
    editor.step(2)
    while editor.app.wants_frames:
        editor.step()
    return editor.screenshot()


def colour(editor, point):
    return drawn(editor)[int(point[1]), int(point[0])].tolist()


def is_grass(rgb):
    return rgb[1] > rgb[0] + 20 > rgb[2] + 20


@pytest.fixture
def mapped(editor):
    editor.keys("Shift+M")
    return editor


def test_the_map_takes_the_scenes_place_and_tools_leave_it_alone(editor):
    editor.keys("2", "Shift+M")
    frames = editor.document.view.frames_drawn
    editor.drag(on_map(editor, 3230, 3230), on_map(editor, 3290, 3230))
    editor.keys("D")
    assert not editor.history and editor.document.view.frames_drawn == frames and is_open(editor.app)
    editor.keys("Esc")
    assert not is_open(editor.app) and editor.document.view.frames_drawn > frames


def test_dragging_and_zooming_keep_the_ground_under_the_cursor(mapped):
    x, y = on_map(mapped, 3300, 3300)
    mapped.drag((x, y), (x - 2, y), (x - 30, y + 10), (x - 50, y + 40))
    assert on_map(mapped, 3300, 3300) == pytest.approx((x - 50, y + 40), abs=1)
    mapped.scroll(8)
    assert on_map(mapped, 3300, 3290) == pytest.approx((x - 50, y + 80), abs=4)
    mapped.click("Show all regions")
    (left, bottom), (right, top), area = on_map(mapped, 3200, 3200), on_map(mapped, 3327, 3327), mapped.find("map")
    assert (
        area.low[0] < left < right < area.high[0] and area.low[1] < top < bottom < area.high[1] and right - left > 350
    )


def test_a_click_goes_there(mapped):
    mapped.move(on_map(mapped, 3300, 3210))
    assert mapped.shows(f"Region {EAST}") and mapped.shows("Tile 3300, 32")
    mapped.click()
    assert shown(mapped) == {EAST} and mapped.tile(3300, 3210) == pytest.approx(mapped.find("world").point(), abs=25)


@pytest.mark.parametrize("notches", [-8, 0, 6])
def test_the_picture_follows_an_edit_at_any_zoom(tiny, opened, drive, notches):
    red = tiny.underlay(0xD01010)
    editor = drive(opened(tiny), at=[HOME])
    editor.keys("Shift+M")
    editor.scroll(notches, "map")
    editor.move((5, 5))
    assert is_grass(colour(editor, point := on_map(editor, 3296, 3290)))
    with editor.world.edit("Paint"):
        editor.world.underlays[0, 3264:3328, 3264:3328] = red
    assert np.argmax(colour(editor, point)) == 0 and marks.edited_regions(editor.document) == {SHORE}
    editor.keys("Ctrl+Z")
    assert is_grass(colour(editor, point)) and not marks.edited_regions(editor.document)


def test_locked_and_free_regions_say_so(tiny, drive, tmp_path):
    editor = drive(tiny.write(tmp_path / "keyless", key_file=False), at=[EAST])
    editor.keys("Shift+M")
    drawn(editor)
    for tile, words in (((3230, 3300), f"Region {NORTH}, locked"), (IN_FREE, f"Region {FREE}, free")):
        editor.move(on_map(editor, *tile))
        assert editor.shows(words)
    editor.click(on_map(editor, 3230, 3300), "right")
    editor.click("Delete the region")
    assert "locked" in editor.app.notices[-1].text and not editor.history
    assert list((tmp_path / "home" / "cache" / "world-map").iterdir())


def test_creating_a_region(tiny, opened, drive):
    sand = tiny.underlay(0xC0B070)
    tiny.overlay(0x5078B4)
    editor = drive(opened(tiny), at=[HOME], radius=1)
    editor.keys("Shift+M")
    editor.click(on_map(editor, *IN_FREE))
    editor.fill("Base height", 320, enter=False)
    editor.menu(f"Underlay {sand}", "Sea and a beach", "Create")
    world = editor.world
    assert editor.history == [f"Create region {FREE}"] and FREE in shown(editor)
    assert (world.heights[0, 3168, 3232], world.underlays[0, 3168, 3232]) == (320, sand)
    assert world.heights[0, 3136, 3200] < 320
    editor.keys("Ctrl+Z")
    assert FREE not in {*world.regions, *shown(editor)}


def test_a_new_region_meets_its_neighbours(mapped):
    with mapped.world.edit("Cliff"):
        mapped.world.heights[0, 3200:3210, 3200:3264] = 1200
    mapped.click(on_map(mapped, *IN_FREE))
    mapped.click("Create")
    assert mapped.world.heights[0, 3168, 3232] == 240 and 1150 < mapped.world.heights[0, 3199, 3232] <= 1200


def test_copying_a_region(mapped):
    def pick_up():
        mapped.click(on_map(mapped, 3210, 3210), "right")
        mapped.click("Copy to...")

    pick_up()
    mapped.keys("Esc")
    assert is_open(mapped.app)
    pick_up()
    mapped.click(on_map(mapped, 3300, 3210))
    assert "exists already" in mapped.app.notices[-1].text
    pick_up()
    mapped.click(on_map(mapped, *IN_FREE))
    moved = [(id_, x - 64, *rest) for id_, x, *rest in rows(mapped.world.objects(region=HOME))]
    assert rows(mapped.world.objects(region=FREE)) == moved and mapped.history == [f"Copy region {HOME} to {FREE}"]


def test_deleting_the_region_in_view(mapped):
    before = state(mapped.world)
    mapped.click(on_map(mapped, 3210, 3210), "right")
    mapped.click("Delete the region")
    assert mapped.world.regions == [NORTH, EAST, SHORE] and not shown(mapped)
    mapped.keys("Shift+M", "Ctrl+Z")
    assert state(mapped.world) == before and shown(mapped) == {HOME}


def test_shift_and_a_drag_choose_a_block(mapped):
    with mapped.holding("Shift"):
        mapped.drag(on_map(mapped, 3300, 3300), on_map(mapped, 3290, 3210))
    assert shown(mapped) == {EAST, SHORE} and not mapped.document.follows_camera


def test_the_minimap_follows_the_camera_and_the_plane_and_takes_clicks(editor):
    x, y = editor.find("minimap").point()
    assert is_grass(colour(editor, (x + 90, y + 20))) and not is_grass(colour(editor, (x - 90, y + 20)))
    editor.click((x + 100, y))
    assert shown(editor) == {EAST} and is_grass(colour(editor, (x - 90, y + 20)))
    editor.keys("PageUp")
    assert colour(editor, (x - 90, y + 20)) == [0, 0, 0]


def test_closing_a_world_lets_its_map_go(editor, tiny, opened):
    canvas, first = editor.document.state(MapCanvas), editor.document
    drawn(editor)
    assert canvas.chart.drawn
    editor.app.later(lambda: (editor.app.adopt(opened(tiny), [HOME], 0), editor.app.close(first)))
    editor.settle()
    assert canvas.chart is None


def test_the_regions_panel_chooses_between_a_block_and_following(editor):
    document = editor.document
    camera_moves.go_to(editor.document, (3250, 3250))
    editor.click("Regions")
    editor.click(editor.find("Width").point(0.09))
    assert shown(editor) == {HOME, EAST}
    editor.click("Follow the camera")
    assert document.follows_camera and shown(editor) == {HOME, EAST, NORTH, SHORE}
    editor.click(editor.find("Range").point(0.99))
    assert document.block.shape[1:] == (17 * 64, 17 * 64)
    editor.click("Fixed block")
    assert not document.follows_camera and shown(editor) == {HOME, EAST}


def test_a_previewed_region_is_not_edited_and_stays_locked(tiny, drive, tmp_path):
    editor = drive(tiny.write(tmp_path / "keyless", key_file=False), at=[EAST])
    editor.world.preview(lambda: editor.world.heights.__setitem__((0, 3230, 3300), 800))
    job = RegionsJob(Sources.around(editor.world, region_box(NORTH), tmp_path), [NORTH], 0)
    assert job({}).locked == {NORTH: True} and not marks.edited_regions(editor.document)
