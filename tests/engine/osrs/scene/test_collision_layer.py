"""The collision layer, against the client's own words and the rules of the format."""

import numpy as np
import pytest

from support.real_data import digest, facts
from tilewright.engine import TilewrightError

NW, N, NE, E, SE, S, SW, W = (1 << bit for bit in range(8))
OBJECT, DECORATION, FLOOR = 0x100, 0x40000, 0x200000


def solid(bits):
    return bits | bits << 9


def words(world, west=3200, east=3264):
    found = world.collision[:, west:east, 3200:3264]
    return {(p, x + west, y + 3200): int(found[p, x, y]) for p, x, y in np.argwhere(found).tolist()}


@pytest.mark.parametrize("region", [12850, 12853, 11828, 11311])
def test_it_equals_the_clients(real_site, region):
    told = facts("rev1", "client-facts.json")["regions"][str(region)]
    x, y = (region >> 8) * 64, (region & 255) * 64
    collision = real_site("rev1").world.collision
    assert [[*cell, collision[cell[0], x + cell[1], y + cell[2]]] for *cell, _ in told["collision"]] == told[
        "collision"
    ]
    assert digest(collision[:, x : x + 64, y : y + 64].reshape(-1, 1).tolist()) == told["collision_digest"]


@pytest.mark.parametrize(
    ("shape", "rotation", "expected"),
    [
        (0, 0, {(0, 0): solid(W), (-1, 0): solid(E)}),
        (0, 3, {(0, 0): solid(S), (0, -1): solid(N)}),
        (2, 1, {(0, 0): solid(N | E), (0, 1): solid(S), (1, 0): solid(W)}),
        (1, 0, {(0, 0): solid(NW), (-1, 1): solid(SE)}),
        (3, 3, {(0, 0): solid(SW), (-1, -1): solid(NE)}),
        (5, 0, {}),
        (10, 0, dict.fromkeys([(0, 0), (1, 0)], solid(OBJECT))),
        (17, 1, dict.fromkeys([(0, 0), (0, 1)], solid(OBJECT))),
        (22, 0, {}),
    ],
)
def test_each_shape_blocks_its_own_part(tiny, site_of, shape, rotation, expected):
    tiny.place(tiny.box_object(width=2), 3210, 3210, shape=shape, rotation=rotation)
    assert words(site_of(tiny).world) == {(0, 3210 + x, 3210 + y): word for (x, y), word in expected.items()}


def test_walk_modes_and_bridges(tiny, site_of):
    flags = tiny.terrains[12850].flags
    flags[0, 1, 1], flags[0, 2, 2], flags[1, 2, 2], flags[1, 3, 3] = 1, 1, 2, 3
    fence, rock = tiny.box_object(blocks_projectiles=False), tiny.box_object(walk_mode=1)
    tiny.place(tiny.box_object(walk_mode=0, blocks_projectiles=False), 3210, 3210)
    tiny.place(rock, 3211, 3211, shape=22)
    tiny.place(rock, 3202, 3202)  # under the bridge
    tiny.place(fence, 3202, 3202, plane=1)
    expected = {(0, 3201, 3201): FLOOR, (0, 3202, 3202): OBJECT, (0, 3203, 3203): FLOOR, (0, 3211, 3211): DECORATION}
    assert words(site_of(tiny).world) == expected


def test_it_follows_edits_across_a_border(tiny, site_of):
    tiny.region(13106)
    hall = tiny.box_object(width=3)
    world = site_of(tiny).world
    with world.edit("Build"):
        world.place(hall, 3262, 3210)
        world.place(hall, 3264, 3220, shape=0)
    assert words(world, 3264, 3328) == {(0, 3264, 3210): solid(OBJECT), (0, 3264, 3220): solid(W)}
    assert world.collision[0, 3263, 3220] == solid(E)
    world.undo()
    assert words(world, 3200, 3328) == {}


def test_it_cannot_be_written(tiny, site_of):
    world = site_of(tiny).world
    with pytest.raises(TilewrightError, match="collision is computed"), world.edit("Try"):
        world.collision[0, 3210, 3210] = 0
    assert world.collision[0, 3210:3210, 3210].shape == (0,)
