import json
import re

import numpy as np
import pytest

from support.block_maps import BENCH, DEFINITIONS, LAMP, STONE, write_tileset
from support.exported import GodotFile, export, grid_cells
from support.tilemap_data import sample
from tilewright.engine import TilewrightError, create_world, open_world
from tilewright.engine.blocks.export import lamps
from tilewright.engine.exchange.scenes import GODOT
from tilewright.engine.tools import add_kit, empty_tileset

ODD = 'a"b\\c/../ż語: 5%'


def read(folder, project=None):
    scene = GodotFile(folder / "tilewright" / "map.tscn", project or folder)
    return scene, scene.follow(scene.nodes["Tiles"]["mesh_library"])


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def triangles_of(surface):
    """The positions and normals of corners, unpacked as Godot's rendering server does."""
    count, data = surface["vertex_count"], bytes(surface["vertex_data"][1:])
    assert (surface["format"], len(data), len(surface["attribute_data"][1:])) == (34359742495, 20 * count, 12 * count)
    indices = np.frombuffer(bytes(surface["index_data"][1:]), "<u2").reshape(surface["index_count"] // 3, 3)
    x, y = np.frombuffer(data, "<u2", offset=12 * count).reshape(-1, 4)[:, :2].T / 65535 * 2 - 1
    fold = np.clip(-(z := 1 - abs(x) - abs(y)), 0, 1)
    normals = np.stack([x - np.copysign(fold, x), y - np.copysign(fold, y), z], 1)
    return np.frombuffer(data, "<f4", 3 * count).reshape(-1, 3)[indices], normals[indices]


def test_cells_items_and_shapes(level, tmp_path):
    scene, library = read(export(level, GODOT, tmp_path / "game", metres=2))
    cells, items = grid_cells(scene), library.resource
    assert scene.nodes["Tiles"]["cell_size"] == ("Vector3", 2, 2, 2)
    assert len(cells) == 16 + 3
    assert (cells[0, 0, 0], cells[3, 1, 3], cells[0, 1, 1]) == ((STONE, 0), (LAMP, 0), (BENCH, 22))
    tinted, passable, unseen = (f"item/{cells[cell][0]}/" for cell in ((1, 0, 0), (2, 0, 0), (6, 0, 6)))
    assert (items[f"{tinted}name"], items[f"{passable}shapes"]) == ("stone #ff8000ff", [])
    assert f"{unseen}mesh" not in items and library.follow(items[f"{unseen}shapes"][0])["size"] == ("Vector3", 2, 2, 2)

    (surface,) = library.follow(items[f"{tinted}mesh"]).resource["_surfaces"]
    corners, normals = triangles_of(surface)
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(-8)  # Godot's fronts wind clockwise
    assert np.allclose((corners * normals).sum(2), 1, atol=1e-3)
    assert surface["attribute_data"][1:5] == (128, 64, 0, 255)
    bench = np.reshape(library.follow(items[f"item/{BENCH}/shapes"][0])["data"][1:], (-1, 3, 3))
    assert np.linalg.det(bench).sum() / 6 == pytest.approx(-3 * 8)


def test_objects_lamps_and_markers(level, tmp_path):
    with level.edit("Zones"):
        level.markers.add("zone", (0, 1, 0), (2, 1, 4), name=ODD, rotation=1, properties={ODD: 'x"\n[node]'})
        level.markers.add("trigger", (0, 1, 0), name=ODD.replace("%", "@"))
    scene, _ = read(export(level, GODOT, tmp_path / "game"))
    wall = scene.nodes["Objects/wall at 2,1,2"]
    assert wall["transform"][1:] == (0, 0, 1, 0, 1, 0, -1, 0, 0, 2.75, 1.5, 2.5)  # a quarter turn to the left
    assert scene.follow(scene.nodes["Objects/wall at 2,1,2/Body/Shape"]["shape"])["tag"] == "sub_resource"
    lamp, start = scene.nodes["Lamps/Lamp at 3,1,3"], scene.nodes["Markers/Start"]
    assert (lamp["@type"], lamp["omni_range"], lamp["transform"][-3:]) == ("OmniLight3D", 12, (3.5, 1.5, 3.5))
    assert (start["@type"], start["metadata/properties"]) == ("Marker3D", {"lives": 3})
    assert scene.nodes["."]["metadata/start"] == ("Vector3", 2.5, 1.25, 1.5)
    assert scene.nodes["."]["metadata/facing"] == -90
    (name,) = (name for name, node in scene.nodes.items() if node.get("metadata/name") == ODD)
    assert scene.nodes[name]["metadata/properties"] == {ODD: 'x"\n[node]'}
    assert scene.follow(scene.nodes[f"{name}/Shape"]["shape"])["size"] == ("Vector3", 2, 1, 4)


def test_everything_that_the_project_names_is_there(dungeon, tmp_path):
    folder, seen = export(dungeon, GODOT, tmp_path / "game"), set()
    waiting = re.findall(r'run/main_scene="(res://.*)"', (folder / "project.godot").read_text(encoding="utf-8"))
    for address in waiting:
        if (name := address.removeprefix("res://")) not in seen and name.endswith((".tres", ".tscn")):
            waiting += [each["@path"] for each in GodotFile(folder / name, folder).sections if "@path" in each]
        seen.add(name)
    assert seen == files_of(folder).keys() - {"project.godot", "tilewright/items.json"}
    assert any(name.endswith(".png") for name in seen)


def test_exporting_again_keeps_item_ids_and_the_users_files(level, tmp_path):
    before = grid_cells(read(folder := export(level, GODOT, tmp_path / "game"))[0])
    own = {"project.godot": b"mine", "main.tscn": b"mine", "tilewright/notes.txt": b"mine", "enemy.gd": b"mine"}
    for name, data in own.items():
        (folder / name).write_bytes(data)
    (folder / "walker.gd").unlink()
    write_tileset(level.path.parent, [{"name": ODD, "cube": True}, *DEFINITIONS[::-1]])
    with open_world(level.path) as changed:
        with changed.edit("More"):
            changed.tints[0, 0, 0] = 0x000000FF
            changed.tiles[3, 1, 3] = ODD
        scene, library = read(export(changed, GODOT, folder))
    after, files = grid_cells(scene), files_of(folder)
    assert {cell for cell in before if after[cell] != before[cell]} == {(0, 0, 0), (3, 1, 3)}
    assert not {after[0, 0, 0], after[3, 1, 3]} & set(before.values())
    assert [library.resource[f"item/{id_}/name"] for id_ in (LAMP, after[3, 1, 3][0])] == ["lamp", ODD]
    assert own.items() <= files.items() and "walker.gd" not in files
    assert all(re.fullmatch(r"[a-z0-9/-]+\.[a-z]+", name) for name in files)


def test_a_folder_within_a_project_joins_it(level, tmp_path):
    (tmp_path / "project.godot").write_text("")
    _, library = read(folder := export(level, GODOT, tmp_path / "levels" / "one"), tmp_path)
    assert library.follow(library.resource[f"item/{STONE}/mesh"]).resource["resource_name"] == "stone"
    assert [each.name for each in folder.iterdir()] == ["tilewright"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"id": 4', '"id": 1'), "twice"),
        (lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"), None),
    ],
)
def test_the_list_of_items_as_it_may_be_found(level, tmp_path, change, message):
    items = export(level, GODOT, folder := tmp_path / "game") / "tilewright" / "items.json"
    clean = files_of(folder)
    items.write_bytes(change(items.read_text(encoding="utf-8")).encode())
    found = files_of(folder)
    if message:
        with pytest.raises(TilewrightError, match=rf"items\.json.*{message}"):
            export(level, GODOT, folder)
    assert files_of(folder if message else export(level, GODOT, folder)) == (found if message else clean)


def test_lamps_that_stand_together_share_the_light_of_one(level, tmp_path):
    def energies(name):
        scene, _ = read(export(level, GODOT, tmp_path / name, metres=4))
        return [node["light_energy"] for node in scene.nodes.values() if "light_energy" in node]

    (alone,) = energies("one")
    with level.edit("Lamps"):
        level.tiles[3, 2, 3] = level.tiles[15, 1, 15] = "lamp"
    assert energies("three") == pytest.approx([alone / 2, alone / 2, alone], rel=0.001)


def test_a_lamp_on_a_wall_shines_from_the_middle_of_its_cell(level, tmp_path):
    with level.edit("Hang it"):
        level.place("lamp", 9, 1, 9, offset=(0, 0.1, -0.2))
    scene, _ = read(export(level, GODOT, tmp_path / "game"))
    assert scene.nodes["Lamps/Lamp at 9,1,9"]["transform"][-3:] == (9.5, 1.5, 9.5)


def test_a_field_of_lamps_is_thinned(level, tmp_path, monkeypatch, run):
    monkeypatch.setattr(lamps, "MOST_LAMPS", 20)
    with level.edit("Lava"):
        level.tiles[:, 0, :] = "lamp"
    level.save()
    figures = json.loads(run("export", level.path, "-o", "game", "--format", "godot", "--json").out)
    assert figures["lights"] == 16 and "257 lamps" in figures["warnings"][0]


def test_a_kit_keeps_its_own_scale(tmp_path):
    tiles = add_kit(empty_tileset(tmp_path / "tiles.json"), sample("kaykit-dungeon/glb")).save()
    wall = min((name for name in tiles.names if name.startswith("wall")), key=len)
    with create_world(tmp_path / "a.map.json", "tiles.json") as level:
        with level.edit("Wall"):
            level.tiles[5, 5, 5] = wall
        scene, library = read(export(level, GODOT, tmp_path / "game"))
    assert scene.nodes["Tiles"]["cell_size"] == ("Vector3", 4, 4, 4)
    surface = library.follow(library.resource[f"item/{grid_cells(scene)[5, 5, 5][0]}/mesh"]).resource["_surfaces"][0]
    assert surface["aabb"][4:6] == pytest.approx((4, 4), abs=0.01)
