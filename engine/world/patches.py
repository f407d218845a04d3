"""Part of a coloured sheet that is laid over a world."""

from typing import NamedTuple

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point


class Anchor(NamedTuple):
    position: Point  # as `world.spawn` takes it
    plane: int


# For each anchor, (n, 4, 3) corners in view space and counted from it, counter-clockwise from above.
Patches = dict[Anchor, Array]
