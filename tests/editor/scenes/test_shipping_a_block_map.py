"""A block map becomes a glTF scene and a Godot scene with collision."""

import json

import numpy as np
import pytest

from support.commands import run  # noqa: F401
from support.driver import drive  # noqa: F401
from support.exported import Gltf, GodotFile, grid_cells, validator_findings
from support.model_files import vox
from tilewright.engine import create_world


@pytest.fixture
def keep(tmp_path):
    with create_world(tmp_path / "keep" / "keep.map.json", size=(8, 4, 8)) as level:
        with level.edit("Build"):
            level.tiles[:, 0, :] = "grass"
            level.tiles[3, 1, 3] = "stairs"
            level.place("torch", 5, 1, 5)
            level.markers.add("spawn", (1, 1, 1), name="Start")
        level.save()
        return level.path


def check(glb, game):
    gltf, scene = Gltf(glb), GodotFile(game / "tilewright" / "map.tscn", game)
    assert {"Cubes 0,0,0", "stairs at 3,1,3", "torch at 5,1,5", "Lamp at 5,1,5", "Start"} <= gltf.nodes.keys()
    assert np.ptp(gltf.corners(chosen="Cubes 0,0,0".__eq__), (0, 1)).tolist() == [8, 1, 8] and gltf.json["images"]
    cells, library = grid_cells(scene), scene.follow(scene.nodes["Tiles"]["mesh_library"])
    shapes = [library.follow(library.resource[f"item/{cells[at][0]}/shapes"][0]) for at in ((0, 0, 0), (3, 1, 3))]
    assert (len(cells), [shape["@type"] for shape in shapes]) == (65, ["BoxShape3D", "ConcavePolygonShape3D"])
    assert {"Objects/torch at 5,1,5", "Lamps/Lamp at 5,1,5", "Markers/Start"} <= scene.nodes.keys()
    assert GodotFile(game / "main.tscn", game).nodes["Walker"]["@type"] == "CharacterBody3D"


def test_from_the_command_line(keep, run, tmp_path):  # noqa: F811
    assert run("export", keep, "-o", "keep.glb").status == 0
    assert json.loads(run("export", keep, "-o", "game", "--format", "godot", "--json").out)["cells"] == 65
    check(tmp_path / "keep.glb", tmp_path / "game")
    assert validator_findings(tmp_path / "keep.glb") == []


def test_from_the_window(keep, drive, tmp_path):  # noqa: F811
    editor = drive(keep)
    editor.keys("Ctrl+E")
    editor.fill("File", tmp_path / "keep")
    editor.keys("Ctrl+E")
    editor.menu("Format", "Godot 4 project")
    editor.fill("Folder", tmp_path / "game")
    assert editor.dialog is None and "Exported" in editor.app.notices[-1].text
    check(tmp_path / "keep.glb", tmp_path / "game")

    (tmp_path / "post.vox").write_bytes(vox((1, 1, 2), [[0, 0, 0, 1], [0, 0, 1, 1]]))
    editor.menu("File", "Import...")
    editor.type(str(tmp_path / "post.vox"))
    editor.keys("Enter")
    editor.click(editor.project((6.5, 1, 6.5)))
    assert np.count_nonzero(editor.world.tiles[:, :, :] == editor.world.pieces.number_of("voxel")) == 2
