"""Off-screen pictures to draw into."""

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.gpu.names import delete, generate, limit, new_texture

COLOUR = gl.GL_COLOR_ATTACHMENT0, gl.GL_RGBA8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
PICKS = gl.GL_COLOR_ATTACHMENT1, gl.GL_R32UI, gl.GL_RED_INTEGER, gl.GL_UNSIGNED_INT
DEPTH = gl.GL_DEPTH_ATTACHMENT, gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_COMPONENT, gl.GL_UNSIGNED_INT


class Target:
    """A colour texture and, for a scene, pick ids and depth. Row 0 is the bottom."""

    def __init__(self, *, for_scene: bool = True) -> None:
        self.framebuffer = generate(gl.glGenFramebuffers)
        self._attachments = [COLOUR, PICKS, DEPTH] if for_scene else [COLOUR]
        self.textures = [
            new_texture(gl.GL_TEXTURE_2D, gl.GL_LINEAR if kind is COLOUR else gl.GL_NEAREST)
            for kind in self._attachments
        ]
        self.size = (0, 0)

    @property
    def colour(self) -> int:
        return self.textures[0]

    @property
    def picks(self) -> int:
        return self.textures[1]

    @property
    def depth(self) -> int:
        return self.textures[2]

    @property
    def nbytes(self) -> int:
        return self.size[0] * self.size[1] * 4 * len(self.textures)

    def resize(self, size: tuple[int, int]) -> None:
        if size == self.size:
            return
        if max(size) > (most := limit(gl.GL_MAX_TEXTURE_SIZE)):
            raise TilewrightError(f"The graphics driver cannot draw a picture over {most} pixels a side.")
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.framebuffer)
        for texture, (attachment, stored, layout, value_type) in zip(self.textures, self._attachments, strict=True):
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, stored, *size, 0, layout, value_type, None)
            gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, attachment, gl.GL_TEXTURE_2D, texture, 0)
        outputs = [attachment for attachment, *_ in self._attachments[:2]]
        gl.glDrawBuffers(len(outputs), (gl.GLenum * len(outputs))(*outputs))
        if gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) != gl.GL_FRAMEBUFFER_COMPLETE:
            raise TilewrightError(
                f"The graphics driver cannot draw a picture of {size[0]}x{size[1]}. Try a smaller one."
            )
        self.size = size

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.framebuffer)
        gl.glViewport(0, 0, *self.size)

    def copy(self, source: "Target") -> None:
        """Takes another's colours, scaled to fit."""
        source.blit(self.framebuffer, (0, 0, *self.size))

    def blit(self, framebuffer: int, rectangle: tuple[int, int, int, int]) -> None:
        """Scales its colours into (left, bottom, right, top) of a framebuffer. 0 is the window's."""
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, framebuffer)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.framebuffer)
        gl.glReadBuffer(COLOUR[0])
        gl.glBlitFramebuffer(0, 0, *self.size, *rectangle, gl.GL_COLOR_BUFFER_BIT, gl.GL_LINEAR)

    def read_colours(self) -> Array:
        """RGB rows from the top down."""
        return self._read(COLOUR, (0, 0, *self.size)).view(np.uint8).reshape(*self.size[::-1], 4)[:, :, :3]

    def read_picks(self) -> Array:
        return self._read(PICKS, (0, 0, *self.size))

    def read_pick(self, pixel: tuple[int, int]) -> int:
        """Waits for the GPU. The pixel is counted from the top left."""
        return int(self._read(PICKS, (pixel[0], self.size[1] - 1 - pixel[1], 1, 1))[0, 0])

    def read_depth(self, pixel: tuple[int, int]) -> float:
        """From 0 at the near plane to 1 at the far one. Waits for the GPU."""
        return float(self._read(DEPTH, (pixel[0], self.size[1] - 1 - pixel[1], 1, 1))[0, 0]) / 0xFFFFFFFF

    def _read(self, source: tuple[int, int, int, int], rectangle: tuple[int, int, int, int]) -> Array:
        attachment, _, layout, value_type = source
        pixels = np.zeros((rectangle[3], rectangle[2]), np.uint32)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.framebuffer)
        if source is not DEPTH:
            gl.glReadBuffer(attachment)
        gl.glReadPixels(*rectangle, layout, value_type, pixels.ctypes.data)
        return pixels[::-1].copy()

    def delete(self) -> None:
        delete(gl.glDeleteFramebuffers, self.framebuffer)
        delete(gl.glDeleteTextures, *self.textures)
