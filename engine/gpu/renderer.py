"""Draws a scene: a few calls, however much it holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from pyglet import gl

from tilewright.engine.gpu.culling import NEAREST_PLANE, NOTHING
from tilewright.engine.gpu.frame_block import FrameBlock
from tilewright.engine.gpu.markers import Markers
from tilewright.engine.gpu.names import delete, generate, in_software
from tilewright.engine.gpu.program import Program, bind_textures
from tilewright.engine.gpu.ranges import Passes, Ranges
from tilewright.engine.gpu.scene import Scene
from tilewright.engine.gpu.shot import Colour, Shot, colour_of
from tilewright.engine.gpu.target import Target
from tilewright.engine.world.scenery import Volume
from tilewright.engine.world.sight import Category

WHITE: Colour = (1, 1, 1, 1)
SAMPLERS = (
    *("corners", "points", "colours", "timeline", "instances", "clusters", "ground", "palette"),
    *("light_pages", "light_bricks", "looks", "materials", "textures", "heights", "shadows", "far_colours"),
)
# llvmpipe shades vertices inside the draw call, and fills no pixel until it is flushed. Flushing after each piece of
# the scene lets its other threads fill that one while the next is shaded. A graphics card would only lose by it.
SOFTWARE_PIECES = 4
_NO_PICK = (gl.GLuint * 4)()


class Programs(NamedTuple):
    objects: Program
    plain_objects: Program
    tiles: Program
    plain_tiles: Program
    extra: Program  # the grid of a world lit by cells, or else far ground


class Renderer:
    def __init__(self, scene: Scene, volume: Volume | None) -> None:
        self.draw_calls = 0
        self.drawn = NOTHING
        self.near = NEAREST_PLANE
        self._passes = Passes.of(NOTHING)
        self._scene = scene
        self._volume = volume
        self._in_software = in_software()
        self._last_used = self._programs()
        self._variants: dict[tuple[str, ...], Programs] = {(): self._last_used}  # others are made when needed
        self._markers: Markers | None = None
        self._no_attributes = generate(gl.glGenVertexArrays)
        self._frame = FrameBlock()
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
        programs = self._last_used = self._variants[defines]
        passes = self._cull(target.size, shot)
        self.begin(target, shot, self.near, (*colour_of(tint)[:3], 1))
        if Category.GROUND not in sight.hidden_categories:
            self._draw(programs.plain_tiles, passes.plain_ground)
            self._draw(programs.tiles, passes.ground)
            if 0 not in sight.hidden_planes:
                self._draw(programs.extra, passes.far_ground)
        self._draw(programs.objects, passes.opaque)
        self._draw(programs.plain_objects, *passes.plain_opaque)
        if self._volume and shot.grid_level is not None:
            self._draw_grid(programs.extra)
        if sight.markers and not self._volume:
            self._markers = self._markers or Markers(self._scene, SAMPLERS)
            self._markers.draw()
            self.draw_calls += 1
        self._draw_blended(programs.objects, passes)

    def draw_alone(self, target: Target, shot: Shot, name: str) -> None:
        """A picture of one loose section."""
        self._scene.blend_order.sort(shot.camera.eye)
        self.begin(target, shot, NEAREST_PLANE)
        if shot.wireframe:
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
            gl.glDisable(gl.GL_CULL_FACE)
        self._draw_loose(self._variants[()].objects, name)
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_FILL)

    def draw_ghost(self, name: str, tint: Colour) -> None:
        """Adds a loose section to the picture just drawn, see-through and unseen by picking."""
        self._frame.begin_ghost(tint)
        gl.glEnablei(gl.GL_BLEND, 0)
        with _without_picks():
            self._draw_loose(self._last_used.objects, name)

    def begin(self, target: Target, shot: Shot, near: float, tint: Colour = WHITE) -> None:
        """Clears the target and sets all the state that scene shaders need, whatever was drawn before."""
        self.draw_calls = 0
        self._frame.describe(shot, target.size[0] / target.size[1], near, tint, self._volume)
        target.bind()
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glClearBufferfv(gl.GL_COLOR, 0, (gl.GLfloat * 4)(*shot.sky))
        gl.glClearBufferuiv(gl.GL_COLOR, 1, _NO_PICK)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glBindVertexArray(self._no_attributes)
        bind_textures(self._bindings)

    @contextmanager
    def blending(self) -> Iterator[None]:
        if self._volume:
            self._frame.begin_blending()
        gl.glEnablei(gl.GL_BLEND, 0)
        gl.glDepthMask(False)
        yield
        gl.glDepthMask(True)

    def delete(self) -> None:
        for owner in {*chain(*self._variants.values()), self._markers, self._frame}:
            if owner:
                owner.delete()
        delete(gl.glDeleteVertexArrays, self._no_attributes)

    def _programs(self, *defines: str) -> Programs:
        names = "objects.vert", self.tile_shader
        objects, tiles = (self.program(name, (), defines) for name in names)
        if self._volume:  # nothing in it is plain
            return Programs(objects, objects, tiles, tiles, Program("grid.vert", "grid.frag", SAMPLERS, defines))
        plain_objects, plain_tiles = (self.program(name, (), ("PLAIN", *defines)) for name in names)
        return Programs(objects, plain_objects, tiles, plain_tiles, Program("far.vert", "far.frag", SAMPLERS, defines))

    def _cull(self, size: tuple[int, int], shot: Shot) -> Passes:
        drawn = self._scene.table.visible(shot.camera, size, shot.seen.reach, shot.lost_pixels_at(size[1]))
        if drawn is not self.drawn:
            self.drawn, self._passes = drawn, Passes.of(drawn, SOFTWARE_PIECES if self._in_software else 1)
        # The grid and the ghost on it may be nearer than any section.
        self.near = min(drawn.near if shot.grid_level is None else NEAREST_PLANE, shot.nearest)
        return self._passes

    def _draw(self, program: Program, *pieces: Ranges) -> None:
        for ranges in filter(None, pieces):
            program.use()
            self.draw_calls += ranges.draw()
            if self._in_software:
                gl.glFlush()

    def _draw_loose(self, program: Program, name: str) -> None:
        passes = Passes.of(self._scene.table.whole(self._scene.sections[name].slot))
        self._draw(program, passes.opaque, *passes.plain_opaque)
        self._draw_blended(program, passes)

    def _draw_blended(self, program: Program, passes: Passes) -> None:
        if passes.blended or passes.unpicked:
            with self.blending():
                self._draw(program, passes.blended)
                if passes.unpicked:
                    with _without_picks():
                        self._draw(program, passes.unpicked)

    def _draw_grid(self, program: Program) -> None:
        program.use()
        gl.glDisable(gl.GL_CULL_FACE)
        with self.blending(), _without_picks():
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
        self.draw_calls += 1
        gl.glEnable(gl.GL_CULL_FACE)


@contextmanager
def _without_picks() -> Iterator[None]:
    gl.glColorMaski(1, False, False, False, False)
    yield
    gl.glColorMaski(1, True, True, True, True)
