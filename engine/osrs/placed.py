"""A placed object, as scripts see it."""

from dataclasses import dataclass, field

from tilewright.engine.ecs.entities import Entity
from tilewright.engine.world.world import World


@dataclass(slots=True, frozen=True)
class PlacedObject:
    """An object as it was when asked for. Two compare by value; `entity` gives the live view."""

    _world: World = field(compare=False, repr=False)
    handle: int = field(compare=False, repr=False)
    id: int
    x: int
    y: int
    plane: int
    shape: int
    rotation: int
    name: str = field(compare=False)

    @property
    def entity(self) -> Entity:
        self._world._require_open()
        return self._world.entities.of_object(self.handle)
