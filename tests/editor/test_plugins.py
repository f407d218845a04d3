"""Finding plugins, running their systems, and surviving their faults."""

import json
import re
import sys
from pathlib import Path

import pytest

from support.commands import read_png, run
from support.rendering import extent_of
from support.tiny_cache import TinyCache, box_model
from tilewright.editor.app import App
from tilewright.editor.plugins.manager import Plugins

__all__ = ["run"]

TOP = "-o", "out.png", "--at", 12850, "--view", "top", "--size", "64x64"
SYSTEM = """
import esper

class Fireflies(esper.Processor):
    def __init__(self, app):
        self.app = app

    def process(self, dt):
        {}

def register(app):
    app.add_system(Fireflies(app), stage="animation")
"""
FAULTS = {
    "def register(app):\n    1 / 0": r"ZeroDivisionError.*faulty\.py, line 2",
    "def register(app:\n": r"SyntaxError.*faulty\.py, line 1",
    "import no_such_library": r"No module named 'no_such_library'.*line 1",
    "import sys\nsys.exit(1)": r"SystemExit.*line 2",
    "": r"no register\(app\)",
    "def register(app):\n    app.add_system(print)": r"esper\.Processor.*line 2",
    "def register(app):\n    app.add_tool(print)": r"Tool.*line 2",
    "def register(app):\n    app.add_panel('Mine', print, dock='top')": r"left, right.*line 2",
}


def adding(name):
    return f"def register(app):\n    app.add_action({name!r}, print)\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file under the working folder, where `site` is on the import path and `home` is the user's folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")

    def write_one(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return name

    yield write_one
    for name in [name for name in sys.modules if name.startswith("my_")]:
        del sys.modules[name]


@pytest.fixture
def cache(tmp_path):
    tiny = TinyCache()
    tiny.region()
    tiny.place(tiny.box_object(box_model((128, 128, 128)), name="Oak"), 3210, 3210)
    return tiny.write(tmp_path / "cache")


def loaded(*named):
    (app := App()).state(Plugins).start(app, named)
    return app


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("mine.py", "mine.py"),
        ("mine.py", "mine"),
        ("a földer/my plugin.py", "a földer/my plugin.py"),
        ("kit/__init__.py", "kit"),
        ("site/my_module.py", "my_module"),
        ("site/my_package/tools.py", "my_package.tools"),
    ],
)
def test_a_plugin_is_named_by_its_file_folder_or_module(write, file, name):
    write(file, "\ufeff" + adding("Café").replace("\n", "\r\n"))
    assert list(loaded(name).actions) == ["Café"]


def test_a_package_may_import_its_own_files(write):
    write("kit/parts.py", adding("Part"))
    write("kit/__init__.py", "from .parts import register")
    assert list(loaded("kit").actions) == ["Part"]


@pytest.mark.parametrize("target", ["my_installed", "my_installed:register"])
def test_installed_plugins_load_first_then_the_users_folder_then_those_named(write, target):
    write("site/my_installed.py", adding("Installed"))
    write("site/my_installed-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: my-installed\nVersion: 1\n")
    write("site/my_installed-1.dist-info/entry_points.txt", f"[tilewright.plugins]\nmine = {target}\n")
    write("home/plugins/a.py", adding("File"))
    write("home/plugins/b/__init__.py", adding("Package"))
    for skipped in ("_off.py", "._a.py", "_old/__init__.py", "notes.txt"):
        write(f"home/plugins/{skipped}", "not Python")
    app = loaded(write("named.py", adding("Named")))
    assert list(app.actions) == ["Installed", "File", "Package", "Named"]
    assert not app.notices


def test_a_plugin_that_is_both_found_and_named_registers_once(write):
    file = write("home/plugins/mine.py", SYSTEM.format("pass"))
    assert len(loaded(file, f"./{file}").systems) == 1


@pytest.mark.parametrize(("source", "cause"), FAULTS.items())
def test_a_faulty_plugin_is_refused_if_named_and_a_warning_if_only_found(write, run, cache, source, cause):
    assert re.search(cause, run("info", cache, "--plugin", write("faulty.py", source)).refusal)
    write("home/plugins/faulty.py", source)
    write("home/plugins/sound.py", adding("Sound"))
    app = loaded()
    assert list(app.actions) == ["Sound"]
    assert re.search(cause, app.notices[0].text)


def test_a_plugin_that_fails_halfway_leaves_nothing_registered(write):
    write("home/plugins/half.py", SYSTEM.format("pass") + "    app.add_action('Half', print)\n    1 / 0\n")
    app = loaded()
    assert (app.systems, app.actions, len(app.notices)) == ([], {}, 1)


@pytest.mark.parametrize(
    "command",
    [("info", "cache"), ("new", "village"), ("render", "cache", *TOP), ("render", "cache", *TOP, "--view", "minimap")],
)
def test_every_command_loads_plugins_and_tells_of_those_that_fail(write, run, cache, command):
    write("home/plugins/faulty.py", "1 / 0")
    outcome = run(*command, "--plugin", write("mine.py", "def register(app):\n    open('loaded', 'w').close()"))
    assert outcome.status == 0
    assert Path("loaded").exists()
    assert re.match(r"warning: .*faulty\.py", outcome.err)


def test_what_a_plugin_prints_stays_out_of_json(write, run, cache):
    outcome = run("info", cache, "--json", "--plugin", write("loud.py", "print('one')\nregister = print"))
    assert json.loads(outcome.out)["objects"] == 1
    assert outcome.err.startswith("one\n")


def test_code_beside_a_map_is_never_run(write, run, cache, monkeypatch):
    for name in ("plugin.py", "__init__.py", "plugins/mine.py", "sitecustomize.py"):
        write(f"cache/{name}", "raise SystemError")
    monkeypatch.chdir(cache)
    assert run("render", ".", *TOP) == (0, "", "")


def test_a_system_runs_under_render_and_its_edits_show_but_are_not_saved(write, run, cache):
    edit = "with self.app.world.edit('Plant'): self.app.world.place(0, 3240, 3240)"
    assert run("render", cache, *TOP, "--plugin", write("mine.py", SYSTEM.format(edit))).status == 0
    assert extent_of(read_png("out.png").argmax(2) == 0) == (10, 23, 41, 54)
    assert json.loads(run("info", cache, "--json").out)["objects"] == 1


def test_under_render_a_system_takes_one_step_of_the_whole_time(write, run, cache):
    outcome = run("render", cache, *TOP, "--time", 2.5, "--plugin", write("mine.py", SYSTEM.format("print(dt)")))
    assert outcome.out == "2.5\n"


@pytest.mark.parametrize("fault", ["1 / 0", "self.app.world.place(0, 3240, 3240)"])
def test_a_system_that_fails_under_render_is_named_with_its_line(write, run, cache, fault):
    message = run("render", cache, *TOP, "--plugin", write("mine.py", SYSTEM.format(fault))).refusal
    assert re.search(r"Fireflies failed.*mine\.py, line 9", message)
    assert not Path("out.png").exists()


@pytest.mark.parametrize("event", ["opened", "closed"])
def test_a_handler_that_fails_under_render_is_named_with_its_line(write, run, cache, event):
    plugin = write("mine.py", f"def register(app):\n    app.on({event!r}, lambda app, world: 1 / 0)")
    assert re.search(r"plugin mine failed.*mine\.py, line 2", run("render", cache, *TOP, "--plugin", plugin).refusal)
