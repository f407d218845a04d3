from dataclasses import replace

import numpy as np
import pytest

from support.building_site import new_site
from support.tiny_world import HOME, WALL
from tilewright.editor.markers.drawing import COLOURS
from tilewright.editor.walking.reach import Reach
from tilewright.engine import Spawned


def wait(editor, seconds):
    editor.step(round(seconds / 0.2), 0.2)


def outlines_a_trigger(editor):
    orange = np.multiply(COLOURS["trigger"][:3], 255)
    return (np.abs(editor.screenshot() - orange).max(2) < 4).any()


def test_walking_under_a_roof_up_a_ladder_and_back_to_editing(drive, opened, tiny):
    up, down = (tiny.box_object(actions=(action,)) for action in ("Climb-up", "Climb-down"))
    tiny.place(WALL, 3233, 3232, shape=0)
    tiny.place(up, 3235, 3234)
    tiny.place(down, 3235, 3234, plane=1)
    tiny.terrains[HOME].flags[0, 33:36, 32:34] = 4
    with (world := opened(tiny)).edit("Mark"):
        world.markers.add("trigger", (3233, 3232, 0), name="Porch")
    editor = drive(world, at=[HOME])
    editor.keys("2")
    editor.move(editor.tile(3232, 3232))
    assert outlines_a_trigger(editor)
    camera, shot = replace(editor.document.camera), editor.document.view.shot
    editor.keys("F5")
    player = editor.tool.walk.player
    assert (player.cell, shot.plane_limit > 2) == ((0, 3232, 3232), True)
    assert not editor.shows("Porch") and not outlines_a_trigger(editor)
    editor.click(editor.tile(3233, 3232))
    assert [player.cell, *player.route] == [(0, 3232, 3231), (0, 3233, 3231), (0, 3233, 3232)]
    wait(editor, 1)
    assert (player.moving, shot.plane_limit) == (False, 0) and editor.shows("In Porch")
    editor.click(editor.tile(3235, 3234, above=0.5))
    wait(editor, 1)
    assert player.cell[0] == editor.document.plane == 1
    editor.keys("Esc")
    assert (editor.document.camera, editor.document.plane, editor.tool.name) == (camera, 0, "Sculpt")
    assert shot.plane_limit > 2
    assert editor.history == ["Mark"] and not editor.world.query(Spawned)


def test_walking_a_block_map_and_seeing_how_far_one_gets(drive, tmp_path):
    world = new_site(tmp_path / "site")
    with world.edit("Yard"):
        world.tiles[:, 0, :] = world.tiles[:, 1:3, 4] = "stone"
    editor = drive(world)
    editor.document.camera.eye = 6, 12, 16
    editor.document.camera.look_at((6, 0, 6))
    editor.settle()
    near, far = (editor.project((6.5, 1, z)) for z in (7.5, 0.5))
    editor.move(near)
    before = editor.screenshot().astype(int)
    editor.keys("F6")
    while editor.document.state(Reach).work:
        editor.step()
    changed = np.abs(editor.screenshot() - before).max(2) > 20
    assert changed[int(near[1]) + 9, int(near[0]) + 20] and not changed[int(far[1]), int(far[0])]
    editor.move((near[0] + 1, near[1]))
    assert editor.document.view.hovered  # the colour does not hide what is under it from tools

    editor.keys("F6", "F5", "V")
    walker = editor.tool.walk.walker
    with editor.holding("W"):
        wait(editor, 1)
    assert walker.feet == pytest.approx((6.5, 1, 5.28), abs=0.02)
    assert editor.document.camera.eye == pytest.approx((6.5, 2.34, 5.28), abs=0.02)
    with editor.holding("Space"):
        editor.step(1, 0.2)
    assert walker.feet[1] > 1.9
    editor.keys("3")  # any other tool ends it too
    assert (editor.document.camera.eye, editor.history) == ((6, 12, 16), ["Yard"])
    assert not world.query(Spawned)

    editor.move((near[0], editor.project((6, 0, 6))[1] - 200))
    editor.keys("F5")
    assert editor.tool.name != "Walk" and "no ground there" in editor.app.notices[-1].text
