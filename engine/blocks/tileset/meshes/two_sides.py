"""Adds the backs of double-sided materials and of sheets, since the renderer draws only fronts."""

from dataclasses import replace
from functools import partial

import numpy as np

from tilewright.engine.arrays import Array, mix
from tilewright.engine.models import Animation, Mesh

_SHEET = 0.4  # the share of its area that faces one way, with nothing behind it; an open box has 0.2


def with_backs(mesh: Mesh, *, for_sheets: bool) -> Mesh:
    """Closed, solid parts are left alone: their backs can never be seen.

    Kits leave out the underside of a floor, which shows once it serves as a ceiling. `for_sheets` mends such pieces.
    """
    wanted = np.array([each.double_sided for each in mesh.materials])[mesh.triangle_materials]
    wanted |= for_sheets and _is_sheet(mesh)
    if not wanted.any():
        return mesh
    holed = np.array([each.blend for each in mesh.materials])[mesh.triangle_materials]
    wanted &= holed | ~_in_closed_part(mesh)
    used, corners = np.unique(mesh.triangles[wanted, ::-1], return_inverse=True)
    vertices = np.concatenate([np.arange(len(mesh.positions)), used])
    return replace(
        mesh,
        positions=mesh.positions[vertices],
        triangles=np.concatenate([mesh.triangles, corners.reshape(-1, 3) + len(mesh.positions)], dtype=np.int32),
        normals=np.concatenate([mesh.normals, -mesh.normals[used]]),
        uvs=mesh.uvs[vertices],
        colours=mesh.colours[vertices],
        triangle_materials=np.concatenate([mesh.triangle_materials, mesh.triangle_materials[wanted]]),
        animations=[replace(each, bake=partial(_poses, each, vertices)) for each in mesh.animations],
    )


def _is_sheet(mesh: Mesh) -> bool:
    first, second, third = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    areas = np.cross(second - first, third - first)
    return bool(np.linalg.norm(areas.sum(axis=0)) > _SHEET * np.linalg.norm(areas, axis=1).sum())


def _in_closed_part(mesh: Mesh) -> Array:
    """For each triangle, whether its connected part has no open edge and faces outward."""
    rounded = np.rint(mesh.positions / (np.abs(mesh.positions).max() or 1) * 1e5).astype(np.int64)
    points, welded = np.unique(mix(*rounded.T), return_inverse=True)
    corners = welded[mesh.triangles]
    starts, ends = corners.ravel(), np.roll(corners, 1, axis=1).ravel()
    parts = _parts(len(points), starts, ends)
    unpaired = ~np.isin(starts * len(points) + ends, ends * len(points) + starts)
    first, second, third = mesh.positions[mesh.triangles].astype(np.float64).transpose(1, 0, 2)
    closed = np.bincount(parts[corners[:, 0]], (first * np.cross(second, third)).sum(axis=1), len(points)) > 0
    closed[parts[starts[unpaired]]] = False
    return closed[parts[corners[:, 0]]]


def _parts(count: int, starts: Array, ends: Array) -> Array:
    """For each point, the lowest point that it is joined to."""
    parts = np.arange(count)
    while (parts[starts] != parts[ends]).any():
        first, second = parts[starts], parts[ends]
        np.minimum.at(parts, np.maximum(first, second), np.minimum(first, second))
        while (parts[parts] != parts).any():
            parts = parts[parts]
    return parts


def _poses(animation: Animation, vertices: Array) -> Array:
    return animation.poses[:, vertices]
