"""A placed object, as scripts see it."""

from dataclasses import dataclass

from tilewright.engine.world.placed import Placed


@dataclass(slots=True, frozen=True)
class PlacedObject(Placed):
    x: int
    y: int
    plane: int
    shape: int
    rotation: int
