import time

import numpy as np

from support.building_site import Site, new_site
from support.tilemap_data import sample
from tilewright.engine import open_world

CORNERS = (10, 10), (14, 10), (14, 13), (10, 13)
MIDDLES = (6, 4.5), (12.5, 4), (19, 4.5), (19.5, 12)


def wait_for(site, done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.05)
        site.step()
    site.settle()


def test_a_torch_lit_room_from_a_kit_is_stamped_four_times_and_reopened(drive, tmp_path):
    kit = sample("kaykit-dungeon")
    site = Site(drive(new_site(tmp_path / "first"), size=(1000, 600)))
    site.menu("File", "New block map...")
    site.type("Crypt")
    site.keys("Enter")
    site.drop(kit)
    wait_for(site, lambda: site.shows("Copy them beside the map"))
    site.click("Add")
    wait_for(site, lambda: not site.dialog)
    world = site.world
    site.look(eye=(12, 9, 15), at=(12, 0, 11.5))

    site.hold("floor_tile_large", "5")
    site.sweep((10.5, 0, 10.5), (13.5, 0, 12.5))
    site.click()
    site.hold("wall")
    outside = []
    for (x, z), (to_x, to_z) in zip(CORNERS, (*CORNERS[1:], CORNERS[0]), strict=True):
        inward = np.sign((12 - x, 0, 11.5 - z)) * 0.2
        site.sweep(np.add((x, 0, z), inward), np.add((to_x, 0, to_z), inward * (to_x == x, 0, to_z == z)))
        if not outside:
            site.hold("torch_mounted")
            site.tap((12.5, 0.6, 10.1))
            site.hold("wall")
        outside.append(int(world.tile_light[:, 0, :].sum()))
    assert outside == sorted(set(outside), reverse=True), "Each wall keeps more of the light in."
    assert len(world.objects(name="wall")) == 14 and world.tile_light[12, 0, 10] == 12

    site.keys("1", "Ctrl+A")
    site.app.panels["Prefabs"].wants_focus = True
    site.look(eye=(12, 28, 16), at=(12, 0, 8))
    site.fill("Prefab name", "Cell")
    site.click("Cell")
    for x, z in MIDDLES:
        site.tap((x, 0, z))
        site.keys("R")
    site.keys("Ctrl+S")
    tiles, light, path = world.tiles[:, :, :], world.tile_light[:, :, :], world.path

    with open_world(path) as again:
        assert path.name == "Crypt.map.json" and not again.warnings
        assert [(link.turns, link.size) for link in again.links] == list(enumerate([(4, 1, 3), (3, 1, 4)] * 2))
        assert (len(again.objects(name="wall")), len(again.objects(name="torch_mounted"))) == (5 * 14, 5)
        assert np.count_nonzero(tiles) == 5 * 12
        assert (again.tiles[:, :, :] == tiles).all() and (again.tile_light[:, :, :] == light).all()
