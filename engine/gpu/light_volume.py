"""The light of cells on the GPU, in bricks, so that light and daylight change without a mesh being touched."""

import numpy as np
from pyglet import gl

from tilewright.engine.gpu.buffers import Arena, TextureBuffer
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.scenery import Volume

BRICK = (32, 32, 32)
STORED = 1 << 16  # a page below this is the value of every cell of its brick; from it up, a brick's number


class LightVolume:
    """Holds only the bricks near something that is drawn."""

    def __init__(self) -> None:
        self.pages = TextureBuffer(gl.GL_R32UI)
        self.bricks = Arena(gl.GL_R16UI, int(np.prod(BRICK)))
        self.size: Index = (0, 0, 0)
        self._held: dict[Index, int] = {}

    def cover(self, volume: Volume, box: Box) -> None:
        self._fit(volume.size)
        for key in box.overlap(Box((0, 0, 0), self.size)).chunk_keys(BRICK):
            if key not in self._held:
                self._upload(volume, key)

    def refresh(self, volume: Volume, boxes: list[Box]) -> None:
        self._fit(volume.size)
        for key in {key for box in boxes for key in box.chunk_keys(BRICK)} & self._held.keys():
            self._upload(volume, key)

    def _fit(self, size: Index) -> None:
        if size != self.size:
            for page in self._held.values():
                self._free(page)
            self.size, self._held = size, {}
            self._grid = [-(-cells // side) for cells, side in zip(size, BRICK, strict=True)]
            self.pages.write(0, np.zeros(np.prod(self._grid), np.uint32))

    def _upload(self, volume: Volume, key: Index) -> None:
        cells = volume.cells(Box.of_chunk(key, BRICK))
        self._free(self._held.pop(key, 0))
        page = int(cells[0, 0, 0])
        if (cells != page).any():
            page = STORED + self.bricks.add(cells[None])
        self._held[key] = page
        self.pages.write((key[0] * self._grid[1] + key[1]) * self._grid[2] + key[2], np.array([page], np.uint32))

    def _free(self, page: int) -> None:
        if page >= STORED:
            self.bricks.ranges.give_back(page - STORED, 1)
