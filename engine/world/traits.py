"""What selecting and finding need to know about a kind of world."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.sight import Category, Sight


class Traits(Protocol):
    up: int  # the axis along which levels lie
    floors: Mapping[str, str]  # the layers that say what a cell is made of, topmost first, with their labels
    bare: int  # what those hold where there is nothing
    categories: Sequence[Category]

    @property
    def bounds(self) -> Box: ...

    def existing(self, area: Area) -> Area | None:
        """Without the cells that the world lacks."""

    def categories_of(self, rows: Array) -> Array: ...

    def actions_of(self, object_id: int) -> Sequence[str]: ...

    def hidden(self, rows: Array, sight: Sight, highest: int) -> Array:
        """Which objects are left out of a view that shows levels up to `highest`."""

    def tile_ids(self, box: Box) -> Array | None:
        """What object each cell holds, in a kind whose tiles are objects too."""

    def editable(self, box: Box, level: int) -> Array:
        """The cells of a box that are meant when many tiles are changed at once, while working on a level."""

    def uses(self, layer: str, value: int, box: Box) -> Array:
        """The cells of a box that count as a use of a floor."""

    def swap(self, layer: str, area: Area, value: int) -> None:
        """Gives these uses another floor."""

    def misfits(self, rows: Array) -> Array:
        """Which objects would have no model as they are placed."""

    def misfit_reason(self, rows: Array) -> str: ...

    def lock_of(self, key: Index, *, objects: bool) -> str | None:
        """Why a chunk, or its objects, cannot be read."""

    def chunk_name(self, key: Index) -> str: ...
