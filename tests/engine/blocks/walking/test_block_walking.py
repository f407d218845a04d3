"""The character, the survey of floors and the checks, on courses that run east along a corridor."""

import json
from itertools import product

import numpy as np
import pytest

from support.block_maps import DEFINITIONS, TREE, block_map, contents, write_tileset
from support.dungeon import write_dungeon
from tilewright.engine import open_world
from tilewright.engine.blocks.demo.hill import GATE, UPPER
from tilewright.engine.blocks.grid import OFFSETS, SLIPPERY, TILES
from tilewright.engine.blocks.walking.build import Build
from tilewright.engine.blocks.walking.walker import Walker
from tilewright.engine.world.checks.live import LiveProblems

EAST, STILL = np.array([1.0, 0, 0]), np.zeros(3)
BOX_FACES = ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")
# The heights of the west and east ends, and the extent along x.
MODELS = {"slab": (0.5, 0.5, 0.5), "ledge": (0.7, 0.7, 0.5), "ramp": (0.001, 1, 0.5), "pane": (1, 1, 0.05)}


@pytest.fixture
def course(tmp_path):
    tiles = [{"name": name, "model": f"{name}.obj", "kit": "plain"} for name in MODELS]
    for name, (west, east, half) in MODELS.items():
        corners = [(x * half, y * (east if x > 0 else west), z / 2) for x, y, z in product((-1, 1), (0, 1), (-1, 1))]
        lines = [*(f"v {x} {y} {z}" for x, y, z in corners), *(f"f {face}" for face in BOX_FACES)]
        (tmp_path / f"{name}.obj").write_text("\n".join(lines))
    (tmp_path / "tiles.json").write_text(json.dumps({"kits": {"plain": {"cellSize": 1}}, "tiles": DEFINITIONS + tiles}))
    with block_map(tmp_path, (40, 10, 3)) as world:
        with world.edit("Corridor"):
            world.tiles[:, 0, :] = "stone"
            world.markers.add("spawn", (1, 1, 1), name="Start")
            world.markers.add("trigger", (11, 1, 0), (1, 8, 3), name="Goal")
        yield world


def run(world, seconds=2.8, jump_from=99, frame=1 / 30):
    walker = Walker(world, np.array([1.5, 1, 1.5]), Build.of(world))
    for _ in range(round(seconds / frame)):
        walker.advance(frame, EAST, jump=jump_from < walker.feet[0] < jump_from + 1)
    return walker


def found(world):
    return [(problem.kind, problem.severity, problem.at) for problem in world.problems()]


COURSES = {  # what stands across the corridor from x = 5; where to jump, if it needs that; whether it can be passed
    "slab": ([(5, 1, "slab")], None, True),
    "ramp": ([(5, 1, "ramp"), (6, 1, "stone"), (6, 2, "ramp"), (7, 2, "stone")], None, True),
    "ledge": ([(5, 1, "ledge")], 3.5, True),
    "block": ([(5, 1, "stone")], 3.5, True),
    "gap": ([(5, 0, 0), (6, 0, 0)], 4.6, True),
    "chasm": ([(x, 0, 0) for x in range(5, 10)], 4.6, False),
    "wall": ([(5, 1, "stone"), (5, 2, "stone")], 3.5, False),
    "thin wall": ([(5, 1, "pane"), (5, 2, "pane")], 3.5, False),
    "doorway": ([(5, y, "stone") for y in range(3, 10)], None, True),
    "crawlway": ([(5, y, "stone") for y in range(2, 10)], 3.5, False),
    "step under a lintel": ([(5, 1, "slab"), *((5, y, "stone") for y in range(3, 10))], 3.5, False),
}


@pytest.mark.parametrize("name", COURSES)
def test_the_character_and_the_reach_check_agree(course, name):
    cells, jump_from, passable = COURSES[name]
    with course.edit("Obstacle"):
        for x, y, tile in cells:
            course.tiles[x, y, :] = tile

    def passes(walker):
        return walker.feet[0] > 10 and walker.feet[1] > 0.9

    assert passes(run(course)) == (jump_from is None)
    if jump_from:
        assert passes(run(course, jump_from=jump_from)) == passable
    assert found(course) == ([] if passable else [("unreachable", "warning", (11, 1, 0))])


