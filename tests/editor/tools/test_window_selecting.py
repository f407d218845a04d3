import numpy as np
import pytest
from pyglet.window import key

from support.tiny_world import CRATE, FLAG, OAK, state
from tilewright.editor.shell import waiting
from tilewright.editor.shell.turns import Turns
from tilewright.engine.world.box import Box

AREA = Box((0, 3227, 3228), (4, 3237, 3236))


@pytest.fixture
def grove(editor):
    with editor.world.edit("Given"):
        for id_, x, plane, rotation in (OAK, 3228, 0, 0), (OAK, 3229, 0, 1), (OAK, 3235, 0, 1), (CRATE, 3233, 1, 2):
            editor.world.place(id_, x, 3233, plane, rotation=rotation)
        editor.world.flags[0, 3231, 3231] = 5
    editor.settle()
    return editor


def sweep(editor, *tiles):
    editor.drag(*(editor.tile(*tile) for tile in tiles or ((3227, 3228), (3236, 3235))))


def chosen(editor):
    return sorted(editor.document.selected_rows()["id"].tolist())


def test_a_rectangle_takes_all_floors_is_outlined_under_any_tool_and_has_grips(grove):
    sweep(grove)
    assert grove.document.selection.box == AREA and chosen(grove) == [OAK, OAK, OAK, CRATE, FLAG]
    grove.keys("2")
    grove.move((5, 5))
    x, y = map(round, np.add(grove.tile(3229, 3228), grove.tile(3229, 3227)) / 2)
    assert [0xFF, 0xD2, 0x7A] in grove.screenshot()[y - 2 : y + 3, x].tolist()
    grove.keys("1")
    east = grove.project((3237, 400 / 128, -3232))
    grove.drag(east, grove.project((3234, 400 / 128, -3232)))
    assert grove.document.selection.box.high == (4, 3234, 3236) and chosen(grove) == [OAK, OAK, CRATE, FLAG]
    grove.fill("Box height", 1)
    assert chosen(grove) == [OAK, OAK, FLAG] and grove.history == ["Given"]


def test_adding_subtracting_inverting_and_cancelling(grove):
    selection = grove.document.selection
    sweep(grove)
    with grove.holding("Ctrl"):
        sweep(grove, (3226, 3227), (3231, 3236))
    with grove.holding("Shift"):
        sweep(grove, (3225, 3225), (3226, 3226))
    assert selection.area.count == 4 * (5 * 8 + 4) and chosen(grove) == [OAK, CRATE]
    grove.press(grove.tile(3223, 3230))
    grove.move(grove.tile(3225, 3233))
    assert selection.box.shape == (4, 3, 4)
    grove.keys("Esc")
    grove.release()
    grove.keys("Ctrl+I")
    assert selection.area.count == 4 * (64 * 64 - 44) and chosen(grove) == [OAK] * 4 + [CRATE, FLAG]


def test_one_drag_takes_the_trees_and_the_other_modes(grove):
    grove.menu("Filter", "Trees")
    grove.keys("Esc")
    sweep(grove)
    assert chosen(grove) == [OAK] * 3 and grove.document.selection.area is None
    grove.menu("Trees", "Take everything")
    grove.keys("Esc", "Esc")
    grove.click("Lasso")
    sweep(grove, (3226, 3227), (3234, 3227), (3226, 3239))
    assert chosen(grove) == [OAK, OAK, FLAG] and not grove.document.selection.area.is_box
    grove.keys("Esc")
    grove.click("Box on screen")
    sweep(grove, (3234, 3235), (3237, 3231))
    assert chosen(grove) == [OAK]
    for mode, count in ("Connected", 2), ("All like this", 5):
        grove.click(mode)
        grove.click(grove.tile(3228, 3233, 0.5))
        assert chosen(grove) == [OAK] * count


def test_the_inspector_edits_many_as_one_step_each(grove):
    world = grove.world
    sweep(grove)
    assert grove.shows("5 objects") and grove.shows("Oak (3)")
    grove.menu("Rotation", "270°")
    assert set(grove.document.selected_rows()["rotation"]) == {3}
    grove.fill("X", "east")
    assert grove.shows("takes a whole number")
    grove.fill("X", 10**6)
    assert grove.shows("cannot be 1000000")
    grove.document.selection.set(box=AREA)
    grove.settle()
    grove.click("Blocked")
    grove.fill("Underlay", 2)
    flags = world.flags[:, 3226:3238, 3227:3237]
    assert (flags & 1).sum() == (flags[0] & 1).sum() == 80 and (flags & 4).sum() == 4
    assert (world.underlays[:, 3200:3264, 3200:3264] == 2).sum() == 80 and len(grove.history) == 4


def test_find_lists_uses_to_jump_to_and_replaces_in_the_selection(grove):
    grove.keys("Ctrl+Shift+F")
    grove.fill("Name", "flag")
    grove.click("Find all")
    grove.click(grove.find("Flag", "uses").point())
    assert grove.shows("Found 1 use") and chosen(grove) == [FLAG]
    sweep(grove)
    grove.click("Change the search")
    grove.fill("Name", "oak")
    grove.fill("Replace by", FLAG)
    grove.menu("Look in", "Selection", "Replace all")
    assert chosen(grove) == [FLAG] * 5 and len(grove.world.objects(id=OAK)) == 3
    assert grove.shows("Replaced 4 uses") and grove.history == ["Given", "Replace objects"]


@pytest.mark.parametrize("event", [("on_key_press", key.ESCAPE, 0), ("on_close",)])
def test_a_long_replacement_can_be_cancelled(editor, monkeypatch, event):
    before, advance = state(editor.world), Turns.advance
    monkeypatch.setattr(waiting, "UNSEEN", 0)
    monkeypatch.setattr(Turns, "advance", lambda turns, seconds: turns.cancelled and advance(turns, seconds))
    editor.keys("Ctrl+Shift+F")
    editor.click("Underlays")
    editor.fill("Replace by", 2)
    with monkeypatch.context() as patch:
        patch.setattr(editor, "settle", lambda: editor.step(4))
        editor.click("Replace all")
    assert editor.dialog == "Replace underlays" and editor.world.store.editing
    editor.send(*event)
    assert not editor.world.store.editing
    assert editor.dialog is None and state(editor.world) == before and not editor.history
