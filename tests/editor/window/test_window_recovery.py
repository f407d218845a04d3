import pytest

from support.block_maps import contents
from support.tiny_world import HOME, state
from support.windows_files import windows_files  # noqa: F401
from tilewright.editor.error_log import log_path
from tilewright.editor.recovery.journals import Journals, recovery_folder
from tilewright.editor.shell import waiting
from tilewright.engine import create_world


def stop_without_asking(editor):
    editor.app.state(Journals).interrupted = True
    editor.close()


def test_the_next_start_offers_the_finished_strokes(editor, drive, monkeypatch):
    monkeypatch.setattr(waiting, "UNSEEN", 0)  # as a long journal is recovered
    path = editor.world.path
    editor.keys("2")
    editor.drag(editor.tile(3230, 3230), editor.tile(3234, 3230))
    expected, history = state(editor.world), editor.history
    editor.press(editor.tile(3226, 3230))
    assert state(editor.world) != expected
    stop_without_asking(editor)

    editor = drive(path, at=[HOME])
    assert editor.dialog == "Recover unsaved edits" and editor.shows("1 edit not saved")
    editor.keys("Esc")
    assert not editor.world.modified
    editor.menu("File", "Restore", "Recover unsaved edits...")
    editor.click("Recover")
    assert (state(editor.world), editor.history, editor.dialog) == (expected, history, None)
    assert len(list(recovery_folder().glob("*.journal"))) == 1  # so a second kill loses nothing either

    editor.keys("Ctrl+Q")
    editor.click("Don't save")
    editor.close()
    assert not list(recovery_folder().iterdir())


def test_a_map_that_was_never_saved_is_recovered_with_its_tiles_wherever_it_has_moved(drive, world, tmp_path):
    editor = drive(level := create_world(tmp_path / "new" / "new.map.json", size=(8, 4, 8)))
    with level.edit("Add a tile"):
        level.set_tileset(level.tileset.with_added([{"name": "Lava", "cube": True, "light": 9}]))
        level.tiles[1, 1, 1] = "Lava"
    expected = contents(level)
    stop_without_asking(editor)
    moved = level.path.rename(level.path.with_name("moved.map.json"))

    editor = drive(world, at=[HOME])
    editor.click("Recover")
    editor.click("Find it...")
    editor.click(moved.name, times=2)
    assert (editor.world.path, contents(editor.world)) == (moved, expected)
    assert editor.world.tileset.definition("Lava").light == 9
    editor.keys("Ctrl+S")
    editor.menu("File", "Restore", "Earlier saves...")
    editor.click(editor.find("0", "saves").point())
    editor.click("Restore")
    assert editor.world.tiles[1, 1, 1] == 0


@pytest.mark.usefixtures("windows_files")
def test_an_earlier_save_is_restored_and_the_cache_compacted(editor):
    editor.keys("2")
    states, data = [], editor.world.path / "main_file_cache.dat2"
    for x in (3228, 3232):
        editor.drag(editor.tile(x, 3230), editor.tile(x + 1, 3230))
        editor.keys("Ctrl+S")
        states.append(state(editor.world))
    eye, size = editor.document.camera.eye, data.stat().st_size
    editor.menu("File", "Restore", "Earlier saves...")
    assert editor.shows("Raise ground in 12850")
    editor.click(editor.find("1", "saves").point())
    editor.click("Restore")
    assert (state(editor.world), editor.document.camera.eye, len(editor.app.documents)) == (states[0], eye, 1)
    editor.menu("File", "Restore", "Compact the cache...")
    editor.click("Compact")
    assert state(editor.world) == states[0] and data.stat().st_size < size


def test_an_unexpected_error_is_logged_and_costs_only_the_edit_that_it_interrupted(world, drive):
    editor = drive(world, at=[HOME], expect_errors=True)

    def fail():
        with world.edit("Finished"):
            world.flags[0, 3200, 3200] = 1
        world.begin_edit("Interrupted")
        world.flags[0, 3200, 3200] = 2
        raise KeyError("the needle")

    editor.app.later(fail)
    editor.settle()
    assert (editor.app.running, world.flags[0, 3200, 3200]) == (True, 1)
    assert "in fail" in log_path().read_text() and editor.shows("Error log")
    editor.menu("Help", "Error log...")
    assert editor.shows("in fail")
