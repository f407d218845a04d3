"""Opening, saving, closing and tabs."""

import errno
import os

import pytest

from support.tiny_world import HOME
from tilewright.engine import create_world, open_world

CORNER = (0, 3236, 3226)


def raise_corner(world, height=480):
    with world.edit("Raise"):
        world.heights[CORNER] = height


def stored(path):
    with open_world(path) as world:
        return world.heights[CORNER]


@pytest.fixture
def edited(editor):
    raise_corner(editor.world)
    return editor


@pytest.fixture
def other(tiny, tmp_path):
    return tiny.write(tmp_path / "old ##1 é" / "cache0")


def test_saving_clears_the_mark_and_says_to_restart_the_server(edited):
    edited.keys("Ctrl+S")
    assert stored(edited.world.path) == 480 and not edited.world.modified and edited.shows("Restart the game server")


def test_a_failed_save_keeps_the_edits_and_can_be_retried(edited):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", full)
        edited.keys("Ctrl+Q", "Enter")
        edited.click("Retry")
        assert edited.dialog == "Not saved" and edited.app.running and edited.world.modified
    assert stored(edited.world.path) == 400
    edited.click("Retry")
    assert stored(edited.world.path) == 480 and not edited.app.running


def test_a_cache_changed_on_disk_is_overwritten_only_when_asked(edited):
    with open_world(edited.world.path) as elsewhere:
        raise_corner(elsewhere, 240)
        elsewhere.save()
    edited.keys("Ctrl+S")
    assert edited.dialog == "Changed on disk"
    edited.keys("Esc")
    assert stored(edited.world.path) == 240 and edited.world.modified
    edited.keys("Ctrl+S")
    edited.click("Overwrite")
    assert stored(edited.world.path) == 480


def test_save_as_writes_a_copy_and_refuses_a_name_in_use(edited, tmp_path):
    original = edited.world.path
    edited.keys("Ctrl+Shift+S")
    edited.type(original.name)
    edited.keys("Enter")
    assert edited.dialog == "Save as" and stored(original) == 400
    edited.fill("Name", "my copy")
    assert edited.dialog is None and edited.world.path == tmp_path / "my copy"
    assert (stored(original), stored(tmp_path / "my copy")) == (400, 480)


@pytest.mark.parametrize(
    ("answer", "running", "height"), [("Save", False, 480), ("Don't save", False, 400), ("Cancel", True, 400)]
)
def test_closing_the_window_with_unsaved_edits_asks(edited, answer, running, height):
    edited.keys("F1")
    edited.send("on_close")
    edited.send("on_close")
    assert edited.dialog == "Unsaved edits"
    edited.click(answer)
    assert (edited.app.running, stored(edited.world.path), edited.dialog) == (running, height, None)


def test_closing_the_window_in_mid_drag_counts_the_stroke(editor):
    editor.keys("2")
    editor.press(editor.tile(3236, 3226))
    editor.send("on_close")
    assert editor.dialog == "Unsaved edits" and editor.history == ["Raise ground"]


def test_the_browser_walks_into_folders_and_opens_a_cache(editor, other):
    editor.keys("Ctrl+O")
    editor.click(other.parent.name)
    editor.click("Open")
    editor.click("Parent folder")
    editor.click(other.parent.name, times=2)
    editor.click(other.name)
    editor.keys("Enter")
    assert editor.dialog is None and editor.world.path == other and len(editor.app.documents) == 2


def test_the_browser_takes_a_pasted_path_and_stays_open_on_a_bad_one(editor, other, tmp_path):
    editor.keys("Ctrl+O")
    editor.type(str(tmp_path / "absent"))
    editor.keys("Enter")
    assert editor.shows("Cannot list")
    editor.click("Open")
    assert editor.shows("is not a world")
    editor.fill("folder", f' "{other / "main_file_cache.dat2"}" ')
    assert editor.world.path == other


def test_a_damaged_cache_costs_one_message(editor, other):
    for file in other.glob("main_file_cache.*"):
        file.write_bytes(b"")
    editor.drop(other)
    assert editor.dialog == "Not opened" and len(editor.app.documents) == 1
    editor.keys("Enter")
    assert editor.dialog is None


def test_recent_files_are_offered_in_the_next_run(drive, editor, other):
    path = editor.world.path
    editor.drop(other)
    editor.shell.remember()
    editor = drive(path, at=[HOME])
    editor.menu("File", "Open recent", other.name)
    assert editor.world.path == other


def test_each_tab_has_its_own_camera_selection_and_history(edited, other, tmp_path):
    first, tabs = edited.document, [f"{tmp_path.name}/cache0", "old # #1 é/cache0"]
    edited.click(edited.tile(3226, 3226))
    edited.keys("W")
    eye = first.camera.eye
    edited.drop(other)
    assert edited.history == [] and edited.shows("Nothing is selected") and edited.document.camera.eye != eye
    edited.keys("A", "Ctrl+Z")
    edited.click(tabs[0])
    assert edited.document is first and first.camera.eye == eye
    assert edited.history == ["Raise"] and edited.shows("Tile 3226, 3226")
    edited.keys("Ctrl+Tab")
    assert edited.world.path == other
    edited.drop(first.world.path)
    assert edited.document is first and len(edited.app.documents) == 2


def test_closing_a_tab_asks_only_about_its_own_edits(drive, world, other):
    edited = drive(world, size=(1440, 500))  # with room for both tabs
    raise_corner(world)
    first = edited.document
    edited.drop(other)
    edited.keys("Ctrl+W")
    assert edited.app.documents == [first]
    edited.drop(other)
    edited.click(tab := f"{first.world.path.parent.name}/cache0")
    edited.click(edited.find(tab).point(0.93))  # its cross
    assert edited.dialog == "Unsaved edits" and edited.document is first
    edited.click("Don't save")
    assert [document.world.path for document in edited.app.documents] == [other]


def test_quitting_asks_about_every_unsaved_tab(edited, other):
    first = edited.world.path
    edited.drop(other)
    raise_corner(edited.world)
    edited.keys("Ctrl+Q")
    edited.click("Don't save")
    assert edited.app.running
    edited.click("Save")
    assert not edited.app.running and (stored(first), stored(other)) == (400, 480)


def test_tools_and_panels_follow_the_kind_of_world(editor, tmp_path):
    create_world(tmp_path / "keep" / "keep.map.json", size=(8, 8, 8)).close()
    editor.keys("2")
    editor.click("History")
    places = [editor.find(name).low for name in ("Objects", "Model", "Regions", "History", "world")]
    editor.drop(tmp_path / "keep")
    assert editor.tool.name != "Sculpt" and not editor.shows("Regions")
    editor.keys("Ctrl+Tab")
    assert editor.tool.name == "Sculpt" and editor.shows("Your edits will be listed here")
    assert [editor.find(name).low for name in ("Objects", "Model", "Regions", "History", "world")] == places
