"""Every place in part of a map where a character could stand, and which of them it can get to."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array, spans
from tilewright.engine.blocks.walking.build import Build
from tilewright.engine.blocks.walking.spans import ACROSS, NO_SPANS, RISE, spans_in, spans_of
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.running import Work, finished
from tilewright.engine.world.flood import UNSEEN, waves

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

RANGE = 96  # cells each way from the start
SLAB = 8  # cells along x that are surveyed between pauses
# A place is `column << BITS | height`. Each column has a false floor at height 0, the abyss, so that none is empty.
BITS, GROUND = 20, 1 << 12
HEIGHT = (1 << BITS) - 1
WAVES_A_TURN, LEAPS_A_TURN = 8, 4096


@dataclass
class Floors:
    box: Box  # in cells. A rim of one column around it holds only the abyss
    build: Build
    places: Array  # sorted
    ceilings: Array

    @property
    def length(self) -> int:
        return self.box.shape[2] * ACROSS + 2

    def unseen(self) -> Array:
        return np.full(len(self.places), UNSEEN, np.int32)

    def points(self, floors: Array) -> Array:
        x, z = np.divmod(self.places[floors] >> BITS, self.length)
        heights = ((self.places[floors] & HEIGHT) - GROUND) / RISE
        return np.stack([(x - 0.5) / ACROSS + self.box.low[0], heights, (z - 0.5) / ACROSS + self.box.low[2]], 1)

    def open_to(self, cells: Box, *, middles: bool = False) -> Array:
        """The floors, or the abyss, whose open air reaches into a box. With `middles`, only at the middles of cells."""
        (west, bottom, north), (east, top, south) = cells.overlap(self.box).moved(
            (-self.box.low[0], 0, -self.box.low[2])
        )
        x, z = (
            np.arange(a * ACROSS + middles, b * ACROSS, ACROSS if middles else 1) + 1
            for a, b in ((west, east), (north, south))
        )
        columns = (x[:, None] * self.length + z).ravel() << BITS
        first, end = (np.searchsorted(self.places, columns + height) for height in (0, GROUND + top * RISE))
        floors = spans(first, end - first)
        return floors[self.ceilings[floors] > GROUND + bottom * RISE]

    def between(self, west: int, east: int) -> list[int]:
        """The first floor from one x on, and the first from another."""
        columns = ((np.array([west, east]) - self.box.low[0]) * ACROSS + 1) * self.length
        return np.searchsorted(self.places, columns << BITS).tolist()

    def real(self, floors: Array) -> Array:
        return floors.compress(self.places.take(floors) & HEIGHT > 0)

    def flood(self, seen: Array, seeds: Array) -> Work[None]:
        """Marks all that can be reached from these floors by walking, falling and jumping."""
        while len(seeds):
            reached = [seeds[:0]]
            for wave in waves(seen, seeds, self._onward):
                reached.append(wave)
                if len(reached) % WAVES_A_TURN == 0:
                    yield
            fresh, landings = np.concatenate(reached), [seeds[:0]]
            for start in range(0, len(fresh), LEAPS_A_TURN):
                landings.append(self._leaps(seen, fresh[start : start + LEAPS_A_TURN]))
                yield
            seeds = np.concatenate(landings)

    def _ways(self) -> Array:
        return np.array([-self.length, -1, 1, self.length], np.int64) << BITS

    @cached_property
    def _topmost(self) -> Array:
        """For each column."""
        return np.append(np.flatnonzero(self.places & HEIGHT == 0)[1:], len(self.places)) - 1

    def _under(self, places: Array) -> Array:
        """The floor at or below each. Columns have few, so going down them beats a binary search."""
        floors = self._topmost.take(places >> BITS)
        high = np.flatnonzero(self.places.take(floors) > places)
        while len(high):
            floors[high] -= 1
            high = high.compress(self.places.take(floors.take(high)) > places.take(high))
        return floors

    def _entered(self, places: Array, ceilings: Array, rise: float) -> tuple[Array, Array]:
        """From heights in the next column, under a ceiling: the floor that is come to, and whether there is room."""
        heights, tall = places & HEIGHT, round(self.build.height * RISE)
        floors = self._under(places + np.minimum(round(rise * RISE), ceilings - tall - heights))
        return floors, self.ceilings.take(floors) >= np.maximum(heights, self.places.take(floors) & HEIGHT) + tall

    def _onward(self, wave: Array) -> Array:
        beside, ceilings = (self.places.take(wave) + self._ways()[:, None]).ravel(), np.tile(self.ceilings[wave], 4)
        floors, room = self._entered(beside, ceilings, self.build.step)
        rise = self.build.step + self.build.jump
        ledges = np.flatnonzero(self.places.take(floors + 1, mode="clip") - beside <= rise * RISE + 1)
        higher, fits = self._entered(beside[ledges], ceilings[ledges], rise)
        return self.real(np.concatenate([floors.compress(room), higher.compress(fits)]))

    def _leaps(self, seen: Array, starts: Array) -> Array:
        """Straight out from each edge, for as long as there is air at its own height."""
        ways, places = np.repeat(self._ways(), len(starts)), np.tile(self.places[starts], 4)
        ceilings, landings = np.tile(self.ceilings[starts], 4), [starts[:0]]
        for _ in range(round(self.build.leap * ACROSS) + 1):
            places = places + ways
            floors, room = self._entered(places, ceilings, self.build.jump)
            landings.append(floors.compress(room & (seen.take(floors) == UNSEEN)))
            on = np.flatnonzero(room & (self.places.take(floors) < places - round(self.build.step * RISE)))
            x, z = np.divmod(places[on] >> BITS, self.length)
            on = on[(x > 0) & (x <= self.box.shape[0] * ACROSS) & (z > 0) & (z < self.length - 1)]
            ways, places, ceilings = ways[on], places[on], np.minimum(ceilings[on], self.ceilings[floors[on]])
        return self.real(np.concatenate(landings))


def around(world: "BlockWorld", cell: Index) -> Box:
    return Box.of_cell(cell).grown((RANGE, world.size[1], RANGE)).overlap(world.bounds)


def footing(world: "BlockWorld", cell: Index, build: Build) -> Array | None:
    """The nearest middle of a cell's floor, in or around its column, with room to stand."""
    if (box := Box.of_cell(cell).grown((2, world.size[1], 2)).overlap(world.bounds)).empty:
        return None
    floors = finished(survey(world, box, build))
    points = floors.points(floors.real(floors.open_to(box, middles=True)))
    gaps = (points - cell - (0.5, 0, 0.5)) * (1, 0.5, 1)
    return points[np.square(gaps).sum(1).argmin()] if len(points) else None


