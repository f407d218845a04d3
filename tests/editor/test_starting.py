"""What is not needed at the start is not imported, and what comes later behaves as if it had been there."""

import subprocess
import sys

import pytest

from support.driver import drive  # noqa: F401
from support.tiny_world import HOME, opened, tiny, world  # noqa: F401
from tilewright.editor import builtin
from tilewright.editor.app import App
from tilewright.editor.settings import Settings, load_settings, save_settings
from tilewright.editor.shell.preloading import LEFT_OUT
from tilewright.engine import create_world

WINDOW = """
from tilewright.engine.gpu.context import choose_backend
choose_backend()
import tilewright.editor.start
from tilewright.editor.shell.shell import App, builtin
builtin.register(App())
"""
NOT_FOR_THE_WINDOW = [
    *("tilewright.engine.blocks.world", "tilewright.editor.blocks.features", "tilewright.editor.blocks.building"),
    *("tilewright.editor.exchange.importing", "tilewright.editor.modelling.import_dialog"),
    *("tilewright.engine.osrs.modelling.converting", "tilewright.engine.scenes.description"),
    *("tilewright.editor.start_screen.downloads_page", "PIL", "requests", "psutil", "filelock", "assimp_py"),
]
REPLACING = """
def register(app):
    app.add_action("Find a tile", lambda app: app.notify("Mine"), keys="Ctrl+F")
"""


def imported_by(code):
    script = f"import sys\ntry:\n    exec({code!r})\nfinally:\n    print('MODULES', *sys.modules)"
    run = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True)
    return set(run.stdout.rpartition("MODULES")[2].split())


def test_the_window_starts_without_what_it_does_not_show():
    modules = imported_by(WINDOW)
    assert "tilewright.editor.panels.inspector" in modules and not modules.intersection(NOT_FOR_THE_WINDOW)


def test_what_was_left_out_is_imported_a_step_at_a_time():
    steps = "from tilewright.editor.shell.preloading import Preloader\nit = Preloader()\nfor _ in range({}): it.step()"
    assert imported_by(WINDOW + steps.format(1)).intersection(LEFT_OUT) == {LEFT_OUT[0]}
    assert imported_by(WINDOW + steps.format(len(LEFT_OUT) + 1)).issuperset(LEFT_OUT)


def test_numpy_is_not_imported_before_the_editor_can_limit_its_threads():
    assert "numpy" not in imported_by("import tilewright.editor.cli, tilewright.editor.start")


def test_late_features_stand_where_they_would_have(monkeypatch):
    def listed(app):
        return [*app.actions, *app.panels, *map(type, app.tools), *(type(system) for system, _ in app.systems)]

    builtin.register(late := App())
    assert "Tiles" not in late.panels
    late.complete()
    monkeypatch.setattr(App, "defer", lambda app, kind, register: register())
    builtin.register(at_once := App())
    assert listed(late) == listed(at_once)


@pytest.fixture
def block_map(tmp_path):
    return create_world(tmp_path / "keep" / "keep.map.json", size=(8, 8, 8))


def test_a_plugin_replaces_a_feature_that_comes_after_it(drive, world, block_map, tmp_path):  # noqa: F811
    (plugin := tmp_path / "mine.py").write_text(REPLACING)
    editor = drive(world, at=[HOME], plugins=[str(plugin)])
    editor.app.adopt(block_map)
    editor.keys("Ctrl+F")
    assert editor.shows("Mine")
    editor.app.ledger.withdraw(editor.app.ledger.owner_of(editor.app.actions["Find a tile"]))
    assert editor.app.actions["Find a tile"].kinds == ("blocks",)


def test_a_late_panel_stays_closed_through_a_run_without_it(drive, world, block_map):  # noqa: F811
    save_settings(Settings(closed_panels=["Map"]))
    editor = drive(world, at=[HOME])
    editor.shell.remember()
    assert "Map" in load_settings()[0].closed_panels and "Map" not in editor.app.panels
    editor.app.adopt(block_map)
    editor.settle()
    assert not editor.app.panels["Map"].open
    assert "Tiles" in {item.window.partition("/")[0] for item in editor.seen.items}


def test_help_imports_no_arrays_and_a_command_no_window(world):  # noqa: F811
    run = "from tilewright.editor.cli import main; main({!r})".format
    assert not imported_by(run(["--help"])) & {"numpy", "msgspec", "tilewright.editor.app"}
    modules = imported_by(run(["info", str(world.path), "--at", str(HOME)]))
    assert not modules & {"pyglet", "imgui_bundle", "tilewright.editor.app", "tilewright.engine.blocks.world"}
