"""The heights of the ground that is shown, for tools to aim at."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box

PLANES = 4
UNITS = 128  # to a tile
HIGHEST = 64  # tiles
STRIDE = 0.25  # tiles between the points at which a ray is tried


class HeightMap:
    """Wraps around, like the texture that it mirrors, so it is right only within the shown block."""

    def __init__(self, side: int) -> None:
        self.side = side
        self._heights = np.zeros((PLANES, side, side), np.int16)

    def write(self, box: Box, heights: Array) -> None:
        shape = PLANES, self.side, self.side
        for lap in box.chunk_keys(shape):
            whole = Box.of_chunk(lap, shape)
            part = box.overlap(whole)
            self._heights[part.within(whole)] = heights[part.within(box)]

    def at(self, plane: Array | int, x: Array, y: Array) -> Array:
        """Heights in tiles at points in world tiles."""
        west, south = np.floor(x).astype(np.intp), np.floor(y).astype(np.intp)
        east, north, last = x - west, y - south, self.side - 1
        south_edge, north_edge = (
            self._heights[plane, west & last, row] * (1 - east) + self._heights[plane, west + 1 & last, row] * east
            for row in (south & last, south + 1 & last)
        )
        return (south_edge * (1 - north) + north_edge * north) / UNITS

    def drape(self, plane: Array | int, x: Array, y: Array) -> Array:
        """Points on the ground, in view space."""
        return np.stack([x, self.at(plane, x, y), -y], -1)

    def hit(self, origin: Array, direction: Array, plane: int, block: Box) -> tuple[float, float] | None:
        """Where a ray in view space first goes into a plane's ground within the block, in world tiles."""
        (_, west, south), (_, east, north) = block
        with np.errstate(divide="ignore", invalid="ignore"):
            ends = (np.array([(west, -1, -north), (east, HIGHEST, -south)]) - origin) / direction
        enter, leave = max(np.nanmax(ends.min(0)), 0), np.nanmin(ends.max(0))
        if not enter < leave:
            return None
        x, height, z = (origin + np.arange(enter, leave, STRIDE)[:, None] * direction).T
        clearance = height - self.at(plane, x, -z)
        (crossings,) = ((clearance[:-1] > 0) & (clearance[1:] <= 0)).nonzero()
        if not len(crossings):
            return None
        step = crossings[0]
        distance = STRIDE * clearance[step] / (clearance[step] - clearance[step + 1])
        return float(x[step] + distance * direction[0]), float(-z[step] - distance * direction[2])
