import os
from functools import partial

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose

from support.fbx_files import binary_fbx, fbx_records, text_fbx
from support.model_files import PIXELS, bounds, facings, png
from tilewright.engine import TilewrightError
from tilewright.engine.models import assimp_process, fbx

WRITERS = {"text": text_fbx, "binary": binary_fbx, "binary 7500": partial(binary_fbx, version=7500)}
each_form = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@each_form
@pytest.mark.parametrize(
    ("options", "box", "facing"),
    [
        ({}, [[0, 0, 3], [2, 1, 3]], [0, 0, 1]),
        ({"z_up": True}, [[0, 3, -1], [2, 3, 0]], [0, 1, 0]),
        ({"centimetres": 2.54}, [[0, 0, 7.62], [5.08, 2.54, 7.62]], [0, 0, 2.54**2]),
    ],
)
def test_units_and_up_axis(load, write, options, box, facing):
    mesh = load("a.fbx", write(fbx_records(**options)))
    assert_allclose(bounds(mesh), box, atol=1e-5)
    assert_allclose(facings(mesh), [facing] * 2, atol=1e-5)


@each_form
def test_vertex_colours_multiply_the_material(load, write):
    mesh = load("Tür 1/pièce.FBX", write(fbx_records(name="Grün")))
    assert np.unique(mesh.colours, axis=0).tolist() == [[0, 51, 102, 153], [255, 51, 102, 153]]
    assert [(material.name, material.blend) for material in mesh.materials] == [("Grün", True)]


@each_form
@pytest.mark.parametrize("embedded", [png(), None], ids=["embedded", "beside"])
def test_a_texture_named_by_the_artists_path(load, write, embedded):
    data = write(fbx_records(texture="D:\\Art\\Wood.png", embedded=embedded))
    mesh = load("a.fbx", data, None if embedded else {"wood.png": png()})
    assert not mesh.warnings
    assert (mesh.materials[0].image == PIXELS).all()
    assert_allclose(mesh.uvs, mesh.positions[:, :2] * (0.5, -1) + (0, 1), atol=1e-6)


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"paint", b"Gr\xfcn"),
    ],
    ids=["byte-order mark", "CRLF", "Latin-1"],
)
def test_text_as_windows_saves_it(load, saved):
    assert_allclose(bounds(load("a.fbx", saved(text_fbx(fbx_records())))), [[0, 0, 3], [2, 1, 3]], atol=1e-5)


@pytest.mark.parametrize("write", [text_fbx, binary_fbx])
def test_version_6100_is_refused_with_the_remedy(load, write):
    with pytest.raises(TilewrightError, match=r"a\.fbx.*FBX 6100.*Export it again as FBX 2011 or newer"):
        load("a.fbx", write(fbx_records(), 6100))


@pytest.mark.parametrize("write", [text_fbx, binary_fbx])
def test_too_many_triangles_never_reach_the_importer(load, write, monkeypatch):
    monkeypatch.delattr(fbx, "_assimp")
    with pytest.raises(TilewrightError, match="over 2,000,000 triangles"):
        load("a.fbx", write(fbx_records(polygons=np.tile([0] * 101 + [-2], 20_001))))


@pytest.fixture
def faulty_importer(monkeypatch, tmp_path):
    """An importer whose native part does as it is told with files named bad.fbx."""
    importer = assimp_process.AssimpProcess()

    def with_fault(fault):
        program = (
            "import assimp_py, os, time\n"
            "real = assimp_py.import_file\n"
            f"assimp_py.import_file = lambda path, steps: {fault} if path.endswith('bad.fbx') else real(path, steps)\n"
        )
        (tmp_path / "sitecustomize.py").write_text(program, encoding="utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        return importer

    yield with_fault
    importer.close()


@pytest.mark.parametrize(
    ("fault", "seconds", "reason"),
    [
        ("os.kill(os.getpid(), 9)", 60, "crashed"),
        ("time.sleep(600)", 0.2, "had not finished"),
        ("(b'x' * (300 << 20), time.sleep(600))", 60, "needed over 200 MiB"),
    ],
)
def test_a_crash_or_hang_costs_only_that_file(faulty_importer, tmp_path, fault, seconds, reason):
    others = set(psutil.Process().children())
    importer = faulty_importer(fault)
    (tmp_path / "good.fbx").write_bytes(binary_fbx(fbx_records()))
    importer.read(tmp_path / "good.fbx", 60, 1 << 30)
    with pytest.raises(TilewrightError, match=f"{reason}.*Export it again"):
        importer.read(tmp_path / "bad.fbx", seconds, 200 << 20)
    assert set(psutil.Process().children()) <= others
    assert len(importer.read(tmp_path / "good.fbx", 60, 1 << 30).meshes[0].triangles) == 2
