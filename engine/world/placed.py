"""What the objects that scripts are given have in common."""

from typing import TYPE_CHECKING, Any

import msgspec

from tilewright.engine.ecs.entity import Entity

if TYPE_CHECKING:
    from tilewright.engine.world.world import World


class Placed(msgspec.Struct, frozen=True, gc=False):
    """An object as it was when asked for. Two compare by value; `entity` gives the live view."""

    # A cache has millions of these. Structs are quick to make, and the garbage collector is spared them.
    # A kind adds its own columns, and then `name`, which is not compared.
    _world: "World"
    handle: int
    id: int

    @property
    def entity(self) -> Entity:
        return self._world.entities.of_object(self.handle)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placed) and self._values() == other._values()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in self.__struct_fields__[2:])
        return f"{type(self).__name__}({', '.join(fields)})"

    def _values(self) -> tuple[Any, ...]:
        return msgspec.structs.astuple(self)[2:-1]
