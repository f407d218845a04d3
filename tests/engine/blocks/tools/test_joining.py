"""Neighbour rules. Expected sides come from looking at the neighbours one by one."""

import random

import numpy as np
import pytest

from support.block_maps import block_map, contents
from support.tilemap_data import sample
from tilewright.engine.blocks.demo.starter import write_starter_tileset
from tilewright.engine.blocks.tileset import empty_tileset, load_tileset
from tilewright.engine.blocks.tileset.kits.adding import add_kit
from tilewright.engine.blocks.tools import drawing
from tilewright.engine.blocks.tools.joining import draw_joined, rejoin

CLOCKWISE = ["FRONT", "RIGHT", "BACK", "LEFT"]
STEPS = {"FRONT": (0, 0, -1), "RIGHT": (1, 0, 0), "BACK": (0, 0, 1), "LEFT": (-1, 0, 0)}
FLAT = {
    "post": [],
    "end": ["BACK"],
    "straight": ["LEFT", "RIGHT"],
    "corner": ["LEFT", "BACK"],
    "tee": ["LEFT", "RIGHT", "BACK"],
    "cross": CLOCKWISE,
}


def piece(name, sides, weight=1):
    return {"name": name, "cube": True, "joins": "fence", "joinSides": sides, "joinWeight": weight}


def fenced(folder, *more, names=FLAT, size=(40, 4, 40)):
    tiles = [{"name": "stone", "cube": True}, *(piece(name, FLAT[name]) for name in names), *more]
    return block_map(folder, size, definitions=tiles)


def name_at(world, cell):
    return world.name_of(world.tiles[cell])


def reached(world, cell):
    sides = world.tileset.definition(name_at(world, cell)).join_sides
    return {CLOCKWISE[(CLOCKWISE.index(side) + world.rotations[cell]) % 4] if side in STEPS else side for side in sides}


def test_after_any_placing_and_erasing_each_piece_reaches_just_its_neighbours(tmp_path):
    world, dice, fences = fenced(tmp_path), random.Random(2), set()
    for _ in range(120):
        cells = [
            (dice.randint(29, 34), dice.randint(0, 1), dice.randint(0, 4)) for _ in range(2)
        ]  # over a chunk's edge
        tile = dice.choice(["straight", "corner", "tee", 0, "stone"])
        with world.edit("Draw"):
            draw_joined(world, cells, tile, dice.randrange(4))
        fences = fences - set(cells) if tile in (0, "stone") else fences | set(cells)
        for cell in fences:
            assert reached(world, cell) == {side for side, step in STEPS.items() if tuple(np.add(cell, step)) in fences}


def test_variants_follow_their_weights_and_stay_with_their_cell(tmp_path):
    world = fenced(tmp_path, piece("mossy", ["FRONT", "BACK"], 3), size=(1002, 1, 2))
    cells = drawing.line((0, 0, 0), (1001, 0, 0))
    with world.edit("Draw"):
        draw_joined(world, cells, "post")
    assert 700 < len(drawing.matching(world, "mossy")) < 800 and reached(world, (5, 0, 0)) == {"LEFT", "RIGHT"}
    before = contents(world)
    with world.edit("Again, in parts"):
        draw_joined(world, cells[100:900], 0)
        draw_joined(world, cells[100:900:2], "mossy")
        draw_joined(world, cells[101:900:2], "cross")
    assert contents(world) == before


def test_a_gate_is_joined_but_left_alone_and_tints_stay(tmp_path):
    world = fenced(tmp_path, piece("gate", ["LEFT", "RIGHT"], 0))
    with world.edit("Draw"):
        draw_joined(world, [(1, 0, 1)], "post", tint=0xFF0000FF)
        draw_joined(world, [(2, 0, 1)], "gate", 2)
        draw_joined(world, [(2, 0, 2)], "post")
    assert (name_at(world, (2, 0, 1)), world.rotations[2, 0, 1]) == ("gate", 2)
    assert reached(world, (1, 0, 1)) == {"RIGHT"} and world.tints[1, 0, 1] == 0xFF0000FF


def test_pipes_rise_and_a_missing_pattern_takes_the_nearest_piece(tmp_path):
    world = fenced(tmp_path, piece("riser", ["TOP", "BOTTOM"]), piece("elbow", ["LEFT", "TOP"]), names=["straight"])
    cells = [(1, 0, 2), (1, 0, 1), (1, 1, 1), (1, 2, 1), (5, 0, 5)]
    with world.edit("Draw"):
        world.put_tiles(cells, "straight", 1)
        rejoin(world, cells)
    assert reached(world, (1, 0, 1)) == {"BACK", "TOP"} and name_at(world, (1, 1, 1)) == "riser"
    assert "FRONT" in reached(world, (1, 0, 2)) and "BOTTOM" in reached(world, (1, 2, 1))
    assert reached(world, (5, 0, 5)) == {"FRONT", "BACK"}


def test_the_starter_fence_has_rails_on_the_sides_that_it_names(tmp_path):
    tileset = load_tileset(write_starter_tileset(tmp_path))
    family = [tile for tile in map(tileset.definition, tileset.names) if tile.joins == "fence"]
    assert sorted(len(tile.join_sides) for tile in family) == [0, 1, 2, 2, 3, 4]
    for tile in family:
        points = tileset.piece(tile.name).mesh.positions
        assert {side for side, step in STEPS.items() if (points @ step).max() > 0.49} == set(tile.join_sides)


@pytest.mark.parametrize(
    ("kit", "expected"),
    [
        (
            "kaykit-dungeon",
            {"wall": (2, 1), "wall_half": (1, 1), "wall_corner": (2, 1), "wall_Tsplit": (3, 1), "wall_crossing": (4, 1)}
            | dict.fromkeys(("wall_arched", "wall_broken", "wall_doorway", "wall_window_open"), (2, 0)),
        ),
        ("kenney-town", {}),  # its walls stand along the edges of a cell
    ],
)
def test_a_kit_suggests_its_family(tmp_path, kit, expected):
    tileset = add_kit(empty_tileset(tmp_path / "tiles.json"), sample(kit))
    tiles = [tile for tile in map(tileset.definition, tileset.names) if tile.joins]
    assert {tile.name: (len(tile.join_sides), tile.join_weight) for tile in tiles} == expected
