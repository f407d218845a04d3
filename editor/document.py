"""An open world, with its camera, selection and systems."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import esper
import numpy as np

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
NEAR_OFFSET = (0, 20, 30)  # up and south of the point looked at
WIDEST_RANGE = 8  # regions each way
NEARBY = 48  # tiles
FIRST_PITCH = math.radians(28)
SMALLEST_VIEW = 6  # tiles
SMALL = 64  # tiles; a world narrower than this is first shown whole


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
            self.look_first()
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

    def go_to(self, tile: Sequence[int]) -> None:
        """Looks at a tile from the same direction as now. A fixed block that does not hold it moves there."""
        cell, camera = (0, int(tile[0]), int(tile[1])), self.camera
        centre = np.array(self.world.scenery.centre(Box.of_cell(cell)))
        if camera.extent is None:
            camera.pitch = max(camera.pitch, math.atan2(*NEAR_OFFSET[1:]))
            camera.move(centre - camera.axes()[2] * math.hypot(*NEAR_OFFSET) - camera.eye)
        else:
            camera.eye = centre[0], camera.eye[1], centre[2]
        block, (_, width, length) = self.block, self.world.store.shape
        if not self.follows_camera and not block.holds(cell):
            _, east, north = np.subtract(cell, np.add(*block) // 2).tolist()
            self.show_box(block.moved((0, round(east / width) * width, round(north / length) * length)))
        self.view.stream.outdated = True

    @property
    def shows_above(self) -> bool:
        return self._shows_above

    def set_planes(self, plane: int, *, show_above: bool) -> None:
        self.plane, self._shows_above = min(max(plane, 0), self.world.scenery.levels - 1), show_above
        self.view.shot.plane_limit = HIGHEST_LEVEL if show_above else self.plane

    def look_first(self, aspect: float = 1.15) -> None:
        """From the south: all of a small world, or the middle of a large one. The default suits a docked viewport."""
        occupied = self.world.scenery.occupied(self.block)
        self.look_near(occupied)
        if max(occupied.shape) < SMALL:
            self.camera.pitch = FIRST_PITCH
            low, high = np.array(self.world.scenery.corners(occupied), float)
            room = np.maximum(SMALLEST_VIEW - (high - low), 0) * (0.5, 0, 0.5)
            self.camera.fit(low - room, high + room, aspect)

    def look_near(self, box: Box) -> None:
        centre = self.world.scenery.centre(box)
        self.camera.eye = centre
        self.camera.move(np.array(NEAR_OFFSET))
        self.camera.look_at(centre)

    def look_at_selection(self) -> None:
        """Frames what is selected or, with nothing selected, the whole block."""
        world, tile = self.world, self.selection.tile
        rows = self.selected_rows()
        cells = np.array([tile]) if tile else np.stack([rows[column] for column in world.cell_columns], 1)
        if len(cells):
            self.look_at_box(Box(tuple(cells.min(0).tolist()), tuple((cells.max(0) + 1).tolist())))
        elif box := self.selection.box:
            self.look_at_box(box)
        elif max((occupied := world.scenery.occupied(self.block)).shape) < SMALL:
            self.look_at_box(occupied)
        else:
            self.look_wide()

    def look_at_box(self, box: Box) -> None:
        self.camera.frame(np.array(self.world.scenery.centre(box)), math.hypot(*box.shape) * 0.42 + 2)

    def look_wide(self) -> None:
        """Sees the whole block from the south at 45°, from as near as it can."""
        camera, (width, height) = self.camera, self.view.size
        centre = np.array(self.world.scenery.centre(self.block))
        half = np.abs(np.array(self.world.scenery.corners(self.block)) - centre).max(0)
        if camera.extent is not None:
            camera.scale_extent(max(half[0] / camera.extent[0], half[2] / camera.extent[1]))
            camera.look_at(tuple(centre.tolist()))
            return
        camera.yaw, camera.pitch = 0, math.pi / 4
        camera.fit(centre - half * (1, 0, 1), centre + half * (1, 0, 1), width / height)

    def look_down(self) -> None:
        """Fills the picture with exactly the block, north up."""
        low, high = np.array(self.world.scenery.corners(self.block))
        (x, _, z), (width, height, length) = ((low + high) / 2).tolist(), (high - low).tolist()
        eye, extent = (x, high[1] + SMALL, z), (width / 2, length / 2)
        self.view.shot.camera = Camera(eye, 0, math.pi / 2, extent=extent, depth=height + 2 * SMALL)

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
