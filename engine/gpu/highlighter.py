"""Marks what is hovered and selected on a finished picture."""

import numpy as np
import pyglet.gl as gl  # the first to say "from pyglet import gl" gets a stand-in, which slows every call

from tilewright.engine.arrays import Array
from tilewright.engine.gpu.area_outline import AreaOutline
from tilewright.engine.gpu.buffers import TextureBuffer
from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.gpu.program import Program, bind_textures
from tilewright.engine.gpu.target import Target

MARK_COLOURS = 0x40F28C, 0xFF544D, 0x59ADFF


class Highlighter:
    def __init__(self) -> None:
        self.target = Target(for_scene=False)
        self._program = Program("screen.vert", "highlight.frag", ("picture", "picks", "selected", "marked"))
        self._uniforms = [*map(self._program.location, ("hovered", "selected_tile", "outline", "mark_count"))]
        self._program.set_colours("mark_colours", MARK_COLOURS)
        self._no_attributes = generate(gl.glGenVertexArrays)
        self._selected = TextureBuffer(gl.GL_R8UI)
        self._marked = TextureBuffer(gl.GL_RG32UI)
        self.marks = 0
        self.markings = 0  # how often they were set
        self.outline = AreaOutline()
        self.select(np.empty(0, np.uint32))

    @property
    def nbytes(self) -> int:
        return self.target.nbytes + self._selected.nbytes + self._marked.nbytes

    def select(self, handles: Array) -> None:
        # The last byte stays 0, and every id past the end reads that one.
        self._selected.reserve(int(handles.max(initial=0)) + 2)
        marks = np.zeros(self._selected.capacity, np.uint8)
        marks[handles] = 1
        self._selected.write(0, marks)

    def mark(self, marks: Array) -> None:
        """Colours things. `marks` is (n, 2): a pick id, and a place in MARK_COLOURS."""
        self._marked.write(0, marks[np.argsort(marks[:, 0])].astype(np.uint32))
        self.marks, self.markings = len(marks), self.markings + 1

    def draw(self, picture: Target, scene: Target, hovered: int, selected_tile: int, outline: int) -> None:
        self.target.resize(picture.size)
        self.target.bind()
        for capability in (gl.GL_BLEND, gl.GL_DEPTH_TEST, gl.GL_SCISSOR_TEST):
            gl.glDisable(capability)
        self._program.use()
        gl.glUniform1ui(self._uniforms[0], hovered)
        gl.glUniform1ui(self._uniforms[1], selected_tile)
        gl.glUniform1i(self._uniforms[2], outline)
        gl.glUniform1i(self._uniforms[3], self.marks)
        inputs = (gl.GL_TEXTURE_2D, picture.colour), (gl.GL_TEXTURE_2D, scene.picks)
        bind_textures((*inputs, *((gl.GL_TEXTURE_BUFFER, each.texture) for each in (self._selected, self._marked))))
        gl.glBindVertexArray(self._no_attributes)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)

    def delete(self) -> None:
        self.target.delete()
        self._program.delete()
        self._selected.delete()
        self._marked.delete()
        self.outline.delete()
        delete(gl.glDeleteVertexArrays, self._no_attributes)
