"""Paints grids, heights, flags and collision over a finished picture, on a sheet that follows the height field."""

from collections.abc import Mapping
from itertools import chain

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.gpu.buffers import Arena, TextureBuffer
from tilewright.engine.gpu.culling import FAR_GROUND, GROUND, SectionTable
from tilewright.engine.gpu.far_ground import PATCH_TILES
from tilewright.engine.gpu.program import Program, bind_textures
from tilewright.engine.gpu.ranges import Ranges
from tilewright.engine.gpu.scene import Scene
from tilewright.engine.gpu.shot import Shot
from tilewright.engine.gpu.target import Target
from tilewright.engine.world import sight
from tilewright.engine.world.batch import GRADES
from tilewright.engine.world.box import Index
from tilewright.engine.world.height_map import HIGHEST
from tilewright.engine.world.sight import Overlay

PATCHES = 1 << 16
PATCH_WORDS = PATCH_TILES**2
QUADS = {GROUND: PATCH_TILES, FAR_GROUND: PATCH_TILES // 2}
SAMPLERS = "heights", "pages", "words", "depths", "picks"
SWATCHES = sight.BORDER_COLOURS, sight.HEIGHT_COLOURS, sight.FLAG_COLOURS, sight.COLLISION_COLOURS


def _number(key: Index) -> int:
    return key[1] << 8 | key[2]


class Overlays:
    def __init__(self, scene: Scene) -> None:
        self.pages: dict[Index, int] = {}  # the chunks that have words, and where those begin
        self._scene = scene
        self._table = SectionTable()
        self._slots: dict[tuple[Index, bool], int] = {}
        self._programs: dict[Overlay, Program] = {}
        self._words = Arena(gl.GL_R32UI)
        self._starts = TextureBuffer(gl.GL_R32UI)
        self._starts.write(0, np.zeros(PATCHES, np.uint32))

    @property
    def nbytes(self) -> int:
        return self._words.nbytes + self._starts.nbytes

    def cover(self, chunks: Mapping[Index, bool]) -> None:
        """Lays the sheet over these chunks. It is coarser over those that are far."""
        for gone in self._slots.keys() - chunks.items():
            self._table.remove([self._slots.pop(gone)])
        for key, far in chunks.items() - self._slots.keys():
            west, south = key[1] * PATCH_TILES, key[2] * PATCH_TILES
            bounds = np.array([(west, 0, -south - PATCH_TILES), (west + PATCH_TILES, HIGHEST, -south)])
            first, triangles = _number(key) * 2 * PATCH_WORDS, 2 * QUADS[FAR_GROUND if far else GROUND] ** 2
            no_clusters = np.zeros(1, int), np.zeros((1, 2, GRADES), int)
            (slot,) = self._table.add(
                bounds[None], *no_clusters, np.array([first]), np.array([0 if far else triangles])
            )
            self._table.add_far_ground(slot, 3 * first, 3 * triangles if far else 0)
            self._slots[key, far] = slot

    def write(self, key: Index, words: Array) -> None:
        self.pages[key] = start = self._words.add(words.ravel())
        self._starts.write(_number(key), np.array([start], np.uint32))

    def forget(self, key: Index) -> None:
        if start := self.pages.pop(key, 0):
            self._words.ranges.give_back(start, PATCH_WORDS)
            self._starts.write(_number(key), np.zeros(1, np.uint32))

    def draw(self, scene: Target, onto: Target, shot: Shot, point: float) -> int:
        """Follows the renderer's drawing of `scene`, whose frame it reads. Gives the number of draw calls."""
        drawn, calls = self._table.visible(shot.camera, scene.size, shot.seen.reach, 0), 0
        onto.bind()
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glEnablei(gl.GL_BLEND, 0)
        gl.glBlendFuncSeparate(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        buffers = [(gl.GL_TEXTURE_BUFFER, buffer.texture) for buffer in (self._starts, self._words)]
        pictures = [(gl.GL_TEXTURE_2D, texture) for texture in (scene.depth, scene.picks)]
        bind_textures([(gl.GL_TEXTURE_2D_ARRAY, self._scene.height_field.heights), *buffers, *pictures])
        # Collision has a sheet of its own, which climbs onto bridges.
        for overlays in filter(
            None, (shot.sight.overlays & ~Overlay.COLLISION, shot.sight.overlays & Overlay.COLLISION)
        ):
            program = self._program(overlays)
            program.use()
            gl.glUniform1i(program.location("plane"), shot.sight.plane)
            gl.glUniform1f(program.location("point"), point)
            for sheet in (FAR_GROUND, GROUND) if overlays & ~(Overlay.FLAGS | Overlay.COLLISION) else (GROUND,):
                gl.glUniform1i(program.location("quads"), QUADS[sheet])
                calls += Ranges(drawn.firsts[sheet], drawn.counts[sheet]).draw()
        return calls

    def _program(self, overlays: Overlay) -> Program:
        if overlays not in self._programs:
            defines = [str(overlay.name) for overlay in overlays]
            program = self._programs[overlays] = Program("overlay.vert", "overlay.frag", SAMPLERS, defines)
            program.set_colours("swatches", chain.from_iterable(table.values() for table in SWATCHES))
        return self._programs[overlays]

    def delete(self) -> None:
        for program in self._programs.values():
            program.delete()
        self._words.delete()
        self._starts.delete()
