from itertools import product

import numpy as np
import pytest

from support.building_site import Site
from support.tilemap_data import sample
from tilewright.editor.blocks.building.forms import extents_of
from tilewright.engine import create_world
from tilewright.engine.blocks.tileset import add_kit


def floored(site):
    site.put("floor", *product(range(3, 8), [0], range(3, 8)))
    site.look(eye=(5.5, 8, 12), at=(5.5, 0, 5.5))


def test_walls_take_the_nearest_edge_once_and_a_door_takes_a_walls_place(site):
    floored(site)
    site.hold("wall")
    for point in ((4.5, 0.05, 3.2), (3.1, 0.05, 5.5), (4.5, 0.5, 3.1)):
        site.tap(point)
    assert site.spots("wall") == [(3, 0.5, 5.5), (4.5, 0.5, 3)]
    assert sorted(each.rotation % 2 for each in site.world.objects()) == [0, 1]
    site.tap((4.5, 1, 3))
    assert (4.5, 1.5, 3) in site.spots("wall")
    site.hold("door")
    site.tap((4.5, 0.5, 3.1))
    assert site.spots("door") == [(4.5, 0.5, 3)] and len(site.spots("wall")) == 2
    assert len(site.cells("floor")) == 25


def test_a_drag_lays_a_straight_run_that_joins_the_floors_cells(site):
    floored(site)
    site.hold("wall")
    site.sweep((2.95, 0, 2.9), (8.05, 0, 3.4))
    assert site.spots("wall") == [(x + 0.5, 0.5, 3) for x in range(3, 8)]
    assert {each.z for each in site.world.objects()} == {3} and site.history[1:] == ["Place wall"]
    site.sweep((7.9, 1, 3), (7.9, 1, 5.9))
    site.sweep((3.5, 1, 3), (4.5, 1, 3))
    added = set(site.spots("wall")) - {(x + 0.5, 0.5, 3) for x in range(3, 8)}
    assert added == {(8, 0.5, 3.5), (8, 0.5, 4.5), (8, 0.5, 5.5), (3.5, 1.5, 3), (4.5, 1.5, 3)}


def test_a_box_of_walls_is_a_room_that_holds_a_fill(site):
    site.hold("wall", "5")
    site.sweep((3.5, 0, 3.5), (6.5, 0, 7.5))
    site.click()
    assert len(site.spots("wall")) == 2 * (4 + 5) and site.history[-1] == "Walls of wall"
    site.hold("floor", "6")
    site.tap((4.5, 0, 4.5))
    assert site.cells("floor") == list(product(range(3, 7), [0], range(3, 8)))


def test_a_torch_sticks_to_the_wall_and_a_second_click_adds_none(site):
    floored(site)
    site.hold("wall")
    site.sweep((3.5, 0.05, 3.1), (7.5, 0.05, 3.1))
    site.hold("torch")
    site.tap((4.25, 0.5, 3.1))
    site.tap((4.25, 0.5, 3.1))
    site.tap((6.5, 0.05, 3.3))
    torches = site.world.rows_of(np.array([each.handle for each in site.world.objects(name="torch")]))
    assert extents_of(site.world, torches)[:, :, 2].round(3).tolist() == [[3.1, 3.3]] * 2
    assert site.spots("torch")[0] == pytest.approx((4.25, 0.5, 3.1), abs=0.07)


def test_each_snap_mode(site):
    floored(site)
    site.hold("pot")
    modes = {"Auto": (4.25, 6.375), "Face": (4.5, 6.5), "Edge": (4.2, 6.5), "Corner": (4.2, 6.2)}
    for mode, place in modes.items():
        site.click(mode)
        site.tap((4.25, 0.05, 6.375))
        assert site.spots("pot")[0][::2] == pytest.approx(place, abs=0.01), mode
        site.keys("Ctrl+Z")
    site.click("Cell")
    site.tap((4.25, 0.05, 6.375))
    assert site.cells("pot") == [(4, 0, 6)]


def test_erasing_objects_leaves_the_floor(site):
    floored(site)
    with site.world.edit("Given"):
        for x in (3, 5, 7):
            site.world.place("pot", x, 0, 5)
    site.keys("2")
    site.sweep((3.5, 0.4, 5.5), (4.5, 0.05, 5.5), (5.5, 0.4, 5.5))
    assert site.spots("pot") == [(7.5, 0.5, 5.5)] and len(site.cells("floor")) == 25


@pytest.mark.parametrize(
    ("kit", "floor", "lamp", "spot"),
    [
        ("kaykit-dungeon", "floor_tile_large", "torch_mounted", (5.6, 0.6, 5.1)),
        ("kenney-town", "planks", "lantern", (5.6, 0.06, 5.6)),
    ],
)
def test_a_floor_two_walls_and_a_lamp_share_a_cell(drive, tmp_path, kit, floor, lamp, spot):
    (tmp_path / "tiles.json").write_text('{"tiles": []}')
    world = create_world(tmp_path / "kit.map.json", "tiles.json", (12, 6, 12))
    with world.edit("Kit"):
        world.set_tileset(add_kit(world.tileset, sample(kit)))
    site = Site(drive(world))
    site.look(eye=(7, 4, 9), at=(5.5, 0, 5.5))
    for name, point in ((floor, (5.5, 0, 5.5)), ("wall", (5.5, 0, 5.25)), ("wall", (5.25, 0, 5.6)), (lamp, spot)):
        site.hold(name)
        site.tap(point)
    assert site.cells(floor) == [(5, 0, 5)]
    assert sorted((each.name, each.x, each.y, each.z) for each in world.objects()) == [
        (name, 5, 0, 5) for name in sorted([lamp, "wall", "wall"])
    ]
    assert world.tile_light[5, 0, 5] >= 12
