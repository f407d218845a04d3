"""What a building is made of."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tilewright.engine.osrs.heights import STOREY
from tilewright.engine.osrs.shapes import shapes_of
from tilewright.engine.osrs.tools.roofs import Roof

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld


@dataclass(frozen=True)
class Storey:
    wall: int
    window: int | None = None  # a wall of its own, or a decoration for both faces of one
    floor: int = -1  # an overlay
    height: int = STOREY


@dataclass(frozen=True)
class Style:
    ground: Storey
    upper: Storey | None = None  # None is like the ground floor
    door: int | None = None  # None leaves a gap
    roof: Roof | None = None  # None makes a terrace
    terrace: int = -1  # an overlay; -1 is that of the floor below
    parapet: int | None = None  # a wall around the terrace
    outside: bool = True  # whether walls stand on the tiles around a room, and not on its own

    def storey(self, number: int) -> Storey:
        return self.upper if number and self.upper else self.ground


def offered(world: "OsrsWorld", object_id: int) -> list[int]:
    """The shapes in which an object shows."""
    look = world.definitions.shown(object_id)
    return shapes_of(look) if look else []


def is_door(world: "OsrsWorld", object_id: int) -> bool:
    look = world.definitions.shown(object_id)
    return look is not None and not {"open", "close"}.isdisjoint(map(str.casefold, look.actions))
