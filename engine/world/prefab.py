"""A piece cut from a world. A kind of world says how its values turn and mirror."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Index

MOST_PREFAB_CELLS = 1 << 26


def quarter_turns(turns: int) -> int:
    try:
        return operator.index(turns) % 4
    except TypeError:
        raise TilewrightError(f"turns must be a whole number of quarter turns, not {turns!r:.40}.") from None


@dataclass(frozen=True, eq=False)
class Prefab(ABC):
    """The layers of a box, and its objects counted from the box's low corner. It never changes."""

    layers: Mapping[str, Array]
    rows: Array
    mask: Array | None = field(default=None, kw_only=True)  # the cells that belong, if not all do

    kind: ClassVar[str]
    cell_columns: ClassVar[tuple[str, str, str]]
    ground_axes: ClassVar[tuple[int, int]]  # a clockwise turn takes the first to the second
    mirror_axis: ClassVar[int]

    @property
    def size(self) -> Index:
        a, b, c = next(iter(self.layers.values())).shape
        return a, b, c

    @property
    def held(self) -> Array:
        """Which cells belong. None do in a copy of objects alone."""
        return np.broadcast_to(True, self.size) if self.mask is None else self.mask

    def turned(self, turns: int = 0, mirror: bool = False) -> Self:
        """With x flipped if `mirror`, and then turned clockwise by quarters."""
        turns = quarter_turns(turns)
        prefab = self._mirrored_values()._flipped(self.mirror_axis) if mirror else self
        if turns:
            prefab = prefab._turned_values(turns)
        for _ in range(turns):
            prefab = prefab._flipped(self.ground_axes[1])._transposed()
        return prefab

    def rows_at(self, low: Index) -> Array:
        rows = self.rows.copy()
        for column, start in zip(self.cell_columns, low, strict=True):
            rows[column] += start
        return rows

    def _flipped(self, axis: int) -> Self:
        rows, column = self.rows.copy(), self.cell_columns[axis]
        rows[column] = self.size[axis] - 1 - rows[column]
        return self._rearranged(lambda cells: np.flip(cells, axis), rows)

    def _transposed(self) -> Self:
        rows, (first, second) = self.rows.copy(), (self.cell_columns[axis] for axis in self.ground_axes)
        rows[first], rows[second] = self.rows[second], self.rows[first]
        return self._rearranged(lambda cells: cells.swapaxes(*self.ground_axes), rows)

    def _rearranged(self, move: Callable[[Array], Array], rows: Array) -> Self:
        layers = {name: move(layer) for name, layer in self.layers.items()}
        return replace(self, layers=layers, rows=rows, mask=None if self.mask is None else move(self.mask))

    @property
    @abstractmethod
    def filled(self) -> Array:
        """Which cells are not empty."""

    @property
    @abstractmethod
    def unmirrored(self) -> list[str]:
        """The names of the things in it whose models have no mirror image, and so are only turned."""

    @abstractmethod
    def save(self, path: str | Path) -> None: ...

    @abstractmethod
    def _turned_values(self, turns: int) -> Self:
        """Each cell and object as it must be after the turn, but still in its old place."""

    @abstractmethod
    def _mirrored_values(self) -> Self:
        """The same, for flipping x."""
