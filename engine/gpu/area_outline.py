"""Outlines the selected area on a finished picture. On a height field it follows the ground as that moves."""

import numpy as np
from pyglet import gl

from tilewright.engine.camera import Camera
from tilewright.engine.gpu.buffers import TextureBuffer
from tilewright.engine.gpu.frame_block import view_projection
from tilewright.engine.gpu.program import Program, bind_textures
from tilewright.engine.world.area import Area

STROKES = (0x14161A, 2.4), (0xFFD27A, 1.1)  # a colour and half a width in points, for a dark rim and a light core


class AreaOutline:
    def __init__(self) -> None:
        self._program: Program | None = None
        self._edges = TextureBuffer(gl.GL_RGBA16I)
        self._area: Area | None = None
        self._count = 0

    def draw(self, area: Area, camera: Camera, size: tuple[int, int], scale: float, heights: int | None) -> None:
        """Into the bound target, through all that is in front. `heights` is the texture of a height field."""
        if area is not self._area:
            lowest = area.box.low[0]
            edges = (area if heights is None else area.stretched(0, range(lowest, lowest + 1))).creases()
            edges = edges if heights is None else edges[(edges[:, 0] == lowest) & (edges[:, 3] > 0)]
            self._edges.write(0, edges.astype(np.int16))
            self._area, self._count = area, len(edges)
        program = self._program = self._program or Program("outline.vert", "outline.frag", ("edges", "heights"))
        program.use()
        matrix = view_projection(camera, camera.projection(size[0] / size[1], 1.0))
        gl.glUniformMatrix4fv(program.location("view_projection"), 1, False, (gl.GLfloat * 16)(*matrix))
        gl.glUniform3f(program.location("eye"), *camera.eye)
        gl.glUniform1i(program.location("draped"), heights is not None)
        bind_textures([(gl.GL_TEXTURE_BUFFER, self._edges.texture), (gl.GL_TEXTURE_2D_ARRAY, heights or 0)])
        gl.glDisable(gl.GL_CULL_FACE)
        scale *= 1 if heights else 0.6  # a solid has many more edges
        for colour, half in STROKES:
            program.set_colours("colour", [colour])
            gl.glUniform2f(program.location("half_width"), *(2 * half * scale / side for side in size))
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6 * self._count)

    def delete(self) -> None:
        self._edges.delete()
        if self._program:
            self._program.delete()
