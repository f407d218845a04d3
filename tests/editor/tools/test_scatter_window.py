"""The scatter brush and its set, by mouse and keys."""

import numpy as np
import pytest

from support.building_site import Site, new_site
from support.tiny_world import CRATE, HOME, OAK, rows, state
from tilewright.editor.palette import Palette
from tilewright.editor.tools.scatter.sets import ScatterState, recipe_in
from tilewright.engine.world.box import Box

HERE = 3236, 3226


@pytest.fixture
def editor(tiny, opened, drive):
    tree = tiny.box_object(name="Tree", actions=("Chop down",), width=2, length=2)
    tiny.place(tree, 3240, 3240)
    editor = drive(opened(tiny), at=[HOME])
    editor.tree = tree
    editor.keys("7")
    return editor


def wood(editor):
    return [row for row in rows(editor.world.objects(id=editor.tree)) if row[1:3] != (3240, 3240)]


def test_the_first_click_plants_the_nearby_trees_that_the_ghosts_showed(editor):
    editor.move(editor.tile(*HERE))
    ghosts = sorted(row[1:] for row in editor.tool.rows.tolist())
    assert ghosts and not wood(editor)
    editor.click()
    assert wood(editor) == ghosts and editor.history == ["Scatter"]
    with editor.holding("Ctrl"):
        editor.click()
    assert not wood(editor) and editor.history == ["Scatter", "Erase scattered"]


def test_escape_takes_a_drag_back(editor):
    before = state(editor.world)
    editor.press(editor.tile(3224, 3226))
    editor.move(editor.tile(*HERE))
    assert wood(editor)
    editor.keys("Esc")
    editor.release()
    assert state(editor.world) == before and not editor.history


def test_a_set_comes_from_the_hand_or_the_selection_and_fills_an_area(editor):
    document = editor.document
    document.state(Palette).choose(editor.world, CRATE)
    editor.menu("Set of 1", "Add in hand")
    assert set(recipe_in(document).weights) == {editor.tree, CRATE}
    document.selection.set(box=Box((0, 3205, 3205), (1, 3220, 3220)))
    editor.click("Selected")
    editor.keys("Esc")
    assert set(recipe_in(document).weights) == {OAK}
    editor.click("Apply to the selection")
    assert len(editor.world.objects(id=OAK, box=(3205, 3205, 3220, 3220))) > 10 and editor.history == ["Scatter"]
    assert len(editor.world.objects(id=OAK, box=(3220, 3200, 3263, 3264))) == 0


def test_a_block_map_gets_its_trees_on_top_of_the_ground(drive, tmp_path):
    site = Site(drive(new_site(tmp_path / "site"), size=(1000, 560)))
    site.put("stone", np.argwhere(np.ones((12, 1, 12))))
    site.keys("9")
    site.sweep((4, 1, 6), (8, 1, 6))
    trees = site.cells("tree")
    assert trees and len(trees) % (3 * 2 * 3) == 0 and {y for _, y, _ in trees} == {1, 2}
    assert site.history[1:] == ["Scatter"]


def test_the_set_starts_with_trees_when_the_camera_looks_far_past_a_block_map(drive, tmp_path):
    site = Site(drive(new_site(tmp_path / "site"), size=(1000, 560)))
    site.look((500, 15, 517), (500, 0, 506))
    site.keys("9")
    assert list(site.document.state(ScatterState).recipe.weights) == [site.world.pieces.number_of("tree")]
