"""The scene's pictures, as the layers of one array texture."""

import numpy as np
from pyglet import gl

from tilewright.engine.gpu.buffers import TextureBuffer
from tilewright.engine.gpu.names import delete, limit, new_texture
from tilewright.engine.world.batch import TEXTURE_SIZE, Texture

LEVELS = TEXTURE_SIZE.bit_length()
LAYER_STEP = 64
ARRAY = gl.GL_TEXTURE_2D_ARRAY


class TextureArray:
    """A texture's id is its layer."""

    def __init__(self) -> None:
        self.texture = new_texture(ARRAY, gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_NEAREST)
        self.materials = TextureBuffer(gl.GL_RGBA32F)
        self.held: dict[int, Texture] = {}
        self._layers = 0
        self._most = limit(gl.GL_MAX_ARRAY_TEXTURE_LAYERS)
        self._allocate(1)

    @property
    def nbytes(self) -> int:
        return self._layers * TEXTURE_SIZE**2 * 4 * 4 // 3 + self.materials.nbytes

    def add(self, textures: dict[int, Texture]) -> None:
        fresh = {id_: texture for id_, texture in textures.items() if id_ not in self.held and id_ < self._most}
        self.held |= fresh
        if fresh and max(fresh) >= self._layers:
            self._allocate(min((max(fresh) // LAYER_STEP + 1) * LAYER_STEP, self._most))
            fresh = self.held
        for id_, texture in fresh.items():
            gl.glBindTexture(ARRAY, self.texture)
            for level, pixels in enumerate(texture.levels):
                side, data = len(pixels), np.ascontiguousarray(pixels)
                gl.glTexSubImage3D(
                    ARRAY, level, 0, 0, id_, side, side, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data.ctypes.data
                )
            self.materials.write(id_, np.array([(*texture.scroll, texture.clamp_u, 0)], np.float32))

    def _allocate(self, layers: int) -> None:
        self._layers = layers
        gl.glBindTexture(ARRAY, self.texture)
        for level in range(LEVELS):
            side = TEXTURE_SIZE >> level
            gl.glTexImage3D(ARRAY, level, gl.GL_RGBA8, side, side, layers, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)

    def delete(self) -> None:
        delete(gl.glDeleteTextures, self.texture)
        self.materials.delete()
