"""Layers as scripts see them: indexed like arrays, checked, and spanning chunks."""

import operator
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import Store

Selector: TypeAlias = SupportsIndex | slice


class Axis(Struct, frozen=True):
    name: str
    size: int
    needs_bounds: bool = False  # true where a bare `:` would mean a whole game world


class Space(Struct, frozen=True):
    """The cells that a world's layers can address."""

    axes: tuple[Axis, Axis, Axis]
    require: Callable[[Box], None]  # raises where the world has no cells


class Layer:
    """One whole number for each cell. Takes three indexes or slices, and reads as an int32 copy."""

    def __init__(self, name: str, store: Store, space: Space, lowest: int, highest: int) -> None:
        self.name = name
        self.lowest = lowest
        self.highest = highest
        self._store = store
        self._space = space

    def __getitem__(self, index: tuple[Selector, Selector, Selector]) -> Any:
        box, within = self._resolve(index)
        return self._read(box)[within]

    def __setitem__(self, index: tuple[Selector, Selector, Selector], value: ArrayLike) -> None:
        self._store.require_transaction()
        box, within = self._resolve(index)
        values, assigned = self._read(box), np.zeros(box.shape, bool)
        numbers = self._numbers(value)
        try:
            values[within] = numbers
        except ValueError:
            raise self._misfit(numbers, values[within]) from None
        assigned[within] = True
        if not box.empty:
            self._write(box, values, assigned)

    def _read(self, box: Box) -> Array:
        return self._store.read(self.name, box, np.int32(0))

    def _write(self, box: Box, values: Array, assigned: Array) -> None:
        self._store.write(self.name, box, values)

    def _misfit(self, numbers: Array, cells: Array) -> TilewrightError:
        return TilewrightError(f"{self.name}: values of shape {numbers.shape} do not fit cells of shape {cells.shape}.")

    def _whole(self, numbers: Array) -> Array:
        if (numbers != np.rint(numbers)).any():
            raise TilewrightError(f"{self.name} holds whole numbers only.")
        return numbers

    def _numbers(self, value: ArrayLike) -> Array:
        try:
            numbers = np.asarray(value, np.float64)
        except (TypeError, ValueError, OverflowError):
            raise TilewrightError(f"{self.name} holds numbers, not {value!r:.40}.") from None
        outside = ~((numbers >= self.lowest) & (numbers <= self.highest))
        if outside.any():
            raise TilewrightError(
                f"{self.name}: {numbers[outside][0]:.15g} is out of range. Use {self.lowest} to {self.highest}."
            )
        return self._whole(numbers)

    def _resolve(self, index: object) -> tuple[Box, tuple[int | slice, ...]]:
        """The box around an index, and the same index relative to that box."""
        axes = self._space.axes
        if not isinstance(index, tuple) or len(index) != len(axes):
            raise TilewrightError(f"{self.name} takes three indexes: [{', '.join(axis.name for axis in axes)}].")
        (a, d, i), (b, e, j), (c, f, k) = (self._extent(*pair) for pair in zip(index, axes, strict=True))
        box = Box((a, b, c), (d, e, f))
        self._space.require(box)
        return box, (i, j, k)

    def _extent(self, selector: Any, axis: Axis) -> tuple[int, int, int | slice]:
        within: int | slice = 0
        try:
            if not isinstance(selector, slice):
                low = operator.index(selector)
                high = low + 1
            elif axis.needs_bounds and (selector.start is None or selector.stop is None):
                raise TilewrightError(f"{self.name}: give {axis.name} both bounds, as in 3200:3210.")
            else:
                low = 0 if selector.start is None else operator.index(selector.start)
                high = axis.size if selector.stop is None else operator.index(selector.stop)
                step = 1 if selector.step is None else operator.index(selector.step)
                if step < 1:
                    raise TilewrightError(f"{self.name}: the step of {axis.name} must be 1 or more.")
                within = slice(None, None, step)
        except TypeError:
            raise TilewrightError(f"{self.name}: {axis.name} must be a whole number or a slice.") from None
        if not (0 <= low <= axis.size and 0 <= high <= axis.size):
            raise TilewrightError(f"{self.name}: {axis.name} must lie in 0 to {axis.size - 1}.")
        return low, max(low, high), within
