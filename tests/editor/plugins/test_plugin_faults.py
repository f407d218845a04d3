"""Whatever a plugin does wrong, it is switched off and the editor goes on."""

from imgui_bundle import imgui

from support.commands import run_apart
from support.tiny_world import HOME
from tilewright.editor.plugins.manager import Plugins

PRELUDE = """
import sys, esper
from imgui_bundle import imgui
from tilewright.editor import Tool

def panel(app, draw):
    app.add_panel("Bad", draw, dock="left")
    app.panels["Bad"].wants_focus = True

def tool(app, **members):
    app.add_tool(type("Bad", (Tool,), {"name": "Bad", "key": "O", **members})())

def system(app, stage="animation", **members):
    app.add_system(type("Bad", (esper.Processor,), members)(), stage)

def edit_and_fail(app):
    with app.world.edit("Half"):
        app.world.heights[0, 3230, 3230] = 800
        1 / 0

def register(app):
    """
OPENERS = (
    "imgui.begin('Other')",
    "imgui.begin_child('inner'), imgui.begin_group(), imgui.push_id(1), imgui.begin_disabled()",
    "imgui.begin_table('table', 2), imgui.table_next_column()",
    "imgui.begin_tab_bar('tabs'), imgui.begin_tab_item('Tab')",
    "imgui.set_next_item_open(True), imgui.tree_node('Tree')",
    "imgui.open_popup('modal'), imgui.begin_popup_modal('modal')",
    "imgui.begin_tooltip(), imgui.push_font(None, 30)",
    "imgui.push_style_color(0, (1, 0, 0, 1)), imgui.push_style_var(imgui.StyleVar_.alpha, 0.1)",
    "imgui.columns(2), imgui.push_item_width(9), imgui.push_clip_rect((0, 0), (9, 9), True)",
    "imgui.get_window_draw_list().channels_split(2)",
)
FAULTS = {
    **{f"panel(app, lambda app: ({calls}, 1 / 0))": "ZeroDivisionError" for calls in OPENERS},
    "panel(app, lambda app: imgui.begin_child('never ended'))": "exactly one end",
    "panel(app, lambda app: imgui.end())": "exactly one end",
    "panel(app, lambda: None)": "takes 0 positional arguments",
    "panel(app, lambda app: imgui.text(3))": "TypeError",
    "panel(app, lambda app: sys.exit(1))": "SystemExit",
    "panel(app, lambda app: app.world.place(0, 3231, 3231))": "inside an edit",
    "panel(app, edit_and_fail)": "in edit_and_fail",
    "system(app, process=lambda self, dt: edit_and_fail(app))": "in edit_and_fail",
    "system(app, 'ui', process=lambda self, dt: (imgui.begin('Other'), 1 / 0))": "ZeroDivisionError",
    "system(app, process=lambda self: None)": "takes 1 positional argument",
    "system(app)": "NotImplementedError",
    "tool(app, press=lambda self, app, pointer: (app.world.place(0, 3231, 3231), 1 / 0))": "ZeroDivisionError",
    "tool(app, finish=lambda self, app: (app.world.place(0, 3231, 3231), 1 / 0))": "ZeroDivisionError",
    "tool(app, hover=lambda self, app, pointer: 1 / 0, release=lambda self, app: 1 / 0)": "ZeroDivisionError",
    "tool(app, activate=lambda self, app: 1 / 0)": "ZeroDivisionError",
    "tool(app, press=lambda self, app: None)": "takes 2 positional arguments",
    "tool(app, options=lambda self, app: (imgui.begin_group(), 1 / 0))": "ZeroDivisionError",
    "tool(app, key=0.5)": "must be strings",
    "app.add_overlay(lambda app, canvas: canvas.line(None, None))": "Traceback",
    "app.add_action('Bad', edit_and_fail, keys='O')": "in edit_and_fail",
    "app.add_action('Bad', print, keys='O', enabled=lambda: True)": "takes 0 positional arguments",
    "app.on('opened', lambda app, world: edit_and_fail(app))": "in edit_and_fail",
    "app.on('opened', lambda world: None)": "takes 1 positional argument",
    "app.on('opened', lambda app, world: (imgui.begin('Other'), 1 / 0))": "ZeroDivisionError",
    "imgui.begin('Other'), 1 / 0": "ZeroDivisionError",
    "app.on('changed', print)": "opened, edited",
}


def test_each_fault_switches_the_plugin_off_and_changes_nothing(write, drive, world):
    editor = drive(world, at=[HOME], expect_errors=True)
    app, objects, style = editor.app, world.objects(), imgui.get_style()
    entries, colour = list(app.ledger.entries), tuple(style.color_(0))
    for source, cause in FAULTS.items():
        app.notices.clear()
        write("home/plugins/mine.py", PRELUDE + source)
        editor.settle()
        (plugin,) = app.state(Plugins).known
        if "tool(" in source or "keys=" in source:
            editor.keys("O")
            editor.click(editor.tile(3232, 3230))
        editor.settle()
        assert not plugin.running and cause in plugin.failure and editor.shows(plugin.failure), source
        assert any("plugin mine" in notice.text for notice in app.notices), source
        assert not any("went wrong" in notice.text for notice in app.notices), source
        assert app.ledger.entries == entries and not world.store.editing, source
        assert (editor.history, world.heights[0, 3230, 3230], world.objects()) == ([], 400, objects), source
        assert (style.alpha, tuple(style.color_(0))) == (1, colour), source
        assert not imgui.internal.get_top_most_popup_modal(), source
    editor.keys("2")
    editor.drag(editor.tile(3232, 3230), editor.tile(3234, 3230))
    assert editor.history == ["Raise ground"]


def test_a_refusal_leaves_the_plugin_on_and_a_failing_system_does_not_cost_a_frame(write, drive, world):
    source = "tool(app, press=lambda self, app, pointer: app.world.place(0, 1, 1))"
    editor = drive(world, at=[HOME], plugins=[write("mine.py", PRELUDE + source)], expect_errors=True)
    editor.keys("O")
    for _ in range(3):
        editor.click(editor.tile(3232, 3230))
    assert editor.tool.name == "Bad" and [notice.level for notice in editor.app.notices] == ["error"]

    write("mine.py", PRELUDE + "system(app, process=lambda self, dt: 1 / 0)")
    editor.step()
    assert editor.shows("switched off") and editor.shows("Inspector")


def test_imgui_may_be_called_at_the_start_and_under_render(write, drive, world):
    drawing = "system(app, 'ui', process=lambda self, dt: (imgui.begin('Own'), imgui.text('Hi'), imgui.end()))"
    command = "render", world.path, "-o", "out.png", "--size", "32x32", "--at", HOME
    assert run_apart(*command, "--plugin", write("hud.py", PRELUDE + drawing), folder=".") == (0, "", "")
    early = write("early.py", PRELUDE + "imgui.begin('Early')")
    assert drive(world, at=[HOME], plugins=[early]).shows("Inspector")
    for command in (("info", world.path, "--at", HOME), ("run", write("nothing.py", ""), world.path)):
        assert run_apart(*command, "--plugin", early, folder=".")[::2] == (0, "")
