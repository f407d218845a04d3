"""From the corners of triangles to shared vertices."""

import numpy as np

from tilewright.engine.arrays import Array, mix

_OWNER_SHIFT = 40


def weld(owner: Array, *columns: Array) -> tuple[Array, Array]:
    """Joins corners that agree in every column. Gives a corner for each vertex, and the vertex of each corner.

    Vertices come in the order of their owners.
    """
    keys = owner.astype(np.int64) << _OWNER_SHIFT | mix(*columns) >> 8 & (1 << _OWNER_SHIFT) - 1
    order = np.argsort(keys)
    keys = keys[order]
    fresh = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=fresh[1:])
    vertices = np.empty(len(keys), np.int32)
    vertices[order] = np.cumsum(fresh, dtype=np.int32) - 1
    return order[fresh], vertices


def face_normals(positions: Array, triangles: Array) -> Array:
    a, b, c = (positions.T.take(corner, 1) for corner in triangles.T)
    (ux, uy, uz), (vx, vy, vz) = b - a, c - a
    return _unit(np.array([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx], np.float32))


def vertex_normals(positions: Array, triangles: Array, families: Array) -> Array:
    """Vertices of one family share a normal."""
    normals, family = face_normals(positions, triangles).repeat(3, 0), families[triangles.ravel()]
    sums = [np.bincount(family, column, int(families.max(initial=0)) + 1) for column in normals.T]
    return _unit(np.array(sums, np.float32)).take(families, 0)


def _unit(axes: Array) -> Array:
    """(n, 3) from (3, n). Those with no direction point up."""
    axes[1, np.square(axes).sum(0) < 1e-20] = 1
    return np.ascontiguousarray((axes / np.sqrt(np.square(axes).sum(0))).T)
