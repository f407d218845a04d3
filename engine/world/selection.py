"""What the user has selected in a world."""

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index


class Selection:
    """Objects by handle, with an area of cells or alone, or else one tile. `version` counts changes, for watchers."""

    def __init__(self) -> None:
        self.handles: Array = np.empty(0, np.uint32)
        self.tile: Index | None = None
        self.area: Area | None = None
        self.version = 0

    def __bool__(self) -> bool:
        return bool(len(self.handles)) or self.tile is not None or self.box is not None

    @property
    def box(self) -> Box | None:
        return self.area.box if self.area else None

    def set(self, handles: ArrayLike = (), tile: Index | None = None, box: Box | Area | None = None) -> None:
        ordered = np.sort(np.asarray(handles, np.uint32))
        self.handles = ordered[np.diff(ordered, prepend=-1) > 0]  # several times faster than np.unique
        self.tile, self.area = tile, Area.of_box(box) if isinstance(box, Box) else box
        self.version += 1

    def toggle(self, handle: int) -> None:
        self.set(np.setxor1d(self.handles, [handle]), box=self.area)

    def clear(self) -> None:
        self.set()
