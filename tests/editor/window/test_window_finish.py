"""What a user notices only over a whole job: the order of menus, a steady viewport, coming back to one's work."""

from dataclasses import replace

import pytest
from imgui_bundle import imgui

from support.tiny_cache import TinyCache
from tilewright.editor import camera_moves
from tilewright.editor.settings import load_settings
from tilewright.editor.shell.bars import ONE_LINE, ToolBar
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.toolbox import Toolbox
from tilewright.engine import create_world


def flat_cache(folder):
    tiny = TinyCache()
    tiny.region(12850, 80)
    return tiny.write(folder)


def test_choosing_a_tool_never_moves_the_viewport(drive, tmp_path):
    editor = drive(flat_cache(tmp_path / "cache"), size=(1000, 480))
    editor.document.view.shot.camera.pitch = -1  # at the sky, which is quick to draw
    toolbox, corners, widths = editor.app.state(Toolbox), set(), {}
    for tool in toolbox.tools(editor.app):
        editor.app.later(lambda tool=tool: toolbox.choose(editor.app, tool))
        editor.settle()
        corners.add(editor.app.state(Viewport).corner)
        widths[tool.name] = editor.app.state(ToolBar).width
    assert len(corners) == 1 and max(widths.values()) <= ONE_LINE


def test_menus_are_in_order(drive, tmp_path):
    editor = drive(flat_cache(tmp_path / "cache"), size=(800, 480))

    def rows(menu):
        editor.click(menu)
        items = [item for item in editor.seen.items if item.in_popup]
        editor.keys("Esc")
        return [item.name for item in items], all(item.in_view for item in items)

    numbered = ["Select", "Sculpt", "Paint", "Place", "Path", "Build", "Scatter", "Stamp", "Markers"]
    assert rows("Tools")[0][:9] == numbered
    assert rows("Window")[0][:3] == ["Floors", "History", "Inspector"]
    files, fits = rows("File")
    assert fits and files[-6:] == ["Import...", "Export...", "Ship to a server...", "Ship again", "Close", "Quit"]
    edits, fits = rows("Edit")
    assert fits and edits[3:6] == ["Cut", "Copy", "Paste"]


def test_a_block_map_speaks_of_levels_and_leaves_the_viewport_most_of_its_room(drive, tmp_path):
    with create_world(tmp_path / "Crypt.map.json", size=(8, 8, 8)) as world:
        with world.edit("Floor"):
            world.tiles[:, 0, :] = "stone"
        assert [world.describer.tile_details((1, y, 1)).count("sky") for y in (0, 1)] == [0, 1]
        editor = drive(world, size=(1280, 720))
        assert editor.find("Crypt")
        editor.menu("View", "Level up")
        height = editor.app.state(Viewport).size[1]
        editor.keys("Ctrl+J")
        assert editor.document.plane == 1 and 0.7 * height < editor.app.state(Viewport).size[1] < height


def test_a_tall_dialog_shows_its_buttons_in_the_smallest_window(drive, tmp_path):
    editor = drive(flat_cache(tmp_path / "cache"), size=(800, 480))
    editor.menu("File", "Ship to a server...")
    editor.step(3)
    dialog = imgui.internal.find_window_by_name("##dialog Ship to a server")
    assert editor.find("Ship").high[1] < dialog.pos.y + dialog.size.y <= 480


@pytest.mark.parametrize("top_down", [False, True])
def test_a_world_opens_where_it_was_left(drive, tmp_path, top_down):
    first, second = flat_cache(tmp_path / "first"), flat_cache(tmp_path / "second")
    editor = drive(first, size=(800, 480))
    editor.drop(second)
    camera_moves.go_to(editor.document, (3205, 3260))
    editor.keys("PageUp", *"T" * top_down)
    left = replace(editor.document.camera)
    editor.keys("Ctrl+W")
    assert load_settings()[0].recent[0].view.eye == left.eye
    editor.drop(second)
    assert editor.document.camera == left and editor.document.plane == 1
