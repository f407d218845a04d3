"""Real files against what other libraries found in them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model_files import area, bounds, facings, volume
from support.tilemap_data import facts, sample
from tilewright.engine import TilewrightError
from tilewright.engine.models import MODEL_SUFFIXES, load_model

KITS = ("kaykit-dungeon", "kenney-town", "kenney-nature")


def models(folder):
    found = {name: fact for name, fact in facts(folder).items() if name.lower().endswith(MODEL_SUFFIXES)}
    assert found
    return [(sample(f"{folder}/{name}"), fact) for name, fact in found.items()]


def checked_meshes(folder):
    """Each has the triangles, the box and the animations that were found in it."""
    for path, fact in models(folder):
        if fact.get("fbx_version") == 6100:
            with pytest.raises(TilewrightError, match=r"FBX 6100.*Export it again"):
                load_model(path)
            continue
        mesh, box = load_model(path), np.array(fact.get("bbox_metres_y_up", fact["bbox"]))
        assert len(mesh.triangles) == fact["triangles"], path
        assert_allclose(bounds(mesh), box, atol=1e-4 * np.abs(box).max() + 1e-5, err_msg=str(path))
        if path.suffix != ".fbx":
            lengths = {name: seconds for name, seconds in fact.get("animation_seconds", {}).items() if seconds}
            assert {each.name: each.seconds for each in mesh.animations} == pytest.approx(lengths, abs=1e-4), path
        yield path, mesh


@pytest.mark.parametrize("folder", ["obj", "gltf", "fbx", "g3d"])
def test_triangles_boxes_and_animations(folder):
    assert list(checked_meshes(folder))


def test_voxels():
    for path, fact in models("vox"):
        mesh = load_model(path)
        assert (bounds(mesh) == np.sort(np.array(fact["bbox"])[:, [0, 2, 1]] * (1, 1, -1), axis=0)).all(), path
        assert volume(mesh) == pytest.approx(fact["voxels_all_instances"]), path
        if fact["instances"] == 1:
            (model,) = fact["models"]
            assert 2 * area(mesh) == model["triangles_exposed_faces"], path
            assert model["sample_voxel"]["rgba"] in mesh.colours.tolist(), path


def average_colour(mesh):
    """Weighted by area, with the texture read at the middle of each triangle."""
    colours = mesh.colours[mesh.triangles].mean(axis=1)
    for number, material in enumerate(mesh.materials):
        if material.image is not None:
            chosen = mesh.triangle_materials == number
            x, y = (mesh.uvs[mesh.triangles[chosen]].mean(axis=1) % 1 * material.image.shape[1::-1]).astype(int).T
            colours[chosen] *= material.image[y, x] / 255
    return np.average(colours, axis=0, weights=np.linalg.norm(facings(mesh), axis=1))


@pytest.mark.parametrize("kit", KITS)
def test_a_piece_is_whole_and_looks_the_same_in_each_format(kit):
    pieces = {}
    for path, mesh in checked_meshes(kit):
        pieces.setdefault(path.name.partition(".")[0], []).append(mesh)
    for name, (first, *others) in pieces.items():
        for other in others:
            assert not first.warnings + other.warnings, name
            assert {each.image_key for each in other.materials} == {each.image_key for each in first.materials}, name
            # In OBJ, the chest's lid and the doorway's door are files of their own.
            if len(other.triangles) == len(first.triangles):
                # Kenney's MTL files leave out the water's opacity.
                channels = 3 if ".obj" in (first.files[0].suffix, other.files[0].suffix) else 4
                assert_allclose(
                    average_colour(other)[:channels], average_colour(first)[:channels], atol=2, err_msg=name
                )
                assert volume(other) == pytest.approx(volume(first), rel=0.01, abs=0.02), name


def test_an_embedded_fbx_texture():
    mesh = load_model(sample("fbx/ufbx/blender_293_embedded_textures_7400_binary.fbx"))
    assert mesh.materials[0].image is not None and not mesh.warnings


def test_the_knight_moves_alike_in_both_encodings():
    text, binary = (load_model(sample(f"g3d/libgdx/knight.{suffix}")) for suffix in ("g3dj", "g3db"))
    assert (text.colours == binary.colours).all()
    for one, other in zip(text.animations, binary.animations, strict=True):
        assert_allclose(one.poses, other.poses, atol=1e-2)


@pytest.mark.parametrize("name", ["gltf/Fox/glTF-Binary/Fox.glb", "g3d/libgdx/knight.g3db"])
def test_a_skin_moves_without_tearing(name):
    mesh = load_model(sample(name))

    def edges(points):
        return np.linalg.norm(points[..., mesh.triangles[:, 0], :] - points[..., mesh.triangles[:, 1], :], axis=-1)

    for animation in mesh.animations:
        assert np.ptp(animation.poses, axis=0).max() > 0.1
        assert np.abs(edges(animation.poses).sum(axis=1) / edges(mesh.positions).sum() - 1).max() < 0.1
