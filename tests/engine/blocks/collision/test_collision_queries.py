"""Cases that arithmetic settles."""

import math

import numpy as np
import pytest
from pytest import approx

from support.bare_blocks import BarePiece, BareWorld, Cell
from support.block_maps import block_map
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.collision import Collision, ray_triangles
from tilewright.engine.blocks.tileset.meshes.shapes import collision_shape
from tilewright.engine.world.box import Box

CUBE, POST, RAMP, TREE, GHOST, TALL = range(1, 7)
BLOCK = collision_shape("cube-1x1x1")
CROWN = [Cell((x, y, 0), solid=y == 2 or x == 0) for x in (-1, 0, 1) for y in range(3)]
PIECES = [
    BarePiece(collision=BLOCK),
    BarePiece(collision=collision_shape("box-0.5x1x0.5")),
    BarePiece(collision=collision_shape("ramp-1x1x1")),
    BarePiece(tuple(CROWN), np.concatenate([BLOCK * (0.5, 2, 0.5) + (0, 0.5, 0), BLOCK * (3, 1, 1) + (0, 2, 0)])),
    BarePiece(collision=BLOCK, collidable=False),
    BarePiece(collision=collision_shape("box-1x2x1")),
]
DOWN, EAST = (0, -1, 0), (1, 0, 0)


def holding(*stamps, size=(40, 40, 40)):
    world = BareWorld(size, PIECES)
    with world.edit():
        for stamp in stamps:
            world.stamp(*stamp)
    return world, Collision(world)


@pytest.mark.parametrize("axis", range(3))
def test_a_box_excludes_its_upper_bound_on_every_axis(axis):
    _, collision = holding((CUBE, (5, 5, 5)))
    step = np.eye(3)[axis]
    assert not collision.box(5 - step, 6 - step)
    assert not collision.box(5 + step, 6 + step)
    assert not collision.box(5 + step / 2, 6 - step / 2)
    assert collision.box(5 - step, 6 - step * 0.99).cells.tolist() == [[5, 5, 5]]
    assert collision.box((-1e9,) * 3, (1e9,) * 3).cells.tolist() == [[5, 5, 5]]


def test_only_the_flag_makes_a_cell_solid():
    world, collision = holding()
    with world.edit():
        world.fill(Box.of_cell((2, 0, 0)), CUBE, flags=32)
        world.fill(Box.of_cell((4, 0, 0)), 0, flags=1)
    start = (0, 0.5, 0.5)
    assert collision.box((0, 0, 0), (9, 1, 1)).cells.tolist() == [[4, 0, 0]]
    assert collision.ray_to_cell(start, EAST).distance == collision.ray_to_mesh(start, EAST).distance == 4
    assert collision.sweep(start, 0.25, (9, 0, 0)).distance == 3.75


def test_a_ray_tells_where_it_enters_a_cell():
    _, collision = holding((POST, (5, 5, 5)))
    hit = collision.ray_to_cell((-7, 0.5, 5.5), (24, 10, 0))
    assert (hit.distance, hit.point) == (approx(13), approx((5, 5.5, 5.5)))
    assert (hit.normal, hit.cell, hit.root, hit.object) == ((-1, 0, 0), (5, 5, 5), (5, 5, 5), None)
    assert collision.ray_to_cell((-7, 0.5, 5.5), (24, 10, 0), 12.99) is None
    inside = collision.ray_to_cell((5.1, 5.1, 5.1), EAST)
    assert (inside.distance, inside.normal) == (0, (0, 0, 0))


@pytest.mark.parametrize("cell", [(5, 5, 5), (31, 31, 31), (32, 32, 32), (0, 0, 0), (39, 39, 39)])
@pytest.mark.parametrize("normal", [*np.eye(3), *-np.eye(3)])
def test_each_face_is_the_same_to_a_ray_on_it(cell, normal):
    _, collision = holding((CUBE, cell))
    face = np.add(cell, 0.5) + normal / 2
    assert collision.ray_to_cell(face, normal) is None
    for ray in (collision.ray_to_cell, collision.ray_to_mesh):
        for distance in (0, 2):
            hit = ray(face + normal * distance, -normal, distance)
            assert (hit.distance, hit.normal, hit.cell) == (distance, tuple(normal), cell)


