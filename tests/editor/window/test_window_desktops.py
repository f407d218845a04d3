"""The events that pyglet sends on other systems and keyboards."""

import sys
from unittest import mock

import pyglet
import pytest
from imgui_bundle import imgui
from pyglet.event import EventDispatcher
from pyglet.window import key

from tilewright.editor.commands import shown
from tilewright.editor.scripting.session import Session
from tilewright.editor.shell import keyboards, sizing

ALT_GR = key.MOD_CTRL | key.MOD_ALT


def keys_down():
    return [each.name for each in keyboards.KEYS.values() if imgui.is_key_down(each)]


def test_shortcuts_work_on_other_layouts(editor, monkeypatch):
    presses = []
    editor.app.add_action("Count", lambda _: presses.append(1), keys=("[", "Ctrl+K"))
    editor.keys("1")

    # German on Windows
    editor.send("on_key_press", key._8, ALT_GR)
    editor.send("on_text", "[")
    editor.send("on_key_release", key._8, ALT_GR)
    editor.send("on_key_release", key.RALT, 0)
    assert (len(presses), editor.tool.name) == (1, "Select")

    # French on Linux, with Shift let go first
    editor.send("on_key_press", key.LSHIFT, 0)
    editor.send("on_key_press", key._3, key.MOD_SHIFT)
    editor.send("on_text", "3")
    editor.send("on_key_release", key.LSHIFT, key.MOD_SHIFT)
    editor.send("on_key_release", key.DOUBLEQUOTE, 0)
    assert (editor.tool.name, keys_down()) == ("Paint", [])
    editor.keys("1")

    # US, with Shift pressed in between
    editor.send("on_key_press", key.SLASH, 0)
    editor.send("on_key_release", key.QUESTION, key.MOD_SHIFT)
    assert keys_down() == []

    # Russian on Linux, where the key in the place of K has the code 45
    monkeypatch.setitem(keyboards.PLACES, sys.platform, keyboards.PLACES["linux"])
    editor.send("on_key_press", key.user_key(45), key.MOD_CTRL)
    editor.send("on_key_release", key.user_key(45), key.MOD_CTRL)
    assert len(presses) == 2


def test_a_mac_has_cmd_its_own_wheel_and_control_tab(editor):
    imgui.get_io().config_mac_osx_behaviors = True
    pressed = []
    editor.app.add_action("Cmd", lambda _: pressed.append("cmd"), keys="Ctrl+K")
    editor.app.add_action("Tab", lambda _: pressed.append("tab"), keys="Ctrl+Tab")
    editor.move(editor.tile(3230, 3230))
    height = editor.document.camera.eye[1]
    editor.send("on_mouse_scroll", *editor.pixel, 0, -2.0)  # away from the user
    assert editor.document.camera.eye[1] < height

    editor.send("on_key_press", None, 0)
    editor.send("on_key_press", key.SPACE, 0)
    for symbol in (key.LCOMMAND, key.K, key.K):  # no release comes for K, or for Space
        editor.send("on_key_press", symbol, key.MOD_COMMAND)
    editor.send("on_key_release", key.LCOMMAND, 0)
    assert (pressed, keys_down()) == (["cmd", "cmd"], [])

    editor.send("on_key_press", key.TAB, key.MOD_CTRL)
    assert pressed[2:] == ["tab"]
    with mock.patch.object(sys, "platform", "darwin"):
        assert shown("Ctrl+S, Ctrl+Tab") == "Cmd+S, Ctrl+Tab"


def test_dragging_the_window_during_a_long_script_starts_no_frame(editor, monkeypatch):
    def drag():
        EventDispatcher.dispatch_event(editor.window, "on_expose")
        pyglet.clock.tick()

    monkeypatch.setattr(editor.window, "dispatch_events", drag)
    editor.shell.pacer.asleep = editor.shell.pacer.looping = True
    before = imgui.get_frame_count()
    editor.app.state(Session).stop_wanted()
    assert imgui.get_frame_count() == before


@pytest.mark.parametrize(
    ("system", "screen", "least", "asked"),
    [
        ("linux", (3840, 2160), (1600, 960), (2560, 1440)),
        ("win32", (3840, 2160), (1600, 960), (1280, 720)),
        ("darwin", (1920, 1080), (800, 480), (1280, 720)),
    ],
)
def test_a_window_on_a_dense_screen_is_sized_in_the_units_of_its_system(monkeypatch, system, screen, least, asked):
    monkeypatch.delenv("TILEWRIGHT_SCALE", raising=False)
    window = mock.Mock(scale=2.0, screen=mock.Mock(width=screen[0], height=screen[1]))
    with mock.patch.object(sys, "platform", system):
        sizing.fit_window(window, (1280, 720))
    window.set_minimum_size.assert_called_once_with(*least)
    window.set_size.assert_called_once_with(*asked)
