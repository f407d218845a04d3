import pytest
from numpy.testing import assert_allclose

from support.model_files import TRIANGLE, Gltf, corners, facings
from tilewright.engine.models import join_meshes


@pytest.fixture
def rising(load):
    file = Gltf()
    file.animate(0, "translation", [0, 2], [[0, 0, 0], [0, 2, 0]])
    return load("a.glb", file.glb())


def test_a_transform_carries_poses_winding_and_normals(rising):
    mesh = rising.transformed((2, 3, -1), (10, 0, 0))
    assert_allclose(mesh.animations[0].poses[25], [[10, 3, 0], [12, 3, 0], [10, 6, 0]])
    assert facings(mesh).tolist() == [[0, 0, -3]]
    assert (mesh.normals == (0, 0, -1)).all()


def test_still_parts_stand_while_joined_ones_move(rising, load):
    still = load("b.glb", Gltf().glb())
    mesh = join_meshes([still, rising, still])
    assert corners(mesh).tolist() == [TRIANGLE] * 3
    assert mesh.triangle_materials.tolist() == [0, 1, 0]
    assert mesh.animations[0].poses[25, :, 1].tolist() == [0, 0, 1, 1, 1, 2, 0, 0, 1]
    assert [file.name for file in mesh.files] == ["b.glb", "a.glb"]


def test_an_endless_animation_is_sampled_within_bounds(load):
    file = Gltf()
    file.animate(0, "translation", [0, 1e30], [[0, 0, 0], [0, 2, 0]])
    assert load("a.glb", file.glb()).animations[0].poses.nbytes <= 64 << 20
