"""A modelling kit. A cell spans -0.5 to 0.5, and textures lie on a model as they would on cubes in its place."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point

Span: TypeAlias = tuple[float, float]

WHOLE = (-0.5, 0.5)
# Corners are numbered 4x + 2y + z.
_BOX_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (1, 5, 7, 3), (0, 2, 6, 4)]


@dataclass(frozen=True)
class Finish:
    texture: str | None = None
    colour: int = 0xFFFFFF
    glows: bool = False
    thin: bool = False  # It has holes, and is seen from both sides.


@dataclass(frozen=True)
class Solid:
    finish: Finish
    quads: Array  # (n, 4, 3), counter-clockwise from outside

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Solid":
        return replace(self, quads=self.quads + np.array([x, y, z]))

    def turned(self, degrees: float, axis: int = 1) -> "Solid":
        """Counter-clockwise, seen from the positive end of the axis."""
        first, second = (axis + 1) % 3, (axis + 2) % 3
        cos, sin, matrix = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), np.eye(3)
        matrix[[first, first, second, second], [first, second, first, second]] = cos, sin, -sin, cos
        return replace(self, quads=self.quads @ matrix)

    def around(self, count: int) -> list["Solid"]:
        return [self.turned(360 * step / count) for step in range(count)]


@dataclass(frozen=True)
class Motion:
    """Solids that move about a pivot, through even steps that repeat."""

    solids: list[Solid]
    pivot: Point
    channel: str  # "scale", or "rotation" with quaternions
    steps: Array
    seconds: float


@dataclass(frozen=True)
class Model:
    solids: list[Solid]
    motion: Motion | None = None


def box(finish: Finish, x: Span, y: Span, z: Span) -> Solid:
    return Solid(finish, np.array([(a, b, c) for a in x for b in y for c in z], float)[_BOX_SIDES])


def post(finish: Finish, radius: float, y: Span) -> Solid:
    return box(finish, (-radius, radius), y, (-radius, radius))


def sheet(finish: Finish, x: Span, y: Span) -> Solid:
    """It faces south."""
    return Solid(finish, np.array([[(x[0], y[0], 0), (x[1], y[0], 0), (x[1], y[1], 0), (x[0], y[1], 0)]], float))


def lathe(finish: Finish, sides: int, *profile: Span) -> Solid:
    """Spins (radius, height) pairs, listed from the bottom up, about the upright axis. A flat side faces south."""
    angles = (np.arange(sides + 1) % sides + 0.5) * 2 * np.pi / sides
    radii, heights = np.array(profile, float).T[..., None]
    rings = np.stack(np.broadcast_arrays(radii * np.sin(angles), heights, radii * np.cos(angles)), axis=-1)
    quads = np.stack([rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]], axis=2)
    return Solid(finish, quads.reshape(-1, 4, 3))
