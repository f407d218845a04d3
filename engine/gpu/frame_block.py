"""The uniform block that tells every scene shader about the frame."""

import struct

from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.gpu.program import FRAME_BINDING
from tilewright.engine.gpu.shot import Colour, Shot
from tilewright.engine.world.batch import HIGHEST_LEVEL
from tilewright.engine.world.scenery import Volume
from tilewright.engine.world.sight import PLAIN
from tilewright.engine.world.texture import TEXTURE_SIZE

# Places among the floats of `shaders/frame.glsl`.
LAYOUT = struct.Struct("44f")
VIEW_PROJECTION, EYE, BIAS_SCALE, TINT, CLOCK = slice(16), slice(16, 19), 19, slice(20, 24), slice(24, 26)
PLANE_LIMIT, EXTRA_BIAS, CELLS, BLENDING, AIR, HIDDEN = 26, 27, slice(28, 36), 36, slice(37, 43), 43

BIAS_STEP = 1 / 1024
GHOST_BIAS = 32
ENDLESS = 1e9
FIRST_CATEGORY_BIT = 4  # after those of the planes


def view_projection(camera: Camera, projection: Array) -> list[float]:
    """The matrix for positions that are relative to the eye, as GL takes it."""
    return camera.axes().T.dot(projection[:3]).ravel().tolist() + projection[3].tolist()


class FrameBlock:
    def __init__(self) -> None:
        self._buffer = generate(gl.glGenBuffers)
        self._floats = [0.0] * (LAYOUT.size // 4)

    def describe(self, shot: Shot, aspect: float, near: float, tint: Colour, volume: Volume | None) -> None:
        camera, floats = shot.camera, [0.0] * len(self._floats)
        projection = camera.projection(aspect, near)
        floats[VIEW_PROJECTION] = view_projection(camera, projection)
        floats[BIAS_SCALE] = BIAS_STEP * (2 * near if camera.extent is None else projection[2, 2])
        floats[EYE], floats[TINT], floats[PLANE_LIMIT] = camera.eye, tint, shot.plane_limit
        # A texture is back where it began after as many ticks as it has texels, which keeps this number small.
        floats[CLOCK] = (0, -1) if shot.ticks is None else (shot.ticks % TEXTURE_SIZE, int(shot.ticks) % (1 << 24))
        if volume:
            light = volume.outside_sky, volume.ambient, shot.daylight, shot.smooth_light
            floats[CELLS] = *volume.size, shot.grid_level or 0, *light
        if shot.sight is not PLAIN:
            sight = shot.seen
            distances = min(sight.fog_distance, ENDLESS), min(sight.draw_distance, ENDLESS)
            floats[AIR] = *distances, 1 / sight.brightness, *shot.sky[:3]
            bits = *sight.hidden_planes, *(FIRST_CATEGORY_BIT + category for category in sight.hidden_categories)
            floats[HIDDEN] = sum(1 << bit for bit in bits)
        self._floats = floats
        self._upload()

    def begin_blending(self) -> None:
        self._floats[BLENDING] = 1
        self._upload()

    def begin_ghost(self, tint: Colour) -> None:
        """A ghost is never hidden, and lies in front of what it coincides with."""
        floats = self._floats
        floats[TINT], floats[BLENDING], floats[HIDDEN] = tint, 0, 0
        floats[PLANE_LIMIT], floats[EXTRA_BIAS] = HIGHEST_LEVEL, GHOST_BIAS
        self._upload()

    def delete(self) -> None:
        delete(gl.glDeleteBuffers, self._buffer)

    def _upload(self) -> None:
        gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, FRAME_BINDING, self._buffer)
        gl.glBufferData(gl.GL_UNIFORM_BUFFER, LAYOUT.size, LAYOUT.pack(*self._floats), gl.GL_STREAM_DRAW)
