"""Shows a world in a program's own window, with no editor."""

from collections.abc import Sequence

import esper
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.ecs.stages import install_systems, priority_of
from tilewright.engine.workers import Workers
from tilewright.engine.world.world import World

FIRST_OFFSET = np.array([0, 20, 30])  # up and south of the middle


class Viewer:
    """It needs a current OpenGL 3.3 context. `at` and `radius` choose the regions of a cache, as `--at` does."""

    def __init__(self, world: World, at: Sequence[int] | None = None, radius: int = 1) -> None:
        # Importing these loads GL, which must wait until a window has chosen how.
        from tilewright.systems.builtin import scene_systems
        from tilewright.systems.planning import show_block
        from tilewright.systems.view import View

        block = world.block(at, radius)
        self._world, self._view = world, View(world, Workers(None if world.scenery.needs_workers else 0))
        self._view.playing = True
        self.camera.eye = centre = world.scenery.centre(world.scenery.occupied(block))
        self.camera.move(FIRST_OFFSET)
        self.camera.look_at(centre)
        show_block(self._view, block)
        with world.entities.current():
            install_systems(scene_systems())

    @property
    def camera(self) -> Camera:
        """Move it, and the next frame follows."""
        return self._view.camera

    @property
    def loading(self) -> bool:
        """Whether the picture has yet to catch up with the world."""
        return self._view.busy

    def add_system(self, system: esper.Processor, stage: str = "animation") -> None:
        """Runs `system.process(dt)` in each frame."""
        with self._world.entities.current():
            esper.add_processor(system, priority_of(stage))

    def draw(self, dt: float, size: tuple[int, int]) -> None:
        """Runs every system once, and puts a picture of this many pixels in the window."""
        from pyglet import gl

        self._view.size = size = max(size[0], 1), max(size[1], 1)
        with self._world.entities.current():
            esper.process(dt)
        self._view.picture.blit(0, (0, 0, *size))
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        for state in (gl.GL_DEPTH_TEST, gl.GL_CULL_FACE, gl.GL_BLEND):  # as pyglet's own drawing expects
            gl.glDisable(state)

    def pixels(self) -> Array:
        """The last picture, as RGB rows from the top down."""
        return self._view.picture.read_colours()

    def close(self) -> None:
        """Frees what it holds on the GPU, and ends its worker processes. The world stays open."""
        self._view.close()
