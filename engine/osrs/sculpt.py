"""Brushes that shape the ground."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import PLANES, REGION_TILES
from tilewright.engine.osrs.heights import ABSENT, LARGEST_STEP, STORED, bytes_for, snap_step, steps_of, stored_bytes
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.chunks import gather
from tilewright.engine.world.store import Store

RISE = 900  # model units a second, at full strength
SETTLING = 14  # how fast smoothing and flattening close on their goal, a second, at full strength
SECONDS_A_RADIUS = 0.15  # a moving brush works by distance too, so that a quick drag leaves a mark
SHEET = (1, REGION_TILES, REGION_TILES)


class Mode(Enum):
    RAISE = "Raise"
    LOWER = "Lower"
    SMOOTH = "Smooth"
    FLATTEN = "Flatten"


@dataclass
class Brush:
    mode: Mode = Mode.RAISE
    radius: float = 5.0  # tiles
    strength: float = 0.5
    falloff: float = 1.0  # the share of the radius over which it fades out

    def weights(self, distances: Array) -> Array:
        inside = np.clip((1 - distances / self.radius) / max(self.falloff, 1e-3), 0, 1)
        return inside * inside * (3 - 2 * inside)


class Stroke:
    """One drag of a brush, within an edit. It stops at `limits`, at missing regions and at what can be stored."""

    def __init__(self, store: Store, plane: int, start: tuple[float, float], limits: Box) -> None:
        self.clamped: Array = np.empty((0, 2), int)  # the corners that the last step could take no further
        self._store = store
        self._plane = plane
        self._limits = limits
        self._at = start
        self._level: float | None = None
        # Heights are stored in steps of 8. What is left over is carried, so that a gentle brush still adds up.
        self._carried: dict[Index, Array] = {}

    def step(self, brush: Brush, to: tuple[float, float], seconds: float) -> None:
        path = np.linspace(self._at, to, math.ceil(2 * math.dist(self._at, to) / brush.radius) + 1)
        seconds += SECONDS_A_RADIUS * math.dist(self._at, to) / brush.radius
        self._at = to
        (west, south), (east, north) = (
            np.floor(end).astype(int).tolist() for end in (path.min(0) - brush.radius, path.max(0) + brush.radius + 2)
        )
        box = Box((0, west, south), (PLANES, east, north)).overlap(self._limits)
        if box.empty:
            self.clamped = self.clamped[:0]
            return
        (_, west, south), (_, east, north) = box
        sheet, wider = Box((0, west, south), (1, east, north)), box.grown((0, 1, 1))
        stored = stored_bytes(self._store.chunk, wider)
        steps, present = steps_of(stored, wider), stored[0] > ABSENT
        heights = steps[: self._plane + 1].sum(0)
        stored, steps = stored[self._plane, 1:-1, 1:-1], steps[self._plane, 1:-1, 1:-1]

        x, y = np.arange(west, east)[:, None, None] - path[:, 0], np.arange(south, north)[:, None] - path[:, 1]
        work = brush.weights(np.sqrt(x * x + y * y)).mean(2) * present[1:-1, 1:-1] * brush.strength * seconds
        carried = gather(sheet, SHEET, self._carried.get, np.float32(0))[0]
        if self._level is None:
            self._level = float(heights[1:-1, 1:-1].flat[np.argmin((x * x + y * y)[:, :, 0])])
        wanted = steps + carried + self._rise(brush.mode, work, heights, present, carried)

        possible = np.clip(wanted, 0, LARGEST_STEP)
        snapped = snap_step(possible)
        self.clamped = np.argwhere((wanted != possible) & (work > 0)) + np.array([west, south])
        self._carry(sheet, possible - snapped)
        plane = Box((self._plane, west, south), (self._plane + 1, east, north))
        self._store.write(STORED, plane, bytes_for(snapped, steps, stored)[None])

    def _rise(self, mode: Mode, work: Array, heights: Array, present: Array, carried: Array) -> Array:
        if mode in (Mode.RAISE, Mode.LOWER):
            return work * (RISE if mode is Mode.RAISE else -RISE)
        goal = self._level if mode is Mode.FLATTEN else _around(heights * present) / np.maximum(_around(present * 1), 1)
        return (goal - heights[1:-1, 1:-1] - carried) * -np.expm1(-SETTLING * work)

    def _carry(self, sheet: Box, remainders: Array) -> None:
        for key in sheet.chunk_keys(SHEET):
            whole = Box.of_chunk(key, SHEET)
            part = sheet.overlap(whole)
            if key not in self._carried:
                self._carried[key] = np.zeros(SHEET, np.float32)
            self._carried[key][part.within(whole)] = remainders[None][part.within(sheet)]


def _around(values: Array) -> Array:
    """The sum of each inner corner and its eight neighbours."""
    values = values[:-2] + values[1:-1] + values[2:]
    return values[:, :-2] + values[:, 1:-1] + values[:, 2:]
