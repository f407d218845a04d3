"""Draws a scene: a few calls, however much it holds."""

import math
from dataclasses import dataclass

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.gpu.buffers import TextureBuffer
from tilewright.engine.gpu.culling import GROUND, LOST_PIXELS, NEAREST_PLANE, DrawList
from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.gpu.program import FRAME_BINDING, Program
from tilewright.engine.gpu.scene import Scene
from tilewright.engine.gpu.target import Target
from tilewright.engine.world.batch import BLENDED, OPAQUE, TEXTURE_SIZE

Colour = tuple[float, float, float, float]
WHITE: Colour = (1, 1, 1, 1)
BIAS_STEP = 1 / 1024
GHOST_BIAS = 32
SAMPLERS = (
    *("corners", "points", "colours", "timeline", "instances", "clusters", "ground", "palette", "materials"),
    *("textures", "heights", "shadows"),
)
_NO_PICK = (gl.GLuint * 4)()


@dataclass
class Shot:
    """All that decides a picture, apart from the scene."""

    camera: Camera
    ticks: float | None = None  # None holds everything at its first frame
    plane_limit: int = 3
    background: Colour = (0, 0, 0, 1)
    draw_distance: float = math.inf
    lost_pixels: float = LOST_PIXELS


class Renderer:
    def __init__(self, scene: Scene) -> None:
        self.draw_calls = 0
        self.drawn = DrawList(np.zeros((3, 0), np.int32), np.zeros((3, 0), np.int32), NEAREST_PLANE)
        self._scene = scene
        self._objects = Program("objects.vert", "scene.frag", SAMPLERS)
        self._ground = Program("ground.vert", "scene.frag", SAMPLERS)
        self._no_attributes = generate(gl.glGenVertexArrays)
        self._frame = np.zeros(28, np.float32)  # the uniform block of `shaders/frame.glsl`
        self._frame_buffer = generate(gl.glGenBuffers)
        buffers: list[TextureBuffer] = [stream.arena for stream in scene.streams.values()]
        buffers += [scene.instances, scene.clusters, scene.ground, scene.palette, scene.textures.materials]
        arrays = scene.textures.texture, scene.height_field.heights, scene.height_field.shadows
        self._bindings = [(gl.GL_TEXTURE_BUFFER, buffer.texture) for buffer in buffers]
        self._bindings += [(gl.GL_TEXTURE_2D_ARRAY, texture) for texture in arrays]

    def draw_world(self, target: Target, shot: Shot) -> None:
        self.drawn = drawn = self._scene.table.visible(shot.camera, target.size, shot.draw_distance, shot.lost_pixels)
        self.begin(target, shot, drawn.near)
        self._objects.use()
        self._draw(drawn.firsts[OPAQUE], drawn.counts[OPAQUE])
        self._ground.use()
        self._draw(drawn.firsts[GROUND], drawn.counts[GROUND])
        self._objects.use()
        self._draw_blended(drawn)

    def draw_alone(self, target: Target, shot: Shot, name: str) -> None:
        """A picture of one loose section."""
        drawn = self._scene.table.whole(self._scene.sections[name].slot, NEAREST_PLANE)
        self.begin(target, shot, drawn.near)
        self._objects.use()
        self._draw(drawn.firsts[OPAQUE], drawn.counts[OPAQUE])
        self._draw_blended(drawn)

    def draw_ghost(self, name: str, tint: Colour) -> None:
        """Adds a loose section to the picture just drawn, see-through and unseen by picking."""
        drawn = self._scene.table.whole(self._scene.sections[name].slot, self.drawn.near)
        self._frame[20:24], self._frame[26:] = tint, (3, GHOST_BIAS)
        self._upload_frame()
        gl.glColorMaski(1, False, False, False, False)
        gl.glEnablei(gl.GL_BLEND, 0)
        self._draw(drawn.firsts[OPAQUE], drawn.counts[OPAQUE])
        self._draw_blended(drawn)
        gl.glColorMaski(1, True, True, True, True)

    def begin(self, target: Target, shot: Shot, near: float) -> None:
        """Clears the target and sets all the state that scene shaders need, whatever was drawn before."""
        self.draw_calls = 0
        camera, frame = shot.camera, self._frame
        projection = camera.projection(target.size[0] / target.size[1], near)
        frame[:12], frame[12:16] = (camera.axes().T @ projection[:3]).ravel(), projection[3]
        bias_scale = BIAS_STEP * (2 * near if camera.extent is None else projection[2, 2])
        # A texture is back where it began after as many ticks as it has texels, which keeps this number small.
        clock = (0, -1) if shot.ticks is None else (shot.ticks % TEXTURE_SIZE, int(shot.ticks) % (1 << 24))
        frame[16:] = *camera.eye, bias_scale, *WHITE, *clock, shot.plane_limit, 0
        self._upload_frame()

        target.bind()
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glClearBufferfv(gl.GL_COLOR, 0, (gl.GLfloat * 4)(*shot.background))
        gl.glClearBufferuiv(gl.GL_COLOR, 1, _NO_PICK)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glBindVertexArray(self._no_attributes)
        for unit, (kind, texture) in enumerate(self._bindings, gl.GL_TEXTURE0):
            gl.glActiveTexture(unit)
            gl.glBindTexture(kind, texture)
        gl.glActiveTexture(gl.GL_TEXTURE0)

    def delete(self) -> None:
        self._objects.delete()
        self._ground.delete()
        delete(gl.glDeleteVertexArrays, self._no_attributes)
        delete(gl.glDeleteBuffers, self._frame_buffer)

    def _upload_frame(self) -> None:
        gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, FRAME_BINDING, self._frame_buffer)
        gl.glBufferData(gl.GL_UNIFORM_BUFFER, self._frame.nbytes, self._frame.ctypes.data, gl.GL_STREAM_DRAW)

    def _draw_blended(self, drawn: DrawList) -> None:
        (far_first,) = drawn.counts[BLENDED, ::-1].nonzero()
        gl.glEnablei(gl.GL_BLEND, 0)
        gl.glDepthMask(False)
        self._draw(drawn.firsts[BLENDED, ::-1].take(far_first), drawn.counts[BLENDED, ::-1].take(far_first))
        gl.glDepthMask(True)

    def _draw(self, firsts: Array, counts: Array) -> None:
        if len(firsts):
            gl.glMultiDrawArrays(
                gl.GL_TRIANGLES, gl.GLint.from_buffer(firsts.data), gl.GLint.from_buffer(counts.data), len(firsts)
            )
            self.draw_calls += 1
