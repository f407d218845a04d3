from support.block_maps import contents
from support.tiny_world import HOME, state
from tilewright.editor.recovery.journals import Journals, recovery_folder
from tilewright.engine import create_world


def stop_without_asking(editor):
    editor.app.state(Journals).interrupted = True
    editor.close()


def test_the_next_start_offers_the_finished_strokes(editor, drive):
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
    editor.menu("File", "Recover unsaved edits...")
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
