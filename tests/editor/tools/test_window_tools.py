"""The tools, used as a person uses them. The region is level at height 400, with a flag on tile 3230, 3230."""

import numpy as np
import pytest
from pyglet import gl

from support.tiny_world import CRATE, FLAG, HOME, OAK, WALL, rows, state

HERE = (3236, 3226)


def heights(editor, plane=0):
    return editor.world.heights[plane, 3200:3264, 3200:3264]


def at_here(editor):
    return rows(editor.world.objects(box=(*HERE, HERE[0] + 1, HERE[1] + 1)))


def hold(editor, seconds, tile=HERE):
    editor.press(editor.tile(*tile))
    editor.step(round(seconds / 0.2), 0.2)


def flag(editor):
    return editor.tile(3230, 3230, above=0.5)


def test_hovering_names_an_object_in_the_frame_that_the_cursor_reaches_it(editor, monkeypatch):
    editor.move(editor.tile(*HERE))
    assert editor.shows("Tile 3236, 3226") and editor.shows("height 400")
    editor.settle = editor.step
    # A GPU that is behind answers a frame later, which would make this a timed test.
    wait = gl.glClientWaitSync
    monkeypatch.setattr(gl, "glClientWaitSync", lambda fence, flags, _: wait(fence, flags, 60 * 10**9))
    editor.move(flag(editor))
    assert editor.seen.texts.count("Flag") == 2  # beside the cursor and in the status bar


def test_a_drag_raises_a_ridge_as_one_undo_step(editor):
    before = state(editor.world)
    editor.keys("2")
    editor.drag(editor.tile(3226, 3226), editor.tile(3231, 3226), editor.tile(*HERE))
    raised = state(editor.world)
    assert (heights(editor)[26:37, 26] > 400).all() and (heights(editor)[:, 33:] == 400).all()
    assert editor.history == ["Raise ground"]
    for undo, redo in (("Ctrl+Z", "Ctrl+Y"), ("Ctrl+Z", "Ctrl+Shift+Z")):
        editor.keys(undo)
        assert state(editor.world) == before
        editor.keys(redo)
        assert state(editor.world) == raised


def test_a_brush_held_still_stays_where_it_is(editor):
    editor.keys("2")
    hold(editor, 2)
    editor.release()
    rise = heights(editor) - 400
    centre = [(rise.sum(1 - axis) * np.arange(3200, 3264)).sum() / rise.sum() for axis in range(2)]
    assert rise.max() > 500 and centre == pytest.approx(np.add(HERE, 0.5), abs=0.25)


@pytest.mark.parametrize("how", ["Esc", "Ctrl+Z", "on_deactivate"])
def test_an_interrupted_drag_leaves_no_trace(editor, how):
    editor.keys("2")
    editor.click(editor.tile(3224, 3226))
    before = state(editor.world)
    hold(editor, 0.4)
    assert state(editor.world) != before
    (editor.send if how.startswith("on_") else editor.keys)(how)
    editor.move(editor.tile(3238, 3228))
    editor.release()
    assert state(editor.world) == before and editor.history == ["Raise ground"]
    editor.send("on_activate")
    editor.click(editor.tile(*HERE))
    assert editor.history == ["Raise ground"] * 2


def test_changing_tool_in_mid_drag_keeps_the_stroke(editor):
    editor.keys("2")
    hold(editor, 0.4)
    editor.keys("1")
    editor.release()
    assert editor.history == ["Raise ground"] and not editor.document.selection


def test_ctrl_lowers_and_the_limit_is_shown(editor):
    editor.keys("2")
    with editor.holding("Ctrl"):
        hold(editor, 2)
        assert editor.shows("At the limit")
        editor.release()
    assert heights(editor).min() == 0 and heights(editor).max() == 400 and editor.history == ["Lower ground"]
    assert not editor.shows("At the limit")


