"""Menus, layout, window sizes and plugins that fail."""

import pytest
from imgui_bundle import imgui
from pyglet.event import EventDispatcher
from pyglet.window import key

from support.tiny_world import HOME
from tilewright.editor.settings import load_settings, settings_file
from tilewright.editor.shell.sizing import SMALLEST

FAILING = """
import esper
from tilewright.editor import Tool

def fail(*_):
    raise ValueError("no luck")

class Broken(esper.Processor):
    def process(self, dt):
        fail()

class Hammer(Tool):
    name, key = "Hammer", "9"

    def press(self, app, pointer):
        app.world.heights[0, 3230, 3230] = 800
        fail()

def register(app):
    {}
"""


def dock_of(title):
    return imgui.internal.find_window_by_name(title).dock_id


def write_plugin(folder, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "mine.py").write_text(text)
    return str(folder / "mine.py")


def test_esc_closes_a_menu_or_a_drop_down_and_nothing_else(editor):
    editor.click(editor.tile(3236, 3226))
    for opener, item in (("File", "Quit"), ("Its rotation", "180°")):
        editor.click(opener)
        assert editor.shows(item)
        editor.keys("Esc")
        assert not editor.shows(item) and editor.document.selection


def test_a_shortcut_counts_when_ctrl_comes_up_within_the_same_frame(editor):
    editor.send("on_key_press", key.LCTRL, 0)
    EventDispatcher.dispatch_event(editor.window, "on_key_press", key.O, key.MOD_CTRL)
    editor.send("on_key_release", key.LCTRL, key.MOD_CTRL)
    assert editor.dialog == "Open"


def test_side_panels_give_way_as_the_window_narrows_and_grow_back(editor, monkeypatch):
    for width, side in ((1400, 280), (800, 200), (1200, 280)):
        monkeypatch.setattr(editor.window, "get_framebuffer_size", lambda width=width: (width, 600))
        editor.settle()
        picture = editor.find("world")
        assert (picture.low[0], width - picture.high[0]) == pytest.approx((side, side), abs=5)


def test_f1_lists_every_key_and_holds_the_others_back(editor):
    editor.keys("F1", "2")
    named = [action.label_for("osrs").rstrip(".") for action in editor.app.actions_for_world() if action.keys]
    assert all(map(editor.shows, [*named, "Alt+drag", "Eyedropper"])) and editor.tool.name == "Select"
    editor.keys("Esc")
    assert editor.dialog is None


def test_the_layout_is_remembered_and_can_be_reset(drive, editor):
    path, home = editor.world.path, editor.find("History").low
    x, y = editor.find("History").point(0.3)
    editor.drag((x, y), (x - 40, y - 60), (450, 250), (420, 230))
    floating = editor.find("History").low
    assert dock_of("History") == 0
    editor.menu("Window", "Model")
    editor.shell.remember()
    assert load_settings()[0].window == (1000, 600)

    editor = drive(path, at=[HOME])
    assert editor.find("History").low == floating and not editor.shows("Model")
    editor.menu("Window", "Reset layout")
    assert editor.find("History").low == home and editor.shows("Model")


def test_a_new_panel_joins_a_remembered_layout(drive, editor, tmp_path):
    path = editor.world.path
    editor.shell.remember()
    plugin = write_plugin(tmp_path, "def register(app): app.add_panel('Notes', lambda app: None, dock='left')")
    drive(path, at=[HOME], plugins=[plugin])
    assert dock_of("Notes") == dock_of("Objects") != 0


def test_unreadable_settings_are_set_aside(drive):
    settings_file().parent.mkdir()
    settings_file().write_text('{"window": "large"}')
    settings, warning = load_settings()
    assert settings.window == (1440, 900) and "settings.unreadable.json" in warning
    assert settings_file().with_name("settings.unreadable.json").read_text() == '{"window": "large"}'


def test_nothing_is_cut_off_in_the_smallest_window(drive, world):
    editor = drive(world, at=[HOME], size=(800, 480))
    editor.click(editor.tile(3236, 3226))
    editor.click("Oak")
    for chord in ("1", "2", "4", "I", "Ctrl+Shift+S"):
        editor.keys(chord)
        assert [item.name for item in editor.seen.items if not item.whole] == []
    assert editor.find("Cancel").high[1] < 480


def test_at_twice_the_scale_the_picture_has_every_pixel_and_clicks_land(drive, world, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_SCALE", "2")
    editor = drive(world, at=[HOME], size=(1600, 960))
    picture = editor.find("world")
    assert editor.document.view.size[0] == 2 * (picture.high[0] - picture.low[0])
    editor.click(editor.tile(3236, 3226))
    assert editor.document.selection.tile == (0, 3236, 3226)
    x, y = editor.tile(3226, 3226)
    red, green, blue = editor.screenshot()[round(2 * y), round(2 * x)]
    assert green > red > blue  # the grass


@pytest.mark.parametrize(
    ("registration", "chord", "message"),
    [
        ("app.add_system(Broken())", "X", "switched off"),
        ("app.add_panel('Bad', fail, dock='left'); app.panels['Bad'].wants_focus = True", "X", "switched off"),
        ("app.add_action('Bad', fail, keys='B')", "B", "switched off"),
        ("app.add_tool(Hammer())", "9", "switched off"),
        ("fail()", "X", "did not load"),
    ],
)
def test_a_failing_plugin_is_named_and_work_goes_on(drive, world, tmp_path, registration, chord, message):
    write_plugin(tmp_path / "home" / "plugins", FAILING.format(registration))
    editor = drive(world, at=[HOME], expect_errors=True)
    editor.keys(chord)
    editor.click(editor.tile(3236, 3226))
    assert editor.shows(message) and editor.shows("no luck") and editor.shows("mine.py, line 6")
    assert world.heights[0, 3230, 3230] == 400
    editor.keys("2")
    editor.drag(editor.tile(3236, 3226), editor.tile(3238, 3226))
    assert editor.history == ["Raise ground"]


@pytest.mark.parametrize("size", [SMALLEST, (800, 600)])
def test_no_menu_scrolls_in_a_low_window(drive, world, size):
    editor = drive(world, at=[HOME], size=size)
    editor.click("File")
    for menu in ("File", "Edit", "View", "Tools", "Window"):
        if menu != "File":
            editor.move(menu)
        popup = imgui.get_current_context().open_popup_stack[0].window
        assert popup.scroll_max.y == 0 and popup.size.y > 100, menu
