"""The terrain modes, masks and heightmap dialogs, by mouse and keys."""

import numpy as np
import pytest
from PIL import Image

from support.building_site import Site, new_site
from support.tiny_world import state
from tilewright.editor.shell import waiting
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools import relief

HERE = 3236, 3226


@pytest.fixture
def editor(editor):
    editor.keys("2")
    return editor


def given(editor, x, y, height):
    with editor.world.edit("Given"):
        editor.world.heights[0, x, y] = height
    editor.settle()


def select(editor, west, south, east, north):
    editor.document.selection.set(box=Box((0, west, south), (1, east, north)))
    editor.settle()


def test_a_height_is_picked_from_the_ground_and_set_elsewhere(editor):
    given(editor, slice(3222, 3227), slice(3224, 3229), 480)
    editor.click("Set height")
    with editor.holding("Ctrl"):
        editor.click(editor.tile(3224, 3226))
    assert editor.tool.brush.height == 480 and editor.history == ["Given"]
    editor.click(editor.tile(*HERE))
    assert (editor.world.heights[0, 3234:3239, 3224:3229] == 480).all() and editor.history[1:] == ["Set height"]


def test_a_ramp_shows_as_it_is_dragged_and_is_left_as_shown(editor):
    given(editor, slice(3236, 3244), slice(3220, 3232), 640)
    before = state(editor.world)
    editor.click("Ramp")
    for ending in ("Esc", None):
        editor.press(editor.tile(3224, 3226))
        editor.move(editor.tile(3238, 3226))
        shown = state(editor.world)
        assert shown != before and editor.shows("400 to 640")
        if ending:
            editor.keys(ending)
        editor.release()
        assert state(editor.world) == (before if ending else shown)
    line = editor.world.heights[0, 3225:3239, 3226]
    assert line == pytest.approx(400 + 240 * (np.arange(14) + 0.5) / 14, abs=8) and editor.history[1:] == ["Ramp"]


def test_the_whole_selection_is_previewed_and_then_changed(editor):
    select(editor, 3226, 3224, 3230, 3227)
    before = state(editor.world)
    editor.click("Set height")
    editor.move("Apply to the selection")
    shown = state(editor.world)
    editor.move("Ramp")
    assert shown != before == state(editor.world) and not editor.history
    editor.click("Apply to the selection")
    assert state(editor.world) == shown and editor.history == ["Set height"]
    assert (editor.world.heights[0, 3200:3264, 3200:3264] == 240).sum() == 5 * 4


def test_a_floor_is_picked_as_the_mask(editor):
    with editor.world.edit("Road"):
        editor.world.overlays[0, 3236, 3200:3264] = 0
    editor.menu("More", "Only on one floor")
    editor.click(editor.tile(*HERE))
    editor.click(editor.tile(*HERE))
    assert set(np.argwhere(editor.world.heights[0, 3200:3264, 3200:3264] != 400)[:, 0]) == {36, 37}
    assert editor.history == ["Road", "Raise ground"]


def test_a_long_operation_shows_progress_and_can_be_cancelled(editor, monkeypatch, a_turn_a_frame):
    monkeypatch.setattr(waiting, "UNSEEN", 0)
    monkeypatch.setattr(relief, "PART", (1, 32, 32))
    before = state(editor.world)
    select(editor, 3200, 3200, 3328, 3328)
    editor.move("Apply to the selection")
    editor.settle = editor.step
    editor.click()
    while state(editor.world) == before or not editor.dialog:
        editor.step()
    editor.keys("Esc")
    assert state(editor.world) == before and not editor.history and not editor.dialog


def test_an_image_is_previewed_cancelled_and_imported(editor, tmp_path):
    Image.fromarray(np.array([[255, 255], [0, 0]], np.uint8)).save(tmp_path / "slope.png")
    (tmp_path / "bad.png").write_text("no image")
    select(editor, 3220, 3220, 3225, 3225)
    for answer in ("Cancel", "Import"):
        editor.menu("Tools", "Import heightmap...")
        if answer == "Cancel":
            editor.fill("folder", tmp_path / "bad.png")
            assert editor.shows("not a known kind of image")
        editor.fill("folder", tmp_path / "slope.png")
        assert editor.world.heights[0, 3222, 3224] == 2040
        editor.fill("Black, white 2", 3200)
        assert editor.shows("10 heights stopped at the limit")
        editor.click(answer)
        wanted = [400] * 5 if answer == "Cancel" else [0, 800, 1600, 2040, 2040]
        assert editor.world.heights[0, 3222, 3220:3225].tolist() == wanted
    assert editor.history == ["Import heightmap"]


def test_the_region_in_view_is_exported_and_no_file_is_replaced_unasked(editor, tmp_path):
    (path := tmp_path / "heights.png").write_text("mine")
    editor.menu("Tools", "Export heightmap...", "8 bits", "Export...", "Save")
    assert editor.dialog == "Replace it?" and path.read_text() == "mine"
    editor.click("Replace")
    assert np.array_equal(Image.open(path), np.full((64, 64), 400 // 8)) and not editor.history


def test_a_block_map_is_raised_with_the_tile_in_hand(drive, tmp_path):
    site = Site(drive(new_site(tmp_path / "site"), size=(1000, 560)))
    site.put("stone", np.argwhere(np.ones((12, 1, 12))))
    site.hold("wood", "U")
    site.press(site.project((6.5, 1, 6.5)))
    site.step(2, 0.1)
    site.release()
    assert (6, 1, 6) in site.cells("wood") and len(site.cells("stone")) == 144 and site.history[1:] == ["Raise ground"]