@pytest.mark.parametrize("frame", [1 / 120, 1 / 10])
def test_a_jump_is_as_high_at_any_frame_rate(course, frame):
    walker, heights = run(course, frame, frame=frame), []
    walker.advance(0.1, STILL)
    for number in range(round(1 / frame)):
        walker.advance(frame, STILL, jump=number == 0)
        heights.append(walker.feet[1])
    assert (max(heights), heights[-1]) == pytest.approx((2.15, 1), abs=0.02)
    assert walker.at_rest


def test_ice_carries_it_further_and_a_small_one_crawls(course):
    def coasting():
        stop = (walker := run(course, 1)).feet[0]
        walker.advance(2, STILL)
        return walker.feet[0] - stop

    assert coasting() < 0.3
    with course.edit("Ice"):
        course.flags[:, 0, :] |= SLIPPERY
    assert coasting() > 1.5
    course.undo()
    with course.edit("Small"):
        course.tiles[3, 2:, :] = "stone"
        course.markers.change("Start", properties={"height": 0.8})
    assert run(course).feet[0] > 5
    assert found(course) == []


def test_markers_inside_solids(course):
    with course.edit("Bury"):
        course.tiles[20, 1:3, 1], course.tiles[22, 1, 1] = "stone", "slab"
        course.markers.remove("Goal")
        course.markers.add("spawn", (20, 1, 1), name="Deep")
        course.markers.add("spawn", (22, 1, 1), name="On a slab")
        course.markers.add("zone", (20, 0, 0), (3, 3, 3), name="Partly")
    assert found(course) == [("marker-in-solid", "error", (20, 1, 1))]
    with course.edit("Fix"):
        course.problems()[0].fix.apply(course)
    assert course.markers["Deep"].at == (20, 3, 1)


def test_missing_tiles_and_broken_large_ones(tmp_path):
    with block_map(tmp_path, (48, 8, 16)) as world:
        with world.edit("Build"):
            world.tiles[2:5, 0, 2] = "grass"
            world.put_tiles([(32, 0, 8), (10, 0, 8)], TREE)
        world.save()
    write_tileset(tmp_path, [each for each in DEFINITIONS if each["name"] != "grass"])
    with open_world(tmp_path / "test.map.json") as world:
        live = LiveProblems(world)
        assert found(world) == [("missing-tile", "error", (2, 0, 2))]
        with world.edit("Damage"):
            world.store.write_cells(TILES, np.array([(31, 2, 8), (10, 0, 8)]), np.uint16(0))
            world.store.write_cells(OFFSETS, np.array([(31, 2, 8)]), np.uint32(0))
        live.follow()
        live.work(99)
        assert [problem.at for problem in live.problems()] == [(9, 0, 7), (32, 0, 8), (2, 0, 2)]
        before = contents(world)
        with world.edit("Fix"):
            for problem in live.problems():
                problem.fix.apply(world)
        live.follow()
        live.work(99)
        assert live.problems() == []
        assert np.count_nonzero(world.tiles[:, :, :]) == 3 * 4 * 3
        world.undo()
        assert contents(world) == before


def test_all_rooms_of_the_demo_can_be_reached_from_outside(tmp_path):
    write_dungeon(tmp_path / "demo")
    with open_world(tmp_path / "demo") as world:
        with world.edit("Markers"):
            world.markers.add("spawn", (GATE[0], UPPER + 1, GATE[1] + 3))
            for link in world.links:
                world.markers.add("trigger", np.add(link.box.low, (3, 1, 3)), (3, 1, 3))
        assert found(world) == []
        with world.edit("Wall up the gate"):
            world.tiles[GATE[0] - 1 : GATE[0] + 2, UPPER + 1 : UPPER + 5, GATE[1]] = "bricks"
        assert found(world) == []  # the upper library has a door onto the meadow
        with world.edit("Wall up that too"):
            world.tiles[37, UPPER + 1 : UPPER + 3, 15] = "bricks"
        assert len(found(world)) == len(world.links)
