"""What a terrain brush is, and the height that each of its modes aims for."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from tilewright.engine.arrays import Array, mix, smoothstep
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.relief import Relief, axes_of


class Mode(Enum):
    RAISE = "Raise"
    LOWER = "Lower"
    SMOOTH = "Smooth"
    FLATTEN = "Flatten"
    SET = "Set height"
    RAMP = "Ramp"
    TERRACE = "Terrace"
    NOISE = "Noise"
    GENERATED = "Generated"

    @property
    def gradual(self) -> bool:
        """Whether it works for as long as it is held. The others do all their work at once."""
        return self in (Mode.RAISE, Mode.LOWER, Mode.SMOOTH, Mode.FLATTEN)


@dataclass
class Brush:
    mode: Mode = Mode.RAISE
    radius: float = 5.0  # tiles
    strength: float = 0.5
    falloff: float = 1.0  # the share of the radius over which a gradual mode fades out
    edge: float = 0.25  # the same for the other modes
    square: bool = False
    height: float = 240  # to set
    amount: float = 96  # of a terrace's step, of noise either way, and of raising an area
    scale: float = 6  # tiles between the bumps of noise
    seed: int = 0

    @property
    def fade(self) -> float:
        return self.falloff if self.mode.gradual else self.edge

    def distances(self, x: Array, y: Array) -> Array:
        return np.maximum(np.abs(x), np.abs(y)) if self.square else np.sqrt(x * x + y * y)

    def weights(self, distances: Array) -> Array:
        return smoothstep(np.clip((1 - distances / self.radius) / max(self.fade, 1e-3), 0, 1))

    def goal(self, relief: Relief, sheet: Box, heights: Array, present: Array) -> Array:
        """Where it takes the ground at full effect. The arrays are of the sheet grown by one."""
        own = heights[1:-1, 1:-1]
        match self.mode:
            case Mode.RAISE | Mode.LOWER:
                return own + (self.amount if self.mode is Mode.RAISE else -self.amount)
            case Mode.SMOOTH:
                return _around(heights * present) / np.maximum(_around(present * 1), 1)
            case Mode.TERRACE:
                return np.floor(own / self.amount + 0.5) * self.amount
            case Mode.NOISE:
                return own + self.amount * _noise(sheet, self.scale, self.seed)
            case Mode.GENERATED:
                return relief.generated(sheet)
        return np.full(own.shape, self.height)


def chances(x: Array, y: Array, *salts: int) -> Array:
    """A number from 0 up to 1 for each place, which depends on nothing else."""
    x, y = np.broadcast_arrays(x, y)
    hashes = mix(*(np.full(x.size, salt % 2**63) for salt in salts), x.ravel(), y.ravel())
    return ((hashes.view(np.uint64) >> np.uint64(11)) / 2**53).reshape(x.shape)


def _noise(sheet: Box, scale: float, seed: int) -> Array:
    """From -1 to 1: bumps of the scale, with smaller ones on them."""
    total = np.zeros(sheet.shape[1:])
    for octave, share in ((1, 0.75), (2, 0.25)):
        (x, east), (y, north) = (np.divmod(axis.ravel() * octave / scale, 1) for axis in axes_of(sheet))
        x, y, east, north = x.astype(int), y.astype(int), smoothstep(east)[:, None], smoothstep(north)
        lattice = chances(np.arange(x[0], x[-1] + 2)[:, None], np.arange(y[0], y[-1] + 2), seed, octave) * 2 - 1
        rows = lattice[x - x[0]] * (1 - east) + lattice[x - x[0] + 1] * east
        total += share * (rows[:, y - y[0]] * (1 - north) + rows[:, y - y[0] + 1] * north)
    return total


def _around(values: Array) -> Array:
    """The sum of each inner value and its eight neighbours."""
    values = values[:-2] + values[1:-1] + values[2:]
    return values[:, :-2] + values[:, 1:-1] + values[:, 2:]
