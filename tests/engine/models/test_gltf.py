import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model_files import PIXELS, TRIANGLE, Gltf, corners, facings, g3db, png, skinned_g3d_tree, skinned_gltf
from tilewright.engine import TilewrightError

QUARTER_ABOUT_Z = [0, 0, 0.5**0.5, 0.5**0.5]


def test_the_three_containers_agree(load):
    file = Gltf()
    beside = load("a.gltf", file.text("D%C3%A4ta/my%20mesh.bin"), {"däta/My Mesh.bin": file.binary})
    for mesh in load("b.glb", file.glb()), load("c.GLTF", b"\xef\xbb\xbf" + file.text()), beside:
        assert corners(mesh).tolist() == [TRIANGLE]


def test_nodes_scale_then_turn_then_move_and_only_the_scene_is_drawn(load):
    file = Gltf()
    child = {"mesh": 0, "scale": [2, 3, 1], "rotation": QUARTER_ABOUT_Z, "translation": [10, 0, 0]}
    parent = {"children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]}
    file.tree |= {"nodes": [child, parent, {"mesh": 0}], "scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [1]}]}
    assert_allclose(corners(load("a.glb", file.glb())), [[[10, 0, 5], [10, 2, 5], [7, 0, 5]]], atol=1e-6)


def test_a_mirrored_node_still_faces_forward(load):
    file = Gltf()
    file.tree["nodes"][0]["scale"] = [-1, 1, 1]
    mesh = load("a.glb", file.glb())
    assert facings(mesh).tolist() == [[0, 0, 0.5]]
    assert (mesh.normals == (0, 0, 1)).all()


@pytest.mark.parametrize(("mode", "indices"), [(4, [0, 1, 2, 2, 1, 3]), (5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])])
def test_lists_strips_and_fans(load, mode, indices):
    file = Gltf([*TRIANGLE, [1, 1, 0]])
    file.primitive |= {"mode": mode, "indices": file.accessor(indices, "<u2")}
    assert facings(load("a.glb", file.glb())).tolist() == [[0, 0, 0.5]] * 2


def test_a_sparse_accessor_replaces_rows(load):
    file = Gltf()
    file.tree["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": file.view(np.array([0, 7, 0], "<f4").tobytes())},
    }
    assert corners(load("a.glb", file.glb())).tolist() == [[[0, 0, 0], [1, 0, 0], [0, 7, 0]]]


@pytest.mark.parametrize(("generator", "fifth"), [("Blender", 124), ("UniGLTF-1.27", 51), ("UniGLTF-2.27", 124)])
def test_colours_multiply_and_become_srgb(load, generator, fifth):
    file = Gltf()
    file.tree["asset"]["generator"] = generator
    file.material(colour=[1, 0.2, 1, 0.6], alphaMode="BLEND", doubleSided=True, emissiveFactor=[1, 0, 0])
    file.attribute("COLOR_0", [[51, 255, 0, 255]] * 3, "u1", normalized=True)
    mesh = load("a.glb", file.glb())
    assert (mesh.colours == (fifth, fifth, 0, 153)).all()
    assert mesh.materials[0].blend and mesh.materials[0].double_sided and mesh.materials[0].emissive


@pytest.mark.parametrize(("mode", "alpha"), [("OPAQUE", 255), ("MASK", 128)])
def test_an_embedded_texture_with_a_transform(load, mode, alpha):
    file = Gltf()
    change = {"KHR_texture_transform": {"offset": [0, 1], "scale": [2, 1], "rotation": math.pi / 2}}
    file.material({"bufferView": file.view(png())}, {"texCoord": 1, "extensions": change}, alphaMode=mode)
    file.attribute("TEXCOORD_1", [[0, 0], [1, 0], [0, 1]])
    mesh = load("a.glb", file.glb())
    assert_allclose(mesh.uvs, [[0, 1], [0, -1], [1, 1]], atol=1e-6)
    assert (mesh.materials[0].image[..., :3] == PIXELS[..., :3]).all()
    assert mesh.materials[0].image[1, 1, 3] == alpha


def test_a_damaged_texture_costs_only_a_warning(load):
    file = Gltf()
    file.material({"uri": "wood.png"})
    mesh = load("a.glb", file.glb(), {"wood.png": png()[:40]})
    assert mesh.materials[0].image is None
    assert "wood.png" in mesh.warnings[0]


