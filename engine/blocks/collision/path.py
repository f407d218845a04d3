"""The line that a query follows, and the boxes and cells on it."""

from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box


@dataclass(frozen=True)
class Path:
    origin: Array
    heading: Array  # of length 1
    reach: float

    def at(self, distance: float | Array) -> Array:
        return self.origin + self.heading * distance

    def spans(self, lows: Array, highs: Array) -> tuple[Array, Array]:
        """The distances at which the path enters and leaves each box. It misses those that it leaves first."""
        entries, exits = self._slabs(lows, highs)
        return np.maximum(entries.max(-1), 0), np.minimum(exits.min(-1), self.reach)

    def boxes_met(self, lows: Array, highs: Array, margin: float) -> list[tuple[float, int]]:
        """The boxes that come within a margin of the path: the distance to each and its number, nearest first."""
        if not len(lows):
            return []
        entries, exits = self.spans(lows - margin, highs + margin)
        met = np.flatnonzero(entries <= exits)
        return sorted(zip(entries[met].tolist(), met.tolist(), strict=True))

    def cells_in(self, box: Box) -> tuple[Array, Array, Array]:
        """The cells of a box that the path visits, in order: each cell, the distance to it and the normal there.

        The normal is zero for a cell that the path starts inside.
        """
        low, high = np.array(box)
        start, end = self.spans(low, high)
        signs = np.sign(self.heading).astype(int)
        only_leaving = self._slabs(low, high)[1].min() <= 0
        if start > end or only_leaving or ((signs == 0) & (self.origin == high)).any():
            return np.empty((0, 3), int), np.empty(0), np.empty((0, 3), int)
        ends = self.at(start), self.at(end)
        first, last = np.where(signs < 0, np.ceil(ends) - 1, np.floor(ends)).clip(low, high - 1).astype(int)
        entries = self._slabs(first, first + 1)[0]
        counts = np.abs(last - first)
        axes = np.repeat([0, 1, 2], counts)
        steps = np.concatenate([np.arange(1, count + 1) for count in counts.tolist()])
        distances = entries[axes] + steps / np.abs(self.heading[axes])
        order = np.argsort(distances, kind="stable")
        moves = np.diag(signs)[np.append(entries.argmax(), axes[order])]
        cells = first - moves[0] + moves.cumsum(0)
        moves[0] *= entries.max() >= 0
        return cells, np.append(start, distances[order]), -moves

    def _slabs(self, lows: Array, highs: Array) -> tuple[Array, Array]:
        moving = self.heading != 0
        pace = 1 / np.where(moving, self.heading, 1)
        to_low, to_high = (lows - self.origin) * pace, (highs - self.origin) * pace
        entries, exits = np.minimum(to_low, to_high), np.maximum(to_low, to_high)
        if moving.all():
            return entries, exits
        never = np.where((entries <= 0) & (exits >= 0), -np.inf, np.inf)
        return np.where(moving, entries, never), np.where(moving, exits, -never)
