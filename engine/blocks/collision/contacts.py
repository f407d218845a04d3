"""What a ray or a sphere meets in one chunk. Each search gives candidates, of which the nearest is the answer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.collision.bodies import Shapes
from tilewright.engine.blocks.collision.path import Path
from tilewright.engine.blocks.collision.solids import SolidChunk
from tilewright.engine.blocks.collision.triangles import ray_triangles, sphere_triangles
from tilewright.engine.world.box import Box

_HALF_DIAGONAL = 0.87
_BATCH = 1500  # triangles
ROUNDING = 1e-6


class Contact(NamedTuple):
    distance: float
    point: Array
    normal: Array
    body: np.void
    cell: Array | None = None


class Search:
    """It keeps the nearest contact so far, and passes over whatever lies beyond it."""

    def __init__(self, path: Path, shapes: Shapes) -> None:
        self.nearest: Contact | None = None
        self.limit = path.reach
        self._path, self._shapes = path, shapes

    def for_cells(self, chunk: SolidChunk, bounds: Box) -> None:
        cells, distances, normals = self._path.cells_in(chunk.box)
        for first in np.flatnonzero(chunk.holds(chunk.solid, cells))[:1]:
            body = chunk.tiles_at(cells[[first]])[0]
            self._offer(Contact(distances[first], self._path.at(distances[first]), normals[first], body, cells[first]))
        for body in self._loose(chunk, 1):
            if body["handle"]:
                solid = self._shapes.solid_cells(body)
                cells, distances, normals = self._path.cells_in(Box.around(solid))
                met = (cells[:, None] == solid).all(2).any(1) & bounds.holds_each(cells)
                for first in np.flatnonzero(met)[:1]:
                    distance = distances[first]
                    self._offer(Contact(distance, self._path.at(distance), normals[first], body, cells[first]))

    def for_meshes(self, chunk: SolidChunk) -> None:
        cells, distances, _ = self._path.cells_in(chunk.box)
        met = chunk.holds(chunk.contained, cells)
        for distance, body in zip(distances[met].tolist(), chunk.tiles_at(cells[met]), strict=True):
            if distance > self.limit:
                break
            self._cast(body)
        for body in self._loose(chunk, ROUNDING):
            self._cast(body)

    def for_sphere(self, chunk: SolidChunk, radius: float) -> None:
        for body in self._loose(chunk, radius):
            self._sweep(np.array([body]), radius)
        cells, soonest = self._cells_swept(chunk, radius)
        bodies, start, triangles = chunk.tiles_at(cells), 0, 0
        for end, placing in enumerate(bodies["placing"].tolist(), 1):
            if soonest[start] > self.limit:
                break
            triangles += len(self._shapes[placing].triangles)
            if triangles >= _BATCH or end == len(bodies):
                self._sweep(bodies[start:end], radius)
                start, triangles = end, 0

    def _cells_swept(self, chunk: SolidChunk, radius: float) -> tuple[Array, Array]:
        """The cells of contained tiles that a sphere may touch, with the soonest that it can, in that order."""
        path = self._path
        low, high = np.array(chunk.box)
        start, end = path.spans(low - radius, high + radius)
        if start > end:
            return np.empty((0, 3), int), np.empty(0)
        ends = np.sort([path.at(start), path.at(end)], 0)
        near = Box.around(np.floor([ends[0] - radius - ROUNDING, ends[1] + radius]).clip(low, high - 1).astype(int))
        cells = np.argwhere(chunk.contained[near.within(chunk.box)]) + near.low
        centres = cells + 0.5 - path.origin
        along = centres @ path.heading
        room = (radius + _HALF_DIAGONAL) ** 2 - ((centres - along[:, None] * path.heading) ** 2).sum(1)
        ahead = np.flatnonzero((room >= 0) & (along >= -_HALF_DIAGONAL))
        soonest = along[ahead] - np.sqrt(room[ahead])
        order = soonest.argsort()
        return cells[ahead[order]], soonest[order]

    def _loose(self, chunk: SolidChunk, margin: float) -> Iterator[np.void]:
        for distance, number in self._path.boxes_met(chunk.lows, chunk.highs, margin):
            if distance > self.limit:
                return
            yield chunk.loose[number]

    def _cast(self, body: np.void) -> None:
        if met := ray_triangles(self._path.origin, self._path.heading, self._shapes.triangles(body)):
            self._offer(Contact(met[0], self._path.at(met[0]), met[1], body))

    def _sweep(self, bodies: Array, radius: float) -> None:
        meshes = [self._shapes.triangles(body) for body in bodies]
        if met := sphere_triangles(self._path.origin, radius, self._path.heading, np.concatenate(meshes)):
            distance, point, triangle = met
            away = self._path.at(distance) - point
            normal = away / length if (length := np.sqrt(away @ away)) else -self._path.heading
            owner = np.searchsorted(np.cumsum([len(mesh) for mesh in meshes]), triangle, "right")
            self._offer(Contact(distance, point, normal, bodies[owner]))

    def _offer(self, contact: Contact) -> None:
        if contact.distance <= self.limit and (self.nearest is None or self._rank(contact) < self._rank(self.nearest)):
            self.nearest, self.limit = contact, contact.distance

    def _rank(self, contact: Contact) -> tuple[float, float, int]:
        """Of equally near ones, what a sphere is deepest in comes first, then tiles, then older objects."""
        gap = self._path.at(contact.distance) - contact.point
        return contact.distance, round(float(gap @ gap), 9), int(contact.body["handle"])