def test_a_ray_goes_on_after_missing_a_mesh():
    _, collision = holding((POST, (5, 5, 5)), (CUBE, (35, 5, 5)))
    assert collision.ray_to_mesh((0, 5.5, 5.5), EAST).distance == 5.25
    assert collision.ray_to_mesh((0, 5.5, 5.1), EAST).cell == (35, 5, 5)


@pytest.mark.parametrize(("turns", "height", "x", "z"), [(0, 0.7, 0, 1), (1, 0.1, -1, 0), (2, 0.3, 0, -1)])
def test_a_mesh_turns_clockwise_with_its_tile(turns, height, x, z):
    _, collision = holding((RAMP, (5, 0, 5), turns))
    hit = collision.ray_to_mesh((5.1, 9, 5.3), DOWN)
    assert hit.point == approx((5.1, height, 5.3))
    assert hit.normal == approx(np.array((x, 1, z)) / math.sqrt(2))


def test_a_mesh_counts_beyond_its_cell_and_its_chunk():
    _, collision = holding((TALL, (5, 31, 5)))
    hit = collision.ray_to_mesh((0, 32.5, 5.5), EAST)
    assert (hit.distance, hit.cell) == (5, (5, 31, 5))


def test_a_tree_can_be_walked_under():
    _, collision = holding((TREE, (5, 0, 31), 1))
    assert not collision.box((5, 0, 32), (6, 2, 33))
    assert collision.sweep((0, 1, 32.5), 0.45, (20, 0, 0)) is None
    start, up = (5.5, 0, 32.5), (0, 9, 0)
    for hit in (collision.ray_to_cell(start, up), collision.ray_to_mesh(start, up), collision.sweep(start, 0.4, up)):
        assert (hit.point, hit.cell, hit.root) == ((5.5, 2, 32.5), (5, 2, 32), (5, 0, 31))


def test_objects_collide_where_they_reach_and_only_if_collidable():
    world, collision = holding()
    with world.edit():
        world.add_object(GHOST, (9, 5, 5))
        handle = world.add_object(POST, (20, 5, 33), (0.1, 0, -28))
    start = (0, 5.5, 5.5)
    hits = collision.ray_to_cell(start, EAST), collision.ray_to_mesh(start, EAST), collision.sweep(start, 1, (30, 0, 0))
    assert [hit.distance for hit in hits] == approx([20, 20.35, 19.35])
    assert {(hit.object.handle, hit.cell, hit.root) for hit in hits} == {(handle, (20, 5, 5), (20, 5, 33))}
    assert [found.handle for found in collision.box((0, 5, 5), (30, 6, 6)).objects] == [handle]
    world.undo()
    assert collision.ray_to_mesh(start, EAST) is None


@pytest.mark.parametrize(
    ("y", "z", "point", "short"),
    [(5.5, 5.5, (5, 5.5, 5.5), 1.3), (6.5, 5.5, (5, 6, 5.5), 1.2), (6.3, 4.6, (5, 6, 5), 1.2)],
    ids=["face", "edge", "vertex"],
)
def test_a_sphere_stops_at(y, z, point, short):
    _, collision = holding((CUBE, (5, 5, 5)))
    hit = collision.sweep((0, y, z), 1.3, (9, 0, 0))
    assert (hit.distance, hit.point) == (approx(5 - short), approx(point))
    assert hit.normal == approx(np.subtract((5 - short, y, z), point) / 1.3)
    assert collision.sweep((0, y, z), 1.3, (4.99 - short, 0, 0)) is None


def test_a_sphere_lands_slides_and_leaves():
    world, collision = holding()
    with world.edit():
        world.fill(Box((0, 0, 0), (40, 1, 40)), CUBE)
    start, motion = np.array((3.3, 7.7, 2.1)), np.array((1.7, -9.1, 0.3))
    landed = start + motion / np.linalg.norm(motion) * collision.sweep(start, 0.3, motion).distance
    assert landed[1] == approx(1.3)
    for free in ((33, 0, 29), (30, 0, 0), (0, 1, 0), (0, 0, 0)):
        assert collision.sweep(landed, 0.3, free) is None
    sunk = collision.sweep((4.1, 1.2, 4.1), 0.3, (1, -1, 0))
    assert (sunk.distance, sunk.normal) == (0, approx((0, 1, 0)))


