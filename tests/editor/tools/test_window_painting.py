import numpy as np
import pytest

from support.block_maps import block_map
from support.tiny_world import HOME, state
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.engine.world.box import Box
from tilewright.engine.world.sight import Overlay

SAND, WATER = 1, 1
ALL = np.s_[0, 3200:3264, 3200:3264]
POINTS = [(3224, 3226), (3232, 3236), (3240, 3230)]


@pytest.fixture
def editor(tiny, opened, drive):
    tiny.underlay(0xD0C080)
    tiny.overlay(0x908878)
    tiny.overlay(0x5078B4)
    return drive(opened(tiny), at=[HOME], size=(1100, 600))


def test_the_brush_previews_what_a_click_paints_and_esc_takes_a_drag_back(editor):
    world, before = editor.world, state(editor.world)
    editor.keys("3")
    editor.click("Overlay")
    editor.move(editor.tile(3235, 3235))
    shown = state(world)
    assert shown != before and not world.modified
    editor.move("Overlay")
    assert state(world) == before
    editor.press(editor.tile(3225, 3225))
    editor.move(editor.tile(3230, 3225))
    editor.keys("Esc")
    editor.release()
    editor.click(editor.tile(3235, 3235))
    editor.keys("1")
    assert state(world) == shown and editor.history == ["Paint overlay"]


def test_fill_in_a_selection_pick_erase_and_flags(editor):
    world = editor.world
    editor.keys("3")
    editor.document.selection.set(box=Box((0, 3230, 3230), (1, 3236, 3235)))
    editor.click("Fill")
    editor.click(editor.tile(3233, 3233))
    editor.click("Underlay 0")
    assert (world.underlays[ALL] == SAND).sum() == 30
    editor.document.selection.clear()
    editor.click("Square brush")
    with editor.holding("Shift"):
        editor.click(editor.tile(3233, 3233))
    assert editor.shows("Underlay 1, #D0C080")
    with editor.holding("Ctrl"):
        editor.click(editor.tile(3224, 3226))
    editor.click("Flags")
    assert (world.underlays[ALL] < 0).sum() == 36 and Overlay.FLAGS in editor.document.view.shot.sight.overlays
    editor.keys("[")
    editor.click(editor.tile(3238, 3226))
    editor.keys("1")
    assert (world.flags[ALL] == 1).sum() == 16 and not editor.document.view.shot.sight.overlays
    assert editor.history == ["Fill underlay", "Erase underlay", "Paint flags"]


def test_a_new_floor_shows_at_once_and_can_be_undone(editor):
    editor.keys("3")
    editor.click("Overlay")
    editor.click("New...")
    editor.app.state(Dialogs).waiting[0].rgb = 0xC01010
    editor.click("Add")
    editor.click(editor.tile(3235, 3235))
    x, y = map(int, editor.tile(3235, 3235))
    red, green, blue = editor.screenshot()[y, x].tolist()
    assert red > 4 * max(green, blue) and editor.history == ["New overlay", "Paint overlay"]
    editor.keys("Ctrl+Z", "Ctrl+Z")
    assert not editor.shows("Overlay 2")


def test_a_river_by_clicks_is_as_previewed_and_a_bridge_crosses_it(editor):
    world, before = editor.world, state(editor.world)
    editor.keys("5")
    editor.click("River")
    for point in POINTS:
        editor.click(editor.tile(*point))
    editor.keys("Esc")
    assert state(world) == before and editor.tool.name == "Path"
    for point in [(3232, 3222), (3228, 3232), (3232, 3244)]:
        editor.click(editor.tile(*point))
    editor.drag(editor.tile(3228, 3232), editor.tile(3232, 3232))
    shown = state(world)
    editor.keys("Enter")
    assert state(world) == shown and (world.overlays[0, 3232, 3223:3243] == WATER).all()
    editor.keys("3")
    editor.click("Bridge")
    editor.drag(editor.tile(3226, 3234), editor.tile(3238, 3234))
    assert (world.flags[1, 3228:3237, 3233:3236] == 2).all() and editor.history == ["Lay river", "Build bridge"]


def test_a_freehand_road_of_a_picked_floor_ends_with_a_double_click(editor):
    with editor.world.edit("Sample"):
        editor.world.overlays[0, 3230:3233, 3220:3223] = WATER
    editor.keys("5")
    with editor.holding("Shift"):
        editor.click(editor.tile(3231, 3221))
    editor.drag(*(editor.tile(*point) for point in POINTS))
    editor.click(editor.tile(3242, 3224), times=2)
    assert editor.history == ["Sample", "Lay road"] and not editor.world.previewing
    assert all(editor.world.overlays[0, x, y] == WATER for x, y in [*POINTS, (3242, 3224)])


def test_a_double_click_ends_a_river_that_has_sunk_from_under_the_cursor(editor):
    editor.keys("5")
    editor.click("River")
    editor.tool.settings.depth = 400
    for point in POINTS:
        editor.click(editor.tile(*point))
    editor.keys("Ctrl+Z")
    editor.click(editor.tile(3232, 3248), times=2)
    assert editor.history == ["Lay river"] and editor.world.overlays[0, 3240, 3230] == -1


def test_a_block_map_gets_a_road_of_the_tile_in_hand(drive, tmp_path):
    world = block_map(tmp_path, (16, 4, 16))
    with world.edit("Floor"):
        world.tiles[:, 0, :] = "grass"
    editor = drive(world)
    editor.keys("K")
    for x in (3.5, 12.5):
        editor.click(editor.project((x, 1, 8.5)))
    editor.keys("Enter")
    assert (world.tiles[3:13, 0, 6:11] == [2, 1, 1, 1, 2]).all() and editor.history == ["Floor", "Lay road"]
