import json

import numpy as np

from support.tiny_world import HOME


def rebind(editor, name, key):
    if editor.dialog != "Keys":
        editor.menu("Help", "Change keys...")
    editor.fill("Find key", name, enter=False)
    editor.click(f"Change the key of {name}")
    editor.keys(key)


def command(editor, text, *keys):
    editor.keys("Ctrl+P")
    editor.type(text)
    editor.keys(*keys, "Enter")


def test_the_palette_runs_actions_tools_and_panels(editor):
    command(editor, "plne up")
    assert editor.document.plane == 1 and editor.dialog is None
    command(editor, "")
    assert editor.document.plane == 2, "the last used comes first"
    command(editor, "eyedr")
    assert editor.tool.name == "Eyedropper"
    editor.app.panels["History"].open = False
    command(editor, "history")
    assert editor.app.panels["History"].open
    command(editor, "controls")
    assert editor.dialog == "Controls"


def test_the_palette_does_not_run_what_is_disabled_and_its_typing_is_no_shortcut(editor):
    command(editor, "redo")
    assert editor.dialog == "Commands"
    editor.keys("2", "Ctrl+A")
    editor.type("%s ##?")
    assert editor.shows("Nothing matches")
    editor.keys("Enter", "Esc")
    assert editor.dialog is None and editor.tool.name == "Select"


def test_a_new_key_works_shows_everywhere_and_is_remembered(editor, drive, tiny, opened, tmp_path):
    rebind(editor, "Turn", "Ctrl+Alt+J")
    rebind(editor, "Markers", "Ctrl+Alt+K")
    editor.click("Close")
    editor.keys("0")
    assert editor.tool.name == "Select"
    editor.keys("Ctrl+Alt+K")
    assert editor.shows("Markers (Ctrl+Alt+K)") and editor.shows("Turn (Ctrl+Alt+J)")
    assert editor.shows("Ctrl+Alt+J turns it")
    editor.keys("F1")
    assert "Ctrl+Alt+K" in editor.seen.texts
    assert json.loads((tmp_path / "home/settings.json").read_text())["keys"]["Turn"] == ["Ctrl+Alt+J"]

    editor = drive(opened(tiny), at=[HOME])
    editor.keys("Ctrl+Alt+K")
    assert editor.tool.name == "Markers"
    editor.menu("Help", "Change keys...", "Reset all", "Close")
    editor.keys("1", "0")
    assert editor.tool.name == "Markers"


def test_a_key_in_use_is_taken_only_when_the_user_says_so(editor):
    rebind(editor, "Plane up", "W")
    assert editor.shows('W is the key of "Fly forward"')
    editor.click("Cancel")
    rebind(editor, "Plane up", "Esc")
    assert editor.dialog == "Keys" and editor.find("Page Up")
    rebind(editor, "Plane up", "W")
    editor.click("Take it")
    rebind(editor, "Fly forward", "Ctrl+F2")
    assert editor.shows("without Ctrl")
    editor.keys("Home")
    editor.click("Close")
    eye = editor.document.camera.eye
    editor.keys("W", "PageUp")
    assert editor.document.plane == 1 and editor.document.camera.eye == eye
    editor.keys("Home")
    assert np.sign(np.subtract(editor.document.camera.eye, eye)).tolist() == [0, 0, -1]


def test_an_action_that_works_while_typing_does_not_take_letters_from_the_field(editor):
    rebind(editor, "Controls", "Comma")
    if editor.shows("Take it"):
        editor.click("Take it")
    editor.click("Close")
    editor.keys("Ctrl+F", "Comma")
    assert editor.dialog is None
    editor.keys("Ctrl+P")
    assert editor.dialog == "Commands"


def test_the_status_bar_follows_camera_drags_and_held_keys(editor):
    editor.keys("0")
    editor.press(editor.tile(3232, 3232), "right")
    assert editor.shows("Looking around")
    editor.release("right")
    for key, words in (("Alt", "Drag orbits"), ("Space", "Drag pans")):
        with editor.holding(key):
            assert editor.shows(words)
    editor.press()
    assert editor.shows("Esc cancels")
    editor.release()
    assert editor.shows("drag moves it")
    editor.tool.__class__ = type(
        "Hinting", (type(editor.tool),), {"hint": "Click plants. Shift waters. {Undo} undoes."}
    )
    with editor.holding("Shift"):
        assert "Shift waters." in editor.seen.texts
    assert "Click plants. Shift waters. Ctrl+Z undoes." in editor.seen.texts
