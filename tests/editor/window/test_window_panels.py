"""The inspector, the history and the region chooser."""

import pytest

from support.tiny_world import FLAG, rows, state
from tilewright.engine import open_world

HERE = (3236, 3226)


def flags(editor):
    return rows(editor.world.objects(id=FLAG))


def test_the_inspector_edits_an_object(editor):
    editor.click(editor.tile(3230, 3230, above=0.5))
    editor.fill("X", 3233)
    editor.click(editor.find("Y").point(0.95))  # its + button
    editor.menu("Rotation", "180°")
    assert flags(editor) == [(FLAG, 3233, 3231, 0, 10, 2)] and editor.history == ["Change Flag"] * 3
    editor.scroll(-5, "Rotation")
    editor.click("Delete")
    assert flags(editor) == []


def test_the_inspector_edits_a_tile(editor):
    editor.click(editor.tile(*HERE))
    editor.fill("Height", 480)
    editor.click("Bridge")
    assert (editor.world.heights[0, *HERE], editor.world.flags[0, *HERE]) == (480, 2)
    assert editor.history == ["Set height", "Set flags"]


@pytest.mark.parametrize(("field", "text"), [("X", 100), ("X", 99999999), ("Object id", 77), ("Object id", -1)])
def test_a_value_that_cannot_be_stored_is_refused_with_a_message(editor, field, text):
    before = state(editor.world)
    editor.click(editor.tile(3230, 3230, above=0.5))
    editor.fill(field, text)
    assert state(editor.world) == before and [notice.level for notice in editor.app.notices] == ["error"]


def test_a_typed_value_survives_a_click_elsewhere_or_a_save(editor):
    editor.click(editor.tile(*HERE))
    editor.fill("Height", 480, enter=False)
    editor.click(editor.tile(3226, 3226))
    assert editor.world.heights[0, *HERE] == 480 and editor.document.selection.tile == (0, 3226, 3226)
    editor.fill("Height", 320, enter=False)
    editor.keys("Ctrl+S")
    with open_world(editor.world.path) as saved:
        assert saved.heights[0, 3226, 3226] == 320


def test_esc_drops_a_typed_value_and_keeps_the_selection(editor):
    editor.click(editor.tile(*HERE))
    editor.fill("Height", 480, enter=False)
    editor.keys("Esc")
    assert editor.history == [] and editor.document.selection


def test_a_click_in_the_history_goes_back_or_forward(editor):
    for height in (408, 416, 424):
        with editor.world.edit(f"To {height}"):
            editor.world.heights[0, *HERE] = height
    editor.click("History")
    for name, height in (("To 408", 408), ("Opened", 400), ("To 424", 424)):
        editor.click(name)
        assert editor.world.heights[0, *HERE] == height
        assert editor.world.modified == (name != "Opened")
