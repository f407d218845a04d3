"""Square pictures for panels to show at any size, each a texture of its own."""

import math
from collections.abc import Container, Hashable

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.gpu.names import delete, new_texture

RGBA_BYTES = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE


class Pictures:
    def __init__(self, side: int) -> None:
        self.side = side
        self.textures: dict[Hashable, int] = {}
        self._levels: dict[Hashable, int] = {}
        self._reduced: set[Hashable] = set()  # those whose smaller levels are up to date

    def write(self, name: Hashable, pixels: Array, place: tuple[int, int]) -> None:
        """Puts RGBA bytes at a row and column. A picture's first write must cover all of it."""
        if name not in self.textures:
            self.textures[name] = new_texture(gl.GL_TEXTURE_2D, gl.GL_LINEAR, gl.GL_LINEAR)
            gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE)
            gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE)
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, self.side, self.side, 0, *RGBA_BYTES, None)
        pixels = np.ascontiguousarray(pixels)
        self._show_level(name, 0)
        (top, left), (rows, columns, _) = place, pixels.shape
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, left, top, columns, rows, *RGBA_BYTES, pixels.ctypes.data)
        self._reduced.discard(name)

    def texture(self, name: Hashable, shown_side: float) -> int:
        """The picture, ready to be shown this many pixels wide."""
        # ImGui's sampler ignores mipmaps, so the level is chosen here. Its own filter can halve a picture.
        level = min(max(math.ceil(math.log2(self.side / shown_side)) - 1, 0), self.side.bit_length() - 1)
        if level and name not in self._reduced:
            self._show_level(name, 0)
            gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
            self._reduced.add(name)
        if level != self._levels[name]:
            self._show_level(name, level)
        return self.textures[name]

    def keep_only(self, names: Container[Hashable]) -> None:
        if gone := [self.textures.pop(name) for name in list(self.textures) if name not in names]:
            delete(gl.glDeleteTextures, *gone)
            self._levels = {name: self._levels[name] for name in self.textures}
            self._reduced.intersection_update(self.textures)

    def _show_level(self, name: Hashable, level: int) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.textures[name])
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_BASE_LEVEL, level)
        self._levels[name] = level
