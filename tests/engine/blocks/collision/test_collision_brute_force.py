"""Random maps, edited between queries, against a look at every cell and triangle."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

from support.bare_blocks import BarePiece, BareWorld, Cell, layers
from tilewright.engine.blocks.collision import Collision
from tilewright.engine.blocks.grid import unpack_offsets
from tilewright.engine.blocks.tileset.meshes.shapes import collision_shape
from tilewright.engine.world.box import Box

SIZE = np.array((11, 7, 10))


def random_pieces(random):
    large = tuple(Cell((x, y, 0), solid=random.random() < 0.6 or x == y) for x, y in product(range(2), repeat=2))
    return (
        BarePiece(collision=collision_shape("ramp-1x1x1")),
        BarePiece(collision=random.uniform(-0.5, 0.5, (3, 3, 3))),
        BarePiece(collision=random.uniform(-1.2, 1.2, (2, 3, 3))),
        BarePiece(collision=collision_shape("cube-1x1x1"), collidable=False),
        BarePiece(large, random.uniform(-0.5, (1.5, 1.5, 0.5), (4, 3, 3))),
    )


def everything(world):
    """The solid cells of tiles, those of each object, and all triangles."""
    cells, objects, placed, triangles = [], {}, set(), []
    tiles, rotations, offsets, flags = layers(world, "tiles", "rotations", "offsets", "flags")
    for cell in map(tuple, np.argwhere(flags & 1)):
        number, turns, offset = int(tiles[cell]), int(rotations[cell]), unpack_offsets(offsets[cell])
        placed.add((number, turns, tuple(cell - offset)))
        filling = world.pieces[number].filling(turns) if number else None
        if not number or filling.solid[(filling.cells == offset).all(1)][0]:
            cells.append(cell)
    for handle, number, x, y, z, *offset, turns, _ in world.rows_in(world.bounds).tolist():
        if world.pieces[number].collidable:
            placed.add((number, turns, tuple(np.add((x, y, z), offset))))
            filling = world.pieces[number].filling(turns, offset)
            solid = filling.cells[filling.solid] + (x, y, z)
            objects[handle] = solid[((solid >= 0) & (solid < SIZE)).all(1)]
    for number, turns, place in placed:
        mesh = world.pieces[number].collision if number else collision_shape("cube-1x1x1")
        for _ in range(turns):
            mesh = mesh[..., ::-1] * (-1, 1, 1)  # north goes to east
        triangles.append(mesh + place + 0.5)
    return np.array(cells), objects, np.concatenate(triangles)


def distance_to_cells(origin, heading, cells):
    planes = (np.stack([cells, cells + 1]) - origin) / heading
    entries, exits = planes.min(0).max(1).clip(0), planes.max(0).min(1)
    return entries[entries < exits].min(initial=np.inf)


def distance_to_triangles(origin, heading, triangles):
    a, b, c = triangles.transpose(1, 0, 2)
    matrices = np.stack([b - a, c - a, np.broadcast_to(-heading, a.shape)], 2)
    u, v, t = np.linalg.solve(matrices, (origin - a)[..., None])[..., 0].T
    return t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0)].min(initial=np.inf)


def clearance(points, triangles):
    """The least distance from any of the points to any triangle."""
    edges, offsets = np.roll(triangles, -1, 1) - triangles, points[:, None, None] - triangles
    shares = ((offsets * edges).sum(-1) / (edges**2).sum(-1)).clip(0, 1)
    to_edges = np.linalg.norm(offsets - shares[..., None] * edges, axis=-1).min()
    normals = np.cross(edges[:, 0], edges[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    over = ((offsets * np.cross(normals[:, None], edges)).sum(-1) >= 0).all(-1)
    return min(to_edges, np.abs((offsets[:, :, 0] * normals).sum(-1))[over].min(initial=np.inf))


def change(world, random):
    with world.edit():
        world.remove_rows(world.rows_in(world.bounds)["handle"][::3])
        if random.random() < 0.4:
            world.store.set_value("pieces", (None, *random_pieces(random)))
        for _ in range(12):
            cell, turns = tuple(random.integers(SIZE).tolist()), int(random.integers(4))
            world.fill(Box.of_cell(cell), random.integers(5), turns, flags=random.choice([1, 1, 1, 33, 32]))
        for _ in range(3):
            cell, turns = tuple(random.integers(SIZE).tolist()), int(random.integers(4))
            world.add_object(random.integers(1, 6), cell, random.integers(-16, 17, 3) / 8, turns)
        world.stamp(5, tuple(random.integers(SIZE).tolist()), int(random.integers(4)))


@pytest.mark.parametrize("seed", range(3))
def test_queries_agree_with_brute_force(seed):
    random = np.random.default_rng(seed)
    world = BareWorld(tuple(SIZE.tolist()), random_pieces(random), [(32, 32, 32), (4, 4, 4), (3, 7, 2)][seed % 3])
    collision, hits = Collision(world), np.zeros(3)
    for _ in range(4):
        change(world, random)
        cells, objects, triangles = everything(world)
        for _ in range(12):
            origin, target = random.uniform(-2, SIZE + 2), random.uniform(0, SIZE)
            length, radius = np.linalg.norm(motion := target - origin), random.uniform(0.05, 1.2)
            heading, reach = motion / length, random.choice([length, np.inf])

            low, high = np.sort([origin, target], 0)
            overlap = collision.box(low, high)
            assert overlap.cells.tolist() == cells[((cells + 1 > low) & (cells < high)).all(1)].tolist()
            touched = [handle for handle, own in objects.items() if ((own + 1 > low) & (own < high)).all(1).any()]
            assert [found.handle for found in overlap.objects] == sorted(touched)

            solid = np.concatenate([cells, *objects.values()])
            rays = (
                (collision.ray_to_cell(origin, motion, reach), distance_to_cells(origin, heading, solid)),
                (collision.ray_to_mesh(origin, motion, reach), distance_to_triangles(origin, heading, triangles)),
            )
            for kind, (hit, expected) in enumerate(rays):
                assert (hit.distance if hit else np.inf) == approx(expected if expected <= reach else np.inf)
                hits[kind] += hit is not None
            if hit := rays[0][0]:
                assert tuple(np.floor(origin + heading * (hit.distance + 1e-7))) == hit.cell
                assert (
                    not hit.distance
                    or tuple(np.floor(np.subtract(hit.point, np.multiply(hit.normal, 1e-7)))) == hit.cell
                )

            if clearance(origin[None], triangles) > radius:
                hit = collision.sweep(origin, radius, motion)
                centres = origin + np.linspace(0, hit.distance if hit else length, 40)[:, None] * heading
                assert clearance(centres, triangles) > radius - 1e-6
                if hit:
                    hits[2] += 1
                    assert clearance(np.array([hit.point]), triangles) < 1e-6
                    assert np.add(hit.point, np.multiply(hit.normal, radius)) == approx(centres[-1])
    assert hits.min() > 5
