"""The plain way to draw the same scene: every triangle, from one static buffer, with no culling.

The finished vertices are recorded once from the scene's own shaders, at the first frame of each animation.
"""

from ctypes import c_void_p
from typing import Any

import numpy as np
from pyglet import gl

from tilewright.editor.bench.setup import Setup, median_ms
from tilewright.editor.headless import headless_app
from tilewright.engine.arrays import Array
from tilewright.engine.gpu.culling import GROUND
from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.world.batch import BLENDED, OPAQUE
from tilewright.systems.view import View

FRAMES = 5
RECORDED = np.dtype(
    [("gl_Position", "f4", 4), ("finished", "f4", 4), ("colour", "f4", 4), ("uv", "f4", 2), ("layer", "i4")]
)
NOWHERE = (2, 2, 2, 1)
VERTEX = np.dtype([("position", "f4", 3), ("colour", "u1", 4), ("material", "i2", 4)])  # u, v, texture, depth bias
UV_ONE = 1024


def record_vertices(view: View, which: int) -> list[Array]:
    """One pass of every section, farthest first."""
    renderer, scene, feedback = view.renderer, view.scene, gl.GL_TRANSFORM_FEEDBACK_BUFFER
    program = renderer.program(renderer.tile_shader if which == GROUND else "objects.vert", RECORDED.names or ())
    buffer, runs = generate(gl.glGenBuffers), []
    renderer.begin(view.target, view.shot, renderer.drawn.near)
    program.use()
    gl.glEnable(gl.GL_RASTERIZER_DISCARD)
    for section in sorted(scene.sections.values(), key=lambda s: -np.linalg.norm(s.bounds.mean(0) - view.camera.eye)):
        drawn = scene.table.whole(section.slot, 1)
        if len(recorded := np.empty(drawn.counts[which, 0], RECORDED)):
            gl.glBindBufferBase(feedback, 0, buffer)
            gl.glBufferData(feedback, recorded.nbytes, None, gl.GL_STREAM_READ)
            gl.glBeginTransformFeedback(gl.GL_TRIANGLES)
            gl.glDrawArrays(gl.GL_TRIANGLES, int(drawn.firsts[which, 0]), len(recorded))
            gl.glEndTransformFeedback()
            gl.glGetBufferSubData(feedback, 0, recorded.nbytes, recorded.ctypes.data)
            runs.append(_packed(recorded))
    gl.glDisable(gl.GL_RASTERIZER_DISCARD)
    program.delete()
    delete(gl.glDeleteBuffers, buffer)
    return runs


def _packed(recorded: Array) -> Array:
    recorded = recorded.compress(np.repeat((recorded["gl_Position"][::3] != NOWHERE).any(1), 3))
    vertices = np.empty(len(recorded), VERTEX)
    vertices["position"], vertices["colour"] = recorded["finished"][:, :3], recorded["colour"].clip(0, 1) * 255 + 0.5
    uvs = np.rint(recorded["uv"] * UV_ONE).clip(-32768, 32767)
    vertices["material"] = np.column_stack([uvs, recorded["layer"], recorded["finished"][:, 3]])
    return vertices


class Baseline:
    """Takes its textures and its target from a view that has been drawn."""

    def __init__(self, view: View) -> None:
        self._view = view
        opaque, blended = record_vertices(view, OPAQUE) + record_vertices(view, GROUND), record_vertices(view, BLENDED)
        self.opaque, self.blended = sum(map(len, opaque)), sum(map(len, blended))
        self._program = view.renderer.program("baked.vert")
        self._layout = generate(gl.glGenVertexArrays)
        gl.glBindVertexArray(self._layout)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, generate(gl.glGenBuffers))
        gl.glBufferData(gl.GL_ARRAY_BUFFER, (self.opaque + self.blended) * VERTEX.itemsize, None, gl.GL_STATIC_DRAW)
        offset = 0
        for vertices in opaque + blended:
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, offset, vertices.nbytes, vertices.ctypes.data)
            offset += vertices.nbytes
        attributes = (3, gl.GL_FLOAT, False, 0), (4, gl.GL_UNSIGNED_BYTE, True, 12), (4, gl.GL_SHORT, False, 16)
        for location, (size, kind, normalised, start) in enumerate(attributes):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, size, kind, normalised, VERTEX.itemsize, c_void_p(start))

    def draw(self) -> None:
        view = self._view
        view.renderer.begin(view.target, view.shot, view.renderer.drawn.near)
        self._program.use()
        gl.glBindVertexArray(self._layout)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, self.opaque)
        with view.renderer.blending():
            gl.glDrawArrays(gl.GL_TRIANGLES, self.opaque, self.blended)
        gl.glFinish()


def measure(setup: Setup) -> dict[str, Any]:
    with headless_app(setup.plugins) as app:
        document = setup.open(app)
        document.catch_up()
        document.frame(0)
        baseline = Baseline(document.view)
        return {
            "triangles": (baseline.opaque + baseline.blended) // 3,
            "baseline_frame_ms": median_ms(lambda _: baseline.draw(), FRAMES, warm_up=1),
            "picture": document.view.target.read_colours(),
        }
