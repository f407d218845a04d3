"""The camera starts 30 tiles south of the region's middle and 20 above it, looking north."""

from contextlib import nullcontext

import numpy as np
import pytest
from pyglet.event import EventDispatcher

from support.tiny_world import OAK

HERE = (3236, 3226)


def moved_by(editor, chord):
    eye = editor.document.camera.eye
    editor.keys(chord)
    return np.subtract(editor.document.camera.eye, eye)


def test_keys_fly_level_and_shift_is_faster(editor):
    ways = {"W": (0, 0, -1), "S": (0, 0, 1), "A": (-1, 0, 0), "D": (1, 0, 0), "Q": (0, -1, 0), "E": (0, 1, 0)}
    for name, way in ways.items():
        assert np.sign(moved_by(editor, name).round(6)).tolist() == list(way)
    slow = moved_by(editor, "D")[0]
    with editor.holding("Shift"):
        assert moved_by(editor, "D")[0] == pytest.approx(3 * slow)


def test_keys_that_went_to_a_shortcut_or_a_field_do_not_fly(editor):
    eye = editor.document.camera.eye
    ctrl = editor.holding("Ctrl")
    ctrl.__enter__()
    with editor.holding("S"):
        ctrl.__exit__(None, None, None)
    editor.keys("Ctrl+F", "W", "Left", "2")
    assert editor.document.camera.eye == eye and editor.document.camera.yaw == 0 and editor.tool.name == "Select"


def test_losing_focus_lets_go_of_keys(editor):
    with editor.holding("W"):
        editor.send("on_deactivate")
        eye = editor.document.camera.eye
        editor.step(3)
        assert editor.document.camera.eye == eye


@pytest.mark.parametrize("trackpad", [False, True])
def test_looking_turns_on_the_spot(editor, trackpad):
    camera = editor.document.camera
    eye, pitch = camera.eye, camera.pitch
    if trackpad:
        editor.keys("Right", "Down")
    else:
        editor.drag((500, 300), (540, 330), button="right")
    assert camera.eye == eye and 0 < camera.yaw < 1 and camera.pitch > pitch


@pytest.mark.parametrize("trackpad", [False, True])
def test_panning_keeps_the_ground_under_the_cursor(editor, trackpad):
    editor.keys("2")
    start = editor.tile(*HERE)
    end = start[0] - 90, start[1] - 40
    with editor.holding("Space") if trackpad else nullcontext():
        editor.drag(start, end, button="left" if trackpad else "middle")
    assert editor.tile(*HERE) == pytest.approx(end, abs=2) and editor.history == []


def test_orbiting_turns_about_the_point_under_the_cursor(editor):
    start = editor.tile(*HERE)
    with editor.holding("Alt"):
        editor.drag(start, (start[0] + 100, start[1] + 20))
    assert editor.document.camera.yaw > 0.3 and editor.tile(*HERE) == pytest.approx(start, abs=2)
    assert not editor.document.selection


@pytest.mark.parametrize("notches", [2, 0.1, -3])
def test_scrolling_zooms_to_the_cursor_in_proportion(editor, notches):
    start, point = editor.tile(*HERE), np.array([3236.5, 400 / 128, -3226.5])
    before = np.linalg.norm(point - editor.document.camera.eye)
    editor.scroll(notches, start)
    assert np.linalg.norm(point - editor.document.camera.eye) == pytest.approx(before * 0.85**notches, rel=0.005)
    assert editor.tile(*HERE) == pytest.approx(start, abs=2)


def test_a_burst_of_scrolling_stops_short_of_the_ground(editor):
    editor.move(editor.tile(*HERE))
    x, y = editor.pixel
    for jitter in range(20):
        EventDispatcher.dispatch_event(editor.window, "on_mouse_scroll", x + jitter % 2, y, 0, 2)
    editor.settle()
    assert 0 < editor.document.camera.eye[1] - 400 / 128 < 1


def test_scrolling_a_panel_does_not_zoom(editor):
    eye = editor.document.camera.eye
    editor.scroll(3, "Oak")
    assert editor.document.camera.eye == eye


def test_f_frames_the_selection(editor):
    editor.click(editor.tile(*HERE))
    editor.keys("F")
    assert editor.tile(*HERE) == pytest.approx(editor.find("world").point(), abs=2)
    assert np.linalg.norm(np.subtract(editor.document.camera.eye, (3236.5, 3, -3226.5))) < 10


def test_the_plane_filter_hides_what_is_above(editor):
    with editor.world.edit("Upstairs"):
        editor.world.place(OAK, *HERE, plane=1)
    editor.move(editor.tile(*HERE, above=240 / 128 + 0.5))
    assert editor.shows("3236, 3226  ·  plane 1")
    editor.keys("H")
    assert not editor.shows("3236, 3226  ·  plane 1")
    editor.click(editor.find("1", "Viewport").point())
    editor.move(editor.tile(*HERE, above=0.5))
    assert editor.shows("3236, 3226  ·  plane 1")
