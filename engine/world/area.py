"""Any set of cells: a box, and which of its cells belong."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index

MOST_MASKED_CELLS = 1 << 25  # in the box around an area that is not itself a box
FACES = np.concatenate([np.eye(3, dtype=np.intp), -np.eye(3, dtype=np.intp)])
AROUND = np.array(list(product((-1, 0, 1), repeat=3)))


def maskable(box: Box) -> Box:
    if box.volume > MOST_MASKED_CELLS:
        raise TilewrightError(f"That spreads over more than {MOST_MASKED_CELLS:,} cells. Select a box, or less.")
    return box


@dataclass(frozen=True, eq=False)
class Area:
    """It never changes. Whatever could leave no cells gives None."""

    box: Box
    mask: Array  # bool, of the box's shape

    @classmethod
    def of_box(cls, box: Box) -> "Area":
        return cls(box, np.broadcast_to(True, box.shape))

    @classmethod
    def of_mask(cls, box: Box, mask: Array) -> "Area | None":
        """In the smallest box that holds it."""
        plan: Array = np.logical_or.reduce(mask)
        if not plan.any():
            return None
        used = mask.any((1, 2)), plan.any(1), plan.any(0)
        tight = Box.around(np.array([np.flatnonzero(each)[[0, -1]] for each in used]).T + box.low)
        mask = mask[tight.within(box)]
        return cls.of_box(tight) if mask.all() else cls(tight, mask)

    @classmethod
    def of_cells(cls, cells: Array) -> "Area | None":
        if not len(cells):
            return None
        box = maskable(Box.around(cells))
        mask = np.zeros(box.shape, bool)
        mask[tuple((cells - box.low).T)] = True
        return cls(box, mask)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.mask) if any(self.mask.strides) else self.box.volume * self.mask.flat[0])

    @property
    def is_box(self) -> bool:
        return self.count == self.box.volume

    def cells(self) -> Array:
        return np.argwhere(self.mask) + self.box.low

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

    def cut_to(self, box: Box) -> "Area | None":
        if (shared := self.box.overlap(box)).empty:
            return None
        return Area.of_box(shared) if self.is_box else Area.of_mask(shared, self.mask[shared.within(self.box)])

    def plus(self, other: "Area | None") -> "Area | None":
        if other is None:
            return self
        box = maskable(self.box.union(other.box))
        return Area.of_mask(box, self.mask_in(box) | other.mask_in(box))

    def minus(self, other: "Area | None") -> "Area | None":
        return self if other is None else Area.of_mask(self.box, ~other.mask_in(maskable(self.box)) & self.mask)

    def stretched(self, axis: int, levels: range) -> "Area":
        """Its shadow along an axis, on each of these levels."""
        low, high = np.array(self.box)
        low[axis], high[axis] = levels.start, levels.stop
        box = Box.around(np.array([low, high - 1]))
        if self.is_box:
            return Area.of_box(box)
        return Area(maskable(box), np.broadcast_to(self.mask.any(axis, keepdims=True), box.shape))

    def joined_to(self, cell: Index, *, by_corners: bool = False) -> "Area | None":
        """The part that can be reached from a cell, through faces."""
        box = maskable(self.box).grown((1, 1, 1))
        if not self.holds_each(np.array([cell]))[0]:
            return None
        whole = self.mask_in(box)
        unvisited, strides = whole.ravel().copy(), np.array(whole.strides)
        front, steps = np.array([np.subtract(cell, box.low) @ strides]), (AROUND if by_corners else FACES) @ strides
        while len(front):
            unvisited[front] = False
            near = (front[:, None] + steps).ravel()
            front = np.unique(near[unvisited[near]])
        return Area.of_mask(box, whole & ~unvisited.reshape(box.shape))

    def creases(self) -> Array:
        """The unit edges along which its surface bends: each a low corner and an axis."""
        padded, found = np.pad(self.mask, 1), []
        for axis in range(3):
            lanes = np.moveaxis(padded, axis, 0)[1:-1]
            a, b, c, d = lanes[:, :-1, :-1], lanes[:, 1:, :-1], lanes[:, :-1, 1:], lanes[:, 1:, 1:]
            flat = ((a == b) & (c == d)) | ((a == c) & (b == d))
            corners = np.argwhere(~np.moveaxis(flat, 0, axis)) + self.box.low
            found.append(np.column_stack([corners, np.full(len(corners), axis)]))
        return np.concatenate(found)
