"""Any set of cells: a box, and which of its cells belong."""

from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box


@dataclass(frozen=True, eq=False)
class Area:
    """It never changes."""

    box: Box
    mask: Array  # bool, of the box's shape

    @classmethod
    def of_box(cls, box: Box) -> "Area":
        return cls(box, np.broadcast_to(True, box.shape))

    def mask_in(self, box: Box) -> Array:
        """Which cells of any box belong."""
        mask = np.zeros(box.shape, bool)
        if not (shared := box.overlap(self.box)).empty:
            mask[shared.within(box)] = self.mask[shared.within(self.box)]
        return mask

    def holds_each(self, cells: Array) -> Array:
        held = self.box.holds_each(cells)
        held[held] = self.mask[tuple((cells[held] - self.box.low).T)]
        return held
