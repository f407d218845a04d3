"""The console, typed into as a user does."""

import re
from types import SimpleNamespace

import pytest
from imgui_bundle import imgui
from pyglet.event import EventDispatcher
from pyglet.window import key

from support.tiny_world import HOME, state
from tilewright.editor.panels.console import Prompt
from tilewright.editor.scripting import session
from tilewright.editor.scripting.session import Session, is_unfinished
from tilewright.editor.settings import load_settings, save_settings


def enter(editor, *lines):
    for line in lines:
        editor.type(line)
        editor.keys("Enter")


def test_typing_completing_recalling_and_undoing(drive, world, monkeypatch):
    editor = drive(world, at=[HOME])
    prompt, before = editor.app.state(Prompt), state(world)
    editor.click(editor.tile(3230, 3230, above=0.5))
    editor.keys("Ctrl+J")
    enter(editor, "'é ' + app.selected_objects()[0].name, len(selection.handles)")
    assert editor.shows("('é Flag', 1)")

    enter(editor, "for x in range(3231, 3234):", "with world.edit('Inner'):", "world.place(0, x, 3231)")
    assert editor.history == []
    editor.keys("Enter")
    assert len(editor.history) == 1 and len(world.objects(box=(3231, 3231, 3234, 3232))) == 3
    editor.keys("Ctrl+Z")
    assert state(world) == before

    editor.type("'é', world.overlay_")
    editor.keys("Tab")
    assert editor.shows("overlay_rotations  overlay_shapes")
    editor.type("s")
    editor.keys("Tab")
    assert prompt.text == "'é', world.overlay_shapes"
    editor.keys("Up")
    assert prompt.text == "for x in range(3231, 3234):\n    with world.edit('Inner'):\n        world.place(0, x, 3231)"
    editor.keys("Down")
    assert prompt.text == "'é', world.overlay_shapes"

    editor.keys("Ctrl+A")
    imgui.get_platform_io().platform_get_clipboard_text_fn = lambda _: "a = 20\r\nprint('%s##', a + 22)\r\n"
    editor.keys("Ctrl+V", "Enter")
    assert editor.shows("%s## 42")

    monkeypatch.setattr(session, "PATIENCE", 0)
    press_esc = lambda: EventDispatcher.dispatch_event(editor.window, "on_key_press", key.ESCAPE, 0)  # noqa: E731
    monkeypatch.setattr(editor.window, "dispatch_events", press_esc)
    enter(editor, last := "world.place(0, 3231, 3231); [0 for _ in iter(int, 1)]")
    assert editor.shows("Stopped") and state(world) == before

    editor.shell.remember()
    settings = load_settings()[0]  # as a layout that has never had a panel under the viewport
    for title in [title for title, panel in editor.app.panels.items() if panel.dock == "bottom"]:
        settings.layout = re.sub(rf"(?s)\[Window\]\[{title}\].*?\n\n", "", settings.layout)
    save_settings(settings)
    editor = drive(world.path, at=[HOME], expect_errors=True)
    console, picture = imgui.internal.find_window_by_name("Console"), editor.find("world")
    assert console.dock_id and console.pos.y >= picture.high[1] and editor.app.panels["Console"].open
    editor.keys("Ctrl+J", "Up")
    assert editor.app.state(Prompt).text == last
    editor.keys("Down")
    enter(editor, "app.add_overlay(lambda app, canvas: 1 / 0)")
    assert editor.shows("overlay failed") and len(editor.errors) == 1


@pytest.fixture
def console(world):
    def run(source):
        one.transcript.clear()
        one.run(SimpleNamespace(world=world, selection=None), source)
        return "\n".join(line for line, _ in one.transcript.lines if not line.startswith((">>>", "...")))

    one = Session()
    return run


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("\ndef fail():\n    [][1]\nfail()", "line 3, in fail\n    [][1]"),
        ("raise SystemExit", "stays open"),
        ("input()", "EOFError"),
        ("world.close()", "File > Close"),
        ("world.begin_edit('Open'); world.flags[0, 3230, 3230] = -1", "out of range"),
        (")", "SyntaxError"),
    ],
)
def test_a_failing_entry_changes_nothing_and_keeps_redo(console, world, ending, told):
    before = state(world)
    console("world.heights[0, 3230, 3230] = 800")
    assert console("world.undo()") == "True"
    shown = console(f"world.place(0, 3231, 3231); {ending}")
    assert told in shown and "session.py" not in shown
    assert state(world) == before and not world.store.editing
    assert world.redo() and world.heights[0, 3230, 3230] == 800


def test_names_last_and_an_entry_may_save(console, world):
    console("from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: 'int'")
    assert (console("Point(2)"), console("_.x + 1")) == ("Point(x=2)", "3")
    assert console("world.heights[0, 3230, 3230] = 800; world.save()") == ""
    assert not world.modified and len(world.history.edits) == 1
    lines = console("for n in range(9000): print(n, end='\\r' if n % 2 else '\\n')").splitlines()
    assert len(lines) == 2000 and lines[-3:] == ["8996", "8998", "8999"]


@pytest.mark.parametrize(
    ("source", "unfinished"),
    {
        "x = 1": False,
        "f(1,": True,
        "f(1,\n  2)": False,
        "if x:": True,
        "if x: y": False,
        "if x:\n    y": True,
        "if x:\n    y\n    ": False,
        "if x:\n    y\nz": False,
        "'''text": True,
        "1 +* 2": False,
    }.items(),
)
def test_enter_waits_for_the_end_of_a_block(source, unfinished):
    assert is_unfinished(source) == unfinished
