"""Where markers are in the view: draped over the ground, or as boxes of cells. Points have the axes of `Marker.at`."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from tilewright.editor import camera_moves
from tilewright.editor.document import Document
from tilewright.editor.tool import Pointer
from tilewright.editor.tools.draping import drape
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.marker import Marker

RING = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))
AHEAD = ((0, 1), (1, 0), (0, -1), (-1, 0))  # east and north, for each rotation
MOST_STEPS = 32  # along an edge


class Space:
    axes: tuple[str, str, str]
    level: list[int]  # the two axes that are level
    up: int
    north: int  # the sign of the second level axis
    zone_height: int  # of a new zone or trigger
    edges: tuple[Index, ...]  # one line through the corners of a unit box

    def __init__(self, document: Document) -> None:
        self.document = document

    def to_view(self, points: Array) -> Array:
        raise NotImplementedError

    def cell(self, pointer: Pointer) -> Array | None:
        """Where a marker would go."""
        raise NotImplementedError

    def extents(self, lows: Array, sizes: Array) -> tuple[Array, Array]:
        """The low and high corners in view space of what can be clicked. A label goes on top."""
        raise NotImplementedError

    def shown(self, lows: Array, sizes: Array) -> Array:
        return lows[:, self.up] <= self.document.view.shot.plane_limit

    def go_to(self, cells: Box) -> None:
        camera_moves.look_at_box(self.document, cells)

    def outline(self, marker: Marker) -> Array:
        return _path(self.edges, marker.at, marker.size)

    def on_floor(self, marker: Marker, offsets: Array) -> Array:
        points = np.tile(np.array(marker.at, float), (len(offsets), 1))
        points[:, self.level] += offsets
        return points

    def corners(self, marker: Marker) -> Array:
        return self.on_floor(marker, np.array(RING[:4]) * np.array(marker.size)[self.level])

    def arrow(self, marker: Marker) -> Array:
        ahead = np.array(AHEAD[marker.rotation]) * (1, self.north)
        half, aside = np.array(marker.size)[self.level] / 2, ahead[::-1] * 0.3
        return self.on_floor(marker, half + ahead * half + np.array([aside, ahead * 0.35, -aside]))


class Draped(Space):
    axes, level, up, north, zone_height = ("X", "Y", "Plane"), [0, 1], 2, 1, 1
    edges = tuple((x, y, 0) for x, y in RING)
    HEIGHT = 1.7  # tiles; about that of a person

    def to_view(self, points: Array) -> Array:
        return drape(self.document, *points.T)

    def cell(self, pointer: Pointer) -> Array | None:
        return None if pointer.ground is None else np.array([*pointer.ground, self.document.plane]).astype(int)

    def extents(self, lows: Array, sizes: Array) -> tuple[Array, Array]:
        middles, half = self.to_view(lows + sizes * (0.5, 0.5, 0)), sizes[:, [0, 2, 1]] * (0.5, 0, 0.5)
        return middles - half, middles + half + (0, self.HEIGHT, 0)

    def shown(self, lows: Array, sizes: Array) -> Array:
        """Heights are known only within the block."""
        middles = (lows + sizes * (0.5, 0.5, 0))[:, [2, 0, 1]]
        return super().shown(lows, sizes) & self.document.block.holds_each(middles)

    def go_to(self, cells: Box) -> None:
        camera_moves.go_to(self.document, (np.add(*cells)[1:] // 2).tolist())
        super().go_to(cells)


class Boxed(Space):
    axes, level, up, north, zone_height = ("X", "Y", "Z"), [0, 2], 1, -1, 3
    edges = (*((x, 0, z) for x, z in RING), *((x, y, z) for x, z in RING for y in (1, 0, 1)))

    def to_view(self, points: Array) -> Array:
        return points

    def cell(self, pointer: Pointer) -> Array | None:
        from tilewright.editor.blocks.building.aim import aim_at

        aim = aim_at(self.document, pointer)
        return np.array(aim.cell) if aim and self.document.world.bounds.holds(aim.cell) else None

    def extents(self, lows: Array, sizes: Array) -> tuple[Array, Array]:
        return lows, lows + sizes


def space_of(document: Document) -> Space:
    return Draped(document) if document.world.scenery.ground else Boxed(document)


@lru_cache(maxsize=256)
def _path(edges: tuple[Index, ...], at: Index, size: Index) -> Array:
    """With points along each edge, to follow the ground and to stop at the eye."""
    corners = np.array(edges) * size + at
    legs = [np.linspace(a, b, min(abs(b - a).max(), MOST_STEPS), endpoint=False) for a, b in pairwise(corners)]
    return np.concatenate([*legs, corners[-1:]])
