"""The component on which the built-in systems work: one world, as it is being shown."""

from collections import deque
from concurrent.futures import Future
from typing import Any

import esper
from msgspec import Struct, field

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.gpu.highlighter import Highlighter
from tilewright.engine.gpu.picker import Picker
from tilewright.engine.gpu.renderer import Renderer
from tilewright.engine.gpu.scene import Scene
from tilewright.engine.gpu.shot import Shot
from tilewright.engine.gpu.target import Target
from tilewright.engine.gpu.thumbnail_sheet import ThumbnailSheet
from tilewright.engine.workers import Workers
from tilewright.engine.world.batch import TICKS_PER_SECOND, Batch
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.selection import Selection
from tilewright.engine.world.storage.changes import CHUNKS
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.store import CellsChanged, Change, ValueChanged
from tilewright.engine.world.world import World
from tilewright.systems.finishing import Finish

GHOST, SPECIMEN = "ghost", "specimen"
MOST_UNKEPT = 512  # more than can be shown at once


class Build(Struct):
    box: Box
    ticket: int
    future: Future[Any]
    far: bool
    batch: Batch | None = None  # while it is being uploaded
    ground_moved: bool = False  # since it began, which outdates the heights that it will bring


class Stream(Struct):
    """Which chunks are shown, and what has still to be built for them."""

    block: Box | None = None
    wanted: set[Index] = field(default_factory=set)
    far: set[Index] = field(default_factory=set)  # those of them that are to be drawn simplified
    range: int | None = None  # chunks each way, while the block follows the camera
    focus: tuple[float, float] | None = None  # around which the block was planned, if it has far chunks or may move
    pose: tuple[float, ...] = ()  # the camera's, in the last frame
    outdated: bool = False  # whether it has to be planned again
    shown: set[Index] = field(default_factory=set)
    absent: dict[Index, None] = field(default_factory=dict)  # wanted but not begun; nearest the middle first
    leaving: dict[Index, None] = field(default_factory=dict)  # no longer shown, but still on the GPU
    stale: dict[Index, Box] = field(default_factory=dict)
    building: dict[Index, Build] = field(default_factory=dict)
    moved_ground: list[Box] = field(default_factory=list)  # not yet uploaded
    unlit: list[Box] = field(default_factory=list)  # ground that moved since its objects were lit
    relit: bool = False  # whether the light of cells may have changed
    animated_changes: list[tuple[Array, Array]] = field(default_factory=list)  # handles that left, and arrived
    errors: dict[Index, str] = field(default_factory=dict)
    unkept: deque[Index] = field(
        default_factory=lambda: deque(maxlen=MOST_UNKEPT)
    )  # not found on disk, by other threads
    keeping: Future[Any] | None = None
    calm_since: float = 0


class Showcase(Struct):
    """A second, small picture of the loose section named SPECIMEN."""

    target: Target
    shot: Shot
    size: tuple[int, int] | None = None  # None while nobody is looking


