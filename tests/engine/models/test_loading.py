import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from support import model_files as files
from support.fbx_files import binary_fbx, fbx_records, text_fbx
from support.mutation import mutated
from tilewright.engine import TilewrightError
from tilewright.engine.models import load_model

ROUNDS = int(os.environ.get("TILEWRIGHT_MUTATIONS", "120"))


def textured_gltf():
    file = files.skinned_gltf()
    file.material({"bufferView": file.view(files.png())})
    file.attribute("TEXCOORD_0", [[0, 0]] * 3)
    file.attribute("COLOR_0", [[1, 1, 1]] * 3)
    file.primitive["indices"] = file.accessor([0, 1, 2], "u1")
    return file


MODELS = {
    "quad.obj": files.QUAD_OBJ.encode(),
    "quad.mtl": files.QUAD_MTL.encode(),
    "a.gltf": textured_gltf().text(),
    "a.glb": textured_gltf().glb(),
    "a.g3dj": json.dumps(files.skinned_g3d_tree()).encode(),
    "a.g3db": files.g3db(files.skinned_g3d_tree()),
    "a.vox": files.vox(
        (2, 2, 2),
        [[0, 0, 0, 1], [1, 1, 1, 2]],
        files.vox_scene({"_r": "17", "_t": "1 2 3"}),
        files.vox_chunk("MATL", 2, {"_type": "_glass", "_trans": "0.4"}),
    ),
    "text.fbx": text_fbx(fbx_records(texture="a.png", embedded=files.png())),
    "binary.fbx": binary_fbx(fbx_records(texture="a.png", embedded=files.png())),
}


def assert_sound(mesh):
    count = len(mesh.positions)
    assert (mesh.normals.shape, mesh.uvs.shape, mesh.colours.shape) == ((count, 3), (count, 2), (count, 4))
    assert 0 <= mesh.triangles.min() <= mesh.triangles.max() < count
    assert mesh.triangle_materials.max() < len(mesh.materials)
    for values in mesh.positions, mesh.normals, mesh.uvs, *(animation.poses for animation in mesh.animations):
        assert values.dtype == np.float32 and np.isfinite(values).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", MODELS)
def test_a_damaged_file_gives_a_sound_mesh_or_a_short_refusal(tmp_path, name):
    model = tmp_path / name.replace(".mtl", ".obj")
    for file in model.name, "quad.mtl":
        (tmp_path / file).write_bytes(MODELS[file])
    assert_sound(load_model(model))
    chance = random.Random(name)
    for _ in range(ROUNDS):
        (tmp_path / name).write_bytes(mutated(MODELS[name], chance))
        try:
            assert_sound(load_model(model))
        except TilewrightError as error:
            assert str(model) in str(error)
            assert len(str(error).replace(str(tmp_path), "")) < 400 and str(error).count("\n") < 2


@pytest.mark.parametrize("name", [name for name in MODELS if name != "quad.mtl"])
@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "."), (b"<html>Not found</html>", "."), (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull")],
)
def test_what_is_no_model_is_refused(load, name, data, reason):
    with pytest.raises(TilewrightError, match=f"{name}.*{reason}"):
        load(name, data)


def test_an_unknown_suffix_lists_the_known_ones():
    with pytest.raises(TilewrightError, match=r"pot\.blend.*\.glb, \.gltf, \.obj"):
        load_model("pot.blend")


def test_readers_and_their_libraries_are_imported_late(tmp_path):
    program = "import sys, tilewright.engine.models; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split()
    assert "tilewright.engine.models.mesh" in modules
    assert not {"assimp_py", "tilewright.engine.models.gltf", "tilewright.engine.models.fbx"} & set(modules)
