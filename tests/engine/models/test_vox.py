import numpy as np
import pytest

from support.model_files import area, bounds, facings, volume, vox, vox_chunk, vox_scene
from tilewright.engine import TilewrightError
from tilewright.engine.models import voxel_faces

ONE = [[0, 0, 0, 1]]


def test_a_voxel_is_centred_with_its_model_and_turned_to_y_up(load):
    mesh = load("a.vox", vox((3, 4, 9), [[2, 3, 0, 1]]))
    assert bounds(mesh).tolist() == [[1, -4, -2], [2, -3, -1]]
    assert (2 * facings(mesh) == mesh.normals[mesh.triangles[:, 0]]).all()


@pytest.mark.parametrize(
    ("colour", "expected"),
    [(1, "ffffff"), (2, "ffffcc"), (7, "ffccff"), (215, "000033"), (216, "ee0000"), (226, "00ee00"), (255, "111111")],
)
def test_the_default_palette(load, colour, expected):
    assert bytes(load("a.vox", vox((1, 1, 1), [[0, 0, 0, colour]])).colours[0]).hex() == expected + "ff"


def test_a_palette_starts_at_colour_one(load):
    palette = vox_chunk("RGBA", bytes([1, 2, 3, 255, 4, 5, 6, 255]) + bytes(1016))
    assert (
        load("a.vox", vox((1, 1, 1), [[0, 0, 0, 2]], vox_chunk("NEW!", 1), palette)).colours == (4, 5, 6, 255)
    ).all()


def test_a_block_of_one_colour_has_six_faces(load):
    mesh = load("a.vox", vox((256, 3, 2), [[*cell, 9] for cell in np.ndindex(256, 3, 2)]))
    assert (len(mesh.triangles), volume(mesh)) == (12, 256 * 6)


@pytest.mark.parametrize("seed", range(5))
def test_merged_faces_cover_exactly_the_exposed_ones(load, seed):
    grid = np.random.default_rng(seed).integers(0, 3, (6, 5, 4))
    mesh = load("a.vox", vox(grid.shape, [[*cell, grid[tuple(cell)]] for cell in np.argwhere(grid)]))
    assert area(mesh) == sum(np.diff(np.pad(grid > 0, 1), axis=axis).sum() for axis in range(3))
    assert volume(mesh) == pytest.approx((grid > 0).sum())


def test_the_scene_turns_mirrors_and_hides(load):
    # Rows (0, -1, 0), (1, 0, 0) and (0, 0, -1): a quarter turn about Z, and a mirror in it.
    shown = {"_r": str(0b1010001), "_t": "10 20 30"}
    hidden_layer = vox_chunk("LAYR", 2, {"_hidden": "1"}, -1)
    mesh = load("a.vox", vox((4, 2, 2), [[3, 1, 1, 1]], vox_scene(shown, {}, {}, hidden=1), hidden_layer))
    assert bounds(mesh).tolist() == [[9, 29, -22], [10, 30, -21]]
    assert volume(mesh) == pytest.approx(1)


def test_a_lamp_shows_through_glass(load):
    kinds = vox_chunk("MATL", 1, {"_type": "_emit"}), vox_chunk("MATL", 2, {"_type": "_glass", "_trans": "0.4"})
    mesh = load("a.vox", vox((2, 1, 1), [[0, 0, 0, 1], [1, 0, 0, 2]], *kinds))
    counts = np.bincount(mesh.triangle_materials)
    assert {(each.emissive, each.blend): count for each, count in zip(mesh.materials, counts, strict=True)} == {
        (True, False): 12,
        (False, True): 10,
    }
    assert set(mesh.colours[:, 3]) == {255, 153}


def test_a_scene_that_loops_is_refused(load):
    with pytest.raises(TilewrightError, match="scene loops"):
        load("a.vox", vox((1, 1, 1), ONE, vox_chunk("nGRP", 0, {}, 100, *[0] * 100)))


def test_a_large_model_is_judged_by_its_merged_faces(load, monkeypatch):
    block = np.pad(np.argwhere(np.ones((70, 70, 70))), ((0, 0), (0, 1)), constant_values=1)
    assert len(load("a.vox", vox((70, 70, 70), block)).triangles) == 12
    monkeypatch.delattr(voxel_faces, "_merged")
    with pytest.raises(TilewrightError, match="over 2,000,000 triangles"):
        load("a.vox", vox((70, 70, 70), block[block.sum(axis=1) % 2 == 0]))


def test_instances_count_toward_the_triangle_limit(load):
    scattered = [[2 * x, 2 * y, 2 * z, 1] for x, y, z in np.ndindex(10, 10, 10)]
    with pytest.raises(TilewrightError, match="over 2,000,000 triangles"):
        load("a.vox", vox((20, 20, 20), scattered, vox_scene(*[{}] * 167)))
