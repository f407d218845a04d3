import base64

import numpy as np
import pytest

from support.game_models import box_obj, read_model, rgb_of, torus_obj, volume
from support.model_files import Gltf, png
from support.real_data import OSRS
from tilewright.engine import TilewrightError, load_model
from tilewright.engine.tools import game_colour, import_model


@pytest.fixture
def imported(world):
    def import_one(source, **choices):
        with world.edit("Import"):
            result = import_model(world, source, **choices)
        model = read_model(world.definitions.model_file(result.model))
        model.look, model.warnings = world.definitions.objects[result.object], " ".join(result.warnings)
        assert model.look.models == (result.model,)
        return model

    return import_one


def span(model):
    return [model.points.min(0).tolist(), model.points.max(0).tolist()]


@pytest.mark.parametrize(
    ("choices", "bounds", "footprint"),
    [
        ({}, [[-64, -256, -192], [64, 0, 192]], (1, 3)),
        ({"scale": 0.5, "footprint": (4, 2)}, [[-32, -128, -96], [32, 0, 96]], (4, 2)),
        ({"pivot": "centre"}, [[-64, -128, -192], [64, 128, 192]], (1, 3)),
        ({"pivot": "origin"}, [[0, -256, -384], [128, 0, 0]], (2, 6)),  # glTF's +Z is south
        ({"pivot": "origin", "turns": 1}, [[-384, -256, -128], [0, 0, 0]], (6, 2)),  # east turns south
        ({"pivot": "origin", "up": "z"}, [[0, -384, 0], [128, 0, 256]], (2, 4)),  # Blender's +Y is north
        ({"up": "x"}, [[-128, -128, -192], [128, 0, 192]], (2, 3)),
    ],
)
def test_a_box_lands_as_chosen_and_right_side_out(imported, tmp_path, choices, bounds, footprint):
    model = imported(box_obj(tmp_path / "Old crate.obj", high=(1, 2, 3)), **choices)
    assert (span(model), (model.look.width, model.look.length)) == (bounds, footprint)
    assert volume(model) == pytest.approx(6 * choices.get("scale", 1) ** 3)
    assert (model.look.name, len(model.corners), model.warnings) == ("Old crate", 12, "")
    assert np.abs(model.rgb - (0xF9, 0x1F, 0x0F)).max() < 5  # the reddest that the game has


@pytest.mark.parametrize(("shading", "flat"), [("file", 1), ("flat", 1), ("smooth", 0)])
def test_shading(imported, tmp_path, shading, flat):
    model = imported(box_obj(tmp_path / "box.obj"), shading=shading)
    assert (model.flat, len(model.points)) == ([flat] * 12, 8)


def test_smooth_faces_are_lit_apart_across_the_files_creases(imported, tmp_path):
    text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvn 0 .6 .8\nvn .6 0 .8\nf 1//1 2//1 3//1\nf 2//2 4//2 3//2"
    (tmp_path / "fold.obj").write_text(text)
    assert [len(imported(tmp_path / "fold.obj", shading=each).points) for each in ("file", "smooth")] == [6, 4]


def test_the_nearest_colour_is_about_as_near_as_the_best_of_all():
    every = np.array([rgb_of(colour) for colour in range(1 << 16) if 2 <= colour & 127 <= 126])
    for rgb in [*np.random.default_rng(1).integers(0, 256, (60, 3)).tolist(), [0] * 3, [128] * 3, [255] * 3]:
        found = np.linalg.norm(np.subtract(rgb_of(game_colour(int.from_bytes(rgb))), rgb))
        assert found <= np.linalg.norm(every - rgb, axis=1).min() + 3


def two_faces(path, pixels, **material):
    """The first shows the left half of a picture, and the second its right half."""
    file = Gltf([[0, 0, 0], [1, 0, 0], [0, 1, 0], [2, 0, 0], [3, 0, 0], [2, 1, 0]])
    file.attribute("TEXCOORD_0", [[0, 0], [0.5, 0], [0, 1], [1.5, 0], [2, 0], [1.5, 1]])
    uri = "data:image/png;base64," + base64.b64encode(png(np.array([pixels], np.uint8))).decode()
    file.material({"uri": uri}, **material)
    path.write_bytes(file.glb())
    return path


