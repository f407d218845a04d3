"""The choices of an import, and where they put a model's points."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.modelling import AXES, PIVOTS, SHADINGS
from tilewright.engine.osrs.modelling.client import Client, diameter
from tilewright.engine.osrs.modelling.objects import checked_size

LEAST_FACES = 4
OVERHANG = 0.25  # tiles by which a model may be wider than its footprint
SPECK = 0.05  # tiles; a file with a model smaller than this has other units in mind
MOST_SCALE = 1e9
_UPRIGHT = {
    "y": np.eye(3),
    "z": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "x": np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
}
_CLOCKWISE = np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]])
MODEL_AXES = np.array([1, -1, -1]) * TILE  # from tiles with Y up


@dataclass(frozen=True)
class Choices:
    """None leaves it to the model."""

    scale: float | None = None  # tiles for each of the file's units
    up: str = "y"
    turns: int = 0
    pivot: str | None = None
    footprint: tuple[int, int] | None = None
    shading: str = "file"
    two_sided: bool | None = None
    most_faces: int | None = None

    def __post_init__(self) -> None:
        if self.scale is not None and not (isinstance(self.scale, Real) and 0 < self.scale <= MOST_SCALE):
            raise TilewrightError(f"A model's scale cannot be {self.scale!r}. Give the tiles for each unit, above 0.")
        named = {
            "up axis": (self.up, AXES),
            "pivot": (self.pivot or "base", PIVOTS),
            "shading": (self.shading, SHADINGS),
        }
        for what, (value, allowed) in named.items():
            if value not in allowed:
                raise TilewrightError(f"A model's {what} cannot be {value!r}. Use one of: {', '.join(allowed)}.")
        whole_number("A model's turns", self.turns)
        if self.footprint is not None:
            checked_size(self.footprint)
        if self.most_faces is not None and whole_number("The most faces", self.most_faces) < LEAST_FACES:
            raise TilewrightError(
                f"A model cannot be cut down to {self.most_faces} faces. Allow {LEAST_FACES} or more."
            )


@dataclass(frozen=True)
class Fit:
    turn: Array
    pivot: Array
    scale: float

    @classmethod
    def of(cls, points: Array, choices: Choices, client: Client) -> "Fit":
        """For points with Y up. A unit is a tile, or else the nearest power of ten at which the model can be seen."""
        turn = _UPRIGHT[choices.up] @ np.linalg.matrix_power(_CLOCKWISE, choices.turns % 4)
        low, high = np.sort(np.stack([points.min(0), points.max(0)]).astype(np.float64) @ turn, 0)
        middle = (low + high) / 2
        pivot = {"base": np.array([middle[0], low[1], middle[2]]), "centre": middle, "origin": np.zeros(3)}
        fit = cls(turn, pivot[choices.pivot or "base"], float(choices.scale or 1))
        if choices.scale is None and (longest := (high - low).max()) > 0:
            if longest < SPECK:
                return cls(turn, fit.pivot, 10.0 ** math.ceil(math.log10(10 * SPECK / longest)))
            if (room := client.widest / (diameter(fit.placed(points)) + 3)) < 1:
                return cls(turn, fit.pivot, 10.0 ** math.floor(math.log10(room)))
        return fit

    def placed(self, points: Array) -> Array:
        """In model axes, and not yet rounded."""
        return (points @ self.turn - self.pivot) * (self.scale * MODEL_AXES)


def footprint_of(vertices: Array) -> tuple[int, int]:
    width, _, length = np.ceil(2 * np.abs(vertices).max(0) / TILE - OVERHANG).clip(1, 255).astype(int).tolist()
    return width, length
