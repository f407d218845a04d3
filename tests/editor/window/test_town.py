"""A town from nothing, by mouse and keys: on an island in a cache, and on a block map."""

import math
from itertools import product

import numpy as np
import pytest

from support.block_maps import contents
from support.building_site import Site
from support.real_data import writable_copy
from support.tiny_world import state
from support.village import reachable, tiles_of
from tilewright.editor import camera_moves
from tilewright.editor.demo import write_demo
from tilewright.editor.world_map.large_map import LargeMap
from tilewright.engine import create_world, open_world
from tilewright.engine.world.box import Box

BLOCKED, BRIDGE = 1, 2
CASTLE, INN = (3203, 3206, 3220, 3232), (3226, 3232, 3240, 3244)


def look_at(editor, west, south, east, north):
    editor.document.camera.pitch = 1.2
    camera_moves.look_at_box(editor.document, Box((0, west, south), (1, east, north)))
    editor.settle()


def create_island(editor):
    """On the free place of the world map that is nearest to the start. Gives its south-west corner."""
    free = set(product(range(45, 56), repeat=2)) - {divmod(region, 256) for region in editor.world.regions}
    x, y = (64 * each for each in min(sorted(free), key=lambda place: math.dist(place, (50, 50))))
    editor.keys("Shift+M")
    editor.click(editor.document.state(LargeMap).lens.point(x + 32, y + 32))
    editor.menu("Sea and a beach", "Create")
    editor.click(editor.document.state(LargeMap).lens.point(x + 32, y + 32))
    look_at(editor, x + 4, y + 4, x + 60, y + 60)
    return x, y


@pytest.mark.parametrize(
    ("cache", "landmark", "house", "npc"), [("demo", INN, (3210, 3231), None), ("rev1", CASTLE, (3231, 3238), 1)]
)
def test_a_town_on_a_new_island(drive, tmp_path, cache, landmark, house, npc):
    folder = tmp_path / "cache"
    write_demo("osrs", folder) if cache == "demo" else writable_copy(cache, folder)
    editor = drive(folder, at=[12850], size=(1100, 640))
    world, (west, south, east, north) = editor.world, landmark

    look_at(editor, *landmark)
    editor.drag(editor.tile(west, south), editor.tile(east - 1, north - 1))
    copied, storeys = world.objects(box=landmark), np.diff(world.heights[:, west:east, south:north], axis=0)
    editor.keys("Ctrl+C", "Esc", "6")
    look_at(editor, house[0] - 8, house[1] - 8, house[0] + 8, house[1] + 8)
    with editor.holding("Ctrl"):
        editor.click(editor.tile(*house))
    editor.keys("1")

    x, y = create_island(editor)

    def at(east, north):
        return editor.tile(x + east, y + north)

    editor.keys("2")
    editor.press(at(46, 46))
    editor.step(4, 0.1)
    editor.release()
    editor.keys("5")
    editor.click("River")
    for point in [(43, 42), (41, 30), (44, 18), (42, 4)]:
        editor.click(at(*point))
    editor.keys("Enter")
    editor.click("Road")
    for point in [(12, 26), (30, 27), (42, 26), (54, 27)]:
        editor.click(at(*point))
    editor.keys("Enter")

    editor.keys("Ctrl+V", "R")
    editor.click(at(25.2, 39.2))
    editor.keys("Esc", "6")
    rooms = [(14, 16, 20, 22), (23, 15, 28, 22), (31, 14, 37, 20)]
    for left, bottom, right, top in rooms:
        editor.drag(at(left, bottom), at(right - 1, top - 1))
    editor.keys("7")
    editor.drag(at(50, 16), at(51, 34), at(48, 48))
    editor.keys("0")
    editor.click(at(25, 26))
    editor.keys("Esc")
    editor.click("NPC")
    editor.type("1")
    editor.keys("Enter")
    editor.click(at(33, 27))
    editor.keys("Ctrl+S")
    steps = ["Raise ground", "Lay river", "Lay road", "Paste", *["Build house"] * 3, "Scatter"]
    assert editor.history[1:-2] == steps and not world.modified

    island = x, y, x + 64, y + 64
    with open_world(folder) as saved:
        assert state(saved, island) == state(world, island)
        assert sorted((each.at, each.npc) for each in saved.markers) == [
            ((x + 25, y + 26, 0), None),
            ((x + 33, y + 27, 0), npc),
        ]
        assert (
            saved.flags[0, x, y] == saved.flags[0, x + 43, y + 18] == BLOCKED
            and saved.flags[1, x + 41, y + 26] == BRIDGE
        )
        assert not saved.collision[0, x + 14 : x + 52, y + 26].any(), "the road can be walked from end to end"

        # A quarter turn clockwise takes the west side to the north.
        width, length = north - south, east - west
        left, bottom = x + 25 - (width - 1) // 2, y + 39 - (length - 1) // 2
        pasted = saved.objects(box=(left, bottom, left + width, bottom + length))
        assert walls(pasted) == sorted(
            (id_, left + north_ - south, bottom + east - 1 - east_, plane, (turn + 1) % 4)
            for id_, east_, north_, plane, turn in walls(copied)
        )
        assert len({each.plane for each in pasted}) > 2
        heights = saved.heights[:, left : left + width, bottom + 1 : bottom + length + 1]
        assert (np.diff(heights, axis=0) == storeys.transpose(0, 2, 1)[:, :, ::-1]).all()

        for room in np.add(rooms, (x, y, x, y)).tolist():
            assert reachable(saved, (room[0] + 1, room[1] + 1), reach=10) == tiles_of(room)
        wood = saved.objects(box=(x + 44, y, x + 64, y + 64))
        assert len(wood) > 10 and all(saved.overlays[0, tree.x, tree.y] == -1 for tree in wood)


