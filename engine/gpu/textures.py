"""The scene's pictures, packed into the pages of one array texture.

Each lies on a multiple of its own side, which is a power of two, so no mipmap level mixes it with a neighbour.
"""

import numpy as np
from pyglet import gl

from tilewright.engine.errors import TilewrightError
from tilewright.engine.gpu.buffers import TextureBuffer
from tilewright.engine.gpu.names import delete, limit, new_texture
from tilewright.engine.world.texture import TEXTURE_SIZE, Texture

ARRAY = gl.GL_TEXTURE_2D_ARRAY
MATERIAL_TEXELS = 3  # as in `shaders/materials.glsl`


class TextureArray:
    def __init__(self) -> None:
        self.texture = new_texture(ARRAY, gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_NEAREST)
        self.materials = TextureBuffer(gl.GL_RGBA32F, MATERIAL_TEXELS)
        self.held: dict[int, Texture] = {}
        self._used = 0  # texels along a Z curve through all pages
        self._most = limit(gl.GL_MAX_ARRAY_TEXTURE_LAYERS)
        self._allocate(TEXTURE_SIZE, 1)

    @property
    def nbytes(self) -> int:
        return self._pages * self._side**2 * 4 * 4 // 3 + self.materials.nbytes

    def add(self, textures: dict[int, Texture]) -> None:
        fresh = {id_: texture for id_, texture in textures.items() if id_ not in self.held}
        if not fresh:
            return
        largest = max(len(texture.levels[0]) for texture in fresh.values())
        start = self._used + -self._used % largest**2
        if largest > self._side or start + _area(fresh) > self._pages * self._side**2:
            fresh, start = self.held | fresh, 0
            self._make_room(max(largest, self._side), _area(fresh))
        self.held |= fresh
        for id_, texture in sorted(fresh.items(), key=lambda pair: -len(pair[1].levels)):
            self._write(id_, texture, start)
            start += len(texture.levels[0]) ** 2
        self._used = start

    def _make_room(self, side: int, texels: int) -> None:
        while texels > self._most * side**2:
            side *= 2
        pages = -(-texels // side**2)
        self._allocate(side, min(pages + pages // 2, self._most))
        if gl.glGetError() == gl.GL_OUT_OF_MEMORY:
            raise TilewrightError("The graphics card has no room for these textures. Use smaller images.")

    def _write(self, id_: int, texture: Texture, place: int) -> None:
        page, within = divmod(place, self._side**2)
        x, y = (sum((within >> 2 * bit + axis & 1) << bit for bit in range(16)) for axis in (0, 1))
        gl.glBindTexture(ARRAY, self.texture)
        for level, pixels in enumerate(texture.levels):
            corner, side, data = (x >> level, y >> level, page), len(pixels), np.ascontiguousarray(pixels)
            gl.glTexSubImage3D(ARRAY, level, *corner, side, side, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data.ctypes.data)
        material = (
            (*texture.scroll, texture.clamp_u, page),
            (x, y, len(texture.levels[0]), len(texture.levels) - 1),
            (texture.frames, texture.frame_ticks, texture.loops, 0),
        )
        self.materials.write(id_, np.array([material], np.float32))

    def _allocate(self, side: int, pages: int) -> None:
        self._side, self._pages = side, pages
        gl.glBindTexture(ARRAY, self.texture)
        for level in range(side.bit_length()):
            size = side >> level, side >> level, pages
            gl.glTexImage3D(ARRAY, level, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)

    def delete(self) -> None:
        delete(gl.glDeleteTextures, self.texture)
        self.materials.delete()


def _area(textures: dict[int, Texture]) -> int:
    return sum(len(texture.levels[0]) ** 2 for texture in textures.values())
