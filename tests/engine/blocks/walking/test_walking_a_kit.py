"""A kit that is dropped in can be walked without any setting up."""

import numpy as np
import pytest

from support.tilemap_data import sample
from tilewright.engine import create_world
from tilewright.engine.blocks.walking.build import Build
from tilewright.engine.blocks.walking.walker import Walker
from tilewright.engine.tools import add_kit, empty_tileset

NORTH = np.array([0, 0, -1.0])


@pytest.fixture
def hall(tmp_path):
    tiles = add_kit(empty_tileset(tmp_path / "tiles.json"), sample("kaykit-dungeon/glb"))
    tiles.save()
    with create_world(tmp_path / "hall.map.json", tmp_path / "tiles.json", (3, 4, 8)) as world:
        with world.edit("Hall"):
            world.tiles[1, 0, :] = "floor_tile_large"
            world.markers.add("spawn", (1, 0, 6), name="Start")
            world.markers.add("trigger", (1, 0, 1), name="Goal")
        yield world


def walked(world, seconds):
    walker = Walker(world, np.array([1.5, 0.05, 6.5]), Build.of(world))
    walker.advance(seconds, NORTH)
    return walker.feet


@pytest.mark.parametrize(("piece", "passes"), [("wall_doorway", True), ("wall", False), ("wall_window_open", False)])
def test_a_doorway_lets_the_character_through_its_shut_door(hall, piece, passes):
    with hall.edit("Divide"):
        hall.place(piece, 1, 0, 4, offset=(0, 0, 0.5))
    assert Build.of(hall).height == pytest.approx(1.7 / 4)
    assert (walked(hall, 3)[2] < 4) == passes
    if piece != "wall_window_open":
        assert [problem.kind for problem in hall.problems()] == ["unreachable"] * (not passes)


def test_the_character_climbs_the_stairs(hall):
    with hall.edit("Stairs"):
        hall.place("stairs", 1, 0, 4)
        hall.tiles[1, 1, :4] = "floor_tile_large"
    _, y, z = walked(hall, 4)
    assert z < 3.5 and y == pytest.approx(1, abs=0.05)
