"""What is done to a drawn scene before it is shown: anti-aliasing and overlays. It exists only while needed."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from tilewright.engine.gpu.overlays import Overlays
from tilewright.engine.gpu.shot import Shot
from tilewright.engine.gpu.target import Target
from tilewright.engine.world.box import Box
from tilewright.engine.world.sight import Overlay
from tilewright.engine.world.storage.store import Change

if TYPE_CHECKING:
    from tilewright.systems.view import View

WORDED = Overlay.FLAGS | Overlay.COLLISION


class Finish:
    def __init__(self, view: "View") -> None:
        self.target = Target(for_scene=False)
        self._view = view
        self._doubled = Target()
        self._overlays = Overlays(view.scene)
        self._plane = 0
        self._covered: object = None
        view.world.store.listeners.append(self._note)

    @property
    def nbytes(self) -> int:
        return self.target.nbytes + self._doubled.nbytes + self._overlays.nbytes

    def draw(self, draw_scene: Callable[[Target, Shot], None]) -> None:
        """Anti-aliasing draws the scene a second time, larger, so that ids and depths stay exact to the pixel."""
        view, shot, doubled = self._view, self._view.shot, self._doubled
        smooth = shot.sight.anti_aliasing
        doubled.resize((2 * view.size[0], 2 * view.size[1]) if smooth else (1, 1))
        self.target.resize(view.size)
        if smooth:
            draw_scene(doubled, replace(shot, lost_pixels=4 * shot.lost_pixels))
        draw_scene(view.target, shot)
        view.renderer.draw_calls *= 1 + smooth
        self.target.copy(doubled if smooth else view.target)
        if shot.sight.overlays and view.world.scenery.ground:
            self._survey()
            view.renderer.draw_calls += self._overlays.draw(view.target, self.target, shot, view.pixel_ratio)

    def _survey(self) -> None:
        """Brings the sheet, and the words of near chunks, up to date."""
        view, overlays, sight = self._view, self._overlays, self._view.shot.sight
        stream, ground = view.stream, view.world.scenery.ground
        assert ground
        if (covered := (view.scene.version, sight)) == self._covered:
            return
        overlays.cover({key: key in stream.far for key in stream.shown})
        near = stream.shown - stream.far if sight.overlays & WORDED else set()
        for key in overlays.pages.keys() - (near if sight.plane == self._plane else set()):
            overlays.forget(key)
        for key in near - overlays.pages.keys():
            overlays.write(key, ground.words(Box.of_chunk(key, view.world.store.shape), sight.plane))
        self._covered, self._plane = covered, sight.plane

    def _note(self, change: Change) -> None:
        world = self._view.world
        if self._overlays.pages and world.scenery.ground:
            for box in world.scenery.ground.words_reach(change):
                for key in box.chunk_keys(world.store.shape):
                    self._overlays.forget(key)
                self._view.scene.version += 1

    def delete(self) -> None:
        self._view.world.store.listeners.remove(self._note)
        for owner in (self.target, self._doubled, self._overlays):
            owner.delete()
