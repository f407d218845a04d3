"""An idle editor leaves the screen alone, until anything on it changes."""

from unittest import mock

import pyglet

from tilewright.editor.commands import spelled
from tilewright.editor.settings import Settings


def test_only_frames_that_differ_reach_the_screen(editor, monkeypatch):
    monkeypatch.setattr(editor.window, "flip", flip := mock.Mock())
    monkeypatch.setattr(pyglet.clock, "schedule_once", mock.Mock())

    def flips(frames):
        flip.reset_mock()
        for _ in range(frames):
            editor.shell._tick(0)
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