def test_queries_cross_a_vast_map():
    _, collision = holding((CUBE, (4000, 3, 4000)), size=(4096, 16, 4096))
    start, along = (0.5, 3.5, 0.25), (1, 0, 1)
    assert collision.ray_to_cell(start, along).distance == approx(3999.75 * math.sqrt(2))
    assert collision.ray_to_mesh(start, along).distance == approx(3999.75 * math.sqrt(2))
    assert collision.sweep((-1e6, 3.5, 4000.5), 5000, (1e7, 0, 0)).distance == approx(1e6 - 1000)


def test_ray_triangles_measures_in_cells_and_faces_the_ray():
    floor = np.array([[(0, 0, 0), (0, 0, 1), (1, 0, 0)], [(0, 0, 0)] * 3])
    for side in (1, -1):
        distance, normal = ray_triangles((0.2, 3 * side, 0.2), (0, -5 * side, 0), floor)
        assert (distance, normal.tolist()) == (3, [0, side, 0])
    assert ray_triangles((0.6, 3, 0.6), DOWN, floor) is None
    assert ray_triangles((0.2, -3, 0.2), DOWN, floor) is None
    assert ray_triangles((0.2, 3, 0.2), DOWN, floor[:0]) is None


@pytest.mark.parametrize(
    ("query", "arguments", "words"),
    [
        ("box", ((1, 1, 1), (2, 0, 2)), "low corner first"),
        ("box", ((1, 1), (2, 2)), "three numbers"),
        ("ray_to_cell", ((0, math.nan, 0), EAST), "origin"),
        ("ray_to_cell", ("here", EAST), "origin"),
        ("ray_to_cell", ((10**400, 0, 0), EAST), "origin"),
        ("ray_to_mesh", (EAST, (0, 0, 0)), "direction"),
        ("ray_to_mesh", (EAST, EAST, -1), "reach"),
        ("ray_to_mesh", (EAST, EAST, math.nan), "reach"),
        ("ray_to_mesh", (EAST, EAST, None), "reach"),
        ("sweep", (EAST, 0, EAST), "radius"),
        ("sweep", (EAST, 10**400, EAST), "radius"),
        ("sweep", (EAST, 1, (math.inf, 0, 0)), "motion"),
    ],
)
def test_bad_arguments_are_named(query, arguments, words):
    with pytest.raises(TilewrightError, match=words):
        getattr(holding()[1], query)(*arguments)


def test_a_real_map_answers_inside_an_edit_and_after_undo(tmp_path):
    world, start = block_map(tmp_path), (5.5, 7, 7.5)
    with world.edit("Build"):
        world.tiles[:, 0, :] = "stone"
        world.tiles[:, 5, :] = "mist"
        assert world.collision.ray_to_mesh(start, DOWN).point == (5.5, 1, 7.5)
    with world.edit("Furnish"):
        world.put_tiles([(5, 1, 5)], "bench", rotation=1)
        lamp = world.place("lamp", 8, 1, 7, offset=(-0.5, 0, 0))
    hit = world.collision.sweep(start, 0.5, (0, -9, 0))
    assert (hit.distance, hit.cell, hit.root) == (4.5, (5, 1, 7), (5, 1, 5))
    hit = world.collision.ray_to_mesh((6.5, 1.5, 7.5), EAST)
    assert (hit.distance, hit.cell, hit.object) == (1, (7, 1, 7), lamp)
    assert world.collision.box((7, 1, 7), (7.9, 2, 8)).objects == [lamp]
    world.undo()
    assert world.collision.ray_to_cell(start, DOWN).cell == (5, 0, 7)
    world.close()
    with pytest.raises(TilewrightError, match="closed"):
        world.collision.ray_to_cell(start, DOWN)
