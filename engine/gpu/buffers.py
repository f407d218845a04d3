"""Buffers that shaders read as textures."""

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.gpu.free_list import FreeList
from tilewright.engine.gpu.names import delete, generate, limit

GROWTH, EARLY_GROWTH = 1.5, 2
EARLY_BYTES = 16 << 20  # below this, growing costs more than the room that it wastes
TEXEL_BYTES = {
    gl.GL_R8UI: 1,
    gl.GL_R16UI: 2,
    gl.GL_R32UI: 4,
    gl.GL_RGBA8: 4,
    gl.GL_RGBA16I: 8,
    gl.GL_RGBA16UI: 8,
    gl.GL_RG32UI: 8,
    gl.GL_RGBA32UI: 16,
    gl.GL_RGBA32F: 16,
}


class TextureBuffer:
    """An array of records on the GPU, which grows and keeps its contents."""

    def __init__(self, texel_format: int, record_texels: int = 1) -> None:
        self.texture = generate(gl.glGenTextures)
        self.capacity = 0
        self.expected = 0  # records, for which it makes room as soon as it has to grow
        self.uploaded_bytes = 0
        self._buffer = 0
        self._format = texel_format
        self._record_bytes = TEXEL_BYTES[texel_format] * record_texels
        self._most = limit(gl.GL_MAX_TEXTURE_BUFFER_SIZE) // record_texels
        self.reserve(1)

    @property
    def nbytes(self) -> int:
        return self.capacity * self._record_bytes

    def reserve(self, records: int) -> None:
        if records <= self.capacity:
            return
        if records > self._most:
            raise TilewrightError("This does not fit the graphics driver's buffers. Use a smaller radius or map.")
        growth = EARLY_GROWTH if self.nbytes < EARLY_BYTES else GROWTH
        capacity = min(max(records, self.expected, int(self.capacity * growth)), self._most)
        grown = generate(gl.glGenBuffers)
        gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, grown)
        gl.glBufferData(gl.GL_COPY_WRITE_BUFFER, capacity * self._record_bytes, None, gl.GL_DYNAMIC_DRAW)
        if gl.glGetError() == gl.GL_OUT_OF_MEMORY:
            delete(gl.glDeleteBuffers, grown)
            raise TilewrightError("The graphics card is out of memory. Use a smaller radius or map.")
        if self.capacity:
            gl.glBindBuffer(gl.GL_COPY_READ_BUFFER, self._buffer)
            gl.glCopyBufferSubData(gl.GL_COPY_READ_BUFFER, gl.GL_COPY_WRITE_BUFFER, 0, 0, self.nbytes)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, self.texture)
        gl.glTexBuffer(gl.GL_TEXTURE_BUFFER, self._format, grown)
        delete(gl.glDeleteBuffers, self._buffer)
        self._buffer, self.capacity = grown, capacity

    def write(self, start: int, records: Array) -> None:
        if len(records):
            self.reserve(start + len(records))
            records = np.ascontiguousarray(records)
            gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, self._buffer)
            gl.glBufferSubData(gl.GL_COPY_WRITE_BUFFER, start * self._record_bytes, records.nbytes, records.ctypes.data)
            self.uploaded_bytes += records.nbytes

    def delete(self) -> None:
        delete(gl.glDeleteTextures, self.texture)
        delete(gl.glDeleteBuffers, self._buffer)


class Arena(TextureBuffer):
    """A buffer whose ranges are taken and given back. Record 0 is never handed out, so that 0 can mean none."""

    def __init__(self, texel_format: int, record_texels: int = 1, first: int = 1) -> None:
        super().__init__(texel_format, record_texels)
        self.ranges = FreeList(first)

    def add(self, records: Array) -> int:
        start = self.ranges.take(len(records))
        try:
            self.write(start, records)
        except TilewrightError:
            self.ranges.give_back(start, len(records))
            raise
        return start
