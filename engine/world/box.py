"""Boxes of cells, in the order in which layers are indexed."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from tilewright.engine.arrays import Array

Index: TypeAlias = tuple[int, int, int]
Slices: TypeAlias = tuple[slice, slice, slice]


class Box(NamedTuple):
    low: Index
    high: Index  # excluded

    @classmethod
    def of_cell(cls, cell: Index) -> "Box":
        return cls(cell, (cell[0] + 1, cell[1] + 1, cell[2] + 1))

    @classmethod
    def of_chunk(cls, key: Index, shape: Index) -> "Box":
        (i, j, k), (a, b, c) = key, shape
        return cls((i * a, j * b, k * c), (i * a + a, j * b + b, k * c + c))

    @classmethod
    def of_shape(cls, shape: Index, low: Index = (0, 0, 0)) -> "Box":
        return cls((0, 0, 0), shape).moved(low)

    @classmethod
    def around(cls, cells: Array) -> "Box":
        """The smallest box that holds these (n, 3) cells."""
        (a, b, c), (d, e, f) = cells.min(0).tolist(), cells.max(0).tolist()
        return cls((a, b, c), (d + 1, e + 1, f + 1))

    @property
    def shape(self) -> Index:
        (a, b, c), (d, e, f) = self
        return d - a, e - b, f - c

    @property
    def volume(self) -> int:
        return 0 if self.empty else prod(self.shape)

    @property
    def empty(self) -> bool:
        return min(self.shape) <= 0

    def grown(self, by: Index) -> "Box":
        (a, b, c), (d, e, f), (i, j, k) = self.low, self.high, by
        return Box((a - i, b - j, c - k), (d + i, e + j, f + k))

    def moved(self, by: Index) -> "Box":
        (a, b, c), (d, e, f), (i, j, k) = self.low, self.high, by
        return Box((a + i, b + j, c + k), (d + i, e + j, f + k))

    def overlap(self, other: "Box") -> "Box":
        ((a, b, c), (d, e, f)), ((g, h, i), (j, k, m)) = self, other
        x, y, z = max(a, g), max(b, h), max(c, i)
        return Box((x, y, z), (max(min(d, j), x), max(min(e, k), y), max(min(f, m), z)))

    def union(self, other: "Box") -> "Box":
        ((a, b, c), (d, e, f)), ((g, h, i), (j, k, m)) = self, other
        return Box((min(a, g), min(b, h), min(c, i)), (max(d, j), max(e, k), max(f, m)))

    def holds(self, cell: Index) -> bool:
        return all(low <= at < high for low, at, high in zip(self.low, cell, self.high, strict=True))

    def holds_each(self, cells: Array) -> Array:
        return np.all((cells >= self.low) & (cells < self.high), 1)

    def within(self, outer: "Box") -> Slices:
        """The slices that select this box from an array covering `outer`."""
        (a, b, c), (d, e, f), (i, j, k) = self.low, self.high, outer.low
        return slice(a - i, d - i), slice(b - j, e - j), slice(c - k, f - k)

    def chunk_keys(self, shape: Index) -> Iterator[Index]:
        """The keys of the chunks of this shape that the box touches."""
        if self.empty:
            return iter(())
        (a, b, c), (d, e, f), (i, j, k) = self.low, self.high, shape
        return product(range(a // i, -(-d // i)), range(b // j, -(-e // j)), range(c // k, -(-f // k)))

    def parts(self, shape: Index) -> Iterator[tuple[Index, Slices, Slices]]:
        """Each touched chunk's key, and the slices that select the shared cells from the chunk and from the box."""
        if self.empty:
            return
        for (i, a, d), (j, b, e), (k, c, f) in product(*map(_cuts, self.low, self.high, shape)):
            yield (i, j, k), (a, b, c), (d, e, f)

    def snapped(self, shape: Index) -> "Box":
        """The smallest box of whole chunks of this shape around this one."""
        if self.empty:
            return self
        (a, b, c), (d, e, f), (i, j, k) = self.low, self.high, shape
        return Box((a - a % i, b - b % j, c - c % k), (d + -d % i, e + -e % j, f + -f % k))


@lru_cache(1024)
def _cuts(low: int, high: int, side: int) -> list[tuple[int, slice, slice]]:
    cuts = []
    for start in range(low - low % side, high, side):
        first, end = max(low, start), min(high, start + side)
        cuts.append((start // side, slice(first - start, end - start), slice(first - low, end - low)))
    return cuts
