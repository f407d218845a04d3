"""Writes a new block map with a maze in it. There is exactly one way between any two places.

python examples/maze.py maze.map.json [SEED]
"""

import random
import sys

import numpy as np

from tilewright.engine import create_world

ROOMS = 15  # along each side
SIDE = 2 * ROOMS + 1


def carve(luck):
    """Walls by [x, z]. It digs on to a room that it has not seen, and backs up where there is none."""
    walls = np.ones((SIDE, SIDE), bool)
    walls[1, 1], trail = False, [(1, 1)]
    while trail:
        x, z = trail[-1]
        near = (x + 2, z), (x - 2, z), (x, z + 2), (x, z - 2)
        if unseen := [(a, b) for a, b in near if 0 < a < SIDE and 0 < b < SIDE and walls[a, b]]:
            a, b = luck.choice(unseen)
            walls[a, b] = walls[(x + a) // 2, (z + b) // 2] = False
            trail.append((a, b))
        else:
            trail.pop()
    walls[1, 0] = walls[-2, -1] = False
    return walls


def main(path, seed="1"):
    x, z = carve(random.Random(seed)).nonzero()
    with create_world(path, size=(SIDE, 4, SIDE)) as world:  # with the starter tile set
        with world.edit("Maze"):
            world.tiles[:, 0, :] = "sand"
            for y in (1, 2):
                world.put_tiles(np.column_stack([x, np.full_like(x, y), z]), "leaves")
            world.markers.add("spawn", (1, 1, 0), name="Start", rotation=2)
            world.markers.add("trigger", (SIDE - 2, 1, SIDE - 1), name="Goal")
        world.save()


if __name__ == "__main__":
    main(*sys.argv[1:])
