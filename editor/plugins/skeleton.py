"""What `tilewright new DIR --kind plugin` writes: a package that installs, with a test."""

import keyword
import re
import sys
import unicodedata
from pathlib import Path
from string import Template

from tilewright.engine.files import new_folder

TAKEN = {"tilewright", "esper", "numpy", "pyglet", "click", "pytest", "test", "tests", *sys.stdlib_module_names}
FILES = {
    "pyproject.toml": """\
[build-system]
requires = ["setuptools>=64"]
build-backend = "setuptools.build_meta"

[project]
name = "$package"
version = "0.1.0"
description = "A plugin for Tilewright"
requires-python = ">=3.11"

[project.entry-points."tilewright.plugins"]
$module = "$module"

[tool.setuptools.packages.find]
include = ["$module*"]

[tool.pytest.ini_options]
pythonpath = ["."]
""",
    "README.md": """\
# $title

A plugin for Tilewright. With the Python that Tilewright is installed in:

```
python -m pip install -e . pytest
python -m pytest
tilewright
```

The editor reloads `$module/__init__.py` whenever you save it. **Plugins > Manage plugins** shows its errors.
""",
    ".gitignore": "__pycache__/\n*.egg-info/\n/build/\n/dist/\n",
    "$module/__init__.py": '''\
"""Bumps the ground up, and times how long you work."""

import esper
from imgui_bundle import imgui

from tilewright.editor import App, Pointer, Tool


class Stopwatch(esper.Processor):
    seconds = 0.0

    def process(self, dt: float) -> None:
        self.seconds += dt


class Bump(Tool):
    name, hint, kinds = "Bump", "Click to raise a corner of a tile", ("osrs",)

    def press(self, app: App, pointer: Pointer) -> None:
        if app.world and pointer.tile:  # an edit is already open
            app.world.layers["heights"][pointer.tile] += 32


def register(app: App) -> None:
    stopwatch = Stopwatch()
    app.add_system(stopwatch, stage="animation")
    app.add_tool(Bump())
    app.add_panel("$title", lambda app: imgui.text(f"At work for {stopwatch.seconds:.0f} seconds"))
''',
    "tests/test_$module.py": """\
import subprocess
import sys
from types import SimpleNamespace

import $module as plugin

from tilewright.engine import open_world


def test_it_loads_and_its_tool_raises_the_ground(tmp_path):
    # Every command loads the plugins that it is given, and fails if one does.
    command = ["new", str(tmp_path / "village"), "--plugin", plugin.__file__]
    subprocess.run([sys.executable, "-m", "tilewright.editor", *command], check=True)

    with open_world(tmp_path / "village") as world:
        tile = 0, 3210, 3210
        before = world.heights[tile]
        with world.edit("Bump"):
            plugin.Bump().press(SimpleNamespace(world=world), SimpleNamespace(tile=tile))
        assert world.heights[tile] == before + 32


def test_its_system_adds_up_the_time():
    stopwatch = plugin.Stopwatch()
    stopwatch.process(0.5)
    stopwatch.process(0.25)
    assert stopwatch.seconds == 0.75
""",
}


def module_name(folder: Path) -> str:
    plain = unicodedata.normalize("NFKD", folder.resolve().name).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[a-z0-9]+", plain.lower())) or "plugin"
    return f"my_{name}" if name[0].isdigit() or keyword.iskeyword(name) or name in TAKEN else name


def write_skeleton(folder: Path) -> None:
    module = module_name(folder)
    names = {"module": module, "package": module.replace("_", "-"), "title": module.replace("_", " ").capitalize()}
    with new_folder(folder, "the plugin") as draft:
        for name, text in FILES.items():
            file = draft / Template(name).substitute(names)
            file.parent.mkdir(exist_ok=True)
            file.write_text(Template(text).substitute(names), encoding="utf-8")
