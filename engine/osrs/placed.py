"""A placed object, as scripts see it."""

from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.placed import Placed
from tilewright.engine.world.world import World


@dataclass(slots=True, frozen=True)
class PlacedObject(Placed):
    x: int
    y: int
    plane: int
    shape: int
    rotation: int
    name: str = field(compare=False)


def placed_objects(world: World, rows: Array) -> list[PlacedObject]:
    names = {id_: world.name_of(id_) for id_ in np.unique(rows["id"]).tolist()}
    return [
        PlacedObject(world, handle, id_, x, y, plane, shape, rotation, names[id_])
        for handle, id_, x, y, plane, shape, rotation in rows.tolist()
    ]
