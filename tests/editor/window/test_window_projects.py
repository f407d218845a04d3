"""Projects, differences and conflicts, as stories in the window."""

import numpy as np

from support.block_maps import block_map
from support.branches import both, branch, conflicts_of, edited, files_in, put
from support.tiny_world import CRATE, FLAG
from tilewright.engine import open_world


def choose(editor, path):
    editor.fill("folder", path)


def wait(editor):
    while editor.dialog in ("Comparing", "Building"):
        editor.step()
    editor.settle()


def strongest(editor, point):
    """The channel that stands out at a point of the screen."""
    x, y = map(int, point)
    return "rgb"[editor.screenshot()[y, x].argmax()]


def test_edits_become_a_project_that_shows_them_in_colour_builds_and_finds_its_base(editor, tmp_path):
    world, base = editor.world, editor.world.path
    before = files_in(base)
    with world.edit("Work"):
        world.flags[0, 3234:3237, 3226:3229] = 1
        world.place(CRATE, 3227, 3230)
        world.remove(world.objects(id=FLAG)[0])
    editor.menu("Project", "Save as project...")
    editor.fill("name", tmp_path / "work")
    assert world.path == tmp_path / "work" and not world.modified and files_in(base) == before

    editor.menu("Project", "Show my edits")
    wait(editor)
    assert all(map(editor.shows, ("1 added", "1 removed", "9 changed")))
    crate, tile, flag = editor.tile(3227, 3230, 0.5), editor.tile(3235, 3227), editor.tile(3230, 3230, 0.5)
    assert [strongest(editor, point) for point in (crate, tile)] == ["g", "b"]  # a crate is red, and grass green
    editor.click("Before")
    assert strongest(editor, flag) == "r" and world.flags[0, 3235, 3227] == 0 and not world.modified
    editor.keys("Ctrl+S")
    assert editor.shows("Before: as in the base")
    editor.keys("Ctrl+Z")
    assert editor.shows("Nothing differs") and editor.shows("After: compared")
    editor.keys("Ctrl+Y")
    editor.click("Stop")
    assert strongest(editor, crate) == "r"

    editor.menu("Project", "Build...")
    editor.fill("name", tmp_path / "built")
    wait(editor)
    with open_world(tmp_path / "built") as built:
        assert built.flags[0, 3235, 3227] == 1 and not built.objects(id=FLAG)

    editor.drop(tmp_path / "built")
    editor.app.close(editor.app.documents[0])
    moved = base.rename(tmp_path / "moved")
    editor.drop(tmp_path / "work")
    assert editor.dialog == "Where is the base cache?"
    editor.click("Find it...")
    choose(editor, moved)
    assert editor.world.path == tmp_path / "work" and editor.world.flags[0, 3235, 3227] == 1


def test_a_save_over_anothers_work_offers_a_merge_whose_conflicts_are_settled(editor):
    path, eye = editor.world.path, editor.document.camera.eye
    with editor.world.edit("Mine"):
        editor.world.heights[0, 3230:3234, 3232] = 480
    edited(path, put("heights", np.s_[0, 3231:3235, 3232], 560))
    editor.keys("Ctrl+S")
    editor.click("Merge")
    world = editor.world
    assert len(editor.app.documents) == 1 and editor.document.camera.eye == eye
    assert world.heights[0, 3230:3235, 3232].tolist() == [480, 480, 480, 480, 560] and not world.modified
    assert editor.shows("Height at 3231, 3232, 0") and len(conflicts_of(world)) == 3
    editor.move("Take theirs")
    assert world.heights[0, 3231, 3232] == 560 and not world.modified
    editor.click("Take theirs")
    editor.click("All 2")
    editor.click("Keep ours")
    assert editor.history[-2:] == ["Take theirs", "Keep ours"] and editor.shows("no conflicts")
    editor.keys("Ctrl+S")
    with open_world(path) as saved:
        assert saved.heights[0, 3230:3235, 3232].tolist() == [480, 560, 480, 480, 560] and not conflicts_of(saved)


def test_a_block_map_is_compared_and_merged_with_another(drive, tmp_path):
    block_map(tmp_path, name="base.map.json").close()
    base = edited(tmp_path / "base.map.json", put("tiles", np.s_[:, 0, :], "stone"))
    theirs = branch(base, "theirs.map.json", both(put("tiles", (3, 1, 3), "wall"), put("tiles", (8, 1, 8), "lamp")))
    editor = drive(branch(base, "ours.map.json", put("tiles", (8, 1, 8), "stone")))
    editor.menu("Project", "Compare with...")
    choose(editor, base)
    wait(editor)
    assert editor.shows("1 added") and strongest(editor, editor.project((8.5, 2, 8.5))) == "g"
    editor.menu("Project", "Merge...")
    choose(editor, theirs)
    choose(editor, base)
    assert conflicts_of(editor.world) == [("cell", (8, 1, 8))] and editor.history == ["Merge theirs.map.json"]
    editor.click("Take theirs")
    assert [editor.world.name_of(editor.world.tiles[at]) for at in ((3, 1, 3), (8, 1, 8))] == ["wall", "lamp"]
