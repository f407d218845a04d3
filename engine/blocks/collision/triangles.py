"""A ray or a moving sphere against (m, 3, 3) triangles. Both faces of a triangle count."""

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array

_SEAM = 1e-9  # so that nothing slips between two triangles
_GRAZE = 1e-6  # a sphere that slides over a floor must not catch on the edges of its tiles
_NEXT, _PREVIOUS = [1, 2, 0], [2, 0, 1]


def ray_triangles(origin: ArrayLike, direction: ArrayLike, triangles: Array) -> tuple[float, Array] | None:
    """The distance to the nearest triangle ahead, and its unit normal on the side of the ray."""
    heading = np.asarray(direction, float)
    heading = heading / np.sqrt(heading @ heading)
    corners = triangles - np.asarray(origin, float)
    normals = _cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    # Seen along the ray, each edge spans an area with it. They have one sign if the ray is inside, and sum to `facing`.
    areas, facing = _cross(corners, corners[:, _NEXT]) @ heading, normals @ heading
    with np.errstate(divide="ignore", invalid="ignore"):
        distances = _dot(normals, corners[:, 0]) / facing
        met = (areas / facing[:, None] >= -_SEAM).all(1) & (distances >= -_SEAM)
    met &= facing * facing > _SEAM**2 * _dot(normals, normals)
    if not met.any():
        return None
    first = np.where(met, distances, np.inf).argmin()
    normal = normals[first] * -np.sign(facing[first])
    return max(0.0, float(distances[first])), normal / np.sqrt(normal @ normal)


def sphere_triangles(centre: Array, radius: float, heading: Array, triangles: Array) -> tuple[float, Array, int] | None:
    """How far a sphere goes along a unit heading, the point that stops it, and that point's triangle.

    What it touches at the start stops it at once if it is heading further in, and otherwise not at all.
    """
    if not len(triangles):
        return None
    corners = triangles - centre
    edges = corners[:, _NEXT] - corners
    with np.errstate(divide="ignore", invalid="ignore"):
        found = (
            _faces(corners, edges, radius, heading),
            _edges(corners, edges, radius, heading),
            (_approach(corners, heading, radius), corners),
        )
    distances, points = (np.concatenate(column, 1) for column in zip(*found, strict=True))
    if (distance := distances.min()) == np.inf:
        return None
    triangle, feature = np.nonzero(distances == distance)
    gaps = points[triangle, feature] - heading * distance
    deepest = _dot(gaps, gaps).argmin()
    return float(distance), points[triangle[deepest], feature[deepest]] + centre, int(triangle[deepest])


def _faces(corners: Array, edges: Array, radius: float, heading: Array) -> tuple[Array, Array]:
    normals = _cross(edges[:, 0], edges[:, 1])
    normals /= np.sqrt(_dot(normals, normals))[:, None]
    gaps = _dot(normals, corners[:, 0])
    toward = normals * np.where(gaps, np.sign(gaps), np.sign(normals @ heading))[:, None]
    speeds, gaps = toward @ heading, np.abs(gaps)
    distances = np.maximum(gaps - radius, 0) / speeds
    points = (heading * distances[:, None] + toward * np.minimum(gaps, radius)[:, None])[:, None]
    inside = (_dot(_cross(edges, points - corners), normals[:, None]) >= 0).all(1)
    return np.where(inside & (speeds > _SEAM), distances, np.inf)[:, None], points


def _edges(corners: Array, edges: Array, radius: float, heading: Array) -> tuple[Array, Array]:
    """Seen along itself, an edge is a point."""
    lengths = np.sqrt(_dot(edges, edges))
    along = edges / lengths[..., None]
    start, speeds = _dot(corners, along), along @ heading
    distances = _approach(corners - along * start[..., None], heading - along * speeds[..., None], radius)
    places = distances * speeds - start
    return np.where((places >= 0) & (places <= lengths), distances, np.inf), corners + along * places[..., None]


def _approach(points: Array, velocity: Array, radius: float) -> Array:
    """When a sphere that starts at the origin first touches each point."""
    squared_speed = _dot(velocity, velocity)
    nearest_at = _dot(points, velocity) / squared_speed
    misses = points - velocity * nearest_at[..., None]
    room = radius * radius - _dot(misses, misses)
    met = (room > radius * radius * _GRAZE) & (nearest_at > _SEAM) & (squared_speed > _SEAM**2)
    return np.where(met, np.maximum(nearest_at - np.sqrt(room / squared_speed), 0), np.inf)


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def _cross(a: Array, b: Array) -> Array:
    """`np.cross` takes several times as long to start."""
    return a.take(_NEXT, -1) * b.take(_PREVIOUS, -1) - a.take(_PREVIOUS, -1) * b.take(_NEXT, -1)
