import numpy as np
import pytest

from tilewright.editor.blocks import dragging
from tilewright.engine.blocks.tileset import Cell, Colour, Part, Size, Textures, Vector


def select(editor, *names):
    editor.click(editor.find(names[0], within="grid").point())
    for name in names[1:]:
        with editor.holding("Ctrl"):
            editor.click(editor.find(name, within="grid").point())


def enter(editor, name, text):
    """Types into a field that is otherwise dragged."""
    with editor.holding("Ctrl"):
        editor.click(name)
    editor.type(str(text))
    editor.keys("Enter")


def choose_file(editor, path):
    editor.type(str(path))
    editor.keys("Enter")


def tile(editor, name):
    return editor.world.tileset.definition(name)


@pytest.mark.parametrize(("cheap", "meanwhile"), [(60, 14), (0, 1)])
def test_a_drag_is_one_step_and_the_map_follows_where_that_is_cheap(editor, monkeypatch, cheap, meanwhile):
    monkeypatch.setattr(dragging, "CHEAP", cheap)
    select(editor, "post")
    editor.click("Light")
    bar = editor.find("Emits")
    editor.press(bar.point(0.16))
    editor.move(bar.point(0.5))
    editor.move(bar.point(1.2))
    assert editor.world.tile_light[3, 1, 2] == meanwhile
    editor.release()
    assert editor.world.tile_light[3, 1, 2] == 14 and editor.history == ["Light of post"]
    editor.keys("Ctrl+Z")
    assert editor.world.tile_light[3, 1, 2] == 0


def test_many_tiles_change_at_once_and_keep_what_was_not_touched(editor):
    select(editor, "blue")
    editor.menu("Light", "Top")
    select(editor, "red", "blue")
    editor.click("Left")
    assert tile(editor, "red").opaque_sides == ("TOP", "BOTTOM", "FRONT", "BACK", "RIGHT")
    assert tile(editor, "blue").opaque_sides == ("BOTTOM", "FRONT", "BACK", "RIGHT")
    editor.menu("From the shape", "Look", "Alpha")
    editor.fill("Colour", "#FF000080")
    for name in ("red", "blue"):
        new = tile(editor, name)
        assert (new.opaque_sides, new.alpha, new.color) == ("auto", True, Colour(1, 0, 0, 0.502))
    assert len(editor.history) == 5


def test_textures_are_picked_for_all_faces_or_some(editor, level):
    editor.menu("Texture", "green")
    assert tile(editor, "red").texture == "green"
    editor.menu("Faces", "Top, sides, bottom", "Top", "An image file...")
    choose_file(editor, level.parent / "textures" / "blue.png")
    assert tile(editor, "red").textures == Textures("textures/blue.png", *["green"] * 5)
    editor.menu("Faces", "All alike", "Shape", "Bottom")
    assert tile(editor, "red").textures is None and "BOTTOM" not in tile(editor, "red").faces


def test_a_model_is_scaled_moved_and_given_a_footprint(editor):
    select(editor, "post")
    editor.click("Shape")
    enter(editor, "Scale", 4)
    enter(editor, "Offset y", -0.125)
    editor.menu("Footprint", "From the shape")
    positions = editor.world.tileset.piece("post").mesh.positions
    assert np.array_equal([positions.min(0), positions.max(0)], [(-1, -0.5, -1), (1, 1.5, 1)])
    editor.menu("Footprint", "Given")
    assert (tile(editor, "post").footprint, tile(editor, "post").root) == (Size(3, 2, 3), Cell(1, 0, 1))
    enter(editor, "Cells x", 1)
    assert tile(editor, "post").root == Cell(0, 0, 1)
    assert editor.world.tile_box((2, 1, 2)) == ((2, 1, 1), (3, 3, 4))


def test_a_cube_becomes_a_model_and_then_several(editor, level, write_box):
    editor.menu("Shape", "Made of", "A model")
    choose_file(editor, level.parent / "post.obj")
    assert editor.world.tileset.piece("red").cube is None and editor.world.sky_light[4, 0, 4] > 0
    editor.menu("Made of", "Several models")
    editor.scroll(-30, at="Made of")
    editor.click("Add a part...")
    choose_file(editor, write_box(level.parent / "parts" / "cap.obj", 1, 0.1, 1))
    editor.scroll(-30, at="Part 1")
    enter(editor, "Part offset y", 0.4)
    assert tile(editor, "red").models == (Part("post.obj"), Part("parts/cap.obj", position_offset=Vector(y=0.4)))
    editor.click("Remove this part")
    assert tile(editor, "red").models == (Part("post.obj"),)


def test_collision_is_a_shape_a_model_or_nothing(editor, level):
    editor.menu("Collision", "As", "A ramp")
    enter(editor, "Collision size y", 0.5)
    assert tile(editor, "red").collision_shape == "ramp-1x0.5x1"
    editor.menu("As", "Another model")
    choose_file(editor, level.parent / "post.obj")
    assert (tile(editor, "red").collision_shape, tile(editor, "red").collision_model) == (None, "post.obj")
    editor.click("Collides")
    assert editor.world.flags[4, 0, 4] == 0


def test_a_drag_in_the_colour_picker_is_one_step(editor):
    x, y = editor.find("Colour").point(0.95)
    editor.click((x, y))
    editor.drag((x - 200, y + 80), (x - 170, y + 100), (x - 150, y + 120))
    assert editor.history == ["Colour of red"] and tile(editor, "red").color.r < 1
