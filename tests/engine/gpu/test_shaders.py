"""Mesa forgives what other drivers refuse, so each program also goes through Khronos's reference compiler."""

import shutil
import subprocess
from importlib.resources import files

import pytest

from tilewright.engine import TilewrightError
from tilewright.engine.gpu import program
from tilewright.engine.gpu.program import Program, shader_source
from tilewright.engine.world.sight import Overlay

NAMES = {file.name for file in files("tilewright.shaders").iterdir() if file.name.endswith((".vert", ".frag"))}
FRAGMENTS = {name.replace(".frag", ".vert"): name for name in NAMES if name.endswith(".frag")}
FRAGMENTS |= {"screen.vert": "highlight.frag"}
PROGRAMS = [(name, FRAGMENTS.get(name, "scene.frag")) for name in sorted(NAMES) if name.endswith(".vert")]


def test_the_list_holds_every_shader():
    assert {name for pair in PROGRAMS for name in pair} == NAMES


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="needs glslangValidator (glslang-tools)")
@pytest.mark.parametrize("defines", [[], ["CELLS"], ["ADJUSTED", *Overlay.__members__], ["ADJUSTED", "CELLS"]])
@pytest.mark.parametrize("names", PROGRAMS, ids=lambda names: names[0])
def test_a_program_is_valid_glsl_330(tmp_path, names, defines):
    for name in names:
        source = shader_source(name, defines)
        assert source.startswith("#version 330 core\n")
        (tmp_path / name).write_text(source, encoding="utf-8")
    done = subprocess.run(["glslangValidator", "-l", *names], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_shader_that_the_driver_refuses_is_named(gl_context, monkeypatch):
    monkeypatch.setattr(program, "shader_source", lambda *_: "#version 330 core\nnonsense")
    with pytest.raises(TilewrightError, match=r"(?s)refused screen\.vert.*Update the driver"):
        Program("screen.vert", "highlight.frag", ())
