"""A plugin's saved components in the inspector, and what it shows in the viewport."""

import json

import numpy as np

from support.commands import read_png, run  # noqa: F401
from support.tiny_world import OAK
from tilewright.editor.plugins.manager import Plugins
from tilewright.engine import Label, Spawned
from tilewright.engine.ecs.saving import Declared

# ruff: noqa: F811
PLUGIN = """
from dataclasses import dataclass
from tilewright.engine import Colour, Label, Line

@dataclass(frozen=True)
class Loot:
    gold: int
    locked: bool = False
    glow: Colour = Colour("#ffcc00")
    items: tuple[int, ...] = ()

def show(app, world):
    world.spawn(0, (3232.5, 3232.5, 0), Label("A ghost"), tint=0x8080FFFF)
    world.spawn(None, (3208, 3232, 0), Line([(0, 0, 0), (8, 0, 0)], 0xFF00FFFF, 1))

def register(app):
    app.add_component(Loot, saved=True)
    app.on("opened", show)
"""


def test_a_saved_component_is_added_edited_undone_and_kept_without_its_plugin(drive, world, tmp_path, monkeypatch):
    monkeypatch.setattr(Declared, "classes", {})
    (tmp_path / "loot.py").write_text(PLUGIN)
    editor = drive(world, plugins=[str(tmp_path / "loot.py")], size=(1280, 800))
    oak = world.objects(id=OAK)[0]
    editor.document.selection.set([oak.handle])
    editor.menu("Add a component", "Loot")
    editor.scroll(-2, "gold")
    editor.step(3)
    editor.fill("gold", "25")
    editor.fill("items", "[4, 5]")
    editor.fill("items", "[4, oops")
    assert "Write it as JSON" in editor.app.notices[-1].text
    editor.click("locked")
    editor.keys("Ctrl+Z", "Ctrl+S")
    assert editor.history == ["Add Loot", "Change Loot", "Change Loot"]
    (entry,) = json.loads((world.path / "tilewright-components.json").read_text())["components"]
    assert entry["values"] == {"gold": 25, "locked": False, "glow": {"colour": "#ffcc00ff"}, "items": [4, 5]}

    plugins = editor.app.state(Plugins)
    plugins.reload(editor.app, plugins.known[-1])
    editor.step()
    assert len(world.query(Spawned)) == 2 and oak.entity.get(Declared.classes["Loot"]).gold == 25
    plugins.set_enabled(editor.app, plugins.known[-1], False)
    editor.step(3)
    assert editor.shows("Its plugin is not running") and not world.query(Spawned) and not world.query(Label)
    editor.click("Remove the component")
    assert not world.attachments.all


def test_render_draws_lines_and_labels(run, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(Declared, "classes", {})
    (tmp_path / "loot.py").write_text(PLUGIN)
    options = "--view", "top", "--at", 12850, "--radius", 0, "--size", "256x256", "--plugin", "loot.py"
    assert run("render", tiny.write(tmp_path / "cache"), "-o", "a.png", *options).status == 0
    picture = read_png("a.png")
    rows, columns = (picture == (255, 0, 255)).all(2).nonzero()
    assert np.allclose([rows.min(), rows.max(), columns.min(), columns.max()], [128, 128, 32, 64], atol=1)
    assert np.allclose(np.argwhere(picture.min(2) > 200).mean(0), (126, 130), atol=4)
