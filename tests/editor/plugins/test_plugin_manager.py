"""Disabling, reloading and events."""

import json

import esper
import pytest

from support.tiny_world import HOME
from tilewright.editor.app import App
from tilewright.editor.plugins.manager import Plugins
from tilewright.engine import Label

EVERYTHING = """
import esper
from imgui_bundle import imgui
from tilewright.editor import Tool
from tilewright.engine import Format, Label
from .words import WORD

class Ticker(esper.Processor):
    def __init__(self, app):
        self.app = app

    def process(self, dt):
        self.app.heard.append(WORD)

class Poke(Tool):
    name, key = "Poke", "O"

    def press(self, app, pointer):
        app.world.heights[0, 3230, 3230] = 800

class Mark:
    weight = 2.5

def register(app):
    app.add_system(Ticker(app))
    app.add_system(Ticker(app), "lighting")
    app.add_component(Mark)
    app.add_tool(Poke())
    app.add_panel("Mine", lambda app: imgui.text(WORD), open=False)
    app.add_action("Save", print)
    app.add_action("Add more", lambda app: app.add_overlay(lambda app, canvas: None))
    app.add_overlay(lambda app, canvas: None)
    app.add_format(Format("mine", "Mine", (".mine",), write=print))
    app.add_check("mine", lambda world, box: [])
    app.on("opened", lambda app, world: world.spawn(0, (3232, 3232, 0), Mark(), Label(WORD)))
    app.on("closed", lambda app, world: app.heard.append("closed"))
"""


def registered(app):
    lists = app.systems, app.components, app.tools, app.overlays, *app.handlers.values()
    return [list(each) for each in lists] + [dict(each) for each in (app.panels, app.actions, app.formats, app.checks)]


def test_reloading_and_disabling_leave_nothing_doubled_or_behind(write, drive, world, tmp_path):
    editor = drive(world, at=[HOME], size=(1280, 720))
    app, bare = editor.app, registered(editor.app)
    app.heard = []

    def one_frame():
        app.heard.clear()
        editor.step()
        return app.heard

    write("home/plugins/kit/words.py", "WORD = 'one'")
    write("home/plugins/kit/__init__.py", EVERYTHING)
    assert one_frame() == ["one", "one"]
    sizes = list(map(len, registered(app)))
    editor.menu("Plugins", "Add more")
    editor.menu("Window", "Entities")
    editor.menu("Show", "Mark")
    assert all(map(editor.shows, ("Spawned", "weight", "2.5", "one")))
    editor.menu("Window", "Mine")
    editor.keys("O")

    editor.press(editor.tile(3236, 3226))
    write("home/plugins/kit/words.py", "WORD = 'two'")  # as long as before, and in the same second
    assert one_frame() == ["one", "one"]  # it waits for the gesture
    app.heard.clear()
    editor.release()
    assert app.heard.count("closed") == 1
    assert one_frame() == ["two", "two"]
    assert list(map(len, registered(app))) == sizes
    assert [label.text for _, (label,) in world.query(Label)] == ["two"]
    assert (editor.tool.name, editor.history, app.panels["Mine"].open) == ("Poke", ["Poke"], True)

    write("home/plugins/kit/words.py", "WORD = (")
    editor.settle()
    assert editor.shows("'(' was never closed") and registered(app) == bare
    write("home/plugins/kit/words.py", "WORD = 'three'")
    assert one_frame() == ["three", "three"]

    editor.click("Enable kit")
    assert registered(app) == bare and one_frame() == [] and not world.query(Label)
    with world.entities.current():
        assert len(esper._processors) == len(app.systems)
    assert json.loads((tmp_path / "home" / "plugins.json").read_text()) == {"version": 1, "disabled": ["folder:kit"]}
    editor.click("Enable kit")
    assert one_frame() == ["three", "three"]


def loaded(*named):
    (app := App()).state(Plugins).start(app, named)
    return app


def adding(text):
    return f"def register(app):\n    app.add_action('Same', print, menu={text!r})\n"


def test_a_disabled_plugin_is_not_even_imported_unless_it_is_named(write):
    write("home/plugins/mine.py", adding("Mine"))
    write("home/plugins/faulty.py", "1 / 0")
    write("home/plugins.json", '\ufeff{"disabled":\r\n["folder:mine", "folder:faulty"]}\r\n')
    write("mine.py", "raise SystemError")  # beside a map, for all that we know
    assert (loaded().actions, loaded().notices) == ({}, [])
    assert loaded("mine").actions["Same"].menu == "Mine"


@pytest.mark.parametrize("text", ["{", '{"disabled": 3}', '{"version": 2}'])
def test_an_unreadable_list_of_disabled_plugins_costs_a_warning(write, text):
    write("home/plugins/mine.py", adding("Mine"))
    write("home/plugins.json", text)
    app = loaded()
    assert list(app.actions) == ["Same"] and "plugins.json" in app.notices[0].text


@pytest.mark.parametrize(("off", "left"), [("a", "B"), ("b", "A"), ("ab", "Own"), ("ba", "Own")])
def test_what_a_plugin_replaced_comes_back_in_any_order(write, off, left):
    (app := App()).add_action("Same", print, menu="Own")
    app.state(Plugins).start(app, [write("a.py", adding("A")), write("b.py", adding("B"))])
    plugins = {plugin.name: plugin for plugin in app.state(Plugins).known}
    for name in off:
        app.state(Plugins).set_enabled(app, plugins[name], False)
    assert app.actions["Same"].menu == left


def test_each_event_comes_once_and_none_during_a_gesture(write, drive, world):
    listener = """
def register(app):
    app.heard = []
    for event in ("opened", "edited", "selection_changed", "saved", "closed"):
        app.on(event, lambda app, world, event=event: app.heard.append((event, world.modified)))
"""
    editor = drive(world, at=[HOME], plugins=[write("mine.py", listener)])
    heard = editor.app.heard
    editor.click(editor.tile(3236, 3226))
    editor.keys("2")
    editor.press(editor.tile(3236, 3226))
    editor.move(editor.tile(3238, 3226))
    assert heard == [("opened", False), ("selection_changed", False)]
    editor.release()
    editor.keys("Ctrl+Z", "Ctrl+Y", "Ctrl+S")
    editor.close()
    assert heard[2:] == [("edited", True), ("edited", False), ("edited", True), ("saved", False), ("closed", False)]
