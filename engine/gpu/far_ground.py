"""The colours of far ground, a texel for each tile. The texture wraps around, as the height field does."""

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.gpu.names import delete, new_texture
from tilewright.engine.world.box import Box

PATCH_TILES = 64
PATCH_VERTICES = 32 * 32 * 6  # as in `shaders/far.vert`


def first_vertex(patch: Box) -> int:
    return (patch.low[1] // PATCH_TILES << 8 | patch.low[2] // PATCH_TILES) * PATCH_VERTICES


class FarGround:
    def __init__(self) -> None:
        self.texture = new_texture(gl.GL_TEXTURE_2D, gl.GL_LINEAR, gl.GL_LINEAR)
        self._side = 0

    @property
    def nbytes(self) -> int:
        return self._side**2 * 4

    def fit(self, side: int) -> None:
        """A new side empties it."""
        if side != self._side:
            self._side, blank = side, np.zeros((side, side, 4), np.uint8)
            gl.glBindTexture(gl.GL_TEXTURE_2D, self.texture)
            layout = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, side, side, 0, *layout, blank.ctypes.data)

    def write(self, patch: Box, colours: Array) -> None:
        (_, x, y), data = patch.low, np.ascontiguousarray(colours)
        place = y % self._side, x % self._side, PATCH_TILES, PATCH_TILES
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.texture)
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, *place, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data.ctypes.data)

    def delete(self) -> None:
        delete(gl.glDeleteTextures, self.texture)