def survey(world: "BlockWorld", box: Box, build: Build) -> Work[Floors]:
    """`box` must be as high as the map."""
    solids, loose = world.collision.solids, [NO_SPANS]
    for chunk in solids.near(box):
        loose.append(spans_of(chunk.loose["root"] + chunk.loose["offset"], chunk.loose["placing"], solids.shapes))
        yield
    bodies, floors = np.concatenate(loose), Floors(box, build, np.empty(0), np.empty(0))
    (west, _, north), (east, top, south) = box
    bodies = bodies[(bodies[:, 1] >= north * ACROSS) & (bodies[:, 1] < south * ACROSS)]
    found = []
    for start in range(west, east, SLAB):
        end = min(start + SLAB, east)
        slab = Box((start, 0, north), (end, top, south))
        parts = [bodies[(bodies[:, 0] >= start * ACROSS) & (bodies[:, 0] < end * ACROSS)]]
        for chunk in solids.near(slab):
            parts.append(spans_in(chunk, slab, solids.shapes))
            yield
        x, z, bottoms, tops = np.concatenate(parts).T.astype(np.int64)
        columns = ((x - west * ACROSS + 1) * floors.length + z - north * ACROSS + 1) << BITS
        first, last = (start - west) * ACROSS + (start > west), (end - west) * ACROSS + (end == east)
        abyss = np.arange(first * floors.length, (last + 1) * floors.length, dtype=np.int64) << BITS
        lows, highs = (np.append(abyss, columns + (each + GROUND).clip(1, HEIGHT)) for each in (bottoms, tops))
        found.append(_gaps(lows, highs, round(build.height * RISE)))
        yield
    floors.places, floors.ceilings = map(np.concatenate, zip(*found, strict=True))
    return floors


def _gaps(lows: Array, highs: Array, tall: int) -> tuple[Array, Array]:
    order = np.argsort(lows, kind="stable")
    lows, tops = lows[order], np.maximum.accumulate(highs[order])
    ceilings = np.minimum(np.append(lows[1:], tops[-1] | HEIGHT), tops | HEIGHT)
    roomy = ceilings - tops >= tall
    return tops[roomy], (ceilings[roomy] & HEIGHT).astype(np.int32)
