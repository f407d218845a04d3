"""The view from straight above. The region is level at height 400, with a flag on tile 3230, 3230."""

from contextlib import nullcontext

import numpy as np
import pytest

from support.building_site import Site, new_site
from support.tiny_world import FLAG, rows
from tilewright.editor.shell.viewport import Viewport
from tilewright.engine.camera import Camera
from tilewright.engine.world.box import Box
from tilewright.systems.picking import point_under_cursor

HERE = (3240, 3224)


@pytest.fixture
def above(editor):
    editor.keys("T")
    return editor


@pytest.fixture
def site(drive, tmp_path):
    site = Site(drive(new_site(tmp_path / "site"), size=(1000, 560)))
    site.click("Top-down view (T)")
    return site


def tile_size(editor, x=3232, y=3232):
    """Across and down, in points."""
    return np.abs(np.subtract(editor.tile(x, y), editor.tile(x + 1, y + 1)))


@pytest.mark.parametrize("pixel", [(0, 0), (37.5, 181), (300, 200)])
def test_parallel_rays_projection_and_the_matrix_agree(pixel):
    camera, size = Camera((3200.0, 20.0, -3200.0), 0.7, 0.5, extent=(9, 6)), (300, 200)
    point = camera.ray_origin(pixel, size) + camera.ray(pixel, size) * 25
    places, depths = camera.project(point[None], size)
    assert (*places[0], depths[0]) == pytest.approx((*pixel, 25), abs=1e-6)
    x, y, _, w = np.append(camera.axes() @ (point - camera.eye), 1) @ camera.projection(1.5, 1)
    assert ((x / w + 1) * 150, (1 - y / w) * 100) == pytest.approx(pixel, abs=1e-6)


def test_switching_keeps_the_middle_and_comes_back_to_the_same_view(editor):
    camera, middle = editor.document.camera, editor.find("world").point()
    eye, pitch, across = camera.eye, camera.pitch, tile_size(editor)[0]
    editor.keys("T")
    assert editor.project((3232, 0, -3232)) == pytest.approx(middle, abs=2)
    assert editor.tile(*HERE, above=9) == pytest.approx(editor.tile(*HERE))
    assert tile_size(editor) == pytest.approx([across] * 2, rel=0.05)
    editor.keys("T")
    assert camera.extent is None and (*camera.eye, camera.pitch) == pytest.approx((*eye, pitch), abs=0.1)


def test_coming_from_a_look_at_the_sky_it_returns_above_the_ground(editor):
    editor.document.camera.pitch = -1
    editor.settle()
    editor.keys("T", "T")
    assert editor.document.camera.pitch > 0 and editor.document.camera.eye[1] > 400 / 128 + 5


def test_the_point_under_the_cursor_has_its_height(above):
    above.move(above.tile(3230, 3230))
    assert point_under_cursor(above.document.view) == pytest.approx((3230.5, 400 / 128 + 1, -3230.5), abs=0.1)


def test_tools_work_where_the_cursor_is(above):
    above.click(above.tile(*HERE))
    assert above.document.selection.tile == (0, *HERE)
    above.keys("I")
    above.click(above.tile(3230, 3230))
    above.click(above.tile(*HERE))
    assert [row[1:3] for row in rows(above.world.objects(id=FLAG))] == [(3230, 3230), HERE]
    above.keys("2")
    above.click(above.tile(3222, 3240))
    rise = above.world.heights[0, 3200:3264, 3200:3264] - 400
    centre = [(rise.sum(1 - axis) * np.arange(3200, 3264)).sum() / rise.sum() for axis in range(2)]
    assert centre == pytest.approx((3222.5, 3240.5), abs=0.25)


@pytest.mark.parametrize(("button", "held"), [("middle", None), ("right", None), ("left", "Alt"), ("left", "Space")])
def test_every_camera_drag_pans(above, button, held):
    start = np.round(above.tile(*HERE))
    with above.holding(held) if held else nullcontext():
        above.drag(start, start - (60, 40), button=button)
    assert above.tile(*HERE) == pytest.approx(start - (60, 40), abs=1) and above.document.camera.yaw == 0


def test_the_wheel_zooms_to_the_cursor(above):
    at, size = above.tile(*HERE), tile_size(above)
    above.scroll(3, at)
    assert above.tile(*HERE) == pytest.approx(at, abs=2) and tile_size(above) == pytest.approx(size / 0.85**3)


def test_keys_slide_and_zoom(above):
    camera = above.document.camera
    ways = {"W": (0, 0, -1), "Up": (0, 0, -1), "S": (0, 0, 1), "A": (-1, 0, 0), "Right": (1, 0, 0), "Q": (0, 0, 0)}
    for name, way in ways.items():
        eye, extent = camera.eye, camera.extent
        above.keys(name)
        assert np.sign(np.subtract(camera.eye, eye).round(6)).tolist() == list(way)
        assert camera.extent < extent if name == "Q" else camera.extent == pytest.approx(extent)


def test_f_frames_the_block_or_the_selection(above):
    above.keys("F")
    assert min(above.app.state(Viewport).size) == pytest.approx(64 * tile_size(above)[0])
    above.click(above.tile(*HERE))
    above.keys("F")
    assert above.tile(*HERE) == pytest.approx(above.find("world").point(), abs=1)
    assert tile_size(above, *HERE)[0] > 50


def test_tiles_stay_square_when_the_viewport_changes_shape(above):
    before = above.app.state(Viewport).size
    for panel in above.app.panels.values():
        panel.open = False
    above.settle()
    across, down = tile_size(above)
    assert above.app.state(Viewport).size[0] > before[0] and across == pytest.approx(down)


def test_blocks_are_placed_on_the_floor_and_on_each_other(site):
    site.hold("stone")
    site.sweep((2.5, 0, 8.5), (4.5, 0, 8.5))
    site.tap((2.5, 1, 8.5))
    assert site.cells("stone") == [(2, 0, 8), (2, 1, 8), (3, 0, 8), (4, 0, 8)]


@pytest.mark.parametrize("notches", [0, -3])
def test_a_box_is_dragged_resized_and_moved(site, notches):
    site.put("stone", (3, 0, 4))
    site.scroll(notches, "world")
    site.sweep((6.5, 0, 7.5), (3.5, 0, 4.5))
    assert site.document.selection.box == Box((3, 0, 4), (7, 1, 8))
    site.sweep((7, 0.5, 6), (9, 0.5, 6))
    site.sweep((6, 1, 6), (6, 1, 4))  # up the screen is up
    assert site.document.selection.box == Box((3, 0, 4), (9, 3, 8))
    site.sweep((3.5, 1, 4.5), (4.5, 1, 6.5))
    assert site.cells("stone") == [(4, 0, 6)]
