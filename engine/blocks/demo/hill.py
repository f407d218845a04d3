"""The land over and around the dungeon. The map's south edge slices through it."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.demo.rooms import HEIGHT, SIDE
from tilewright.engine.blocks.world import BlockWorld

SIZE = 47, 36, 20
LOWER, UPPER = 1, 10  # the floors of the two storeys; the meadow is level with the upper one
WEST_WALL, NORTH_WALL = 1, 2
_HILL_WALL = WEST_WALL + 3 * SIDE
GATE = _HILL_WALL + SIDE // 2, NORTH_WALL + SIDE  # x and z of the entrance

_X, _Z = np.indices((SIZE[0], SIZE[2]))
_TREES = ("great oak", 6, 5), ("tree", 15, 3), ("tree", 33, 3), ("tree", 42, 8), ("tree", 2, 16)


def _ground_levels() -> Array:
    """By x and z."""
    dome = 3.2 * np.exp(-(((_X - 38) / 9) ** 2) - ((_Z - 5) / 8) ** 2)
    from_hall = np.hypot(np.maximum(_HILL_WALL - _X, 0) * (0.35 + _Z / 7), 4 * np.maximum(_Z - GATE[1] + 1, 0))
    from_rooms = np.minimum(from_hall, 5 * np.maximum(_HILL_WALL + SIDE - _X, 0))
    knoll = 2.4 * np.exp(-(((_X - 6) / 8) ** 2) - ((_Z - 3) / 7) ** 2)
    levels = (UPPER + np.maximum(HEIGHT + 0.6 + dome - from_rooms, knoll)).astype(int)
    return np.where((abs(_X - GATE[0]) <= 4) & (GATE[1] <= _Z), UPPER, levels)


LEVELS = _ground_levels()


def raise_hill(world: BlockWorld) -> None:
    pond = np.hypot((_X - 14) / 6, (_Z - 17) / 5.5) + 0.08 * np.sin(_X * 1.3 + _Z)
    path = (abs(_X - GATE[0]) <= 1) & (GATE[1] <= _Z)
    shore = (pond < 1.25) & (LEVELS == UPPER)
    depth = LEVELS[:, None] - np.arange(SIZE[1])[:, None]
    layers = {
        "water": (shore & (pond < 1))[:, None] & (depth >= 0) & (depth < 1 + (pond < 0.75)[:, None]),
        "sand": shore[:, None] & (depth >= 0) & (depth < 2),
        "cobbles": path[:, None] & (depth == 0),
        "grass": depth == 0,
        "stone": depth > (2.4 + np.sin(_X / 1.7 + _Z / 2.3))[:, None],
        "earth": depth > 0,
    }
    world.tiles[:, :, :] = np.select(list(layers.values()), [world.pieces.number_of(name) for name in layers], 0)


def plant(world: BlockWorld) -> None:
    for turns, (name, x, z) in enumerate(_TREES):
        reach = world.pieces[world.pieces.number_of(name)].footprint.shape[0] // 2
        around = slice(x - reach, x + reach + 1), slice(z - reach, z + reach + 1)
        # It needs a level patch, since it takes every cell of its footprint.
        world.tiles[around[0], LEVELS[x, z] + 1 :, around[1]] = 0
        patch = np.argwhere(LEVELS[around] > LEVELS[x, z]) + np.array([x - reach, z - reach])
        world.put_tiles(np.insert(patch, 1, LEVELS[x, z], axis=1), "grass")
        world.put_tiles([(x, LEVELS[x, z] + 1, z)], name, turns % 4)
    tiles, luck = world.tiles[:, :, :], np.random.RandomState(1).random(LEVELS.shape)
    bare = (tiles[_X, LEVELS, _Z] == world.pieces.number_of("grass")) & (tiles[_X, LEVELS + 1, _Z] == 0)
    cells = np.dstack([_X, LEVELS + 1, _Z])
    world.put_tiles(cells[bare & (luck < 0.05)], "flowers")
    world.put_tiles(cells[bare & (luck > 0.9)], "tuft")