@pytest.mark.parametrize("mode", ["Smooth", "Flatten", "Shift"])
def test_smoothing_and_flattening_wear_a_spike_down(editor, mode):
    with editor.world.edit("Spike"):
        editor.world.heights[0, 3238, 3226] = 800
    editor.keys("2")
    with editor.holding("Shift" if mode == "Shift" else "X"):
        editor.click("Raise" if mode == "Shift" else mode)
        hold(editor, 1, (3235, 3226))
        editor.release()
    assert heights(editor).min() == 400 and heights(editor).max() < 600
    assert editor.history[-1] == ("Flatten ground" if mode == "Flatten" else "Smooth ground")


def test_the_brush_follows_its_sliders_and_keys(editor):
    editor.keys("2", "]")
    assert editor.tool.brush.radius == pytest.approx(6.25, abs=0.06)
    editor.drag("Size", (0, 40))
    editor.drag("Strength", (990, 40))
    assert (editor.tool.brush.radius, editor.tool.brush.strength) == (1, 1)
    editor.click(editor.tile(*HERE))
    assert np.argwhere(heights(editor) != 400).tolist() == [[36, 26], [36, 27], [37, 26], [37, 27]]


def test_tools_work_on_the_chosen_plane(editor):
    upper = heights(editor, 1)
    editor.keys("PageUp", "2")
    editor.click(editor.tile(*HERE))
    assert (heights(editor) == 400).all() and (heights(editor, 1) > upper).any()
    editor.click("Oak")
    editor.step(2)  # the tool bar goes back to one line, which moves the viewport
    editor.click(editor.tile(3224, 3224))
    assert [obj.plane for obj in editor.world.objects(box=(3224, 3224, 3225, 3225))] == [1]


def test_an_object_found_by_name_is_turned_and_placed(editor):
    editor.keys("4")
    editor.type("oak")
    assert editor.shows("2 of 4 objects")
    editor.keys("Down", "Enter")
    editor.move(editor.tile(*HERE))
    assert "ghost" in editor.document.view.scene.sections
    editor.keys("R", "R", "R")  # 135°
    editor.click()
    assert at_here(editor) == [(CRATE, *HERE, 0, 11, 1)] and editor.history == ["Place Oak crate"]
    editor.keys("Ctrl+Z", "Esc")
    assert at_here(editor) == [] and editor.tool.name == "Select"
    assert "ghost" not in editor.document.view.scene.sections


def test_placing_with_nothing_in_hand_says_what_to_do(editor):
    editor.keys("4")
    editor.click(editor.tile(*HERE))
    assert editor.shows("Choose an object first") and editor.history == []


def test_a_wall_is_found_by_id_and_placed_in_the_chosen_shape(editor):
    editor.keys("Ctrl+F")
    editor.type(str(WALL))
    editor.keys("Enter")
    editor.click(editor.find("shape", "tools").point())
    editor.click("0  Wall")
    editor.click(editor.tile(*HERE))
    assert at_here(editor) == [(WALL, *HERE, 0, 0, 0)]


def test_the_eyedropper_takes_an_object_as_it_stands(editor):
    editor.click(flag(editor))
    editor.keys("R", "R", "I")
    editor.click(flag(editor))
    editor.click(editor.tile(*HERE))
    assert at_here(editor) == [(FLAG, *HERE, 0, 10, 1)] and editor.history == ["Turn Flag"] * 2 + ["Place Flag"]


def test_several_objects_are_selected_and_deleted(editor):
    with editor.world.edit("Plant"):
        editor.world.place(OAK, *HERE)
    before = state(editor.world)
    editor.click(flag(editor))
    with editor.holding("Shift"):
        editor.click(editor.tile(*HERE, above=0.5))
    assert editor.shows("2 objects")
    editor.keys("Delete")
    assert editor.world.objects(box=(3225, 3225, 3240, 3240)) == [] and editor.shows("Nothing is selected")
    editor.keys("Ctrl+Z")
    assert state(editor.world) == before and editor.shows("2 objects")


def test_a_region_without_its_key_warns_and_takes_no_objects(drive, tiny, tmp_path):
    editor = drive(tiny.write(tmp_path / "locked", key_file=False), at=[HOME])
    assert editor.shows("The objects of region 12850 are locked")
    editor.click("Oak")
    editor.click(editor.tile(*HERE))
    assert editor.history == []
    editor.keys("2")
    editor.click(editor.tile(*HERE))
    assert editor.history == ["Raise ground"]
