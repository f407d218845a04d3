"""One drag of a terrain brush."""

import math
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.tools.brush import Brush, Mode
from tilewright.engine.world.tools.relief import Mask, Relief, Spot, axes_of, sheet_around

RISE = 900 / 128  # tiles a second, at full strength
SETTLING = 14  # how fast smoothing and flattening close on their goal, a second, at full strength
SECONDS_A_RADIUS = 0.15  # a moving brush works by distance too, so that a quick drag leaves a mark
PAGE = (1, 32, 32)
# What is kept of each place. NOW is not snapped to what can be stored, so that a gentle brush still adds up.
BEFORE, NOW, SHARE, BASE, PRESENT, ALLOWED = range(6)


class Dab(NamedTuple):
    sheet: Box
    heights: Array
    touched: Array
    kept: Array


class ReliefStroke:
    """Within an edit. It stops at `limits`, at the mask, where there is no ground and at what can be stored."""

    def __init__(self, relief: Relief, start: Spot, limits: Box, mask: Mask | None = None) -> None:
        self.clamped: Array = np.empty((0, 2), int)  # the places that the last step could take no further
        self.missing: Array = self.clamped  # those under it that have no ground, or lie past the limits
        self._relief, self._at, self._limits, self._mask = relief, start, limits, mask or Mask()
        self._level = relief.height_at(start) or 0
        self._pages: dict[Index, Array] = {}

    def step(self, brush: Brush, to: Spot, seconds: float) -> None:
        sheet, heights, touched, kept = self.foresee(brush, to, seconds)
        self._at = to
        for key, in_page, in_sheet in sheet.parts(PAGE):
            self._pages[key][:, *in_page[1:]] = kept[:, *in_sheet[1:]]
        if touched.any():
            self._relief.write(sheet, heights, touched)
            if brush.mode is Mode.GENERATED:
                self._relief.regenerate(sheet, touched & (kept[SHARE] == 1))

    def foresee(self, brush: Brush, to: Spot, seconds: float) -> Dab:
        """What `step` would do."""
        relief, travel = self._relief, math.dist(self._at, to) / brush.radius
        path = np.linspace(self._at, to, math.ceil((2 if brush.mode.gradual else 6) * travel) + 1) - relief.offset
        sheet = sheet_around(path, brush.radius).overlap(sheet_around(np.array(self._limits)[:, 1:], brush.radius))
        if sheet.empty:
            sheet = sheet_around(path[-1:], 0)
        around = self._gathered(sheet.grown((0, 1, 1)))
        kept, (x, y) = around[:, 1:-1, 1:-1], axes_of(sheet)
        weights = brush.weights(brush.distances(x[..., None] - path[:, 0], y[..., None] - path[:, 1]))
        if brush.mode.gradual:
            weights = weights.mean(2)
            work = weights * kept[ALLOWED] * brush.strength * (seconds + SECONDS_A_RADIUS * travel)
            wanted = kept[NOW] + self._rise(brush, sheet, around, work)
        else:
            weights = weights.max(2)
            share = np.maximum(kept[SHARE], weights * kept[ALLOWED], out=kept[SHARE])
            wanted = kept[BEFORE] + (brush.goal(relief, sheet, around[BEFORE], around[PRESENT]) - kept[BEFORE]) * share
        touched = weights * kept[ALLOWED] > 0
        rises = np.clip(wanted - kept[BASE], 0, relief.span)
        self.clamped = np.argwhere(touched & (np.abs(wanted - kept[BASE] - rises) > 1e-6)) + sheet.low[1:]
        (_, west, south), (_, east, north) = self._limits
        inside = (x >= west) & (x < east) & (y >= south) & (y < north)
        self.missing = np.argwhere((weights > 0) & (kept[PRESENT] * inside == 0)) + sheet.low[1:]
        kept[NOW][touched] = (kept[BASE] + rises)[touched]
        if brush.mode.gradual:  # another mode, later in the drag, goes on from here
            kept[BEFORE][touched], kept[SHARE][touched] = kept[NOW][touched], 0
        return Dab(sheet, kept[BASE] + relief.snapped(rises), touched, kept)

    def _rise(self, brush: Brush, sheet: Box, around: Array, work: Array) -> Array:
        if brush.mode in (Mode.RAISE, Mode.LOWER):
            return work * (RISE if brush.mode is Mode.RAISE else -RISE) * self._relief.tile
        level = brush.mode is Mode.FLATTEN
        goal = self._level if level else brush.goal(self._relief, sheet, around[NOW], around[PRESENT])
        return (goal - around[NOW, 1:-1, 1:-1]) * -np.expm1(-SETTLING * work)

    def _gathered(self, sheet: Box) -> Array:
        values = np.empty((ALLOWED + 1, *sheet.shape[1:]))
        for key, in_page, in_sheet in sheet.parts(PAGE):
            if key not in self._pages:
                self._pages[key] = self._page(Box.of_chunk(key, PAGE))
            values[:, *in_sheet[1:]] = self._pages[key][:, *in_page[1:]]
        return values

    def _page(self, sheet: Box) -> Array:
        around = self._relief.survey(sheet.grown((0, 1, 1)))
        heights, present, base = (values[1:-1, 1:-1] for values in around)
        allowed = np.zeros(PAGE, bool)
        if not (inside := sheet.overlap(self._limits)).empty:
            allowed[inside.within(sheet)] = True
        allowed = allowed[0] & self._mask.allows(self._relief, sheet, around)
        return np.stack([heights, heights, np.zeros(heights.shape), base, present, allowed])
