"""An idle editor leaves the screen alone, until anything on it changes."""

from unittest import mock

import numpy as np
import pyglet
import pytest
from imgui_bundle import imgui
from pyglet.event import EventDispatcher
from pyglet.window import key

from tilewright.editor.commands import spelled
from tilewright.editor.settings import Settings
from tilewright.editor.shell.resting import WAKING_FRAMES, Rest


def test_only_frames_that_differ_reach_the_screen(editor, monkeypatch):
    monkeypatch.setattr(editor.window, "flip", flip := mock.Mock())
    monkeypatch.setattr(pyglet.clock, "schedule_once", mock.Mock())

    def flips(frames):
        flip.reset_mock()
        for _ in range(frames):
            editor.shell.pacer.tick(0)
        return flip.call_count

    flips(40)
    assert flips(5) == 0
    changes = (
        lambda: editor.app.notify("Saved"),
        lambda: setattr(editor.document.camera, "pitch", 0.3),
        lambda: editor.send("on_expose"),
    )
    for change in changes:
        change()
        assert flips(1) == 1
        flips(40)
        assert flips(5) == 0


def test_hints_follow_the_keys_as_they_are_now(editor):
    text = "{Fly up} rises. Undo ({Undo}) or {Undo}, {nothing}."
    assert spelled(editor.app, text.replace("{Undo}", "{Fly left}")) == "E rises. Undo (A) or A, {nothing}."
    editor.app.state(Settings).keys |= {"Fly up": ("PageUp",), "Undo": ()}
    assert spelled(editor.app, text) == "Page Up rises. Undo or [Undo], {nothing}."


@pytest.fixture
def rested(editor):
    editor.move(editor.tile(3230, 3230))
    editor.app.state(Rest).allowed = True
    editor.step(WAKING_FRAMES)
    return editor


def pictures(editor, count):
    """Of as many frames running, with whether each rested."""
    return [(editor.screenshot(), editor.app.state(Rest).resting) for _ in range(count)]


@pytest.mark.parametrize("floating", [False, True])
def test_resting_panels_look_as_drawn_ones_do(rested, floating):
    rested.document.selection.set(rested.world.rows_in(rested.document.block)["handle"][:1])
    if floating:
        imgui.internal.dock_builder_dock_window("Objects", 0)
    rested.step(4, seconds=0.2)
    assert rested.find("Objects") and bool(imgui.internal.find_window_by_name("Objects").dock_id) != floating
    frames = pictures(rested, 8)
    assert {resting for _, resting in frames} == {True, False}
    rested.app.state(Rest).allowed = False
    drawn = rested.screenshot()
    assert all(np.array_equal(picture, drawn) for picture, _ in frames)


def test_a_rest_ends_with_a_key_or_a_tenth_of_a_second(rested):
    rested.step(seconds=0.2)
    rested.step()
    assert not rested.shows("Sculpt (2)")
    rested.step(seconds=0.1)
    assert rested.shows("Sculpt (2)")
    EventDispatcher.dispatch_event(rested.window, "on_key_press", key._2, 0)
    rested.step(2)
    assert "Sculpt" in rested.seen.texts


def test_what_is_under_the_cursor_does_not_rest(editor):
    rest = editor.app.state(Rest)
    for name in ("search", "Oak", "Sculpt (2)", "Edit", "Display"):
        rest.allowed = False
        editor.step()
        editor.move(name)
        rest.allowed = True
        editor.step(WAKING_FRAMES, seconds=0.001)
        assert rest.resting and editor.find(name)


def test_the_minimap_and_plugins_panels_follow_every_frame_of_a_flight(rested):
    rested.app.add_panel("Inspector", draw := mock.Mock())
    rested.step(seconds=0.2)
    draw.reset_mock()
    for _ in range(3):
        rested.document.camera.move(np.array([1.0, 0, 0]))
        rested.step()
        assert rested.shows("minimap") and not rested.shows("Sculpt (2)")
    assert draw.call_count == 3


def test_resting_panels_outlast_the_fonts_texture(rested):
    def write_large(app, canvas):
        imgui.push_font(None, 300)
        for letter in b"ABCDEFGHIJKLMNOPQRSTUVWXYZ":
            imgui.get_font_baked().find_glyph(letter)
        imgui.pop_font()

    rested.step(seconds=0.2)
    before, texture = rested.screenshot(), imgui.get_io().fonts.tex_data.unique_id
    rested.app.add_overlay(write_large)
    assert all(np.array_equal(picture, before) for picture, _ in pictures(rested, 4))
    assert imgui.get_io().fonts.tex_data.unique_id != texture
