import json
import shutil
import threading

import numpy as np
import pytest
from PIL import Image

from support.tilemap_data import sample
from support.tiny_world import HOME, opened, tiny, world  # noqa: F401
from tilewright.editor.blocks.tile_set import import_dialog
from tilewright.editor.blocks.tile_set.importing import with_sources
from tilewright.engine import create_world, open_world
from tilewright.engine.blocks.tileset import load_tileset


@pytest.fixture
def kit(tmp_path, write_box):
    """Made for cells of 4."""
    sizes = {"wall": (4, 4, 1), "floor": (4, 0.2, 4), "block": (4, 4, 4), "torch": (1, 2, 1), "candle": (1, 1, 1)}
    for name, size in sizes.items():
        write_box(tmp_path / "Château kit" / f"{name}.obj", *size)
    return tmp_path / "Château kit"


@pytest.fixture
def add(editor, wait):
    def confirm():
        wait(lambda: editor.shows("Found"))
        editor.click("Add")
        wait(lambda: not editor.dialog)

    return confirm


def size_of(world, name):  # noqa: F811
    return np.ptp(world.tileset.piece(name).mesh.positions, axis=0).tolist()


def test_a_dropped_kit_is_added_as_agreed_and_outlives_its_folder(editor, level, kit, wait, add):
    editor.drop(kit)
    wait(lambda: editor.shows("wall will be 1 x 1 x 0.25 cells"))
    editor.fill("Cell size", 2, enter=False)
    editor.click("candle")
    add()
    assert editor.history == ["Add 5 tiles"] and size_of(editor.world, "wall") == [2, 2, 0.5]
    assert [editor.world.tileset.definition(name).light > 0 for name in ("torch", "candle")] == [True, False]

    editor.click("Shape")
    with editor.holding("Ctrl"):
        editor.click("Cell size")
    editor.type("8")
    editor.keys("Enter", "Ctrl+S")
    shutil.rmtree(kit)
    with open_world(level) as saved:
        assert size_of(saved, "wall") == [0.5, 0.5, 0.125]


def test_the_browser_adds_a_folder_without_copying_and_never_twice(editor, level, kit, wait, add):
    editor.menu("Add tiles", "A model, an image or a kit...")
    editor.type(str(kit))
    editor.keys("Enter")
    editor.click("Add")
    wait(lambda: editor.shows("Found"))
    editor.click("Copy them beside the map")
    add()
    assert editor.world.tileset.definition("wall").model == "../Château kit/wall.obj"
    assert not (level.parent / kit.name).exists()
    editor.drop(kit / "wall.obj")
    wait(lambda: editor.shows("has these already"))


def test_the_window_lives_while_files_are_read_and_cancelling_stops_that(editor, level, kit, monkeypatch):
    resume, ended, reached = threading.Event(), threading.Event(), []

    def slow(tileset, paths, copy_to, progress):
        try:
            resume.wait(30)
            progress(1, 2)
            reached.append(True)
        finally:
            ended.set()

    monkeypatch.setattr(import_dialog, "with_sources", slow)
    editor.drop(kit)
    editor.click("Cancel")
    resume.set()
    assert ended.wait(30) and not reached
    assert editor.dialog is None and editor.history == [] and not (level.parent / kit.name).exists()


def test_a_bad_file_costs_only_its_own_tile(editor, kit, add):
    (kit / "ruin.obj").write_text("v 1 2 3\nf 7 8 9")
    editor.drop(kit)
    add()
    assert editor.shows("1 tile could not be loaded") and editor.world.tileset.piece("wall").problem is None


def test_a_kit_keeps_its_names_in_a_new_map_with_no_tiles(editor, kit, add, write_box, tmp_path):
    write_box(kit / "stairs.obj", 4, 4, 4)
    editor.keys("Ctrl+N")
    editor.menu("tiles", "None, for a kit of your own")
    editor.fill("size", "0", enter=False)
    editor.click("Create")
    assert editor.shows("A map cannot be") and not (tmp_path / "home" / "Maps").exists()
    editor.fill("size", "8", enter=False)
    editor.click("Create")
    assert editor.shows("There are no tiles yet")
    editor.drop(kit)
    add()
    editor.keys("Ctrl+S")
    assert sorted(load_tileset(editor.world.tileset.path).names) == sorted(file.stem for file in kit.iterdir())


def test_a_dropped_map_is_opened_though_its_folder_holds_models(editor, kit):
    create_world(kit / "b.map.json", editor.world.tileset.path).close()
    editor.drop(kit)
    assert editor.dialog is None and editor.world.path.name == "b.map.json"


def test_a_kit_dropped_on_an_osrs_world_says_what_to_do(drive, world, kit):  # noqa: F811
    editor = drive(world, at=[HOME])
    editor.drop(kit)
    assert editor.shows("File > New block map") and editor.history == []


@pytest.mark.parametrize(
    ("folder", "name"),
    [("kaykit-dungeon", "torch_mounted"), ("author-tiles3", "trunk"), ("kenney-voxel-atlas", "lava")],
)
def test_real_folders_become_tiles_that_need_only_their_copies(editor, level, add, folder, name):
    editor.drop(sample(folder))
    add()
    tileset = editor.world.tileset
    assert any(tileset.piece(name).pictures) and not tileset.warnings
    assert all(path.is_relative_to(level.parent) for each in tileset.names for path, _ in tileset.piece(each).seen)


def test_the_animation_of_a_dropped_model_can_be_chosen(editor, add):
    editor.drop(sample("gltf/Fox"))
    add()
    editor.menu("Animation", "Run")
    assert editor.world.tileset.piece("Fox").animation.name == "Run"


def test_a_tile_set_that_holds_its_atlas_is_added_once(editor, level, tmp_path, add):
    other = tmp_path / "other"
    other.mkdir()
    Image.frombytes("RGB", (2, 1), bytes([9, 9, 9, 1, 2, 3])).save(other / "sheet.png")
    atlas = {"texture": "sheet.png", "tiles": [{"x": 1, "width": 1, "height": 1}]}
    (other / "tiles.json").write_text(json.dumps({"textureAtlas": atlas, "tiles": [{"name": "soot", "cube": True}]}))
    editor.drop(other)
    add()
    tileset = editor.world.tileset
    assert with_sources(tileset, [tileset.path], None, lambda *_: None).names == tileset.names
    shutil.rmtree(other)
    assert load_tileset(tileset.save().path).piece("soot").pictures[0].frames[0].tolist() == [[[1, 2, 3, 255]]]
