"""What the user has selected in a world."""

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index


class Selection:
    """Objects by handle, one tile, or a box of cells. `version` counts changes, so that watchers can poll."""

    def __init__(self) -> None:
        self.handles: Array = np.empty(0, np.uint32)
        self.tile: Index | None = None
        self.box: Box | None = None
        self.version = 0

    def __bool__(self) -> bool:
        return bool(len(self.handles)) or self.tile is not None or self.box is not None

    def set(self, handles: ArrayLike = (), tile: Index | None = None, box: Box | None = None) -> None:
        self.handles = np.unique(np.asarray(handles, np.uint32))
        self.tile, self.box = tile, box
        self.version += 1

    def toggle(self, handle: int) -> None:
        self.set(np.setxor1d(self.handles, [handle]))

    def clear(self) -> None:
        self.set()
