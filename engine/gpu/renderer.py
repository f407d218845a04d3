"""Draws a scene: a few calls, however much it holds."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.gpu.culling import FAR_GROUND, GROUND, LOST_PIXELS, NEAREST_PLANE, PASSES, DrawList
from tilewright.engine.gpu.markers import Markers
from tilewright.engine.gpu.names import delete, generate
from tilewright.engine.gpu.program import FRAME_BINDING, Program, bind_textures, draw_ranges
from tilewright.engine.gpu.scene import Scene
from tilewright.engine.gpu.target import Target
from tilewright.engine.world.batch import BLENDED, HIGHEST_LEVEL, OPAQUE
from tilewright.engine.world.scenery import Volume
from tilewright.engine.world.sight import PLAIN, Category, Sight
from tilewright.engine.world.texture import TEXTURE_SIZE

Colour = tuple[float, float, float, float]
WHITE: Colour = (1, 1, 1, 1)
BIAS_STEP = 1 / 1024
GHOST_BIAS = 32
SAMPLERS = (
    *("corners", "points", "colours", "timeline", "instances", "clusters", "ground", "palette"),
    *("light_pages", "light_bricks", "looks", "materials", "textures", "heights", "shadows", "far_colours"),
)
# Places in the uniform block of `shaders/frame.glsl`.
TINT, PLANE_LIMIT, BLENDING, ADJUSTMENTS, HIDDEN = slice(20, 24), 26, 36, slice(37, 44), 43
ENDLESS = 1e9
FULL_HEIGHT = 720  # in a smaller picture a pixel counts for more, so fewer may be lost
_NO_PICK = (gl.GLuint * 4)()


def colour_of(rgba: int) -> Colour:
    return (rgba >> 24) / 255, (rgba >> 16 & 255) / 255, (rgba >> 8 & 255) / 255, (rgba & 255) / 255


@dataclass
class Shot:
    """All that decides a picture, apart from the scene."""

    camera: Camera
    ticks: float | None = None  # None holds everything at its first frame
    plane_limit: int = HIGHEST_LEVEL
    background: Colour = (0, 0, 0, 1)
    sight: Sight = PLAIN
    lost_pixels: float = LOST_PIXELS
    wireframe: bool = False  # only for a section drawn alone
    daylight: float = 1.0  # this and the rest are for worlds lit by cells
    smooth_light: bool = True
    grid_level: int | None = None
    nearest: float = math.inf  # the furthest out that the near plane may lie, for an eye that touches walls

    @property
    def seen(self) -> Sight:
        """Without perspective, nothing is farther away than anything else."""
        if self.camera.extent is None or self.sight.reach == math.inf:
            return self.sight
        return replace(self.sight, draw_distance=math.inf, fog_distance=math.inf)


class Programs(NamedTuple):
    objects: Program
    tiles: Program
    extra: Program  # the grid of a world lit by cells, or else far ground


class Renderer:
    def __init__(self, scene: Scene, volume: Volume | None) -> None:
        self.draw_calls = 0
        self.drawn = DrawList(np.zeros((PASSES, 0), np.int32), np.zeros((PASSES, 0), np.int32), NEAREST_PLANE)
        self._scene = scene
        self._volume = volume
        self._plain = self._programs()
        self._variants: dict[tuple[str, ...], Programs] = {(): self._plain}  # the plain picture pays for no other
        self._markers: Markers | None = None
        self._no_attributes = generate(gl.glGenVertexArrays)
        self._frame = np.zeros(44, np.float32)
        self._frame_buffer = generate(gl.glGenBuffers)
        buffers = [*scene.buffers, scene.textures.materials]
        arrays = scene.textures.texture, scene.height_field.heights, scene.height_field.shadows
        self._bindings = [(gl.GL_TEXTURE_BUFFER, buffer.texture) for buffer in buffers]
        self._bindings += [(gl.GL_TEXTURE_2D_ARRAY, texture) for texture in arrays]
        self._bindings.append((gl.GL_TEXTURE_2D, scene.far_ground.texture))

    @property
    def tile_shader(self) -> str:
        return "cubes.vert" if self._volume else "ground.vert"

    def program(self, vertex: str, captured: Sequence[str] = (), defines: Sequence[str] = ()) -> Program:
        return Program(vertex, "scene.frag", SAMPLERS, ["CELLS", *defines] if self._volume else defines, captured)

    def draw_world(self, target: Target, shot: Shot) -> None:
        self._scene.blend_order.sort(shot.camera.eye)
        sight, (tint, sky, daylight) = shot.seen, self._scene.ambience
        if sky is not None or daylight is not None:
            background = shot.background if sky is None else (*colour_of(sky)[:3], 1)
            shot = replace(shot, background=background, daylight=shot.daylight if daylight is None else daylight)
        defines = ("ADJUSTED",) * sight.adjusts + ("LOOKS",) * self._scene.looks.in_use
        if defines not in self._variants:
            self._variants[defines] = self._programs(*defines)
        programs = self._variants[defines]
        # Without perspective nothing is farther away than the rest, so all of it keeps the most detail.
        share = (target.size[1] / FULL_HEIGHT) ** 2 if shot.camera.extent is None else 0
        lost_pixels = shot.lost_pixels * min(max(share, 1 / 8), 1)
        self.drawn = drawn = self._scene.table.visible(shot.camera, target.size, sight.reach, lost_pixels)
        if shot.grid_level is not None:
            drawn.near = NEAREST_PLANE  # the grid and the ghost on it may be nearer than any section
        drawn.near = min(drawn.near, shot.nearest)
        self.begin(target, shot, drawn.near, (*colour_of(tint)[:3], 1))
        programs.objects.use()
        self._draw(drawn.firsts[OPAQUE], drawn.counts[OPAQUE])
        if Category.GROUND not in sight.hidden_categories:
            programs.tiles.use()
            self._draw(drawn.firsts[GROUND], drawn.counts[GROUND])
            if self._scene.far_ground.nbytes and 0 not in sight.hidden_planes:
                programs.extra.use()
                self._draw(drawn.firsts[FAR_GROUND], drawn.counts[FAR_GROUND])
        if self._volume and shot.grid_level is not None:
            self._draw_grid(programs.extra)
        if sight.markers and not self._volume:
            self._markers = self._markers or Markers(self._scene, SAMPLERS)
            self._markers.draw()
            self.draw_calls += 1
        programs.objects.use()
        self._draw_blended(drawn)

    def draw_alone(self, target: Target, shot: Shot, name: str) -> None:
        """A picture of one loose section."""
        self._scene.blend_order.sort(shot.camera.eye)
        drawn = self._scene.table.whole(self._scene.sections[name].slot, NEAREST_PLANE)
        self.begin(target, shot, drawn.near)
        self._plain.objects.use()
        if shot.wireframe:
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
            gl.glDisable(gl.GL_CULL_FACE)
        self._draw(drawn.firsts[OPAQUE], drawn.counts[OPAQUE])
        self._draw_blended(drawn)
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_FILL)

    def draw_ghost(self, name: str, tint: Colour) -> None:
        """Adds a loose section to the picture just drawn, see-through and unseen by picking."""
        drawn = self._scene.table.whole(self._scene.sections[name].slot, self.drawn.near)
        self._frame[TINT], self._frame[BLENDING], self._frame[HIDDEN] = tint, 0, 0
        self._frame[PLANE_LIMIT : PLANE_LIMIT + 2] = HIGHEST_LEVEL, GHOST_BIAS
        self._upload_frame()
        gl.glColorMaski(1, False, False, False, False)
        gl.glEnablei(gl.GL_BLEND, 0)
        self._draw(drawn.firsts[OPAQUE], drawn.counts[OPAQUE])
        self._draw_blended(drawn)
        gl.glColorMaski(1, True, True, True, True)

    def begin(self, target: Target, shot: Shot, near: float, tint: Colour = WHITE) -> None:
        """Clears the target and sets all the state that scene shaders need, whatever was drawn before."""
        self.draw_calls = 0
        camera, frame = shot.camera, self._frame
        projection = camera.projection(target.size[0] / target.size[1], near)
        frame[:12], frame[12:16] = camera.axes().T.dot(projection[:3]).ravel(), projection[3]
        bias_scale = BIAS_STEP * (2 * near if camera.extent is None else projection[2, 2])
        # A texture is back where it began after as many ticks as it has texels, which keeps this number small.
        clock = (0, -1) if shot.ticks is None else (shot.ticks % TEXTURE_SIZE, int(shot.ticks) % (1 << 24))
        frame[16:28] = *camera.eye, bias_scale, *tint, *clock, shot.plane_limit, 0
        if volume := self._volume:
            light = volume.outside_sky, volume.ambient, shot.daylight, shot.smooth_light
            frame[28 : BLENDING + 1] = *volume.size, shot.grid_level or 0, *light, 0
        background = shot.background
        if shot.sight is not PLAIN:
            sight = shot.seen
            background = (*sight.fog_colour, 1) if sight.fog_distance < math.inf else background
            hidden = sum(1 << plane for plane in sight.hidden_planes) + sum(16 << c for c in sight.hidden_categories)
            distances = min(sight.fog_distance, ENDLESS), min(sight.draw_distance, ENDLESS)
            frame[ADJUSTMENTS] = *distances, 1 / sight.brightness, *background[:3], hidden
        self._upload_frame()

        target.bind()
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glClearBufferfv(gl.GL_COLOR, 0, (gl.GLfloat * 4)(*background))
        gl.glClearBufferuiv(gl.GL_COLOR, 1, _NO_PICK)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glBindVertexArray(self._no_attributes)
        bind_textures(self._bindings)

    @contextmanager
    def blending(self) -> Iterator[None]:
        if self._volume:
            self._frame[BLENDING] = 1
            self._upload_frame()
        gl.glEnablei(gl.GL_BLEND, 0)
        gl.glDepthMask(False)
        yield
        gl.glDepthMask(True)

    def delete(self) -> None:
        for owner in filter(None, (*chain(*self._variants.values()), self._markers)):
            owner.delete()
        delete(gl.glDeleteVertexArrays, self._no_attributes)
        delete(gl.glDeleteBuffers, self._frame_buffer)

    def _programs(self, *defines: str) -> Programs:
        extra = "grid" if self._volume else "far"
        objects, tiles = (self.program(name, (), defines) for name in ("objects.vert", self.tile_shader))
        return Programs(objects, tiles, Program(f"{extra}.vert", f"{extra}.frag", SAMPLERS, defines))

    def _upload_frame(self) -> None:
        gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, FRAME_BINDING, self._frame_buffer)
        gl.glBufferData(gl.GL_UNIFORM_BUFFER, self._frame.nbytes, self._frame.ctypes.data, gl.GL_STREAM_DRAW)

    def _draw_blended(self, drawn: DrawList) -> None:
        if np.count_nonzero(drawn.counts[BLENDED]):
            with self.blending():
                firsts, counts = drawn.firsts[BLENDED, ::-1], drawn.counts[BLENDED]
                unpicked = counts * drawn.unpicked
                self._draw(firsts, (counts - unpicked)[::-1])
                if unpicked.any():
                    gl.glColorMaski(1, False, False, False, False)
                    self._draw(firsts, unpicked[::-1])
                    gl.glColorMaski(1, True, True, True, True)

    def _draw_grid(self, program: Program) -> None:
        program.use()
        gl.glColorMaski(1, False, False, False, False)
        gl.glDisable(gl.GL_CULL_FACE)
        with self.blending():
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
        self.draw_calls += 1
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glColorMaski(1, True, True, True, True)

    def _draw(self, firsts: Array, counts: Array) -> None:
        self.draw_calls += draw_ranges(firsts, counts)
