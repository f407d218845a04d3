import base64
import json
from pathlib import Path

import numpy as np
import pytest

from support.tilemap_data import sample
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.sides import ALL_SIDES, BACK, BOTTOM, LEFT, TOP
from tilewright.engine.blocks.tileset import load_tileset
from tilewright.engine.blocks.tileset.schema import json_schema

UNIT = ((0, 0, 0), (1, 1, 1))


def bounds(points):
    points = np.reshape(points, (-1, 3))
    return pytest.approx([*points.min(axis=0), *points.max(axis=0)], abs=1e-5)


def volume(triangles):
    return np.linalg.det(triangles).sum() / 6


def test_the_published_schema_is_current():
    published = Path(__file__).parents[4] / "docs" / "tileset.schema.json"
    assert json.loads(published.read_text(encoding="utf-8")) == json.loads(json.dumps(json_schema()))


def test_the_short_form_loads_without_an_atlas_and_a_missing_model_costs_one_tile(folder):
    tiles = folder.tileset({"model": "pot1.g3dj"}, {"cube": True, "texture": 85, "faces": ["ALL"]})
    assert tiles.names == ("pot1", "cube 85")
    assert "pot1.g3dj" in tiles.piece("pot1").problem
    assert tiles.piece("cube 85").problem is None
    assert tiles.piece("cube 85").cube.pictures == (None,) * 6
    assert "names no atlas" in tiles.warnings[0]
    assert 'Did you mean "pot1"' in tiles.piece("pot").problem


def test_the_authors_tiles():
    tiles = load_tileset(sample("author-tiles3/tiles.json"))
    assert tiles.names[:4] == ("grass", "dirt_grass_top", "dirt", "leaves")
    assert tiles.foreign
    pictures = tiles.piece("dirt_grass_top").cube.pictures
    assert pictures[:2] == (tiles.piece("grass").pictures[0], tiles.piece("dirt").pictures[0])
    assert tiles.piece("leaves").filling(0).translucency.tolist() == [0.25]
    assert not any(material.blend for material in tiles.piece("leaves").mesh.materials)
    assert tiles.warnings == ()


def test_named_faces_are_joined_and_negative_textures_drop_theirs(folder):
    assert folder.piece({"cube": True, "faces": ["TOP", "left"], "opaqueSides": ["BACK"]}).cube.faces == TOP | LEFT
    blog = folder.piece({"cube": True, "faces": ["TOP"], "textures": {"back": -1, "bottom": -1}})
    assert blog.cube.faces == ALL_SIDES - BACK - BOTTOM
    assert len(blog.mesh.triangles) == 8


def test_a_cube_faces_outward_and_is_tinted_once(folder):
    piece = folder.piece({"cube": True, "color": {"r": 1, "g": 0.2}})
    assert piece.cube.colour == (255, 51, 0, 255)
    assert (piece.mesh.colours == (255, 51, 0, 255)).all()
    assert volume(piece.collision) == pytest.approx(1)


@pytest.mark.parametrize(
    ("tile", "words"),
    [
        ({"cube": True, "opaqueSide": []}, 'unknown key "opaqueSide". Did you mean "opaqueSides"'),
        ({"cube": True, "faces": ["TOPP"]}, '"faces[0]": "TOPP" is not allowed. Did you mean "TOP"'),
        ({"cube": True, "light": 16}, '"light": 16 is not allowed. Write a whole number from 0 to 15'),
        ({"cube": True, "texture": -1}, '"texture"'),
        ({"cube": True, "textures": {"top": -1e300}}, '"textures.top"'),
        ({"cube": True, "color": [1, 0, 0]}, '"color"'),
        ({"cube": True, "footprint": {"x": 10**9}}, '"footprint.x"'),
        ({"cube": True, "root": {"x": 1}}, '"root"'),
        ({"cube": True, "collisionShape": "ball"}, "box-0.5x1x0.5"),
        ({"models": [{"color": {}}]}, '"models[0].submodel" is missing'),
        ({"model": "a.obj", "collisionModel": "a.obj", "collisionShape": "cube-1x1x1"}, "Remove one"),
        ({"model": "a.obj", "kit": "none"}, '"kit"'),
        ({"light": 3}, "has no shape"),
        (7, "is not allowed"),
    ],
)
def test_errors_name_the_file_the_entry_and_the_key(folder, tile, words):
    with pytest.raises(TilewrightError, match=r"tiles\.json, tile 2") as caught:
        folder.tileset({"cube": True}, tile)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"), [("[]", "not a tile set"), ("{}", '"tiles" is missing'), ('{"version": 2}', "Update")]
)
def test_other_files_are_refused(folder, text, words):
    with pytest.raises(TilewrightError, match=words):
        load_tileset(folder.write("a.json", text))


