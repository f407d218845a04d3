"""Cuts polygons into triangles. One of n corners always gives n - 2."""

import numpy as np

from tilewright.engine.arrays import Array, owners, spans, starts_of
from tilewright.engine.errors import TilewrightError

# Ear clipping is slow, so a file gets this many tries at an ear: a few seconds' worth.
_MOST_EAR_TESTS = 100_000
_CORNERS_PER_TEST = 1_000


def triangulate(points: Array, counts: Array) -> Array:
    """Triangles as places in `points`, where polygons of these corner counts lie end to end."""
    starts = starts_of(counts)
    second = spans(starts + 1, counts - 2)
    triangles = np.stack([np.repeat(starts, counts - 2), second, second + 1], axis=1)
    if counts.max() == 3:
        return triangles
    # A fan from the first corner is right unless one of its triangles faces backward.
    first_triangles, polygons = starts_of(counts - 2), owners(counts - 2)
    hubs = points[triangles[:, 0]]
    facings = np.cross(points[second] - hubs, points[second + 1] - hubs)
    normals = np.add.reduceat(facings, first_triangles)
    backward = (facings * normals[polygons]).sum(axis=1) < -1e-9 * (normals**2).sum(axis=1)[polygons]
    concave = np.unique(polygons[backward])
    # A concave quad has only the other diagonal to be cut along.
    quads = concave[counts[concave] == 4]
    triangles[first_triangles[quads]] = starts[quads, None] + (1, 2, 3)
    triangles[first_triangles[quads] + 1] = starts[quads, None] + (1, 3, 0)
    clipper = _EarClipper()
    for polygon in concave[counts[concave] > 4]:
        start, count, first = starts[polygon], counts[polygon], first_triangles[polygon]
        flat = _flattened(points[start : start + count], normals[polygon])
        triangles[first : first + count - 2] = start + clipper.clip(flat)
    return triangles


def _flattened(points: Array, normal: Array) -> Array:
    """The polygon in the complex plane, counter-clockwise."""
    axis = int(np.abs(normal).argmax())
    return points[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * points[:, (axis + 2) % 3]


class _EarClipper:
    def __init__(self) -> None:
        self._tests_left = _MOST_EAR_TESTS

    def clip(self, points: Array) -> Array:
        ring, triangles = list(range(len(points))), []
        at = misses = 0
        while len(ring) > 3:
            at %= len(ring)
            corners = [ring[at - 1], ring[at], ring[(at + 1) % len(ring)]]
            # A polygon that crosses itself may have no ear at all.
            if misses >= len(ring) or self._is_ear(points, corners):
                triangles.append(corners)
                del ring[at]
                misses = 0
            else:
                misses += 1
            at += 1
        return np.array([*triangles, ring])

    def _is_ear(self, points: Array, corners: list[int]) -> bool:
        self._tests_left -= 1 + len(points) // _CORNERS_PER_TEST
        if self._tests_left < 0:
            raise TilewrightError("Its concave faces are too many or too large. Export it with triangulated faces.")
        a, b, c = points[corners].tolist()
        if ((c - a) * (b - a).conjugate()).imag < 0:
            return False
        inside = (points != a) & (points != b) & (points != c)
        for start, end in (a, b), (b, c), (c, a):
            inside &= ((points - start) * (end - start).conjugate()).imag >= 0
        return not inside.any()
