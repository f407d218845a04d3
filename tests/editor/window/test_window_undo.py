"""An undo that cannot be seen says where it happened."""

import pytest

from support.block_maps import STONE, block_map


def test_an_undo_in_sight_says_nothing(editor):
    with editor.world.edit("Block"):
        editor.world.flags[0, 3230, 3230] = 1
    editor.keys("Ctrl+Z")
    assert editor.history == [] and not editor.shows("out of sight")


@pytest.mark.parametrize(("x", "y"), [(3201, 3201), (3300, 3300)], ids=["beside the camera", "outside the block"])
def test_an_undo_out_of_sight_says_where_and_a_key_goes_there(editor, x, y):
    with editor.world.edit("Block"):
        editor.world.flags[0, x, y] = 1
    editor.keys("Ctrl+Z")
    assert editor.shows(f'Undid "Block" out of sight, at {x}, {y}. Press Shift+F')
    editor.keys("Shift+F", "Ctrl+Y")
    assert editor.tile(x, y) and editor.history == ["Block"] and not editor.shows("Redid")


def test_likewise_in_a_block_map_and_from_the_history_panel(drive, tmp_path):
    with block_map(tmp_path) as level:
        editor = drive(level)
        with level.edit("Lay"):
            level.tiles[3, 1, 4] = STONE
        editor.document.camera.eye = (500, 0, -500)
        editor.app.panels["History"].open = editor.app.panels["History"].wants_focus = True
        editor.settle()
        editor.click("Opened")
        assert editor.shows('Undid "Lay" out of sight, at 3, 1, 4.')
        editor.keys("Shift+F")
        assert editor.project((3.5, 1.5, 4.5))
        editor.close()
