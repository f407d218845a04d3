"""The manual's first plugin, from a skeleton to the running editor."""

import subprocess
import sys
import tomllib

import pytest
from imgui_bundle import imgui

from support.tiny_world import HOME, OAK
from tilewright.editor.plugins.manager import Plugins


def python(*arguments, folder):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_plugin_from_the_manual_is_installed_into_the_running_editor(
    write, samples, run, drive, world, tmp_path, monkeypatch, request
):
    assert run("new", "orchard", "--kind", "plugin").status == 0
    assert "2 passed" in python("-m", "pytest", "-q", folder="orchard")
    source = samples("plugins.md")[0]
    assert len([line for line in source.splitlines() if line]) <= 32
    write("orchard/orchard/__init__.py", source)
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    request.addfinalizer(lambda: sys.modules.pop("orchard", None))
    editor = drive(world, at=[HOME], expect_errors=True)
    assert not editor.shows("Plant an oak")
    monkeypatch.setattr(imgui, "text", lambda text: imgui.text_unformatted(text))  # which the driver sees

    python("-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", "../site", ".", folder="orchard")
    editor.menu("Plugins", "Look for new plugins")
    editor.keys("O")
    editor.click(editor.tile(3236, 3226))
    (oak,) = world.objects(box=(3236, 3226, 3237, 3227))
    assert (oak.id, editor.history) == (OAK, ["Plant an oak"])
    assert editor.shows("Growing: 1")
    size = oak.entity.look.scale
    editor.step(seconds=2)
    assert oak.entity.look.scale == pytest.approx(size + 0.2)
    editor.step(2, seconds=8)
    assert oak.entity.look.scale == 1 and editor.shows("Growing: 0")
    assert not editor.errors

    write("site/orchard/__init__.py", source.replace("dt / 10", "dt / 0"))
    editor.click(editor.tile(3238, 3226))
    assert editor.shows("sapling.size + dt / 0") and not editor.shows("Plant an oak")
    write("site/orchard/__init__.py", source)
    editor.settle()
    assert [plugin.running for plugin in editor.app.state(Plugins).known] == [True]
    assert editor.tool.name == "Plant an oak"
    assert editor.history == ["Plant an oak"]  # the click that it failed in was taken back
    editor.keys("Ctrl+Z")
    assert not world.objects(box=(3236, 3226, 3240, 3227))


def test_the_manuals_handler_and_action(write, samples, drive, world):
    editor = drive(world, at=[HOME], plugins=[write("mine.py", samples("plugins.md")[1])])
    editor.click(editor.tile(3230, 3230, above=0.5))
    assert [notice.text for notice in editor.app.notices] == ["Flag"]
    editor.keys("Ctrl+Shift+H")
    assert not world.objects(name="flag")


@pytest.mark.parametrize(
    ("folder", "module"),
    [("My Kit-2", "my_kit_2"), ("3d", "my_3d"), ("class", "my_class"), ("json", "my_json"), ('é"$x', "e_x")],
)
def test_a_skeleton_has_a_name_that_python_can_import(write, run, tmp_path, folder, module):
    if '"' in folder and sys.platform == "win32":
        pytest.skip("Windows has no such names")
    assert run("new", folder, "--kind", "plugin").status == 0
    project = tomllib.loads((tmp_path / folder / "pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"tilewright.plugins": {module: module}}
    assert (tmp_path / folder / module / "__init__.py").is_file()
    assert "in use" in run("new", folder, "--kind", "plugin", "--plugin", folder).refusal
