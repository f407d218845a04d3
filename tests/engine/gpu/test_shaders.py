"""Mesa forgives what other drivers refuse, so each program also goes through Khronos's reference compiler."""

import re
import shutil
import subprocess
from importlib.resources import files
from itertools import chain, combinations
from pathlib import Path

import pytest

from tilewright.engine import TilewrightError
from tilewright.engine.gpu import program
from tilewright.engine.gpu.program import Program, shader_source
from tilewright.engine.world.sight import Overlay

ROOT = Path(__file__).parents[3]
SAMPLERS_A_STAGE = 16  # all that GL 3.3 promises, and all that macOS gives
NAMES = {file.name for file in files("tilewright.shaders").iterdir() if file.name.endswith((".vert", ".frag"))}
FRAGMENTS = {name.replace(".frag", ".vert"): name for name in NAMES if name.endswith(".frag")}
FRAGMENTS |= {"screen.vert": "highlight.frag"}
PROGRAMS = [(name, FRAGMENTS.get(name, "scene.frag")) for name in sorted(NAMES) if name.endswith(".vert")]


def test_the_list_holds_every_shader():
    assert {name for pair in PROGRAMS for name in pair} == NAMES


def variants(names):
    """Every combination of the names that these shaders test for."""
    text = "".join(map(shader_source, names))
    switches = set(re.findall(r"#ifn?def (\w+)", text)) - set(re.findall(r"#define (\w+)\n", text))
    assert not re.search(r"#(if|elif)\b", text), "These would hide a variant."
    return [chosen for count in range(len(switches) + 1) for chosen in combinations(sorted(switches), count)]


def test_the_variants_hold_every_combination():
    assert len(variants(["objects.vert", "scene.frag"])) >= 8
    assert tuple(sorted(Overlay.__members__)) in variants(["overlay.vert", "overlay.frag"])


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="needs glslangValidator (glslang-tools)")
@pytest.mark.parametrize("names", PROGRAMS, ids=lambda names: names[0])
def test_a_program_is_valid_glsl_330(tmp_path, names):
    def validate(*arguments):
        done = subprocess.run(["glslangValidator", *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout

    pairs = []
    for defines in variants(names):
        pairs.append(["-".join([*defines, name]) for name in names])
        for name, file in zip(names, pairs[-1], strict=True):
            source = shader_source(name, defines)
            assert source.startswith("#version 330 core\n")
            assert "#extension" not in source
            assert len(re.findall(r"uniform \w*sampler", source)) <= SAMPLERS_A_STAGE
            (tmp_path / file).write_text(source, encoding="ascii")  # some drivers refuse more, even in a comment
    validate(*chain(*pairs))
    # Linking takes a process each. The overlays change nothing that passes between the stages.
    for pair in pairs if len(pairs) <= 16 else pairs[-1:]:
        validate("-l", *pair)


def test_no_call_is_newer_than_gl_3_3():
    """Mesa offers the later ones even when it is held to 3.3. pyglet notes the version of each."""
    listing = files("pyglet").joinpath("gl/gl.py").read_text("utf-8")
    versions = dict(re.findall(r"^(gl\w+) = .*requires='OpenGL ([\d.]+)'", listing, re.MULTILINE))
    sources = [file for folder in ("engine", "systems", "editor") for file in (ROOT / folder).rglob("*.py")]
    used = {call for file in sources for call in re.findall(r"\bgl\.(gl[A-Z]\w+)", file.read_text("utf-8"))}
    assert "glFenceSync" in used
    assert [call for call in used if float(versions[call]) > 3.3] == []


def test_mesa_is_held_to_a_core_3_3_context(gl_context):
    if "Mesa" not in (version := gl_context.context.get_info().get_version_string()):
        pytest.skip("needs Mesa")
    assert version.startswith("3.3 (Core Profile)")


def test_a_shader_that_the_driver_refuses_is_named(gl_context, monkeypatch):
    monkeypatch.setattr(program, "shader_source", lambda *_: "#version 330 core\nnonsense")
    with pytest.raises(TilewrightError, match=r"(?s)refused screen\.vert.*Update the driver"):
        Program("screen.vert", "highlight.frag", ())
