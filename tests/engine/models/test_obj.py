import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model_files import PIXELS, QUAD_MTL, QUAD_OBJ, area, corners, facings, png
from tilewright.engine import TilewrightError
from tilewright.engine.models import obj

POINTS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
SAVED_AS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t").replace("\n", " \n\n\t"),
    "comments": lambda text: "# made by hand\n" + text.replace("\n", " # a note\n"),
    "continued lines": lambda text: text.replace(" ", " \\\n"),
    "decimal commas": lambda text: text.replace("0.", "0,").replace("1.", "1,"),
    "other case": lambda text: text.replace("quad.mtl", "Quad.MTL").replace("wood.png", ".\\WOOD.png"),
    "no last line break": str.rstrip,
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_a_textured_quad(load, saved):
    mesh = load("quad.obj", saved(QUAD_OBJ), {"quad.mtl": saved(QUAD_MTL), "wood.png": png()})
    assert corners(mesh).tolist() == [[[0, 0, 0], [2, 0, 0], [2, 1.5, 0]], [[0, 0, 0], [2, 1.5, 0], [0, 1.5, 0]]]
    assert mesh.uvs[mesh.triangles[0]].tolist() == [[0, 1], [0, 1], [1, 0]]
    assert (mesh.normals == (0, 0, 1)).all()
    assert (mesh.colours == (255, 51, 102, 153)).all()
    (material,) = mesh.materials
    assert (material.name, material.blend, mesh.warnings) == ("wood", True, [])
    assert (material.image == PIXELS).all()
    assert [file.name.lower() for file in mesh.files] == ["quad.obj", "quad.mtl", "wood.png"]


@pytest.mark.parametrize("names", ['"my kit.mtl" "b.mtl"', "my kit.mtl b.mtl", "b.mtl my\\ kit.mtl"])
def test_names_with_spaces_accents_and_options(load, names):
    library = "newmtl Material #25\nmap_Kd -bm 1 -s 2 2 1 -o 0.25 0 0 Tëx tures\\old wood.png\n"
    text = f"mtllib {names}\n{POINTS}vt 0.25 0.25\nusemtl Material #25\nf 1/1 2/1 3/1"
    mesh = load("a.obj", text, {"my kit.mtl": library, "b.mtl": "", "tëx tures/Old Wood.png": png()})
    assert (mesh.materials[0].name, mesh.warnings) == ("Material #25", [])
    assert (mesh.materials[0].image == PIXELS).all()
    assert (mesh.uvs == (0.75, 0.5)).all()


def test_negative_indexes_count_back_from_the_face(load):
    mesh = load("a.obj", POINTS + "f -3 -2 -1\nv 5 5 5\nf -1 -2 -3")
    assert corners(mesh).tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[5, 5, 5], [0, 1, 0], [1, 0, 0]]]


@pytest.mark.parametrize(
    "points",
    [
        "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 0.2\n",
        "v 0 0 0 255 0 0\nv 1 0 0 0 255 0\nv 0 1 0 0 0 51\n",
        POINTS + "#MRGB ffff0000ff00ff00ff000033\n",
    ],
)
def test_vertex_colours(load, points):
    mesh = load("a.obj", points + "f 1 2 3")
    assert mesh.colours[mesh.triangles[0]].tolist() == [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 51, 255]]


@pytest.mark.parametrize(
    ("outline", "size"),
    [([(0, 0), (2, 1), (4, 0), (2, 3)], 4), ([(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)], 5)],
)
def test_concave_faces_keep_their_shape_from_any_first_corner(load, outline, size):
    for first in range(len(outline)):
        points = "".join(f"v {x} {y} 0\n" for x, y in outline[first:] + outline[:first])
        mesh = load("a.obj", points + "f " + " ".join(str(n + 1) for n in range(len(outline))))
        assert (len(mesh.triangles), area(mesh)) == (len(outline) - 2, size)
        assert (facings(mesh)[:, 2] >= 0).all()


@pytest.mark.parametrize(("group", "normal"), [("1", (0, 0.5**0.5, 0.5**0.5)), ("off", (0, 0, 1))])
def test_smoothing_groups_share_normals(load, group, normal):
    mesh = load("a.obj", f"{POINTS}v 0 0 1\ns {group}\nf 1 2 3\nf 1 4 2")
    assert_allclose(mesh.normals[mesh.triangles[0, 0]], normal, atol=1e-6)


def test_what_is_missing_costs_a_warning_and_is_watched_for(load, tmp_path):
    mesh = load("quad.obj", QUAD_OBJ, {"quad.mtl": QUAD_MTL + "Ke bright\n"})
    assert ['"Ke bright" in quad.mtl' in mesh.warnings[0], '"wood.png"' in mesh.warnings[1]] == [True, True]
    assert mesh.materials[0].image is None
    assert tmp_path / "wood.png" in mesh.files


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (POINTS + "f 1 2 4", "vertex that does not exist"),
        (POINTS + "f 0 1 2", "vertex that does not exist"),
        (POINTS + "f 1 2 three", "'three' stands where a number should"),
        (POINTS + "v 1 l 0\nf 1 2 3", "'l' stands where a number should"),
        (POINTS + "v 1 1\nf 1 2 4", "position is missing"),
        (POINTS + "l 1 2", "has no faces"),
    ],
)
def test_mistakes_are_named(load, text, reason):
    with pytest.raises(TilewrightError, match=rf"a\.obj.*{reason}"):
        load("a.obj", text)


def test_too_many_triangles_are_refused_before_lines_are_read(load, monkeypatch):
    monkeypatch.delattr(obj, "_scan")
    with pytest.raises(TilewrightError, match="over 2,000,000 triangles"):
        load("a.obj", POINTS + ("f" + " 1 2 3" * 4 + "\r\n") * 200_000 + "f 1 2 3")


def test_exactly_the_limit_passes_the_early_count():
    assert obj._check_size(b"\r\n" + (b"f " + b" 1/1 2/2 3/3" * 4 + b" # a b c\r\n") * 200_000) is None


def test_each_material_keeps_its_faces(load):
    library = "newmtl red\nKd 1 0 0\nnewmtl lamp\nKd 0 0 1\nKe 1 1 1\n"
    faces = "usemtl red\nf 1 2 3\nusemtl lamp\nf 3 2 1\nusemtl red\nf 2 3 1"
    mesh = load("a.obj", f"mtllib a.mtl\n{POINTS}{faces}", {"a.mtl": library})
    glows = np.array([material.emissive for material in mesh.materials])[mesh.triangle_materials]
    assert sorted(zip(glows, facings(mesh)[:, 2], mesh.colours[mesh.triangles[:, 0], 2], strict=True)) == [
        (False, 0.5, 0),
        (False, 0.5, 0),
        (True, -0.5, 255),
    ]