class View:
    """Needs a current GL context. It lives on an entity of its world, where the systems find it."""

    def __init__(self, world: World, workers: Workers) -> None:
        self.world = world
        self.workers = workers
        self.scene = Scene()
        self.renderer = Renderer(self.scene, world.scenery.volume)
        self.target = Target()
        self.highlighter = Highlighter()
        self.picker = Picker()
        self.showcase = Showcase(Target(), Shot(Camera(fov=30)))
        self.thumbnails = ThumbnailSheet()
        self.stream = Stream()
        self.selection = Selection()
        self.shot = Shot(Camera())
        self.size = (1280, 720)
        self.pixel_ratio = 1.0
        self.visible = True
        self.playing = False
        self.speed = 1.0  # of the animation clock
        self.cursor: tuple[int, int] | None = None  # the pixel to pick, from the top left
        self.hovered = 0  # the pick id there
        self.highlight_hovered = True
        self.finish: Finish | None = None
        self.finished = self.target  # the scene, with anti-aliasing and overlays if there are any
        self.picture = self.target  # what to show: that, with highlights if there are any
        self.frames_drawn = 0
        self.seen: dict[type, object] = {}  # by system: its inputs when it last worked, to skip idle frames
        if ground := world.scenery.ground:
            self.scene.palette.write(0, ground.palette)
        world.store.listeners.append(self._note)
        world.store.arrival_listeners.append(self._note_chunk)
        with world.entities.current():
            self._entity = esper.create_entity(self)

    @property
    def camera(self) -> Camera:
        return self.shot.camera

    @property
    def seconds(self) -> float | None:
        """The animation clock. None holds everything at its first frame."""
        return None if self.shot.ticks is None else self.shot.ticks / TICKS_PER_SECOND

    @seconds.setter
    def seconds(self, seconds: float | None) -> None:
        self.shot.ticks = None if seconds is None else seconds * TICKS_PER_SECOND

    @property
    def busy(self) -> bool:
        """Whether the picture has yet to catch up with the world."""
        stream = self.stream
        unbuilt = stream.outdated or stream.leaving or stream.absent or stream.stale or stream.building
        return bool(unbuilt or stream.moved_ground or stream.unlit or stream.animated_changes or stream.relit)

    @property
    def gpu_bytes(self) -> int:
        owners = self.scene, self.target, self.highlighter, self.showcase.target, self.thumbnails, self.finish
        return sum(owner.nbytes for owner in owners if owner)

    def mark_stale(self, box: Box) -> None:
        """Has the sections in a box built again, where they are shown."""
        shape, stream = self.world.store.shape, self.stream
        if stream.block is None:
            return
        box = box.overlap(stream.block).snapped(self.world.scenery.section_shape)
        for key in box.chunk_keys(shape):
            if key in stream.shown or key in stream.building:
                part = box.overlap(Box.of_chunk(key, shape))
                stream.stale[key] = part.union(stream.stale.get(key, part))

    def show_loose(self, name: str, rows: Array | None, *, grounded: bool = True) -> None:
        """Holds objects that are not in the world, such as a ghost, under a name. None lets them go."""
        if rows is None:
            if name in self.scene.sections:
                self.scene.remove([name])
            return
        ticket, known = self.scene.promise()
        try:
            self.scene.add_loose(name, self.world.scenery.preview(rows, known, grounded=grounded))
        finally:
            self.scene.settle(ticket)

    def close(self) -> None:
        self.workers.close()
        self.world.store.listeners.remove(self._note)
        self.world.store.arrival_listeners.remove(self._note_chunk)
        with self.world.entities.current():
            esper.delete_entity(self._entity, immediate=True)
        pictures = self.target, self.highlighter, self.showcase.target, self.thumbnails
        for owner in (self.renderer, self.scene, self.picker, *pictures):
            owner.delete()
        if self.finish:
            self.finish.delete()

    def _note(self, change: Change) -> None:
        scenery, stream = self.world.scenery, self.stream
        stream.relit = scenery.volume is not None
        if stream.block and scenery.volume and isinstance(change, ValueChanged):
            stream.block = stream.block.union(Box((0, 0, 0), scenery.volume.size))  # the map may have grown
        if isinstance(change, ValueChanged):
            self.thumbnails.wanted.clear()  # they may name tiles that are gone
            if change.name == CHUNKS:
                stream.outdated = True
                for key in change.before ^ change.after:
                    stream.errors.pop(key, None)
                    self._note_ground(Box.of_chunk(key, self.world.store.shape))
        if isinstance(change, CellsChanged) and scenery.ground and change.layer == scenery.ground.layer:
            self._note_ground(change.box)
            for box in scenery.reach(change):
                stream.unlit.append(box)
                self.scene.loosen(box.chunk_keys(scenery.section_shape))  # until they are built again
        else:
            for box in scenery.reach(change):
                self.mark_stale(box)

    def _note_ground(self, box: Box) -> None:
        self.stream.moved_ground.append(box)
        for build in self.stream.building.values():
            build.ground_moved = True

    def _note_chunk(self, chunk: Chunk) -> None:
        """A world lit by cells is shown whole, with the chunks that edits add."""
        if self.world.scenery.volume and chunk.key not in self.stream.wanted:
            self.stream.wanted.add(chunk.key)
            self.stream.absent = {chunk.key: None} | self.stream.absent


class ViewSystem(esper.Processor):
    """A system that works on the view of the current world. It keeps no state, so one serves every document."""

    def process(self, dt: float) -> None:
        for _, view in esper.get_component(View):
            self.update(view, dt)

    def update(self, view: View, dt: float) -> None:
        raise NotImplementedError

    def changed(self, view: View, inputs: object) -> bool:
        """Whether these differ from the inputs that this system last gave."""
        fresh = view.seen.get(type(self)) != inputs
        view.seen[type(self)] = inputs
        return fresh
