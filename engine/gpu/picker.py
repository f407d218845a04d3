"""Reads the pick id under the cursor without waiting for the GPU."""

from collections import deque
from ctypes import byref
from typing import Any

from pyglet import gl

from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.gpu.target import PICKS, Target

RING = 3


class Picker:
    """A ring of pixel buffers. An answer comes a frame or two after its question."""

    def __init__(self) -> None:
        self._free = [generate(gl.glGenBuffers) for _ in range(RING)]
        self._asked: deque[tuple[int, Any]] = deque()
        for buffer in self._free:
            gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, buffer)
            gl.glBufferData(gl.GL_PIXEL_PACK_BUFFER, 4, None, gl.GL_STREAM_READ)
        gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, 0)

    @property
    def waiting(self) -> bool:
        return bool(self._asked)

    @property
    def has_room(self) -> bool:
        return bool(self._free)

    def ask(self, target: Target, pixel: tuple[int, int]) -> None:
        """The pixel is counted from the top left."""
        attachment, _, layout, value_type = PICKS
        buffer = self._free.pop()
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, target.framebuffer)
        gl.glReadBuffer(attachment)
        gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, buffer)
        gl.glReadPixels(pixel[0], target.size[1] - 1 - pixel[1], 1, 1, layout, value_type, None)
        gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, 0)
        self._asked.append((buffer, gl.glFenceSync(gl.GL_SYNC_GPU_COMMANDS_COMPLETE, 0)))

    def answer(self) -> int | None:
        """The newest id that has arrived since the last call."""
        pick = None
        while self._asked:
            buffer, fence = self._asked[0]
            if gl.glClientWaitSync(fence, gl.GL_SYNC_FLUSH_COMMANDS_BIT, 0) == gl.GL_TIMEOUT_EXPIRED:
                break
            value = gl.GLuint()
            gl.glBindBuffer(gl.GL_COPY_READ_BUFFER, buffer)
            gl.glGetBufferSubData(gl.GL_COPY_READ_BUFFER, 0, 4, byref(value))
            gl.glDeleteSync(fence)
            self._free.append(self._asked.popleft()[0])
            pick = value.value
        return pick

    def delete(self) -> None:
        for buffer, fence in self._asked:
            gl.glDeleteSync(fence)
            self._free.append(buffer)
        delete(gl.glDeleteBuffers, *self._free)