def walls(objects):
    return sorted((each.id, each.x, each.y, each.plane, each.rotation) for each in objects if each.shape == 0)


def test_a_town_on_a_new_block_map(drive, tmp_path):
    site = Site(drive(create_world(tmp_path / "town.map.json", size=(40, 16, 40)), size=(1100, 640)))
    site.look((20, 52, 42), (20, 0, 20))

    def shape(mode, tile, *corners, height=0):
        site.hold(tile, "5")
        site.click(mode)
        site.sweep(*corners)
        if height:
            site.hover(np.add(corners[-1], (0, height - 0.5, 0)))
        site.click()

    def path(kind, tile, *points):
        site.hold(tile, "K")
        site.click(kind)
        for point in points:
            site.tap(point)
        site.keys("Enter")

    shape("Box", "water", (0.5, 0, 0.5), (39.5, 0, 39.5))
    shape("Box", "grass", (3.5, 1, 3.5), (36.5, 1, 36.5))
    site.hold("grass", "U")
    site.press(site.project((31.5, 2, 9.5)))
    site.step(4, 0.1)
    site.release()
    path("River", "water", (27.5, 2, 16.5), (27.5, 2, 26.5), (28.5, 2, 35.5))
    path("Road", "cobbles", (6.5, 2, 21.5), (22.5, 2, 21.5))
    site.hold("planks")
    site.sweep((23.5, 2, 21.5), (31.5, 2, 21.5))
    shape("Hollow", "bricks", (6.5, 2, 15.5), (10.5, 2, 12.5), height=4)
    house = site.cells("bricks")
    site.keys("1")
    site.sweep((5.5, 2, 16.5), (11.5, 2, 8.5))
    site.keys("Ctrl+C", "Ctrl+V", "R")
    with site.holding("Ctrl"):
        site.tap((18.5, 2, 12.5))
        site.tap((9.5, 2, 29.5))
    site.keys("Esc", "0")
    site.tap((14.5, 2, 21.5))
    site.keys("9")
    site.sweep((18.5, 2, 29.5), (20.5, 2, 31.5))
    site.keys("Ctrl+S")

    with open_world(site.world.path) as saved:
        assert contents(saved) == contents(site.world) and [each.at for each in saved.markers] == [(14, 2, 21)]
    ground = set(site.cells("grass"))
    assert (31, 2, 9) in ground and (27, 0, 21) in site.cells("water") and (27, 1, 21) not in ground
    assert {(x, 1, 21) for x in range(6, 23)} <= set(site.cells("cobbles"))
    assert site.cells("planks") == [(x, 2, 21) for x in range(23, 32)]
    bricks = np.array(site.cells("bricks"))
    turned = bricks[bricks[:, 0] > 13]
    assert len(bricks) == 3 * len(house) and np.ptp(turned, 0).tolist() == np.ptp(house, 0)[::-1].tolist()
    assert site.cells("tree") and min(y for _, y, _ in site.cells("tree")) == 2
