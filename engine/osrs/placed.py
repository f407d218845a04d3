"""A placed object, as scripts see it."""

import gc
from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import WORLD_TILES
from tilewright.engine.progress import progress
from tilewright.engine.world.placed import Placed
from tilewright.engine.world.world import World

AT_ONCE = 1 << 15
_COORDINATES = np.arange(WORLD_TILES).astype(object)  # a million objects share these, in place of two ints each


@dataclass(slots=True, frozen=True)
class PlacedObject(Placed):
    x: int
    y: int
    plane: int
    shape: int
    rotation: int
    name: str = field(compare=False)


class _Unfrozen(PlacedObject):
    """Becomes a `PlacedObject` once it is filled in. A frozen dataclass's own way is five times slower."""

    __slots__ = ()
    __setattr__, __delattr__ = object.__setattr__, object.__delattr__

    def __init__(
        self, world: World, handle: int, id: int, x: int, y: int, plane: int, shape: int, rotation: int, name: str
    ) -> None:
        self._world, self.handle, self.id = world, handle, id  # type: ignore[misc]
        self.x, self.y, self.plane = x, y, plane  # type: ignore[misc]
        self.shape, self.rotation, self.name = shape, rotation, name  # type: ignore[misc]
        self.__class__ = PlacedObject  # type: ignore[assignment]


def placed_objects(world: World, rows: Array) -> list[PlacedObject]:
    made: list[PlacedObject] = []
    collecting = gc.isenabled()
    gc.disable()  # or it would look through them all again and again, and find nothing
    try:
        for start in progress(range(0, len(rows), AT_ONCE), "Listing objects"):
            part = rows[start : start + AT_ONCE]
            ids, kinds = np.unique(part["id"], return_inverse=True)
            names = np.array(list(map(world.name_of, ids.tolist())), object)
            shared = ids.astype(object)[kinds], _COORDINATES[part["x"]], _COORDINATES[part["y"]]
            columns = part["handle"], *shared, part["plane"], part["shape"], part["rotation"], names[kinds]
            made += map(_Unfrozen, [world] * len(part), *(column.tolist() for column in columns))
    finally:
        if len(made) > AT_ONCE and not gc.get_freeze_count():  # makes them old without looking at them
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()
    return made
