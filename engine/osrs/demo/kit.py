"""A modelling kit. Its axes are x east, y north and z up, with 128 units to a tile and the origin in its middle."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.formats.models.model import NO_TEXTURE, Model
from tilewright.engine.osrs.formats.models.sections import TEXTURED_COLOUR

Point: TypeAlias = tuple[float, float, float]
Span: TypeAlias = tuple[float, float]

_LOOK = np.dtype(
    [("colour", "u2"), ("texture", "i2"), ("alpha", "u1"), ("flat", "u1"), ("priority", "u1"), ("labels", "u1", 6)]
)
# Corners are numbered 4x + 2y + z.
_BOX_SIDES = {
    "w": (0, 1, 3, 2),
    "e": (4, 6, 7, 5),
    "s": (0, 4, 5, 1),
    "n": (2, 3, 7, 6),
    "t": (1, 5, 7, 3),
    "b": (0, 2, 6, 4),
}


@dataclass(frozen=True, slots=True)
class Mesh:
    """Loose triangles, anticlockwise seen from the front. Every method returns a new mesh."""

    points: Array  # (F, 6, 3): the corners, then the points at texture coordinates (0, 0), (1, 0) and (0, 1)
    looks: Array  # (F,) _LOOK

    def __add__(self, other: "Mesh") -> "Mesh":
        return join([self, other])

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return Mesh(self.points + np.array([x, y, z]), self.looks)

    def scaled(self, x: float, y: float, z: float) -> "Mesh":
        return Mesh(self.points * np.array([x, y, z]), self.looks)

    def turned(self, degrees: float, axis: str = "z") -> "Mesh":
        """Anticlockwise seen from the positive end of the axis."""
        first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        matrix = np.eye(3)
        matrix[first, first], matrix[first, second], matrix[second, first], matrix[second, second] = cos, sin, -sin, cos
        return Mesh(self.points @ matrix, self.looks)

    def sloped(self, gradient: float) -> "Mesh":
        """Shears it so that it rises to the north."""
        return Mesh(self.points + self.points[..., 1:2] * np.array([0, 0, gradient]), self.looks)

    def around(self, count: int, axis: str = "z") -> "Mesh":
        return join(self.turned(360 * step / count, axis) for step in range(count))

    def reversed(self) -> "Mesh":
        return Mesh(self.points[:, [2, 1, 0, 3, 4, 5]], self.looks)

    def two_sided(self) -> "Mesh":
        return self + self.reversed()

    def rough(self, amount: float) -> "Mesh":
        """Nudges each point by a function of its position, so that faces which met still meet."""
        return Mesh(self.points + amount * np.sin(self.points[..., [1, 2, 0]] * 1.7 + self.points * 0.9), self.looks)

    def dappled(self, amount: int) -> "Mesh":
        """Varies the lightness from face to face."""
        return self._with("colour", self.looks["colour"] + np.arange(len(self.looks)) * 7 // 2 % (amount + 1))

    def painted(self, colour: int) -> "Mesh":
        return self._with("colour", colour)

    def smooth(self) -> "Mesh":
        return self._with("flat", 0)

    def translucent(self, alpha: int) -> "Mesh":
        return self._with("alpha", alpha)

    def on_top(self, priority: int = 1) -> "Mesh":
        """For details that lie in the plane of another face."""
        return self._with("priority", priority)

    def labelled(self, label: int) -> "Mesh":
        """Marks the faces and their vertices as one part for animations."""
        return self._with("labels", label)

    def jointed(self, spacing: float) -> "Mesh":
        """Labels each vertex by how many spacings east it lies, so that faces stretch between the parts."""
        return self._with("labels", np.rint(self.points[..., 0] / spacing))

    def model(self, animated: bool) -> Model:
        textured = self.looks["texture"] != NO_TEXTURE
        rows = np.empty((len(self.looks), 6, 4), np.int16)
        rows[..., :3] = np.rint(self.points[..., [0, 2, 1]] * (1, -1, 1))
        rows[..., 3] = self.looks["labels"]
        # Four 16-bit values make one 64-bit key, which is far quicker to weld by than rows are.
        keys, numbers = np.unique(rows.astype("<i2").view("<i8").ravel(), return_inverse=True)
        vertices, numbers = keys.view("<i2").reshape(-1, 4), numbers.reshape(-1, 6)
        model = Model.plain(vertices[:, :3], numbers[:, :3], np.where(textured, TEXTURED_COLOUR, self.looks["colour"]))
        model.mappings = numbers[:, 3:].astype(np.int32)
        model.textures, model.alphas = self.looks["texture"], self.looks["alpha"]
        model.render_types, model.priorities = self.looks["flat"], self.looks["priority"]
        if animated:
            model.vertex_labels, model.face_labels = vertices[:, 3], rows[:, 0, 3]
        return model

    def _with(self, field: str, value: ArrayLike) -> "Mesh":
        looks = self.looks.copy()
        looks[field] = value
        return Mesh(self.points, looks)


def join(meshes: Iterable[Mesh]) -> Mesh:
    parts = list(meshes)
    looks = np.frombuffer(b"".join(part.looks.tobytes() for part in parts), _LOOK)
    return Mesh(np.concatenate([part.points for part in parts]), looks)


def polygon(colour: int, *corners: Point) -> Mesh:
    """The corners must all be visible from the first."""
    return _triangles(colour, np.array([(corners[0], b, c) for b, c in pairwise(corners[1:])], float))


def textured(texture: int, *corners: Point, size: float = 128) -> Mesh:
    """A wall or slope with the picture upright on it, `size` wide and centred on the origin."""
    mesh = polygon(0, *corners)
    first, second, third = mesh.points[0, :3]
    normal = np.cross(second - first, third - first)
    normal /= np.linalg.norm(normal)
    level = math.hypot(normal[0], normal[1])
    across = np.array([-normal[1], normal[0], 0]) / level if level else np.array([1.0, 0, 0])
    origin = first - across * (first @ across + size / 2)
    mesh.points[:, 3:] = origin, origin + across * size, origin + np.cross(across, normal) * size
    return mesh._with("texture", texture)


def box(colour: int, x: Span, y: Span, z: Span, sides: str = "wesnt") -> Mesh:
    """`sides` holds the initials of those to make: west, east, south, north, top and bottom."""
    corners = np.array([(a, b, c) for a in x for b in y for c in z], float)
    return _quads(colour, corners[[_BOX_SIDES[side] for side in sides]])


def post(colour: int, x: float, y: float, radius: float, z: Span, sides: str = "wesnt") -> Mesh:
    return box(colour, (x - radius, x + radius), (y - radius, y + radius), z, sides)


def lathe(colour: int, sides: int, *profile: Span) -> Mesh:
    """Spins (radius, height) pairs, listed from the bottom up, about the z axis. A flat side faces south."""
    angles = (np.arange(sides + 1) % sides + 0.5) * math.tau / sides
    radii, heights = np.array(profile, float).T[..., None]
    rings = np.stack(np.broadcast_arrays(radii * np.sin(angles), -radii * np.cos(angles), heights), axis=-1)
    quads = np.stack([rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]], axis=2)
    return _quads(colour, quads.reshape(-1, 4, 3))


def blob(colour: int, radius: float, height: float, sides: int = 6) -> Mesh:
    """A faceted ball about the origin, reaching `height` up and nearly as far down."""
    return lathe(
        colour, sides, (0, -0.8 * height), (radius, -0.35 * height), (0.8 * radius, 0.55 * height), (0, height)
    )


def band(colours: Sequence[int], upper: Sequence[Point], lower: Sequence[Point]) -> Mesh:
    """Stripes between two rows of points, each listed from left to right."""
    edges = zip(pairwise(upper), pairwise(lower), strict=True)
    return join(polygon(colours[i % len(colours)], c, d, b, a) for i, ((a, b), (c, d)) in enumerate(edges))


def _quads(colour: int, corners: Array) -> Mesh:
    triangles = corners[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3, 3)
    has_area = (triangles != triangles[:, [1, 2, 0]]).any(axis=2).all(axis=1)
    return _triangles(colour, triangles[has_area])


def _triangles(colour: int, corners: Array) -> Mesh:
    look = np.array([(colour, NO_TEXTURE, 0, 1, 0, 0)], _LOOK)
    return Mesh(np.concatenate([corners, corners], axis=1), look.repeat(len(corners)))
