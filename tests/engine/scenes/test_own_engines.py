import json
import subprocess
import sys

import numpy as np
import pytest

from support.block_maps import contents
from support.exported import CHECKOUT
from support.model_files import vox, vox_chunk, vox_scene
from support.tilemap_data import facts, sample
from tilewright.engine import open_world
from tilewright.engine.blocks.files.json_schema import json_schema

LOADER = CHECKOUT / "examples" / "load_map.py"
PALETTE = vox_chunk("RGBA", bytes([255, 0, 0, 255, 0, 0, 255, 255, 9, 9, 9, 255]) + bytes(1012))


def load(path):
    """Without site-packages, so that it could not import Tilewright."""
    return subprocess.run([sys.executable, "-I", "-S", LOADER, path], capture_output=True, encoding="utf-8")


def test_the_loader_reads_what_the_editor_saves(level):
    loaded = json.loads(load(level.path).stdout)
    pieces = {tuple(piece.pop("position")): piece for piece in loaded["pieces"]}
    plain = {"tile": "stone", "rotation": 0, "tint": 0xFFFFFFFF, "flags": 1}
    assert pieces == {(x + 0.5, 0.5, z + 0.5): plain for x in range(4) for z in range(4)} | {
        (1.5, 0.5, 0.5): plain | {"tint": 0xFF8000FF},
        (2.5, 0.5, 0.5): plain | {"flags": 0},
        (0.5, 1.5, 1.5): plain | {"tile": "bench", "rotation": 1},
        (3.5, 1.5, 3.5): plain | {"tile": "lamp"},
        (2.75, 1.5, 2.5): {"tile": "wall", "rotation": 3, "tint": 0xFFFFFFFF},
    }
    assert [marker["name"] for marker in loaded["markers"]] == ["Start"]


def test_a_map_with_links_is_flattened_for_it(dungeon, run, tmp_path):
    assert "Flatten it" in load(dungeon.path).stderr
    flat = tmp_path / "game" / "flat.map.json"
    assert run("export", dungeon.path, "-o", flat).status == 0
    with open_world(flat) as copy:
        assert (contents(copy), copy.links, copy.warnings) == (contents(dungeon), (), [])
    roots = [cell for cell in np.argwhere(dungeon.tiles[:, :, :]).tolist() if dungeon.root_of(cell) == tuple(cell)]
    assert len(json.loads(load(flat).stdout)["pieces"]) == len(roots) + len(dungeon.objects())


def test_the_loader_is_short_and_the_published_schema_is_current():
    source = LOADER.read_text(encoding="utf-8")
    assert len(source.splitlines()) <= 45
    published = json.loads((CHECKOUT / "docs" / "map.schema.json").read_text(encoding="utf-8"))
    assert published == json.loads(json.dumps(json_schema())), "Run: python -m scripts.map_schema"


def test_a_vox_scene_becomes_a_map(run, tmp_path):
    kinds = vox_chunk("MATL", 2, {"_type": "_glass", "_trans": "0.4"}), vox_chunk("MATL", 3, {"_type": "_emit"})
    quarter_turn = {"_r": str(0b0010001), "_t": "10 0 0"}  # x goes to y
    scene = vox_scene({}, quarter_turn, {"_t": "99 0 0"}, hidden=2)
    (tmp_path / "a.vox").write_bytes(vox((2, 2, 2), [[0, 0, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3]], scene, PALETTE, *kinds))
    assert run("import", "a.vox", "a.map.json").status == 0
    with open_world(tmp_path / "a.map.json") as level:
        cells = map(tuple, np.argwhere(level.tiles[:, :, :]).tolist())
        found = {cell: (level.name_of(int(level.tiles[cell])), int(level.tints[cell])) for cell in cells}
        red, blue, lamp = ("voxel", 0xFF0000FF), ("glass voxel", 0x0000FF99), ("glowing voxel", 0x090909FF)
        assert found == {(0, 0, 1): red, (1, 0, 1): blue, (0, 1, 1): lamp} | {
            (11, 0, 1): red,
            (11, 0, 0): blue,
            (11, 1, 1): lamp,
        }
        assert (level.size, level.warnings, level.flags[0, 0, 1]) == ((12, 2, 2), [], 1)
        assert level.tile_light[2, 1, 1] == 12


def test_a_vox_scene_is_pasted_into_a_map_that_grows_to_hold_it(level, run, tmp_path):
    (tmp_path / "a.vox").write_bytes(vox((1, 1, 20), [[0, 0, 0, 1], [0, 0, 19, 2]], PALETTE))
    assert "enlarged to 16 x 20 x 16" in run("import", "a.vox", level.path, "--at", "9,0,9").err
    with open_world(level.path) as saved:
        assert [saved.tints[9, y, 9] for y in (0, 19)] == [0xFF0000FF, 0x0000FFFF]
        assert [saved.name_of(int(saved.tiles[x, 0, x])) for x in (0, 9)] == ["stone", "voxel"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (vox((1, 1, 1), [[0, 0, 0, 1]])[:-3], "cut short"),
        (b"\x89PNG" + bytes(40), "does not begin as"),
        (vox((1, 1, 1), [[0, 0, 0, 0]]), "no voxels"),
        (vox((1, 1, 1), [[0, 0, 0, 1]], vox_scene({}, {"_t": "5000 0 0"})), "4,096 cells a side"),
        (vox((1, 1, 1), [[0, 0, 0, 1]], vox_scene({"_t": "nan 0 0"})), "far away"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_vox_is_named_and_changes_nothing(level, run, tmp_path, data, reason):
    (tmp_path / "bad.vox").write_bytes(data)
    before = {path: path.read_bytes() for path in level.path.parent.iterdir()}
    for target in (level.path, level.path.with_name("new.map.json")):
        message = run("import", "bad.vox", target).refusal
        assert "bad.vox" in message and reason in message
    assert {path: path.read_bytes() for path in level.path.parent.iterdir()} == before


def test_real_scenes_have_the_size_that_another_library_finds(run):
    for number, (name, known) in enumerate(facts("vox").items()):
        figures = json.loads(run("import", sample(f"vox/{name}"), f"{number}.map.json", "--json").out)
        x, y, z = np.ptp(known["bbox"], 0)
        assert (figures["size"], figures["voxels"]) == ([x, z, y], known["voxels_all_instances"]), name