def test_textures_become_face_colours_and_holes_and_glass_are_kept(imported, tmp_path):
    green, gold, clear = [40, 160, 60, 255], [220, 180, 40, 255], [0, 0, 0, 0]
    model = imported(two_faces(tmp_path / "a.glb", [green, gold]))
    assert np.abs(model.rgb - [green[:3], gold[:3]]).max() < 10
    assert len(imported(two_faces(tmp_path / "b.glb", [green, clear], alphaMode="MASK")).corners) == 1
    assert imported(two_faces(tmp_path / "c.glb", [green, [9, 9, 9, 55]], alphaMode="BLEND")).alphas == [0, 200]


def test_two_sided_faces_get_backs_on_vertices_of_their_own(imported, tmp_path):
    model = imported(two_faces(tmp_path / "a.glb", [[9, 9, 9, 255]] * 2, doubleSided=True), shading="smooth")
    assert len(model.points) == 12
    assert np.array_equal(model.corners[:2], model.corners[2:, ::-1])
    solid = load_model(box_obj(tmp_path / "box.obj"))
    solid.materials[0].double_sided = True
    assert len(imported(solid).corners) == 12


@pytest.mark.parametrize(("choices", "most"), [({}, 6500), ({"most_faces": 900}, 900), ({"two_sided": True}, 6500)])
def test_a_model_over_the_limit_is_simplified_and_keeps_its_shape_and_colours(imported, tmp_path, choices, most):
    model = imported(torus_obj(tmp_path / "ring.obj", 120, 50), **choices)
    assert 0.9 * most < len(model.corners) <= most
    assert "simplified from 12,000 faces" in model.warnings
    assert volume(model) == pytest.approx(
        0 if "two_sided" in choices else 2 * np.pi**2 * 1.5 * 0.25, rel=0.03, abs=1e-6
    )
    east = model.corners[..., 0].mean(1)
    assert (model.rgb[east > 30, 0] > 230).all() and (model.rgb[east < -30, 2] > 230).all()


def test_loose_triangles_are_held_to_the_limit_on_vertices(imported, tmp_path):
    file = Gltf(np.random.default_rng(2).uniform(0, 4, (9000, 3)))
    (tmp_path / "leaves.glb").write_bytes(file.glb())
    assert 3000 < len(imported(tmp_path / "leaves.glb").points) <= 6500


@pytest.mark.parametrize(("side", "units"), [(200, 256), (0.002, 256)])
def test_other_units_are_scaled_by_a_power_of_ten_and_told(imported, tmp_path, side, units):
    model = imported(box_obj(tmp_path / "box.obj", high=[side] * 3))
    assert np.ptp(model.points, axis=0).tolist() == [units] * 3
    assert f"scale is {2 / side:g}" in model.warnings


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"scale": 9}, r"box.obj. It would span 17.\d tiles .* under 12.5. Use a scale below 6.\d"),
        ({"scale": 0.001}, "shrinks to nothing"),
        ({"scale": float("nan")}, "scale cannot be nan"),
        ({"up": "w"}, "y, z, x"),
        ({"footprint": (0, 1)}, "1 to 255"),
        ({"name": "two\nlines"}, r"cannot store '\\n'"),
        ({"name": "樹"}, "cannot store '樹'"),
        ({"colour": 1}, "no colour"),
    ],
)
def test_a_refusal_changes_nothing(world, imported, tmp_path, choices, words):
    with pytest.raises(TilewrightError, match=words):
        imported(box_obj(tmp_path / "box.obj"), **choices)
    assert not world.modified


def test_names_stay_text(imported, tmp_path):
    box = box_obj(tmp_path / "樹.obj")
    assert imported(box, name='Cafe\u0301 "../x"').look.name == 'Café "../x"'
    model = imported(box)
    assert (model.look.name, "cannot store the file's name" in model.warnings) == ("Model", True)


def test_real_kits_keep_their_proportions(imported):
    kits = OSRS.parent / "tilemap"
    if not (files := [*kits.glob("kenney-town/glb/*.glb"), *kits.glob("obj/ufbx/blender_2*.obj")]):
        pytest.skip("needs ../shared/data/tilemap")
    for file in files:
        model, mesh = imported(file), load_model(file)
        assert np.abs(np.ptp(model.points, axis=0) - 128 * np.ptp(mesh.positions, axis=0)).max() <= 1.01, file
