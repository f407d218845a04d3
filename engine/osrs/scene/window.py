"""The map data around the part of a region that is being built."""

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import BRIDGE, PLANES, REGION_SHAPE, TILE, VISIBLE_BELOW
from tilewright.engine.osrs.heights import ground_heights
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.world.box import Box
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import ChunkSource, gather_layer, join_rows

MARGIN = 24  # tiles; objects larger than this are drawn, but may not reach their neighbours' light


class Window(Struct):
    """Arrays cover `box`. Heights are in model units with up positive."""

    box: Box
    heights: Array
    chunk_of: ChunkSource

    @classmethod
    def around(cls, inner: Box, chunk_of: ChunkSource) -> "Window":
        box = inner.grown((0, MARGIN, MARGIN))
        return cls(box, np.ascontiguousarray(ground_heights(chunk_of, box)), chunk_of)

    @classmethod
    def flat(cls, inner: Box, chunk_of: ChunkSource) -> "Window":
        """For work that needs no heights."""
        box = inner.grown((0, MARGIN, MARGIN))
        return cls(box, np.zeros(box.shape, np.int32), chunk_of)

    def layer(self, name: str, box: Box, fill: int = 0) -> Array:
        return gather_layer(name, box, REGION_SHAPE, self.chunk_of, np.int32(fill))

    def rows(self) -> Array:
        """The objects in the window, in the order in which the client builds them once they are saved."""
        found = [np.empty(0, OBJECT)]
        (_, west, south), (_, east, north) = self.box
        for key in self.box.chunk_keys(REGION_SHAPE):
            if chunk := self.chunk_of(key):
                rows = chunk.tables[OBJECTS]
                x, y = rows["x"], rows["y"]
                found.append(rows.compress((x >= west) & (x < east) & (y >= south) & (y < north)))
        rows = join_rows(found)
        return rows.take(np.argsort(rows["id"].astype(np.int64) << 32 | self.cell(rows), kind="stable"))

    def cell(self, rows: Array) -> Array:
        return self.index(rows["plane"], rows["x"], rows["y"])

    def index(self, plane: Array, x: Array, y: Array) -> Array:
        """Flat indexes of world tiles in the window's arrays. Tiles outside get the nearest inside."""
        _, width, length = self.heights.shape
        x = np.minimum(np.maximum(x.astype(np.intp) - self.box.low[1], 0), width - 1)
        y = np.minimum(np.maximum(y.astype(np.intp) - self.box.low[2], 0), length - 1)
        return (plane.astype(np.intp) * width + x) * length + y

    def corner(self, plane: Array, x: Array, y: Array) -> Array:
        return self.heights.take(self.index(plane, x, y))

    def surface(self, plane: Array, x: Array, y: Array) -> Array:
        """The ground at points in model units, rounded as the client does, for whom down is positive."""
        cell, east, north = self.index(plane, x >> 7, y >> 7), x & 127, y & 127
        across = self.heights.shape[2]
        south_west, south_east, north_west, north_east = (
            -self.heights.take(cell + step, mode="clip") for step in (0, across, 1, across + 1)
        )
        south_edge = (south_west * (TILE - east) + south_east * east) >> 7
        north_edge = (north_west * (TILE - east) + north_east * east) >> 7
        return -((south_edge * (TILE - north) + north_edge * north) >> 7)

    def levels(self, box: Box) -> Array:
        """The plane limit from which each tile shows."""
        flags = self.layer("flags", box)
        planes = np.arange(PLANES).reshape(-1, 1, 1)
        return np.where(flags & VISIBLE_BELOW, 0, np.maximum(planes - (flags[1] & BRIDGE > 0), 0))
