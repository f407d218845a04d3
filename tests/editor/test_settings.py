"""Windows that are open together share the user's files."""

from pathlib import Path

import pytest

from tilewright.editor.scripting.transcript import History
from tilewright.editor.settings import MOST_RECENT, Display, Viewpoint, load_settings, save_settings, settings_file

VIEW = Viewpoint((1, 2, 3), 0, 0)


@pytest.fixture
def windows(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path))
    earlier = load_settings()[0]
    earlier.keys, earlier.closed_panels = {"Undo": ("F3",)}, ["Map"]
    for name in "cba":
        earlier.remember(Path(name), None)
    save_settings(earlier)
    return load_settings()[0], load_settings()[0]


def test_each_window_writes_only_what_it_changed(windows):
    one, other = windows
    one.keys, one.closed_panels, one.display, one.window = {"Save": ("F2",)}, [], Display(fog=True), (800, 600)
    other.keys["Redo"], other.display, other.layout = ("F4",), Display(markers=True), "mine"
    other.closed_panels.append("Tiles")
    for window in (one, other, one, other):
        save_settings(window)
    stored = load_settings()[0]
    assert stored.keys == {"Save": ("F2",), "Redo": ("F4",)} and stored.closed_panels == ["Tiles"]
    assert (stored.display, stored.window, stored.layout) == (Display(fog=True, markers=True), (800, 600), "mine")


def test_recent_files_are_those_of_both_and_keep_their_views(windows):
    one, other = windows
    one.remember(Path("d"), None)
    one.recent[2].view = VIEW
    other.remember(Path("c"), None)
    other.remember(Path("e"), None)
    for window in (one, other, one):
        save_settings(window)
    stored = load_settings()[0].recent
    assert [(each.path, each.view) for each in stored] == [(name, VIEW if name == "b" else None) for name in "ecdab"]
    for number in range(MOST_RECENT):
        one.remember(Path(str(number)), None)
    save_settings(one)
    assert load_settings()[0].recent == one.recent


def test_a_file_that_is_gone_is_written_whole_and_one_from_a_later_release_not_at_all(windows):
    one, other = windows
    settings_file().unlink()
    save_settings(one)
    assert load_settings()[0] == one
    settings_file().write_text('{"version": 2}')
    save_settings(other)
    assert settings_file().read_text() == '{"version": 2}'


def test_two_consoles_keep_each_others_entries(windows):
    one, other = History(), History()
    one.add("1")
    other.add("2")
    later = History()
    assert [later.step(-1, "") for _ in range(2)] == ["2", "1"]
