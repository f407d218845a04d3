import json

import numpy as np
from PIL import Image

from tilewright.editor.blocks.building.place import PlaceTile
from tilewright.editor.blocks.hand import Hand
from tilewright.engine import open_world


def card(editor, name, across=0.5):
    return editor.find(name, within="grid").point(across)


def cards(editor):
    return [item.name for item in editor.seen.items if "grid" in item.window and not item.in_popup]


def held(editor):
    return editor.world.name_of(editor.document.state(Hand).number)


def strongest_channel(editor, name):
    x, y = card(editor, name)
    return np.argmax(editor.screenshot()[int(y) - 10, int(x) - 6])


def test_a_click_takes_a_tile_in_hand_and_its_thumbnail_shows_it(editor):
    editor.click(card(editor, "blue"))
    assert held(editor) == "blue" and isinstance(editor.tool, PlaceTile)
    assert [strongest_channel(editor, name) for name in ("red", "blue")] == [0, 2]


def test_search_narrows_the_grid_as_it_is_typed(editor):
    editor.keys("Ctrl+F")
    editor.type("CUBE bl")
    assert cards(editor) == ["blue"] and held(editor) == "blue"
    editor.type("x")
    assert cards(editor) == [] and editor.shows("Nothing matches")


def test_adding_duplicating_and_removing_are_one_step_each(editor):
    editor.menu("Add tiles", "A cube")
    editor.click(card(editor, "blue"))
    with editor.holding("Shift"):
        editor.click(card(editor, "cube"))
    editor.click("Duplicate the selected tiles")
    assert cards(editor) == ["red", "blue", "post", "cube", "blue 2", "post 2", "cube 2"]
    with editor.holding("Ctrl"):
        editor.click(card(editor, "post 2"))
    editor.click("Remove the selected tiles")
    assert cards(editor) == ["red", "blue", "post", "cube", "post 2"]
    assert editor.history == ["Add cube", "Duplicate 3 tiles", "Remove 2 tiles"]
    editor.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert cards(editor) == ["red", "blue", "post"] and held(editor) in cards(editor)


def test_reordering_and_renaming_leave_the_map_as_it_was(editor, level):
    editor.drag(card(editor, "red"), card(editor, "blue"), card(editor, "post", 0.9))
    assert cards(editor) == ["blue", "post", "red"]
    editor.keys("F2")
    editor.type("rust ##1 %s")
    editor.keys("Enter", "Ctrl+S")
    with open_world(level) as world:
        assert world.tileset.names == ("blue", "post", "rust ##1 %s")
        assert [world.name_of(int(world.tiles[2, y, 2])) for y in (0, 1)] == ["rust ##1 %s", "post"]


def test_a_name_that_is_taken_is_refused_and_one_being_typed_stays_with_its_tile(editor):
    editor.fill("name", "blue")
    assert editor.shows("There is already a tile") and editor.history == []
    editor.fill("name", "rust", enter=False)
    editor.click(card(editor, "post"))
    assert editor.world.tileset.names == ("rust", "blue", "post")


def test_a_removed_tile_that_is_placed_is_listed_and_can_be_defined_again(editor):
    editor.click(card(editor, "post"), button="right")
    editor.click("Remove")
    assert cards(editor) == ["post", "red", "blue"] and editor.shows("now shown as placeholders")
    editor.click(card(editor, "post"))
    assert editor.shows("Not in the tile set")
    editor.click("Define it as a cube")
    assert editor.world.pieces[int(editor.world.tiles[2, 1, 2])].problem is None


def test_changed_files_are_taken_in_without_an_edit(editor, level):
    Image.new("RGB", (8, 8), "lime").save(level.parent / "textures" / "red.png")
    editor.step(seconds=1.1)
    editor.settle()
    assert editor.shows("Reloaded red.png") and strongest_channel(editor, "red") == 1

    (level.parent / "post.obj").unlink()
    editor.step(seconds=1.1)
    editor.settle()
    editor.click("Show the problems")
    assert editor.dialog == "Problems in the tile set" and editor.shows("post.obj")
    assert not editor.world.modified


def test_a_large_tile_set_builds_only_what_is_in_view(level, drive):
    file = level.parent / "tiles.json"
    keys = json.loads(file.read_text())
    keys["tiles"] += [{"name": f"lost {number}", "model": f"{number}.obj"} for number in range(2000)]
    file.write_text(json.dumps(keys))
    editor = drive(level)
    assert 0 < len(editor.world.tileset.warnings) < len(cards(editor)) < 40


def test_a_double_click_brings_the_tile_panel_forward(editor):
    editor.app.panels["Map"].wants_focus = True
    editor.settle()
    editor.click("blue")
    assert not editor.shows("Own atlas")
    editor.click("blue", times=2)
    assert editor.shows("Own atlas")
