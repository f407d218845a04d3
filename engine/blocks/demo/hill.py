"""The land over and around the dungeon. The map's south edge slices through it."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.demo.rooms import HEIGHT, SIDE
from tilewright.engine.blocks.world import BlockWorld

SIZE = 47, 32, 29
FLOOR = 2  # the level of the rooms' floors, and of the meadow
WEST_WALL, NORTH_WALL = 9, 2
GATE = WEST_WALL + SIDE // 2, NORTH_WALL + 2 * SIDE  # x and z of the cell in front of the entrance

_X, _Z = np.indices((SIZE[0], SIZE[2]))
_TREES = (
    ("great oak", 29, 10),
    ("tree", 42, 6),
    ("tree", 3, 14),
    ("tree", 14, 6),
    ("tree", 5, 5),
    ("tree", 42, 21),
)


def _ground_levels() -> Array:
    """By x and z."""
    roof = FLOOR + HEIGHT
    dome = 6.5 * np.exp(-(((_X - 30) / 12) ** 2) - ((_Z - 12) / 11) ** 2) + 0.45 * np.sin(_X / 2.6) * np.cos(_Z / 3.1)
    from_back_rooms = np.hypot(np.maximum(WEST_WALL - _X, 0), 2.2 * np.maximum(_Z - GATE[1] + 1, 0))
    from_rooms = np.minimum(from_back_rooms, 2.2 * np.maximum(WEST_WALL + SIDE - _X, 0))
    levels = np.maximum(roof + 0.9 + dome - from_rooms * (1.25 + 0.2 * np.sin(_Z * 0.9)), FLOOR).astype(int)
    return np.where((abs(_X - GATE[0]) <= 3) & (GATE[1] <= _Z), FLOOR, levels)


LEVELS = _ground_levels()


def raise_hill(world: BlockWorld) -> None:
    pond = np.hypot((_X - 4.5) / 4.4, (_Z - 27) / 5.2) + 0.08 * np.sin(_X * 1.3 + _Z)
    path = (abs(_X - GATE[0]) <= 1) & (GATE[1] <= _Z)
    shore = (pond < 1.3) & (LEVELS == FLOOR)
    depth = LEVELS[:, None] - np.arange(SIZE[1])[:, None]
    layers = {
        "water": (shore & (pond < 1))[:, None] & (depth >= 0) & (depth < 1 + (pond < 0.65)[:, None]),
        "sand": shore[:, None] & (depth >= 0),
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