def test_a_file_as_users_save_it(folder):
    folder.boxes("Mes modèles/Pot.obj", UNIT)
    text = '\ufeff{tiles: [ // pots\r\n{"model": "MES MODÈLES\\\\pot.obj", light: "7", alpha: "true",},\r\n]}'
    piece = load_tileset(folder.write("a.json", text)).piece("pot")
    assert (piece.problem, piece.alpha, piece.filling(0).light[0]) == (None, True, 7)


def test_a_tilemesh_finds_files_beside_itself_and_a_missing_one_keeps_its_place(folder):
    folder.boxes("parts/m.obj", UNIT)
    folder.write("parts/pot.tilemesh", {"model": "m.obj"})
    tiles = folder.tileset("gone.tilemesh", "parts/pot.tilemesh").save(folder.path / "out" / "b.json")
    for each in (tiles, load_tileset(tiles.path)):
        assert [each.piece(name).problem is None for name in ("gone", "pot")] == [False, True]


def test_a_model_is_moved_and_then_scaled(folder):
    folder.boxes("m.obj", ((0, 0, 0), (2, 4, 0)))
    piece = folder.piece({"model": "m.obj", "positionOffset": {"y": -2}, "scaleToSize": {"x": 1, "y": 1, "z": 1}})
    assert bounds(piece.mesh.positions) == [0, -0.5, 0, 1, 0.5, 0]
    assert bounds(piece.collision) == [0, -0.5, 0, 1, 0.5, 0]


def test_parts_are_merged_and_scaled_by_the_largest(folder):
    folder.boxes("m.obj", UNIT)
    small = {"submodel": "m.obj", "color": {"r": 1, "g": 1}, "positionOffset": {"x": 3}}
    large = {"submodel": "m.obj", "scaleToSize": {"x": 2, "y": 2, "z": 2}}
    piece = folder.piece({"models": [small, large], "scaleToSize": {"x": 1, "y": 1, "z": 1}, "color": {"g": 1, "b": 1}})
    assert bounds(piece.mesh.positions) == [0, 0, 0, 2, 1, 1]
    assert np.unique(piece.mesh.colours, axis=0).tolist() == [[0, 255, 0, 255], [0, 255, 255, 255]]


@pytest.mark.parametrize(
    ("shape", "box", "share"),
    [
        ("box-0.3x1x1", [-0.15, -0.5, -0.5, 0.15, 0.5, 0.5], 0.3),
        ("box-0.7x2x0.7", [-0.35, -0.5, -0.35, 0.35, 1.5, 0.35], 0.98),
        ("ramp-2x1x2", [-0.5, -0.5, -0.5, 1.5, 0.5, 1.5], 2),
    ],
)
def test_collision_shapes(folder, shape, box, share):
    triangles = folder.piece({"cube": True, "collisionShape": shape}).collision
    assert bounds(triangles) == box
    assert volume(triangles) == pytest.approx(share)
    assert triangles[..., 1][triangles[..., 2] == triangles[..., 2].min()].max() == box[4]


def test_a_collision_model_ignores_the_visible_offset(folder):
    folder.boxes("m.obj", UNIT)
    tile = {"model": "m.obj", "positionOffset": {"x": 5}, "collisionPositionOffset": {"y": 1}}
    for extra in ({}, {"collisionModel": "m.obj"}):
        assert bounds(folder.piece(tile | extra).collision) == [0, 1, 0, 1, 2, 1]


