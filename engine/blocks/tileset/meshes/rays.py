"""Measures a mesh once, with a lattice of rays along each axis, so that placing it anywhere is only counting."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, grid_cells, owners, starts_of
from tilewright.engine.blocks.tileset.schema import LARGEST_FOOTPRINT
from tilewright.engine.models import Mesh

ACROSS = ([1, 2], [2, 0], [0, 1])  # For each axis, the other two in right-handed order.
_RAYS_A_CELL, _MOST_RAYS_A_SIDE = 16, 128
# Off the middle of their squares, and unevenly, so that rays do not run along the edges of tidy models.
_PHASE = np.array([0.4871, 0.5113])
_BATCH = 1 << 18
# A surface that lies on a boundary belongs to the cell behind it.
_NUDGE = 5e-4


class Hits(NamedTuple):
    """Where the rays along one axis meet a mesh."""

    points: Array  # (n, 3)
    rays: Array  # (n, 2): each ray's place in the lattice
    entering: Array  # bool
    triangles: Array
    weights: Array  # (n, 3): of the triangle's corners


class Probe:
    def __init__(self, mesh: Mesh, collision: Array) -> None:
        self._mesh, self._collision = mesh, collision.astype(np.float64)
        self.corners = mesh.positions[mesh.triangles].astype(np.float64)
        points = mesh.positions if len(mesh.triangles) else np.zeros((1, 3))
        self.low, self.high = points.min(axis=0).astype(float), points.max(axis=0).astype(float)
        span = max((self.high - self.low).max(), np.ptp(collision, axis=(0, 1)).max() if len(collision) else 0)
        self.rays_a_cell = int(np.clip(_MOST_RAYS_A_SIDE / max(span, 1), 2, _RAYS_A_CELL))

    @cached_property
    def hits(self) -> list[Hits]:
        return [_cast(self.corners, axis, self.rays_a_cell) for axis in range(3)]

    @cached_property
    def opacities(self) -> list[Array]:
        """0..1 for each hit."""
        return [self._opacity(hits) for hits in self.hits]

    @cached_property
    def collision_hits(self) -> list[Hits]:
        same = np.array_equal(self._collision, self.corners)
        return self.hits if same else [_cast(self._collision, axis, self.rays_a_cell) for axis in range(3)]

    @cached_property
    def collision_points(self) -> Array:
        """The hits, and points along the edges, since a thin pole may pass between the rays."""
        corners = self._collision
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        inner = corners + _NUDGE * (
            np.sign(corners.mean(axis=1, keepdims=True) - corners) * 2 - np.sign(normals)[:, None]
        )
        starts, ends = inner.reshape(-1, 3), np.roll(inner, 1, axis=1).reshape(-1, 3)
        counts = np.clip(np.abs(ends - starts).max(axis=1) * 4, 1, 4 * LARGEST_FOOTPRINT).astype(np.intp)
        edge = owners(counts)
        shares = (np.arange(len(edge)) - starts_of(counts)[edge] + 0.5) / counts[edge]
        along = starts[edge] + (ends - starts)[edge] * shares[:, None]
        return np.concatenate([along, *(hits.points for hits in self.collision_hits)])

    @cached_property
    def lamp(self) -> Array:
        """Where light comes from: its glowing parts, or else high up in its middle."""
        glowing = np.array([each.emissive for each in self._mesh.materials])[self._mesh.triangle_materials]
        if glowing.any():
            return self.corners[glowing].mean(axis=(0, 1))
        return self.low + (self.high - self.low) * (0.5, 0.8, 0.5)

    def _opacity(self, hits: Hits) -> Array:
        mesh = self._mesh
        vertices, materials = mesh.triangles[hits.triangles], mesh.triangle_materials[hits.triangles]
        opacity = np.ones(len(vertices))
        for place, material in enumerate(mesh.materials):
            mine = materials == place
            if material.blend:
                opacity[mine] = (mesh.colours[vertices[mine], 3] * hits.weights[mine]).sum(axis=1) / 255
            if material.image is not None:
                uvs = (mesh.uvs[vertices[mine]] * hits.weights[mine, :, None]).sum(axis=1) % 1
                height, width = material.image.shape[:2]
                alpha = material.image[
                    (uvs[:, 1] * height).astype(int) % height, (uvs[:, 0] * width).astype(int) % width, 3
                ]
                opacity[mine] *= alpha / 255 if material.blend else alpha > 127
        return opacity


def _cast(corners: Array, axis: int, rays_a_cell: int) -> Hits:
    flat = (corners[:, :, ACROSS[axis]] + 0.5) * rays_a_cell - _PHASE
    reach = (LARGEST_FOOTPRINT + 1) * rays_a_cell
    first = np.ceil(flat.min(axis=1)).clip(-reach, reach).astype(np.intp)
    sizes = np.floor(flat.max(axis=1) + 1).clip(-reach, reach).astype(np.intp) - first
    areas = _cross(flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0])
    sizes[np.abs(areas) < 1e-9] = 0
    found = []
    for batch in _batches(sizes.prod(axis=1)):
        owner, across, down = grid_cells(sizes[batch, 0], sizes[batch, 1])
        triangle = batch[owner]
        rays = first[triangle] + np.stack([across, down], axis=1)
        arms = flat[triangle] - rays[:, None]
        weights = _cross(arms[:, [1, 2, 0]], arms[:, [2, 0, 1]]) / areas[triangle, None]
        inside = (weights >= 0).all(axis=1)
        found.append((triangle[inside], rays[inside], weights[inside]))
    triangle, rays, weights = map(np.concatenate, zip(*found, strict=True))
    points = (corners[triangle] * weights[:, :, None]).sum(axis=1)
    entering = areas[triangle] < 0
    points[:, axis] += np.where(entering, _NUDGE, -_NUDGE)
    return Hits(points, rays, entering, triangle, weights)


def _batches(counts: Array) -> Iterator[Array]:
    """Triangle numbers, in runs that keep the working arrays small."""
    ends = np.flatnonzero(np.diff(starts_of(counts) // _BATCH)) + 1
    return iter(np.split(np.arange(len(counts)), ends))


def _cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
