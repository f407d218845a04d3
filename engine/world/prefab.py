"""Pieces cut from a world, and copying and pasting them. A kind of world says how its values turn and mirror."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.world import World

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

    cell_columns: ClassVar[tuple[str, str, str]]
    ground_axes: ClassVar[tuple[int, int]]  # a clockwise turn takes the first to the second
    mirror_axis: ClassVar[int]

    @property
    def size(self) -> Index:
        a, b, c = next(iter(self.layers.values())).shape
        return a, b, c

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
        return replace(self, layers={name: np.flip(layer, axis) for name, layer in self.layers.items()}, rows=rows)

    def _transposed(self) -> Self:
        rows, (first, second) = self.rows.copy(), (self.cell_columns[axis] for axis in self.ground_axes)
        rows[first], rows[second] = self.rows[second], self.rows[first]
        layers = {name: layer.swapaxes(*self.ground_axes) for name, layer in self.layers.items()}
        return replace(self, layers=layers, rows=rows)

    @property
    @abstractmethod
    def filled(self) -> Array:
        """Which cells are not empty."""

    @abstractmethod
    def save(self, path: str | Path) -> None: ...

    @abstractmethod
    def _turned_values(self, turns: int) -> Self:
        """Each cell and object as it must be after the turn, but still in its old place."""

    @abstractmethod
    def _mirrored_values(self) -> Self:
        """The same, for flipping x."""


P = TypeVar("P", bound=Prefab)


class PrefabWorld(World, Generic[P]):
    """A world that can copy and paste."""

    prefab_type: type[P]
    fills: ClassVar[Mapping[str, np.generic]]  # the stored layers, and what an empty cell holds in each

    def copy(self, box: Sequence[int] | Box) -> P:
        """The cells and objects of a box, whose upper bounds are excluded."""
        self._require_open()
        area = box if isinstance(box, Box) else self.box_of(box)
        if not 0 < area.volume <= MOST_PREFAB_CELLS:
            raise TilewrightError(
                f"A prefab holds 1 to {MOST_PREFAB_CELLS:,} cells, not {area.volume:,}. Check the box."
            )
        self.require_cells(area)
        rows = self.rows_in(area)
        rows["handle"] = 0
        for column, start in zip(self.cell_columns, area.low, strict=True):
            rows[column] -= start
        return self._prefab_of(
            area, {name: self.store.read(name, area, fill) for name, fill in self.fills.items()}, rows
        )

    def paste(
        self, stamp: P, at: Sequence[int], turns: int = 0, mirror: bool = False, *, skip_empty: bool = False
    ) -> Box:
        """Replaces the cells and objects of a box whose low corner is `at`, and gives that box.

        With `skip_empty`, the prefab's empty cells change nothing, and objects that are there already stay.
        """
        if not isinstance(stamp, self.prefab_type):
            raise TilewrightError(f"paste takes a prefab from copy() or load_prefab(), not {stamp!r:.40}.")
        stamp = stamp.turned(turns, mirror)
        box = Box.of_shape(stamp.size, self.cell_of(at))
        self.require_cells(box)
        with self.store.all_or_nothing():
            rows = self._paste_cells(stamp, box, stamp.filled if skip_empty else np.broadcast_to(True, stamp.size))
            if not skip_empty:
                self.remove_rows(self.rows_in(box)["handle"])
            self.add_rows(rows)
        return box

    def add_rows(self, rows: Array) -> None:
        """Adds copies of these objects."""
        if len(rows):
            rows = rows.copy()
            rows["handle"] = self.store.new_handles(len(rows))
            self.put_rows(rows)

    @abstractmethod
    def cell_of(self, at: Sequence[int]) -> Index:
        """The cell meant by a place as scripts write it."""

    @abstractmethod
    def require_cells(self, box: Box) -> None:
        """Raises unless the world has all of these cells."""

    @abstractmethod
    def _prefab_of(self, box: Box, layers: dict[str, Array], rows: Array) -> P: ...

    @abstractmethod
    def _paste_cells(self, stamp: P, box: Box, chosen: Array) -> Array:
        """Writes the chosen cells, and gives the prefab's objects in their places and with this world's ids."""
