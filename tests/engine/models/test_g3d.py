import json
import struct

import pytest
from numpy.testing import assert_allclose

from support.model_files import PIXELS, TRIANGLE, corners, facings, g3d_tree, g3db, png
from tilewright.engine import TilewrightError
from tilewright.engine.models.ubjson import parse_ubjson


@pytest.fixture(params=["g3dj", "loose g3dj", "g3db"])
def load_tree(request, load):
    def written(tree):
        if request.param == "g3db":
            return g3db(tree)
        text = json.dumps(tree, indent=1)
        return text.replace('"', "").replace(",\n", "\n") if request.param == "loose g3dj" else text

    return lambda tree, beside=None: load(f"a.{request.param[-4:]}", written(tree), beside)


def test_a_part_is_drawn_at_each_node_that_names_it(load_tree):
    tree = g3d_tree()
    (root,) = tree["nodes"]
    root |= {"translation": [0, 0, 5], "children": [{"id": "7", "scale": [2, 3, 1], "parts": root["parts"]}]}
    assert corners(load_tree(tree)).tolist() == [[[0, 0, 5], [1, 0, 5], [0, 1, 5]], [[0, 0, 5], [2, 0, 5], [0, 3, 5]]]


def test_colours_and_the_diffuse_texture(load_tree):
    tree = g3d_tree(("POSITION", "COLOR", "TEXCOORD0"), [[*point, 0.2, 1, 1, 1, 0.25, 0.125] for point in TRIANGLE])
    image = {"filename": "Images/WOOD.png", "type": "DIFFUSE", "uvScaling": [2, 2], "uvTranslation": [0.25, 0.0]}
    textures = [{"filename": "unused.png", "type": "NORMAL"}, image]
    tree["materials"][0] |= {"diffuse": [1.0, 0.4, 0.0], "opacity": 0.6, "textures": textures}
    mesh = load_tree(tree, {"images/wood.png": png()})
    assert (mesh.colours == (51, 102, 0, 153)).all()
    assert (mesh.uvs == (0.75, 0.25)).all()
    assert (mesh.materials[0].image == PIXELS).all()
    assert mesh.materials[0].blend and not mesh.warnings


def test_packed_colours_are_the_bits_of_a_float(load_tree):
    (packed,) = struct.unpack("<f", bytes([10, 20, 30, 254]))
    mesh = load_tree(g3d_tree(("POSITION", "COLORPACKED"), [[*point, packed] for point in TRIANGLE]))
    assert (mesh.colours == (10, 20, 30, 255)).all()


def test_a_packed_colour_may_be_a_signalling_nan(load):
    tree = g3d_tree(("POSITION", "COLORPACKED"))
    rows = [struct.pack(">3f", *point) + bytes([255, 0x80, 2, 1]) for point in TRIANGLE]
    tree["meshes"][0]["vertices"] = b"ad\x0c" + b"".join(rows)
    assert (load("a.g3db", g3db(tree)).colours == (1, 2, 0x80, 255)).all()


def test_a_strip_with_indices_past_a_signed_short(load_tree):
    tree = g3d_tree(vertices=[[0, 0, 0]] * 32_766 + [*TRIANGLE, [1, 1, 0]])
    tree["meshes"][0]["parts"][0] |= {"type": "TRIANGLE_STRIP", "indices": [32_766, 32_767, -32_768, -32_767]}
    assert facings(load_tree(tree)).tolist() == [[0, 0, 0.5]] * 2


def test_the_newer_form_of_keys(load_tree):
    keys = [{"keytime": 0, "value": [1, 1, 1]}, {"keytime": 2000, "value": [5, 1, 1]}]
    tree = g3d_tree() | {"animations": [{"id": "grow", "bones": [{"boneId": "root", "scaling": keys}]}]}
    (animation,) = load_tree(tree).animations
    assert animation.seconds == 2
    assert_allclose(animation.poses[25], [[0, 0, 0], [3, 0, 0], [0, 1, 0]])


def test_instances_count_toward_the_triangle_limit(load):
    tree = g3d_tree()
    tree["meshes"][0]["parts"][0]["indices"] *= 1000
    tree["nodes"] *= 2001
    with pytest.raises(TilewrightError, match="over 2,000,000 triangles"):
        load("a.g3dj", json.dumps(tree))


def test_a_missing_material_is_named(load_tree):
    with pytest.raises(TilewrightError, match='the material "paint", which does not exist'):
        load_tree(g3d_tree() | {"materials": []})


@pytest.mark.parametrize(
    ("data", "value"),
    [
        (
            b"[ZTFB\xffi\xff\xfeI\0\1\0\0L\0\0\0\1\0\0\0\0D\x3f\xf8\0\0\0\0\0\0]",
            [None, True, False, 255, -2, 1 << 16, 1 << 32, 1.5],
        ),
        (b"[s\1aS\0\0\0\1bSi\1cSI\0\1d]", ["a", "b", "c", "d"]),
        (b"[$s#i\2\1a\1b", ["a", "b"]),
        (b"{#i\1s\1aT", {"a": True}),
    ],
)
def test_the_old_draft_of_ubjson(data, value):
    assert parse_ubjson(data) == value


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"[" * 100 + b"]" * 100, "Expected `object`"),
        (b"[" * 101 + b"]" * 101, "nested over 100 deep"),
        (b"AD\xff\xff\xff\xff", "cut short"),
        (b"AZ\xff\xff\xff\xff", "no contents"),
    ],
)
def test_deep_or_endless_g3db_is_refused(load, data, reason):
    with pytest.raises(TilewrightError, match=reason):
        load("a.g3db", data)
