from itertools import product

import numpy as np
import pytest

from tilewright.engine import TilewrightError, create_world
from tilewright.engine.blocks.tools import drawing

TILES = """{"tiles": [{"name": "stone", "cube": true}, {"name": "wood", "cube": true},
    {"name": "hut", "cube": true, "footprint": {"x": 2, "y": 2, "z": 2}}]}"""


@pytest.fixture
def make(tmp_path):
    (tmp_path / "tiles.json").write_text(TILES)
    worlds = []

    def make(size=(12, 6, 12)):
        worlds.append(create_world(tmp_path / f"{len(worlds)}.map.json", "tiles.json", size, chunk=(8, 8, 8)))
        return worlds[-1]

    yield make
    for world in worlds:
        world.close()


def listed(cells):
    return sorted(map(tuple, cells.tolist()))


def test_a_line_joins_its_ends_and_keeps_within_half_a_cell_of_straight():
    for start, end in np.random.default_rng(1).integers(-20, 20, (50, 2, 3)):
        cells = drawing.line(start, end)
        assert (cells[0] == start).all() and (cells[-1] == end).all()
        assert (np.abs(np.diff(cells, axis=0)).max(1) == 1).all()
        assert np.abs(cells - np.linspace(start, end, len(cells))).max() <= 0.5 + 1e-9


@pytest.mark.parametrize("open_axis", [None, 1])
def test_boxes_of_every_small_size_hold_each_of_their_cells_once(open_axis):
    for size in product(range(1, 5), repeat=3):
        low, high = (2, -1, 5), tuple(np.add((1, -2, 4), size).tolist())
        cells = list(product(*(range(a, b + 1) for a, b in zip(low, high, strict=True))))
        closed = [axis for axis in range(3) if size[axis] > 1 and axis != open_axis]
        shell = [cell for cell in cells if not closed or any(cell[a] in (low[a], high[a]) for a in closed)]
        assert listed(drawing.box(high, low)) == cells
        assert listed(drawing.hollow_box(high, low, open_axis)) == shell


def test_vast_shapes_are_refused_but_their_shells_need_not_be():
    for shape in (drawing.box, drawing.hollow_box, drawing.line):
        with pytest.raises(TilewrightError, match="too many"):
            shape((0, 0, 0), (10**7, 10**7, 10**7))
    assert len(drawing.hollow_box((0, 0, 0), (199, 199, 199))) == 200**3 - 198**3


def test_drawing_stops_at_the_border_and_spares_large_tiles(make):
    world = make()
    with world.edit("Draw"):
        world.put_tiles([(4, 0, 4)], "hut")
        drawing.draw(world, drawing.box((-3, 0, -3), (30, 0, 30)), "stone")
    assert (world.tiles[:, :, :] == 1).sum() == 144 - 4
    assert (world.tiles[:, :, :] == 3).sum() == 8


@pytest.mark.parametrize("rotation", range(4))
def test_large_tiles_are_spaced_out_along_a_line_in_either_direction(make, rotation):
    for ends in (((2, 0, 5), (9, 0, 5)), ((9, 0, 5), (2, 0, 5))):
        world = make()
        with world.edit("Draw"):
            drawing.draw(world, drawing.line(*ends), "hut", rotation)
        assert (world.tiles[:, :, :] == 3).sum() == 4 * 8


def test_a_flood_equals_a_plain_search_through_walls_and_fences(make):
    random = np.random.default_rng(2)
    for _ in range(6):
        world, start = make(), (5, 2, 5)
        tiles = (random.random(world.size) < 0.4).astype(int)
        fences = random.integers(0, (12, 6, 12, 3), (200, 4))
        barred = set(map(tuple, fences.tolist()))
        with world.edit("Walls"):
            world.tiles[:, :, :] = tiles
        found, waiting = {start}, [start]
        while waiting:
            cell = waiting.pop()
            for axis, way in product(range(3), (-1, 1)):
                near = tuple(at + way * (each == axis) for each, at in enumerate(cell))
                inside = world.bounds.holds(near) and near[1] < 4
                if (
                    inside
                    and near not in found
                    and tiles[near] == tiles[start]
                    and (*max(cell, near), axis) not in barred
                ):
                    found.add(near)
                    waiting.append(near)
        assert listed(drawing.flood(world, start, (0, 0, 0, 12, 4, 12), fences)) == sorted(found)


@pytest.mark.parametrize("size", [(400, 1, 3), (64, 32, 64)])
def test_a_flood_that_spreads_too_far_or_holds_too_much_is_refused(make, size):
    with pytest.raises(TilewrightError, match="Close the gaps"):
        drawing.flood(make(size), (1, 0, 1))


def test_replacing_keeps_turns_and_tints_and_takes_a_large_tile_whole(make):
    world = make()
    with world.edit("Build"):
        world.put_tiles([(1, 0, 1), (9, 0, 9)], "stone", 3, 0x102030FF)
        world.put_tiles([(4, 0, 4)], "hut")
        drawing.replace(world, drawing.matching(world, "stone", (0, 0, 0, 8, 6, 8)), "wood")
        assert listed(drawing.matching(world, "hut")) == [(4, 0, 4)]
        drawing.replace(world, [(4, 1, 4), (0, 5, 0)], "wood")
    assert (world.tiles[1, 0, 1], world.rotations[1, 0, 1], world.tints[1, 0, 1]) == (2, 3, 0x102030FF)
    assert listed(np.argwhere(world.tiles[:, :, :] == 2)) == [(1, 0, 1), (4, 0, 4)]
    assert (world.tiles[:, :, :] != 0).sum() == 3


def test_a_replacement_without_room_changes_nothing(make):
    world = make()
    with world.edit("Build"):
        world.put_tiles([(1, 0, 1)], "stone")
        world.put_tiles([(6, 5, 6)], "stone", 1)
        with pytest.raises(TilewrightError, match="does not fit"):
            drawing.replace(world, drawing.matching(world, "stone"), "hut")
    assert world.tiles[:, :, :].sum() == 2


def test_a_tint_covers_a_large_tile_and_no_empty_cell(make):
    world = make()
    with world.edit("Build"):
        world.put_tiles([(4, 0, 4)], "hut")
        drawing.tint(world, drawing.line((0, 1, 4), (20, 1, 4)), 0xFF0000FF)
    assert ((world.tints[:, :, :] == 0xFF0000FF) == (world.tiles[:, :, :] == 3)).all()
