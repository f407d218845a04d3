"""A placed object, as scripts see it."""

from itertools import repeat

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import WORLD_TILES
from tilewright.engine.progress import progress
from tilewright.engine.world.placed import Placed
from tilewright.engine.world.world import World

AT_ONCE = 1 << 15
_COORDINATES = np.arange(WORLD_TILES).astype(object)  # a million objects share these, in place of two ints each


class PlacedObject(Placed, frozen=True):
    x: int
    y: int
    plane: int
    shape: int
    rotation: int
    name: str


def placed_objects(world: World, rows: Array) -> list[PlacedObject]:
    made: list[PlacedObject] = []
    for start in progress(range(0, len(rows), AT_ONCE), "Listing objects"):
        part = rows[start : start + AT_ONCE]
        ids, kinds = np.unique(part["id"], return_inverse=True)
        names = np.array(list(map(world.name_of, ids.tolist())), object)
        shared = ids.astype(object)[kinds], _COORDINATES[part["x"]], _COORDINATES[part["y"]]
        columns = part["handle"], *shared, part["plane"], part["shape"], part["rotation"], names[kinds]
        made += map(PlacedObject, repeat(world), *(column.tolist() for column in columns))
    return made