def spline(t):
    """The specification's Hermite curve over 2 seconds, from 0 leaving at 3 a second to 4 arriving at -1."""
    return 2 * (t**3 - 2 * t**2 + t) * 3 + (-2 * t**3 + 3 * t**2) * 4 + 2 * (t**3 - t**2) * -1


@pytest.mark.parametrize(
    ("interpolation", "times", "heights", "expected"),
    [
        ("LINEAR", [1, 2], [1, 5], lambda seconds: np.maximum(1, 4 * seconds - 3)),
        ("STEP", [0, 0.8, 2], [1, 5, 9], lambda seconds: np.where(seconds < 0.79, 1, 5)),
        ("CUBICSPLINE", [0, 2], [9, 0, 3, -1, 4, 9], lambda seconds: spline(seconds / 2)),
    ],
)
def test_a_parent_moves_its_child_between_keys(load, interpolation, times, heights, expected):
    file = Gltf()
    file.tree["nodes"].append({"children": [0]})
    file.animate(1, "translation", times, [[0, height, 0] for height in heights], interpolation)
    (animation,) = load("a.glb", file.glb()).animations
    assert (animation.name, animation.seconds) == ("move", 2)
    lifts = expected(np.arange(50) / 25)[:, None, None] * (0, 1, 0)
    assert_allclose(animation.poses, TRIANGLE + lifts, atol=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_turn_is_steady_and_takes_the_short_way(load, sign):
    file = Gltf()
    file.animate(0, "rotation", [0, 1], [[0, 0, 0, 1], np.multiply(sign, QUARTER_ABOUT_Z)])
    x, y, _ = load("a.glb", file.glb()).animations[0].poses[:, 1].T
    assert_allclose(x + 1j * y, np.exp(0.5j * np.pi * np.arange(25) / 25), atol=1e-5)


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.glb", skinned_gltf().glb()), ("a.g3dj", json.dumps(skinned_g3d_tree())), ("a.g3db", g3db(skinned_g3d_tree()))],
    ids=["glb", "g3dj", "g3db"],
)
def test_skinned_vertices_follow_their_bones_by_weight(load, name, data):
    mesh = load(name, data)
    turn = np.exp(0.5j * np.pi * np.arange(25) / 25)
    expected = np.stack([np.ones(25), 1j + (1 + turn) / 2, 1j + 2j * turn], axis=1)
    poses = mesh.animations[0].poses
    assert_allclose(poses[..., 0] + 1j * poses[..., 1], expected, atol=1e-5)
    assert_allclose(mesh.positions, poses[0], atol=1e-6)


def test_a_broken_animation_costs_only_a_warning(load):
    file = Gltf()
    file.animate(0, "scale", [0, 1, 2], [[1, 1, 1]])
    mesh = load("a.glb", file.glb())
    assert not mesh.animations
    assert '"move" is left out' in mesh.warnings[0]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"asset": {"version": "1.0"}}, "Export it again as glTF 2.0"),
        ({"extensionsRequired": ["KHR_draco_mesh_compression"]}, "KHR_draco_mesh_compression. Export it again"),
        ({"nodes": [{"mesh": 0, "children": [0]}]}, "its own ancestor"),
        ({"nodes": [{"mesh": 3}]}, "mesh 3, which does not exist"),
        ({"nodes": [{"mesh": 0, "scale": 2}]}, r"nodes\[0\]\.scale"),
        ({"accessors": [{"componentType": 5126, "count": 6_000_003, "type": "VEC3"}]}, "over 2,000,000 triangles"),
        (
            {"accessors": [{"componentType": 5126, "count": 3000, "type": "VEC3"}], "nodes": [{"mesh": 0}] * 2001},
            "over 2,000,000 triangles",
        ),
    ],
)
def test_refusals_give_the_reason(load, change, reason):
    file = Gltf()
    file.tree |= change
    with pytest.raises(TilewrightError, match=rf"a\.glb.*{reason}"):
        load("a.glb", file.glb())


def test_a_missing_buffer_is_named(load):
    with pytest.raises(TilewrightError, match=r'a\.gltf.*Cannot find "gone\.bin"'):
        load("a.gltf", Gltf().text("gone.bin"))
