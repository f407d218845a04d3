"""An open world, with its camera, selection and systems."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import esper
import numpy as np

from tilewright.editor import camera_moves
from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.ecs.stages import install_systems
from tilewright.engine.errors import TilewrightError
from tilewright.engine.workers import Workers
from tilewright.engine.world.batch import HIGHEST_LEVEL
from tilewright.engine.world.box import Box
from tilewright.engine.world.selection import Selection
from tilewright.engine.world.storage.store import CellsChanged, Change
from tilewright.engine.world.world import World
from tilewright.systems.builtin import scene_systems
from tilewright.systems.planning import focus_of, show_block
from tilewright.systems.streaming import await_builds
from tilewright.systems.view import View

T = TypeVar("T")
WIDEST_RANGE = 8  # regions each way
NEARBY = 48  # tiles


class Document:
    def __init__(self, world: World, at: Sequence[int] | None, radius: int | None, workers: int | None = None) -> None:
        """With no radius, a world of regions follows the camera."""
        self.world = world
        self.radius = WIDEST_RANGE if radius is None else radius
        block = world.block(at, self.radius)
        self.plane = 0  # the one that tools work on
        self.view = View(world, Workers(workers if world.scenery.needs_workers else 0))
        self.closers: set[Callable[[], None]] = set()  # for what panels keep that must be let go, such as textures
        self.systems: tuple[tuple[esper.Processor, str], ...] = ()  # with their stages; in force from the next frame
        self._installed: object = None
        self._shows_above = True
        self._selected: tuple[int, Array] | None = None  # asked for several times a frame
        self._state: dict[type, Any] = {}
        try:
            self.view.stream.block = block
            camera_moves.look_first(self)
            show_block(self.view, block)
        except TilewrightError:
            self.view.close()
            raise
        self.follows_camera = radius is None
        world.store.listeners.append(self._forget_selected)

    @property
    def block(self) -> Box:
        """The cells that are shown."""
        volume, block = self.world.scenery.volume, self.view.stream.block
        assert block is not None
        return Box((0, 0, 0), volume.size) if volume else block

    @property
    def nearby(self) -> Box:
        """What of the block concerns the user now."""
        if not self.follows_camera:
            return self.block
        x, y = map(math.floor, focus_of(self.camera))
        return Box.of_cell((0, x, y)).grown((0, NEARBY, NEARBY)).snapped(self.world.store.shape)

    @property
    def follows_camera(self) -> bool:
        return self.view.stream.range is not None

    @follows_camera.setter
    def follows_camera(self, follows: bool) -> None:
        if self.world.scenery.ground:
            self.view.stream.range, self.view.stream.outdated = self.radius if follows else None, True

    @property
    def camera(self) -> Camera:
        return self.view.camera

    @property
    def selection(self) -> Selection:
        return self.view.selection

    def selected_rows(self) -> Array:
        """The selected objects that exist now. One that is deleted is selected again when undo brings it back."""
        if self._selected is None or self._selected[0] != self.selection.version:
            self._selected = self.selection.version, self.world.rows_of(self.selection.handles)
        return self._selected[1].view(np.uint8).copy().view(self.world.object_type)  # as bytes, it is much faster

    def _forget_selected(self, change: Change) -> None:
        if not isinstance(change, CellsChanged):
            self._selected = None

    def title_of(self, rows: Array) -> str:
        return self.world.describer.object_title(rows[0]) if len(rows) == 1 else f"{len(rows):,} objects"

    def ground_under(self, origin: Array, direction: Array) -> tuple[float, float] | None:
        """Where a ray meets the ground of the plane being edited, if that ground is shown."""
        if self.world.scenery.ground is None:
            return None
        hit = self.view.scene.height_field.map.hit(origin, direction, self.plane, self.block)
        chunks = Box.of_cell((0, int(hit[0]), int(hit[1]))).chunk_keys(self.world.store.shape) if hit else ()
        return hit if self.view.stream.shown.intersection(chunks) else None

    def state(self, kind: type[T]) -> T:
        """This document's own instance of a class, in which a tool or panel keeps what it remembers."""
        if kind not in self._state:
            self._state[kind] = kind()
        return self._state[kind]

    def show(self, at: Sequence[int], radius: int) -> None:
        """While it follows the camera, only the radius lasts."""
        show_block(self.view, self.world.block(at, radius))
        self.radius = radius
        self.follows_camera = self.follows_camera

    def show_box(self, box: Box) -> None:
        """A fixed block of any shape."""
        show_block(self.view, box.snapped(self.world.store.shape))
        self.follows_camera = False

    @property
    def shows_above(self) -> bool:
        return self._shows_above

    def set_planes(self, plane: int, *, show_above: bool) -> None:
        self.plane, self._shows_above = min(max(plane, 0), self.world.scenery.levels - 1), show_above
        self.view.shot.plane_limit = HIGHEST_LEVEL if show_above else self.plane

    def frame(self, seconds: float, run_systems: Callable[[float], None] = esper.process) -> None:
        """Runs every system once."""
        with self.world.entities.current():
            if self._installed is not self.systems:
                self._installed = self.systems
                install_systems(self.systems)
            run_systems(seconds)

    def catch_up(self, *, draw: bool = False) -> None:
        """Runs only the systems that show the world, until all of it is on the GPU."""
        view, systems = self.view, scene_systems()

        def run(*, visible: bool) -> None:
            before, view.visible = view.visible, visible
            with self.world.entities.current():
                for system, _ in systems:
                    system.process(0)
            view.visible = before

        run(visible=False)
        while view.busy and not self.world.store.editing:
            await_builds(view)
            run(visible=False)
        if draw:
            run(visible=True)
        for error in self.view.stream.errors.values():
            raise TilewrightError(error)

    def close(self) -> None:
        for close in self.closers:
            close()
        self.view.close()
        self.world.close()
