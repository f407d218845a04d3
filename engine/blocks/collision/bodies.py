"""Tiles and objects as things to collide with."""

from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.sides import turned
from tilewright.engine.blocks.tileset.meshes.shapes import collision_shape

# A placing is `tile * 4 + turns`. Tiles have handle 0.
BODY = np.dtype([("root", "i4", 3), ("placing", "i4"), ("offset", "f8", 3), ("handle", "u4")], align=True)

_CUBE = collision_shape("cube-1x1x1")
_ROUNDING = 1e-6


class Shape(NamedTuple):
    """A turned collision mesh, measured from the low corner of its cell."""

    triangles: Array
    low: Array
    high: Array
    contained: bool  # whether it keeps to the one cell of its footprint


class Shapes:
    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        # A solid cell with no tile is a full cube.
        self._shapes = dict.fromkeys(range(4), Shape(_CUBE + 0.5, np.zeros(3), np.ones(3), True))

    def __getitem__(self, placing: int) -> Shape:
        if placing not in self._shapes:
            piece = self.pieces[placing >> 2]
            triangles = turned(piece.collision.astype(np.float64), placing & 3) + 0.5
            points = triangles.reshape(-1, 3) if len(triangles) else np.full((1, 3), 0.5)
            contained = piece.footprint.shape == (1, 1, 1) and bool(np.abs(points - 0.5).max() <= 0.5 + _ROUNDING)
            self._shapes[placing] = Shape(triangles, points.min(0), points.max(0), contained)
        return self._shapes[placing]

    def bounds(self, bodies: Array) -> tuple[Array, Array]:
        placings, kind = np.unique(bodies["placing"], return_inverse=True)
        corners = np.array([self[placing][1:3] for placing in placings.tolist()]).reshape(-1, 2, 3)
        places = bodies["root"] + bodies["offset"]
        return corners[kind, 0] + places, corners[kind, 1] + places

    def triangles(self, body: np.void) -> Array:
        return self[int(body["placing"])].triangles + (body["root"] + body["offset"])

    def solid_cells(self, body: np.void) -> Array:
        """The cells that a body's piece fills with its collision mesh; its own, if there are none."""
        number, turns = divmod(int(body["placing"]), 4)
        if number:
            filling = self.pieces[number].filling(turns, tuple(body["offset"].tolist()) if body["handle"] else None)
            if filling.solid.any():
                return filling.cells[filling.solid] + body["root"]
        return body["root"][None]


def bodies_of(roots: Array, placings: Array) -> Array:
    bodies = np.zeros(len(roots), BODY)
    bodies["root"], bodies["placing"] = roots, placings
    return bodies
