"""The plain way to draw the same scene: every triangle, from one static buffer, with no culling."""

from ctypes import c_void_p
from typing import Any

import numpy as np
from pyglet import gl

from tilewright.editor.bench.bake import VERTEX, bake
from tilewright.editor.bench.setup import Setup, median_ms
from tilewright.editor.document import Document
from tilewright.editor.headless import headless_app
from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.gpu.program import Program
from tilewright.engine.gpu.renderer import SAMPLERS
from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box
from tilewright.engine.world.scenery import Workshop

FRAMES = 5


class Baseline:
    """Takes its textures and its target from a document that has caught up."""

    def __init__(self, document: Document) -> None:
        self._view, scenery = document.view, document.world.scenery
        workshop: Workshop = {}
        passes = []
        for key in self._view.stream.wanted:
            job = scenery.job(key, Box.of_chunk(key, document.world.store.shape), Known())
            passes.append(bake(scenery.accept(job(workshop)), scenery.ground))
        self.opaque, self.blended = (sum(len(pair[number]) for pair in passes) for number in (0, 1))
        self._program = Program("baked.vert", "scene.frag", SAMPLERS)
        self._layout, self._buffer = generate(gl.glGenVertexArrays), generate(gl.glGenBuffers)
        gl.glBindVertexArray(self._layout)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, (self.opaque + self.blended) * VERTEX.itemsize, None, gl.GL_STATIC_DRAW)
        offset = 0
        for vertices in [pair[number] for number in (0, 1) for pair in passes]:
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, offset, vertices.nbytes, np.ascontiguousarray(vertices).ctypes.data)
            offset += vertices.nbytes
        attributes = (3, gl.GL_FLOAT, False, 0), (4, gl.GL_UNSIGNED_BYTE, True, 12), (4, gl.GL_SHORT, False, 16)
        for location, (size, kind, normalised, start) in enumerate(attributes):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, size, kind, normalised, VERTEX.itemsize, c_void_p(start))

    def draw(self) -> None:
        view = self._view
        view.target.resize(view.size)
        view.renderer.begin(view.target, view.shot, view.renderer.drawn.near)
        self._program.use()
        gl.glBindVertexArray(self._layout)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, self.opaque)
        gl.glEnablei(gl.GL_BLEND, 0)
        gl.glDepthMask(False)
        gl.glDrawArrays(gl.GL_TRIANGLES, self.opaque, self.blended)
        gl.glDepthMask(True)
        gl.glFinish()

    def delete(self) -> None:
        self._program.delete()
        delete(gl.glDeleteVertexArrays, self._layout)
        delete(gl.glDeleteBuffers, self._buffer)


def measure(setup: Setup) -> dict[str, Any]:
    with headless_app(setup.plugins) as app:
        document = setup.open(app)
        document.catch_up()
        document.frame(0)
        baseline = Baseline(document)
        return {
            "triangles": (baseline.opaque + baseline.blended) // 3,
            "baseline_frame_ms": median_ms(lambda _: baseline.draw(), FRAMES, warm_up=1),
            "picture": document.view.target.read_colours(),
        }
