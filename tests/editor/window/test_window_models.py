import numpy as np
from imgui_bundle import imgui

from support.game_models import box_obj, read_model, rgb_of
from support.tiny_cache import RED
from tilewright.editor.palette import Palette
from tilewright.engine import open_world


def test_a_dropped_model_is_previewed_imported_placed_and_saved(editor, tmp_path):
    editor.drop(box_obj(tmp_path / "Chest.obj", high=(1, 3, 2), colour="0 0 1"))
    assert editor.dialog == "Import a model"
    editor.step(3)
    picture = editor.document.view.showcase.target.read_colours().astype(int)
    assert (picture[..., 2] > picture[..., 0] + 120).sum() > 500  # the model
    assert (picture[..., 1] > picture[..., 2] + 40).sum() > 50  # the tile beside it
    editor.click("Z")
    editor.click("Fit")
    editor.fill("Name", "Сундук")
    editor.click("Import")
    assert editor.shows("cannot store 'С'") and not editor.world.modified  # noqa: RUF001
    editor.fill("Name", "Blue chest")
    editor.click("Import")
    editor.settle()  # the tool bar changes its height with the tool
    editor.click(editor.tile(3233, 3230))
    editor.keys("Ctrl+S")
    with open_world(editor.world.path) as saved:
        assert [(obj.id, obj.x, obj.y) for obj in saved.objects(name="blue chest")] == [(4, 3233, 3230)]
        assert np.ptp(read_model(saved.definitions.model_file(4)).points, axis=0).tolist() == [42, 85, 128]
    assert editor.shows("5 objects")
    editor.keys("Ctrl+Z", "Ctrl+Z")
    assert editor.shows("4 objects") and editor.document.state(Palette).object_id is None

    (tmp_path / "cut.glb").write_bytes(b"glTF")
    editor.drop(tmp_path / "cut.glb")
    editor.keys("Enter")
    assert editor.shows("cut.glb is damaged")
    editor.keys("Esc")
    assert (editor.dialog, editor.history) == (None, [])


def test_a_selected_object_is_cloned_and_its_definition_edited(editor):
    editor.click(editor.tile(3230, 3230, above=0.5))
    editor.menu("Edit definition", "Clone")
    editor.fill("Name", "Banner")
    editor.fill("Action 2", "Salute")
    editor.menu("Blocks", "Nothing")
    editor.menu("Animation", "None")
    world = editor.world
    (placed,) = world.objects(box=(3230, 3230, 3231, 3231))
    look = world.definitions.objects[placed.id]
    assert (placed.id, look.name, look.actions, look.sequence) == (4, "Banner", ("Salute",), -1)
    assert (world.collision[0, 3230, 3230], world.name_of(3), len(editor.history)) == (0, "Flag", 5)

    editor.click("Colour 1")
    left, top = imgui.get_current_context().open_popup_stack[0].window.pos
    editor.drag((left + 50, top + 100), (left + 60, top + 150))
    ((old, new),) = world.definitions.objects[4].recolour
    assert (old, len(editor.history)) == (RED, 6) and max(rgb_of(new)) < 150
