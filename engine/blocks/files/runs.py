"""Cells as runs of equal values along z, and runs as the rows of a file."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, owners, spans, starts_of
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import by_chunk


class Runs(NamedTuple):
    starts: Array  # (n, 3)
    lengths: Array
    values: Array

    def cells_holding(self, value: int) -> Array:
        starts, lengths = self.starts[self.values == value], self.lengths[self.values == value]
        cells = np.repeat(starts, lengths, 0)
        cells[:, 2] = spans(starts[:, 2], lengths)
        return cells

    def by_chunk(self, shape: Index) -> dict[Index, "Runs"]:
        """Cut at the borders of chunks."""
        depth, low = shape[2], self.starts[:, 2]
        high, first = low + self.lengths, low // depth
        counts = (high - 1) // depth - first + 1
        owner, border = owners(counts), spans(first, counts) * depth
        starts = self.starts.take(owner, 0)
        starts[:, 2] = np.maximum(starts[:, 2], border)
        lengths, values = np.minimum(high[owner], border + depth) - starts[:, 2], self.values[owner]
        every = np.arange(len(starts))
        chosen = ((key, every[places]) for key, places in by_chunk(starts, shape))
        return {key: Runs(starts.take(places, 0), lengths[places], values[places]) for key, places in chosen}

    def places_in(self, chunk: Box) -> Array:
        """The flat index of each cell, for runs that lie in one chunk."""
        _, height, depth = chunk.shape
        return spans((self.starts - chunk.low) @ (height * depth, depth, 1), self.lengths)


NO_RUNS = Runs(np.empty((0, 3), np.int64), np.empty(0, np.int64), np.empty(0, np.int64))


def runs_in(values: Array, chosen: Array, low: Index) -> Runs:
    begins, ends = chosen.copy(), chosen.copy()
    goes_on = chosen[..., 1:] & chosen[..., :-1] & (values[..., 1:] == values[..., :-1])
    begins[..., 1:] &= ~goes_on
    ends[..., :-1] &= ~goes_on
    first = np.flatnonzero(begins)
    starts = np.stack(np.unravel_index(first, values.shape), 1) + low
    return Runs(starts, np.flatnonzero(ends) - first + 1, values[begins].astype(np.int64))


def joined(parts: Sequence[Runs]) -> Runs:
    """In the order of y, then x, then z, and each as long as it can be."""
    starts, lengths, values = (np.concatenate(column) for column in zip(NO_RUNS, *parts, strict=True))
    codes = starts @ (1 << 20, 1 << 40, 1)
    order = np.argsort(codes, kind="stable")
    codes, lengths, values = codes[order], lengths[order], values[order]
    fresh = np.ones(len(codes), bool)
    fresh[1:] = (codes[1:] != codes[:-1] + lengths[:-1]) | (values[1:] != values[:-1])
    first = np.flatnonzero(fresh)
    return Runs(starts[order[first]], np.add.reduceat(lengths, first), values[first])


def rows_of(runs: Runs) -> Iterator[list[int]]:
    """`[x, y, z, length, value, z, length, value, ...]` for each line of cells that has any run."""
    fresh = np.ones(len(runs.starts), bool)
    fresh[1:] = (runs.starts[1:, :2] != runs.starts[:-1, :2]).any(1)
    table = np.column_stack(runs)
    wanted = np.ones(table.shape, bool)
    wanted[:, :2] = fresh[:, None]
    numbers, first = table[wanted].tolist(), np.flatnonzero(fresh)
    bounds = (first * 3 + np.arange(len(first)) * 2).tolist()
    return (numbers[start:end] for start, end in pairwise([*bounds, len(numbers)]))


def runs_from(rows: list[list[int]], size: Index, highest: int) -> Runs:
    """Raises ValueError with the first row that is wrong."""
    widths = np.fromiter(map(len, rows), np.intp, len(rows))
    _require(rows, (widths >= 5) & (widths % 3 == 2), "must be x and y, then z, length and value for each run")
    try:
        numbers = np.fromiter(chain.from_iterable(rows), np.int64, int(widths.sum()))
    except OverflowError:
        raise ValueError("a number is far too large") from None
    first, counts = starts_of(widths), widths // 3
    in_runs = np.ones(len(numbers), bool)
    in_runs[first] = in_runs[first + 1] = False
    z, lengths, values = numbers[in_runs].reshape(-1, 3).T
    owner = owners(counts)
    starts = np.stack([numbers[first][owner], numbers[first + 1][owner], z], 1)
    inside = Box.of_shape(size).holds_each(starts) & (lengths > 0) & (lengths <= size[2] - z)
    _require(rows, inside, "has a run that is empty or reaches outside the map", owner)
    _require(rows, (values >= 0) & (values <= highest), f"has a value outside 0 to {highest}", owner)
    if lengths.sum() > Box.of_shape(size).volume:
        raise ValueError("the runs hold more cells than the map has, so some overlap")
    return Runs(starts, lengths, values)


def _require(rows: list[list[int]], sound: Array, problem: str, owner: Array | None = None) -> None:
    if not sound.all():
        row = int(sound.argmin() if owner is None else owner[sound.argmin()])
        raise ValueError(f"row {row + 1}, which starts {rows[row][:5]}, {problem}")
