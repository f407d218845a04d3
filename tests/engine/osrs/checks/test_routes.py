"""Paths against a plain queue written from the rule for taking a step."""

import random
from collections import deque

import pytest

from support.real_data import real
from tilewright.engine.osrs.walking.district import survey
from tilewright.engine.osrs.walking.player import Player
from tilewright.engine.world.checks.running import finished

ORDER = (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)
# The bit of the edge or corner that lies in each direction from a tile's middle.
SIDE = {(-1, 1): 1, (0, 1): 2, (1, 1): 4, (1, 0): 8, (1, -1): 16, (0, -1): 32, (-1, -1): 64, (-1, 0): 128}


def can_step(words, x, y, dx, dy):
    if words.get((x + dx, y + dy), 0x100) & (0x240100 | SIDE[-dx, -dy]):
        return False
    legs = (x, y, dx, 0), (x + dx, y, 0, dy), (x, y, 0, dy), (x, y + dy, dx, 0)
    return not (dx and dy) or all(can_step(words, *leg) for leg in legs)


def paths_from(words, start):
    paths, queue = {start: []}, deque([start])
    while queue:
        x, y = queue.popleft()
        for dx, dy in ORDER:
            if (there := (x + dx, y + dy)) not in paths and can_step(words, x, y, dx, dy):
                paths[there] = [*paths[x, y], there]
                queue.append(there)
    return paths


def compare(world, start, west, south, side, goals):
    grid = world.collision[0, west : west + side, south : south + side].tolist()
    words = {(west + x, south + y): word for x, row in enumerate(grid) for y, word in enumerate(row)}
    paths, routes = paths_from(words, start), finished(survey(world, (0, *start), open_doors=False)).routes
    for x, y in goals:
        near = [(a, b) for a in range(x - 10, x + 11) for b in range(y - 10, y + 11) if (a, b) in paths]
        end = min(near, key=lambda at: ((at[0] - x) ** 2 + (at[1] - y) ** 2, len(paths[at])), default=start)
        assert [(a, b) for _, a, b in routes.path((0, *start), (0, x, y)).tolist()] == paths[end]
    return paths


@pytest.mark.parametrize("seed", range(2))
def test_paths_through_a_maze_across_regions(world, seed):
    choose = random.Random(seed)
    with world.edit("Maze"):
        for _ in range(500):
            x, y = choose.randrange(3250, 3280), choose.randrange(3250, 3280)
            world.place(0, x, y, 0, choose.choice((0, 0, 1, 2, 3, 9)), choose.randrange(4))
    goals = [(choose.randrange(3245, 3285), choose.randrange(3245, 3285)) for _ in range(20)]
    compare(world, (3245, 3245), 3200, 3200, 128, [*goals, (3000, 3000), (3195, 3245)])


def test_lumbridge_is_crossed_by_its_bridge(opened):
    paths = compare(opened(real("rev1")), (3222, 3218), 3136, 3136, 192, [(3255, 3226), (3240, 3233), (3209, 3214)])
    assert any((3245, y) in paths[3255, 3226] for y in (3225, 3226))


def test_it_walks_a_tile_a_tick_and_stands_on_the_deck_of_a_bridge(world):
    with world.edit("Bridge"):
        world.flags[:2, 3243, 3240] = 1, 2
    player = Player(world, finished(survey(world, (0, 3240, 3240))), (0, 3240, 3240))
    player.walk_to(3250, 3240)
    player.advance(0.9, running=False)
    assert (*player.position, player.stored_plane) == pytest.approx((3242, 3240.5, 0))
    player.advance(0.45, running=True)
    assert (*player.position, player.stored_plane) == pytest.approx((3243.5, 3240.5, 1))
