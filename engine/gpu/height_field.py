"""Corner heights and shadows on the GPU.

Both textures wrap around: a corner is stored at its world position modulo their side. Any block that fits is thus
seamless, and a region arrives or leaves without its neighbours knowing.
"""

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.gpu.names import delete, limit, new_texture
from tilewright.engine.world.box import Box
from tilewright.engine.world.height_map import PLANES, HeightMap

ARRAY = gl.GL_TEXTURE_2D_ARRAY
HEIGHT_SCALE = 8  # spreads heights over the 16 bits, so that filtering between corners is precise


class HeightField:
    def __init__(self) -> None:
        self.heights = new_texture(ARRAY, gl.GL_LINEAR, gl.GL_LINEAR)
        self.shadows = new_texture(ARRAY)
        self.map = HeightMap(0)
        self.uploaded_bytes = 0
        self.fit(1)

    @property
    def nbytes(self) -> int:
        return PLANES * self.map.side**2 * 3

    def fit(self, tiles: int) -> bool:
        """Makes room for a block this wide. True if that emptied the textures."""
        side = 1 << (tiles - 1).bit_length()
        if side <= self.map.side:
            return False
        if side > limit(gl.GL_MAX_TEXTURE_SIZE):
            raise TilewrightError("This many regions do not fit the graphics driver's textures. Use a smaller radius.")
        self.map = HeightMap(side)
        for texture, texel_format in ((self.heights, gl.GL_R16), (self.shadows, gl.GL_R8)):
            gl.glBindTexture(ARRAY, texture)
            gl.glTexImage3D(ARRAY, 0, texel_format, side, side, PLANES, 0, gl.GL_RED, gl.GL_UNSIGNED_BYTE, None)
        return True

    def write_heights(self, box: Box, heights: Array) -> None:
        self.map.write(box, heights)
        self._write(self.heights, gl.GL_UNSIGNED_SHORT, box, (heights * HEIGHT_SCALE).astype(np.uint16))

    def write_shadows(self, box: Box, shadows: Array) -> None:
        self._write(self.shadows, gl.GL_UNSIGNED_BYTE, box, shadows)

    def _write(self, texture: int, value_type: int, box: Box, values: Array) -> None:
        gl.glBindTexture(ARRAY, texture)
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        shape = PLANES, self.map.side, self.map.side
        for lap in box.chunk_keys(shape):
            part = box.overlap(Box.of_chunk(lap, shape))
            data = np.ascontiguousarray(values[part.within(box)])
            (plane, x, y), (planes, width, length) = part.low, part.shape
            place = y % self.map.side, x % self.map.side, plane
            gl.glTexSubImage3D(ARRAY, 0, *place, length, width, planes, gl.GL_RED, value_type, data.ctypes.data)
            self.uploaded_bytes += data.nbytes

    def delete(self) -> None:
        delete(gl.glDeleteTextures, self.heights, self.shadows)
