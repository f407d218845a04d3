"""Draws a marker, which can be picked, for each object that cannot be seen."""

import numpy as np
from pyglet import gl

from tilewright.engine.gpu.buffers import TextureBuffer
from tilewright.engine.gpu.program import Program, bind_textures
from tilewright.engine.gpu.scene import Scene
from tilewright.engine.world.batch import MARKER
from tilewright.engine.world.sight import MARKER_COLOURS
from tilewright.engine.world.storage.chunks import join_rows


class Markers:
    def __init__(self, scene: Scene, samplers: tuple[str, ...]) -> None:
        """`samplers` are the renderer's, whose textures stay bound."""
        self._scene = scene
        self._unit = len(samplers)
        self._program = Program("markers.vert", "markers.frag", (*samplers, "markers"))
        self._program.set_colours("swatches", MARKER_COLOURS.values())
        self._records = TextureBuffer(gl.GL_RGBA32UI)
        self._count, self._version = 0, -1

    def draw(self) -> None:
        if self._version != self._scene.version:
            held = [section.markers for section in self._scene.sections.values() if section.markers is not None]
            records = join_rows([np.empty(0, MARKER), *held])
            self._records.write(0, records)
            self._count, self._version = len(records), self._scene.version
        self._program.use()
        bind_textures([(gl.GL_TEXTURE_BUFFER, self._records.texture)], self._unit)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6 * self._count)

    def delete(self) -> None:
        self._program.delete()
        self._records.delete()
