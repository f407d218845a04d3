"""What the objects that scripts are given have in common."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tilewright.engine.ecs.entities import Entity

if TYPE_CHECKING:
    from tilewright.engine.world.world import World


@dataclass(slots=True, frozen=True)
class Placed:
    """An object as it was when asked for. Two compare by value; `entity` gives the live view."""

    _world: "World" = field(compare=False, repr=False)
    handle: int = field(compare=False, repr=False)
    id: int

    @property
    def entity(self) -> Entity:
        return self._world.entities.of_object(self.handle)
