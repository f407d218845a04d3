"""The components of tiles and objects. They are live views: the values stay in the world's arrays."""

from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Index
from tilewright.engine.world.layers import Layer

if TYPE_CHECKING:
    from tilewright.engine.world.world import World


class Tile:
    """A cell. `tile["heights"]` reads a layer there and, inside an edit, writes it."""

    __slots__ = ("_world", "index")

    def __init__(self, world: "World", index: Index) -> None:
        self._world = world
        self.index = index

    def __getitem__(self, layer: str) -> int:
        return int(self._layer(layer)[self.index])

    def __setitem__(self, layer: str, value: int) -> None:
        self._layer(layer)[self.index] = value

    def _layer(self, name: str) -> Layer:
        if not isinstance(name, str) or name not in self._world.layers:
            raise TilewrightError(f"There is no layer {name!r:.40}. Use one of: {', '.join(self._world.layers)}.")
        return self._world.layers[name]

    def __repr__(self) -> str:
        return f"Tile{self.index}"


class Placement:
    """A placed object. Its columns (`id`, `x`, `y`, ...) are attributes, which an edit can assign."""

    __slots__ = ("_world", "handle")
    _world: "World"
    handle: int

    def __init__(self, world: "World", handle: int) -> None:
        object.__setattr__(self, "_world", world)
        object.__setattr__(self, "handle", handle)

    def __getattr__(self, column: str) -> Any:
        return self._row(column)[column][0].item()

    def __setattr__(self, column: str, value: Any) -> None:
        row = self._row(column)
        if row.dtype[column].kind != "f":
            value = whole_number(f"An object's {column}", value)
        elif not isinstance(value, Real):
            raise TilewrightError(f"An object's {column} must be a number, not {value!r:.40}.")
        try:
            with np.errstate(over="raise"):
                row[column] = value
        except (OverflowError, FloatingPointError):
            raise TilewrightError(f"An object's {column} cannot be {value!r:.40}.") from None
        self._world.put_rows(row)

    @property
    def name(self) -> str:
        return self._world.name_of(self.id)

    def _row(self, column: str) -> Any:
        if column == "handle" or column not in (self._world.object_type.names or ()):
            raise AttributeError(column)
        self._world._require_open()
        rows = self._world.rows_of(np.array([self.handle]))
        if not len(rows):
            raise TilewrightError("This object has been removed from the world.")
        return rows

    def __repr__(self) -> str:
        return f"Placement({self.handle})"


class Animated:
    """Marks an object that plays a sequence."""

    __slots__ = ("_placement", "_world")

    def __init__(self, world: "World", placement: Placement) -> None:
        self._world = world
        self._placement = placement

    @property
    def sequence(self) -> int:
        return self._world.sequence_of(self._placement.id)
