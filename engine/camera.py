"""A perspective or orthographic camera in view space: Y up, north along -Z, a tile one unit."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TypeAlias

import numpy as np
from pyrr import matrix44

from tilewright.engine.arrays import Array

Point: TypeAlias = tuple[float, float, float]
FAR = 1e5
STEEPEST = math.radians(89.9)


@dataclass
class Camera:
    eye: Point = (0.0, 0.0, 0.0)
    yaw: float = 0.0  # radians clockwise from north
    pitch: float = 0.0  # radians below level
    fov: float = 50.0  # vertical, in degrees
    extent: tuple[float, float] | None = None  # makes it orthographic: tiles from the middle to the side and top
    depth: float = 256.0  # how far an orthographic one sees

    def look_at(self, target: Point) -> None:
        """Brings a point to the middle of the picture. An orthographic camera slides there instead of turning."""
        if self.extent is not None:
            across = self.axes()[:2]
            self.move(across @ np.subtract(target, self.eye) @ across)
            return
        east, up, south = (to - at for to, at in zip(target, self.eye, strict=True))
        # Straight down, -south would be -0.0, which puts south at the top.
        self.yaw, self.pitch = math.atan2(east, 0.0 - south), math.atan2(-up, math.hypot(east, south))

    def axes(self) -> Array:
        """Rows: right, up and forward."""
        sin_yaw, cos_yaw = math.sin(self.yaw), math.cos(self.yaw)
        sin_pitch, cos_pitch = math.sin(self.pitch), math.cos(self.pitch)
        up = sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch
        return np.array([(cos_yaw, 0, sin_yaw), up, (sin_yaw * cos_pitch, -sin_pitch, -cos_yaw * cos_pitch)])

    def move(self, by: Array) -> None:
        x, y, z = (by + self.eye).tolist()
        self.eye = x, y, z

    def turn(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch = (self.yaw + yaw) % math.tau, min(max(self.pitch + pitch, -STEEPEST), STEEPEST)

    def orbit(self, pivot: Array, yaw: float, pitch: float) -> None:
        """Turns about a point, which keeps its place in the picture."""
        seen = self.axes() @ (pivot - self.eye)
        self.turn(yaw, pitch)
        self.move(pivot - seen @ self.axes() - self.eye)

    def frame(self, centre: Array, radius: float) -> None:
        """Backs away from a sphere until it fills the view."""
        if self.extent is not None:
            self.scale_extent(radius / min(self.extent))
            self.look_at(tuple(centre.tolist()))
            return
        self.move(centre - self.axes()[2] * radius / math.sin(math.radians(self.fov / 2)) - self.eye)

    def scale_extent(self, factor: float) -> None:
        assert self.extent is not None
        self.extent = self.extent[0] * factor, self.extent[1] * factor

    def fit(self, low: Array, high: Array, aspect: float) -> None:
        """Looks at the middle of a box from the same direction as now, from as near as shows all of it."""
        corners = (np.array(list(product((-0.5, 0.5), repeat=3))) * (high - low)) @ self.axes().T
        spread = math.tan(math.radians(self.fov / 2)) * np.array([aspect, 1])
        distance = (np.abs(corners[:, :2]) / spread - corners[:, 2:]).max()
        self.move((low + high) / 2 - self.axes()[2] * distance - self.eye)

    def focal_length(self, height: float) -> float:
        """Pixels for a tile at a distance of one tile, in a picture this high."""
        return height / 2 / math.tan(math.radians(self.fov / 2))

    def magnification(self, depth: Array | float, height: float) -> Array | float:
        """Pixels for a tile at this depth, in a picture this high."""
        if self.extent is not None:
            return height / 2 / self.extent[1]
        return self.focal_length(height) / np.maximum(depth, 1e-6)

    def projection(self, aspect: float, near: float) -> Array:
        """From the camera's axes to clip space, for row vectors."""
        return _projection(self.fov, self.extent, self.depth, aspect, near)

    def ray_origin(self, pixel: tuple[float, float], size: tuple[float, float]) -> Array:
        """Where the ray through a point of the picture starts."""
        if self.extent is None:
            return np.array(self.eye)
        offset = (2 * pixel[0] / size[0] - 1) * self.extent[0], (1 - 2 * pixel[1] / size[1]) * self.extent[1]
        return offset @ self.axes()[:2] + self.eye

    def ray(self, pixel: tuple[float, float], size: tuple[float, float]) -> Array:
        """The unit direction through a point of the picture, counted from its top left."""
        if self.extent is not None:
            return self.axes()[2]
        direction = (pixel[0] - size[0] / 2, size[1] / 2 - pixel[1], self.focal_length(size[1])) @ self.axes()
        return direction / np.linalg.norm(direction)

    def project(self, points: Array, size: tuple[float, float]) -> tuple[Array, Array]:
        """Where points fall in the picture, and their depths, which are negative behind the eye."""
        seen = (points - self.eye) @ self.axes().T
        scale = self.magnification(seen[:, 2:], size[1]) if self.extent is None else np.divide(size, self.extent) / 2
        return seen[:, :2] * scale * (1, -1) + (size[0] / 2, size[1] / 2), seen[:, 2]


@lru_cache(maxsize=64)
def _projection(fov: float, extent: tuple[float, float] | None, depth: float, aspect: float, near: float) -> Array:
    if extent is None:
        matrix = matrix44.create_perspective_projection(fov, aspect, near, FAR)
    else:
        half_width, half_height = extent
        matrix = matrix44.create_orthogonal_projection(-half_width, half_width, -half_height, half_height, 0, depth)
    return matrix * [[1], [1], [-1], [1]]  # pyrr looks along -Z, and the third axis here is forward
