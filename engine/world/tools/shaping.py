"""Shapes a whole area of ground at once. The work is done in steps, each of which yields the share that is done."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.brush import Brush, Mode
from tilewright.engine.world.tools.relief import Mask, Relief, Spot, Survey, axes_of, parts_of, sheet_around

# From a sheet and the survey of it grown by one: the heights wanted, and which of them.
Design = Callable[[Box, Survey], tuple[Array, Array | bool]]


@dataclass
class Shaped:
    """What an operation did."""

    changed: int = 0
    missing: int = 0  # heights passed over because there is no ground there, as in a missing region
    _clamped: list[Array] = field(default_factory=list, repr=False)

    @property
    def clamped(self) -> Array:
        """(n, 2): the places that were stopped at the limit of what can be stored."""
        return np.concatenate([np.empty((0, 2), int), *self._clamped])

    @property
    def shortfall(self) -> str:
        """In words, or empty."""
        counts = {
            "stopped at the limit of what a map can store": sum(map(len, self._clamped)),
            "skipped where there is no ground to shape": self.missing,
        }
        return " ".join(f"{count:,} height{'s' * (count != 1)} {words}." for words, count in counts.items() if count)


class Shaping:
    def __init__(self, relief: Relief, sheet: Box, design: Design, mask: Mask, *, generated: bool = False) -> None:
        self.result, self.sheet = Shaped(), sheet
        self._relief, self._design, self._mask, self._generated = relief, design, mask, generated

    def run(self) -> Shaped:
        for _ in self.steps():
            pass
        return self.result

    def steps(self) -> Iterator[float]:
        """All is read before any is written, or smoothing and slopes would show the order."""
        relief, self.result = self._relief, Shaped()
        parts, plans = [part for part in parts_of(self.sheet.overlap(relief.bounds)) if relief.exists(part)], []
        self.result.missing = self._wanted_in(self.sheet) - sum(map(self._wanted_in, parts))
        for done, part in enumerate(parts):
            plans.append(self._plan(part))
            yield done / len(parts) / 2
        for done, (part, (heights, chosen)) in enumerate(zip(parts, plans, strict=True)):
            relief.write(part, heights, chosen)
            if self._generated:
                relief.regenerate(part, chosen)
            yield (1 + done / len(parts)) / 2

    def _wanted_in(self, sheet: Box) -> int:
        """How many heights of a sheet were asked for."""
        if (tiles := self._mask.tiles) is None:
            return sheet.volume
        shared = sheet.overlap(tiles.box)
        return 0 if shared.empty else int(np.count_nonzero(tiles.mask[shared.within(tiles.box)]))

    def _plan(self, part: Box) -> tuple[Array, Array]:
        relief, result = self._relief, self.result
        around = relief.survey(part.grown((0, 1, 1)))
        before, present, base = (values[1:-1, 1:-1] for values in around)
        wanted, asked = self._design(part, around)
        chosen = asked & self._mask.allows(relief, part, around)
        rises = np.clip(wanted - base, 0, relief.span)
        heights = (base + relief.snapped(rises)).astype(np.int16)
        result.changed += int((chosen & (heights != before)).sum())
        in_area = self._mask.tiles.mask_in(part)[0] if self._mask.tiles else True
        result.missing += int((asked & ~present & in_area).sum())
        result._clamped.append(np.argwhere(chosen & (np.abs(wanted - base - rises) > 0.5)) + part.low[1:])
        return heights, chosen


def over_area(relief: Relief, brush: Brush, mask: Mask) -> Shaping:
    """The full effect of a brush on all of the mask's tiles."""
    assert mask.tiles
    sheet = Box(mask.tiles.box.low, mask.tiles.box.grown((0, 1, 1)).high)

    def design(part: Box, around: Survey) -> tuple[Array, bool]:
        return brush.goal(relief, part, around.heights, around.present), True

    return Shaping(relief, sheet, design, mask, generated=brush.mode is Mode.GENERATED)


def mean_height(relief: Relief, tiles: Area) -> float:
    total = count = 0
    for part in filter(relief.exists, parts_of(tiles.box.overlap(relief.bounds))):
        heights, present, _ = relief.survey(part)
        chosen = heights[present & tiles.mask_in(part)[0]]
        total, count = total + int(chosen.sum()), count + len(chosen)
    return total / max(count, 1)


def ramp_between(
    relief: Relief, brush: Brush, ends: tuple[Spot, Spot], mask: Mask, heights: tuple[float, float] | None = None
) -> Shaping:
    """An even slope, a radius to each side. Without `heights`, its ends keep those that they have."""
    first, last = heights or map(relief.height_at, ends)
    if first is None or last is None:
        raise TilewrightError("An end of the ramp has no ground under it. Begin and end it on the map.")
    start, end = points = np.array(ends) - relief.offset
    length = math.dist(start, end)
    east, north = (end - start) / length if length else (1, 0)

    def design(part: Box, around: Survey) -> tuple[Array, Array]:
        x, y = (axis - at for axis, at in zip(axes_of(part), start, strict=True))
        along, across = x * east + y * north, y * east - x * north
        nearest = along.clip(0, length)
        share, own = brush.weights(brush.distances(along - nearest, across)), around.heights[1:-1, 1:-1]
        return own + (first + (last - first) * nearest / (length or 1) - own) * share, share > 0

    return Shaping(relief, sheet_around(points, brush.radius * 1.5), design, mask)