def test_atlas_regions_are_cropped_without_their_gutter(folder):
    pixels = np.full((7, 10, 4), 255, np.uint8)
    pixels[..., 0], pixels[..., 1] = np.indices((7, 10))
    folder.image("a.png", pixels)
    grid = {"autogrid": True, "tileWidth": 2, "tileHeight": 2, "numTilesX": 3, "numTilesY": 2, "border": 1}
    book = {"tileIndex": 0, "startIndex": 1, "endIndex": 3, "delay": 0.5, "loop": True}
    regions = [grid, {"name": "strip", "x": 8, "width": 2, "height": 1}, {"x": 9, "width": 2, "height": 1}]
    folder.write("a.json", {"texture": "a.png", "tiles": regions, "animations": [book]})
    tiles = folder.tileset(*({"cube": True, "texture": each} for each in (4, "strip", 0, 7, 8)), textureAtlas="a.json")
    still, strip, moving, outside, missing = map(tiles.piece, tiles.names)
    assert np.array_equal(still.pictures[0].frames, [pixels[4:6, 4:6]])
    assert np.array_equal(strip.pictures[0].frames, [pixels[:1, 8:]])
    assert np.array_equal(moving.pictures[0].frames, [pixels[1:3, 4:6], pixels[1:3, 7:9], pixels[4:6, 1:3]])
    assert moving.pictures[0].delay == 0.5
    assert "tiles[2]" in outside.problem
    assert "no region 8" in missing.problem


def test_a_folder_is_an_atlas_and_equal_pixels_share_a_picture(folder):
    for name, red in (("w10", 10), ("w2", 2), ("x", 2)):
        folder.image(f"art/{name}.png", (red, 0, 0, 255))
    tiles = folder.tileset(*({"cube": True, "texture": each} for each in (1, "W2", "art/x.png")), textureAtlas="art")
    first, second, third = (tiles.piece(name).pictures[0] for name in tiles.names)
    assert (first.frames[0][0, 0, 0], second.frames[0][0, 0, 0]) == (10, 2)
    assert second is third
    assert tiles.textures() == ["w2", "w10", "x"]


def test_the_material_table_replaces_a_models_own_texture(folder):
    folder.image("own.png", (1, 0, 0, 255))
    folder.image("other.png", (2, 0, 0, 255))
    folder.write("m.mtl", "newmtl wood\nKd 1 1 1\nmap_Kd own.png")
    folder.boxes("m.obj", UNIT, head="mtllib m.mtl\nusemtl wood")
    own = folder.piece({"model": "m.obj"})
    mapped = folder.piece({"model": "m.obj"}, materials=[{"name": "wood", "tile": "other.png", "maxU": 0.5}])
    assert [piece.pictures[0].frames[0][0, 0, 0] for piece in (own, mapped)] == [1, 2]
    assert np.array_equal(mapped.mesh.uvs, own.mesh.uvs * (2, 1))


@pytest.mark.parametrize(("alpha", "tint", "blend"), [(255, 1, False), (0, 1, False), (128, 1, True), (255, 0.5, True)])
def test_only_what_is_half_clear_is_blended(folder, alpha, tint, blend):
    folder.image("a.png", [[(9, 9, 9, 255), (9, 9, 9, alpha)]])
    piece = folder.piece({"cube": True, "texture": "a.png", "alpha": True, "color": {"r": 1, "a": tint}})
    assert piece.mesh.materials[0].blend == blend


@pytest.mark.parametrize(("faces", "drawn"), [(4, 4), (3, 6)])
def test_only_open_double_sided_meshes_get_backs(folder, faces, drawn):
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], "<f4")
    data = corners[[(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)][:faces]].tobytes()
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": f"data:;base64,{base64.b64encode(data).decode()}", "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3 * faces, "type": "VEC3"}],
        "materials": [{"doubleSided": True}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    folder.write("m.gltf", model)
    piece = folder.piece({"model": "m.gltf"})
    assert (len(piece.mesh.triangles), len(piece.collision)) == (drawn, faces)


def test_an_animation_is_chosen_by_name_and_scaled_with_its_model(folder):
    fox = {"model": str(next(sample("gltf").rglob("Fox.gl*"))), "scale": 0.01}
    assert folder.piece(fox).animation.name == "Survey"
    assert folder.piece(fox | {"animation": None}).animation is None
    running = folder.piece(fox | {"animation": "Run"})
    assert running.animation.name == "Run"
    assert running.animation.poses.shape[1:] == running.mesh.positions.shape
    assert np.abs(running.animation.poses).max() < 2
