"""The plain way to draw the same scene: every triangle, from one static buffer, with no culling.

The finished vertices are recorded once from the scene's own shaders, at the first frame of each animation.
"""

import math
import time
from collections.abc import Iterator
from contextlib import nullcontext
from ctypes import c_void_p
from typing import Any

import numpy as np
from pyglet import gl

from tilewright.editor.bench.setup import Setup, median_ms
from tilewright.editor.headless import headless_app
from tilewright.engine.arrays import Array
from tilewright.engine.gpu.culling import GROUND
from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.gpu.program import Program
from tilewright.engine.gpu.renderer import Renderer
from tilewright.engine.world.batch import BLENDED, OPAQUE
from tilewright.systems.view import View

FRAMES = 5
MOST_TRIANGLES = 10_000_000  # held at once. A larger scene is timed once, a buffer at a time.
RECORDED = np.dtype(
    [("gl_Position", "f4", 4), ("finished", "f4", 4), ("colour", "f4", 4), ("uv", "f4", 2), ("layer", "i4")]
)
NOWHERE = (0, 0, 1, 1)  # as in `shaders/vertex.glsl`
VERTEX = np.dtype([("position", "f4", 3), ("colour", "u1", 4), ("material", "i2", 4)])  # u, v, texture, depth bias
UV_ONE = 1024


def record_vertices(view: View, which: int) -> Iterator[Array]:
    """One pass of every section, farthest first. The renderer must have begun a picture."""
    renderer, scene, feedback = view.renderer, view.scene, gl.GL_TRANSFORM_FEEDBACK_BUFFER
    program = renderer.program(renderer.tile_shader if which == GROUND else "objects.vert", RECORDED.names or ())
    buffer, no_attributes = generate(gl.glGenBuffers), generate(gl.glGenVertexArrays)
    scene.blend_order.sort(view.camera.eye)
    for section in sorted(scene.sections.values(), key=lambda s: -np.linalg.norm(s.bounds.mean(0) - view.camera.eye)):
        drawn = scene.table.whole(section.slot)
        if len(recorded := np.empty(drawn.counts[which, 0], RECORDED)):
            program.use()
            gl.glBindVertexArray(no_attributes)
            gl.glBindBufferBase(feedback, 0, buffer)
            gl.glBufferData(feedback, recorded.nbytes, None, gl.GL_STREAM_READ)
            gl.glEnable(gl.GL_RASTERIZER_DISCARD)
            gl.glBeginTransformFeedback(gl.GL_TRIANGLES)
            gl.glDrawArrays(gl.GL_TRIANGLES, int(drawn.firsts[which, 0]), len(recorded))
            gl.glEndTransformFeedback()
            gl.glDisable(gl.GL_RASTERIZER_DISCARD)
            gl.glGetBufferSubData(feedback, 0, recorded.nbytes, recorded.ctypes.data)
            yield _packed(recorded)
    program.delete()
    delete(gl.glDeleteBuffers, buffer)
    delete(gl.glDeleteVertexArrays, no_attributes)


def _packed(recorded: Array) -> Array:
    recorded = recorded.compress(np.repeat((recorded["gl_Position"][::3] != NOWHERE).any(1), 3))
    vertices = np.empty(len(recorded), VERTEX)
    vertices["position"], vertices["colour"] = recorded["finished"][:, :3], recorded["colour"].clip(0, 1) * 255 + 0.5
    uvs = np.rint(recorded["uv"] * UV_ONE).clip(-32768, 32767)
    vertices["material"] = np.column_stack([uvs, recorded["layer"], recorded["finished"][:, 3]])
    return vertices


class StaticBuffer:
    def __init__(self, runs: list[Array], blended: bool) -> None:
        self.vertices, self.blended = sum(map(len, runs)), blended
        self._layout, self._buffer = generate(gl.glGenVertexArrays), generate(gl.glGenBuffers)
        gl.glBindVertexArray(self._layout)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, self.vertices * VERTEX.itemsize, None, gl.GL_STATIC_DRAW)
        offset = 0
        for vertices in runs:
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, offset, vertices.nbytes, vertices.ctypes.data)
            offset += vertices.nbytes
        attributes = (3, gl.GL_FLOAT, False, 0), (4, gl.GL_UNSIGNED_BYTE, True, 12), (4, gl.GL_SHORT, False, 16)
        for location, (size, kind, normalised, start) in enumerate(attributes):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, size, kind, normalised, VERTEX.itemsize, c_void_p(start))

    def draw(self, renderer: Renderer, program: Program) -> None:
        program.use()
        gl.glBindVertexArray(self._layout)
        with renderer.blending() if self.blended else nullcontext():
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, self.vertices)

    def delete(self) -> None:
        delete(gl.glDeleteVertexArrays, self._layout)
        delete(gl.glDeleteBuffers, self._buffer)


def _buffers(view: View) -> Iterator[StaticBuffer]:
    """One for the opaque triangles and one for the blended, unless they are too many to hold at once."""
    for passes in ((OPAQUE, GROUND), (BLENDED,)):
        runs: list[Array] = []
        for which in passes:
            for run in record_vertices(view, which):
                runs.append(run)
                if sum(map(len, runs)) > 3 * MOST_TRIANGLES:
                    yield StaticBuffer(runs, which == BLENDED)
                    runs = []
        yield StaticBuffer(runs, BLENDED in passes)


def draw_baseline(view: View) -> dict[str, Any]:
    renderer = view.renderer
    view.target.resize(view.size)
    near = view.scene.table.visible(view.camera, view.size, math.inf, 0).near
    program = renderer.program("baked.vert")
    renderer.begin(view.target, view.shot, near)
    held, vertices, seconds = [], 0, 0.0
    for buffer in _buffers(view):
        vertices += buffer.vertices
        started = time.perf_counter()
        buffer.draw(renderer, program)
        gl.glFinish()
        seconds += time.perf_counter() - started
        if vertices <= 3 * MOST_TRIANGLES:
            held.append(buffer)
        else:
            buffer.delete()

    def frame(_: int) -> None:
        renderer.begin(view.target, view.shot, near)
        for buffer in held:
            buffer.draw(renderer, program)
        gl.glFinish()

    picture, whole = view.target.read_colours(), vertices <= 3 * MOST_TRIANGLES
    milliseconds = median_ms(frame, FRAMES, warm_up=1) if whole else round(1000 * seconds, 3)
    return {"triangles": vertices // 3, "baseline_frame_ms": milliseconds, "picture": picture}


def measure(setup: Setup) -> dict[str, Any]:
    with headless_app(setup.plugins) as app:
        document = setup.open(app)
        document.view.shot.lost_pixels = 0
        document.catch_up()
        return draw_baseline(document.view)
