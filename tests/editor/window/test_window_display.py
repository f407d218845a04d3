"""The Display popover, its menu items and keys, the frame times and screenshots, in the real window."""

import math

import esper
import numpy as np
import pytest
from imgui_bundle import imgui
from PIL import Image

from support.dungeon import write_dungeon
from support.tiny_world import HOME
from tilewright.editor.settings import load_settings, settings_file
from tilewright.engine.world.sight import PLAIN, Category, Overlay


def sight(editor):
    return editor.document.view.shot.sight


def test_keys_menus_and_the_popover_agree(editor):
    assert sight(editor) is PLAIN
    editor.keys("G", "Shift+H")
    editor.menu("View", "Overlays", "Heights")
    editor.menu("View", "Show", "Plane 2")
    editor.menu("View", "Display options...")
    editor.menu("Collision", "Trees", "Anti-aliasing")
    assert sight(editor).overlays == Overlay.GRID | Overlay.HEIGHTS | Overlay.COLLISION
    assert (sight(editor).hidden_planes, sight(editor).hidden_categories) == ({2}, {Category.ROOFS, Category.TREES})
    assert sight(editor).anti_aliasing
    editor.click("Reset all")
    assert sight(editor) is PLAIN


def test_the_look_is_remembered_for_both_kinds_and_hiding_is_not(editor, drive, tmp_path):
    editor.keys("C", "PageUp", "Shift+H")
    assert sight(editor).plane == 1
    editor.menu("View", "Display options...")
    editor.click(editor.find("fog_distance").point(0.01))
    editor.click(editor.find("Brightness").point(0.99))
    editor.shell.remember()
    write_dungeon(tmp_path / "level")
    seen = sight(drive(tmp_path / "level"))
    assert (seen.fog_distance, seen.draw_distance, seen.brightness) == (16, math.inf, 2)
    assert not (seen.overlays or seen.hidden_categories)


def test_settings_out_of_range_are_set_aside(editor):
    editor.shell.remember()
    settings_file().write_text('{"display": {"brightness": 0}}', encoding="utf-8")
    settings, warning = load_settings()
    assert settings.display.brightness == 1 and "brightness" in warning


def test_a_marker_is_selected_and_deleted(tiny, opened, drive):
    tiny.place(sound := tiny.object(), 3234, 3226, shape=22)
    editor = drive(opened(tiny), at=[HOME])
    marker = editor.tile(3234, 3226, above=0.35)
    editor.click(marker)
    assert not len(editor.document.selected_rows())
    editor.keys("V")
    editor.click(marker)
    editor.keys("Delete")
    assert not editor.world.objects(id=sound)
    editor.click(marker)
    assert editor.document.selection.tile
    editor.keys("Ctrl+Z")
    editor.click(marker)
    assert editor.document.selected_rows()["id"].tolist() == [sound]


def test_the_legend_and_the_heights_by_the_cursor(editor, monkeypatch):
    written = []
    monkeypatch.setattr(imgui.ImDrawList, "add_text", lambda *args, **_: written.append(args[-1]))
    editor.menu("View", "Overlays", "Heights")
    editor.keys("C", "Shift+H")
    editor.move(editor.tile(3234, 3226))
    assert {"400", "Heights, plane 0", "Blocked floor", "Hidden", "Roofs"} <= set(written)


@pytest.mark.parametrize("size", [(800, 480), (1280, 720)])
def test_the_popover_fits_the_window(world, drive, size):
    editor = drive(world, at=[HOME], size=size)
    editor.menu("View", "Display options...")
    for name in ("Tile grid", "Ground decorations", "Anti-aliasing", "Reset all"):
        if name == "Anti-aliasing":
            editor.scroll(-10, "Ground")  # which the smallest window needs
        assert all(0 < at < side for at, side in zip(editor.find(name).point(), size, strict=True))


def test_systems_are_listed_in_order_and_can_be_paused(editor):
    class Fireflies(esper.Processor):
        frames = 0

        def process(self, dt):
            self.frames += 1

    editor.app.add_system(system := Fireflies(), "input")
    editor.menu("Window", "Systems")
    before = system.frames
    editor.step(3)
    assert system.frames == before + 3
    assert all(map(editor.shows, ("Draw calls", "Triangles", "Memory")))
    order = ["input", "Input", "Fireflies", "tools", "render", "Render", "ui", "Interface"]
    assert [text for text in editor.seen.texts if text in order] == order

    editor.click("Run Fireflies")
    before = system.frames
    editor.click("Run Input")  # which must go on
    assert (system.frames, editor.app.paused) == (before, [system])
    editor.click("Run Fireflies")
    assert system.frames > before


def test_screenshots_take_unused_names_and_leave_out_the_highlight(editor, tmp_path):
    editor.keys("G")
    expected = editor.document.view.picture.read_colours()
    editor.move(editor.tile(3230, 3230, above=0.5))
    editor.keys("F12", "F12")
    files = list((tmp_path / "home" / "Pictures").iterdir())
    assert len(files) == 2
    assert all(any(str(file) in notice.text for notice in editor.app.notices) for file in files)
    assert np.array_equal(np.asarray(Image.open(files[0])), expected)


def test_a_screenshot_that_cannot_be_saved_says_why(editor, tmp_path):
    (tmp_path / "home").mkdir(exist_ok=True)
    (tmp_path / "home" / "Pictures").touch()
    editor.keys("F12")
    assert "for screenshots" in editor.app.notices[-1].text
