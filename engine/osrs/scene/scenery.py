"""What the systems need to draw an OSRS world."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point
from tilewright.engine.osrs.assets import DEFINITIONS, MODELS_ADDED
from tilewright.engine.osrs.cache import Key
from tilewright.engine.osrs.grid import (
    BRIDGE,
    PLANES,
    REGION_SHAPE,
    TILE,
    all_planes,
    pack_tile,
    region_id,
    unpack_tile,
)
from tilewright.engine.osrs.heights import STORED, ground_heights
from tilewright.engine.osrs.scene.builder import SECTION_SHAPE, Layout, assemble
from tilewright.engine.osrs.scene.census import CensusJob
from tilewright.engine.osrs.scene.collision import collision_in
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.ground import BLEND_AFTER, NO_GROUND
from tilewright.engine.osrs.scene.instances import instance_bounds
from tilewright.engine.osrs.scene.jobs import BuildJob, Outcome
from tilewright.engine.osrs.scene.keeping import OsrsKeeper
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.minimap import draw_minimap
from tilewright.engine.osrs.scene.placement import NEIGHBOURHOOD
from tilewright.engine.osrs.scene.window import MARGIN, Window
from tilewright.engine.world.batch import GROUNDED, TILE_PICK, Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.figures import Figures
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.changes import CHUNKS
from tilewright.engine.world.storage.store import CellsChanged, Change, RowsChanged

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld
    from tilewright.engine.scenes.description import Node, Progress, Request, Scene

SKY = 128  # tiles; above anything that a map can hold
USUAL_REACH = 8  # tiles; more than the blend of floors, and than nearly all objects that shared light depends on


class OsrsGround:
    layer = STORED
    margin = MARGIN

    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world

    @property
    def palette(self) -> Array:
        return palette()[:TEXTURED]

    def heights(self, box: Box) -> Array:
        return ground_heights(self._world.store.chunk, all_planes(box))

    def words(self, box: Box, plane: int) -> Array:
        store, column = self._world.store, all_planes(box)
        flags = store.read("flags", column, np.uint32(0))
        bridged = (flags[1] & BRIDGE > 0) & (plane < PLANES - 1)
        collision = collision_in(column, store.chunk, self._world.definitions)[plane].astype(np.uint32)
        return collision | (flags[plane] & 31) << 24 | bridged.astype(np.uint32) << 30

    def words_reach(self, change: Change) -> list[Box]:
        if isinstance(change, CellsChanged):  # a bridge flag moves the whole of an object that starts on it
            return [change.box.grown((0, USUAL_REACH, USUAL_REACH))] if change.layer == "flags" else []
        return self._world.scenery.reach(change)

    def far_job(self, key: Index, known: Known) -> BuildJob:
        return replace(self._world.scenery.job(key, Box.of_chunk(key, REGION_SHAPE), known), far=True)


class OsrsScenery:
    section_shape = SECTION_SHAPE
    needs_workers = True
    volume = None
    levels = PLANES

    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world
        self.ground = OsrsGround(world)
        self._keeper: OsrsKeeper | None = None

    @property
    def keeper(self) -> OsrsKeeper:
        if self._keeper is None or self._keeper.maps is not self._world.files:  # it has been saved elsewhere
            self._keeper = OsrsKeeper(self._world)
        return self._keeper

    @cached_property
    def figures(self) -> Figures:
        from tilewright.engine.osrs.scene.figures import OsrsFigures

        return OsrsFigures(self._world)

    def reach(self, change: Change) -> list[Box]:
        if isinstance(change, CellsChanged):
            tiles = {STORED: MARGIN // 2, "underlays": BLEND_AFTER}.get(change.layer, 0)
            return [all_planes(change.box).grown((0, tiles, tiles))]
        if not isinstance(change, RowsChanged):
            if change.name in (DEFINITIONS, MODELS_ADDED):
                return [box.grown((0, USUAL_REACH, USUAL_REACH)) for box in self._world.assets.boxes_changed()]
            keys = change.before ^ change.after if change.name == CHUNKS else ()
            return [Box.of_chunk(key, REGION_SHAPE).grown((0, USUAL_REACH, USUAL_REACH)) for key in keys]
        rows = np.concatenate([change.removed, change.added])
        definitions, _ = self._world.definitions.placed_in(rows)
        size = max(max(definition.width, definition.length) for definition in definitions)
        west, south, east, north = (int(end(rows[axis])) for end in (np.min, np.max) for axis in "xy")
        low = (0, west - USUAL_REACH, south - USUAL_REACH)
        return [Box(low, (PLANES, east + size + NEIGHBOURHOOD, north + size + NEIGHBOURHOOD))]

    def cut_above(self, level: int) -> list[Box]:
        return []

    def pick_of(self, tile: Index) -> int:
        return TILE_PICK | pack_tile(*tile)

    def picks_of(self, cells: Array) -> Array:
        return TILE_PICK | pack_tile(*cells.astype(np.int64).T)

    def tile_of(self, pick: int) -> Index | None:
        return unpack_tile(pick) if pick & TILE_PICK else None

    def occupied(self, box: Box) -> Box:
        return box

    def job(self, key: Index, box: Box, known: Known) -> BuildJob:
        world, files = self._world, self._world.files
        around = box.grown((0, MARGIN + 2, MARGIN + 2)).chunk_keys(REGION_SHAPE)
        near = [other for other in around if world.store.exists(other)]
        stored = [other for other in near if other not in world.store.touched]
        return BuildJob(
            folder=files.cache.folder,
            keys=self._keys(stored),
            varps=dict(world.definitions.varps),
            additions=world.assets.additions,
            key=key,
            box=box,
            known=known,
            edited={other: world.store.written(other).copy() for other in near if other in world.store.touched},
            stored=stored,
            wants_region=key in stored and world.store.lacks(key),
        )

    def census(self, key: Index) -> CensusJob:
        world, edited = self._world, None
        if key in world.store.touched:
            edited = replace(world.read_regions[region_id(key)], chunk=world.store.written(key).copy())
        folder = world.files.cache.folder
        return CensusJob(folder, self._keys([key]), key, additions=world.assets.additions, edited=edited)

    def _keys(self, chunks: list[Index]) -> dict[int, Key]:
        keys = self._world.files.keys
        return {region: keys[region] for region in map(region_id, chunks) if region in keys}

    def describe(self, request: "Request", job: "Progress") -> "Scene":
        from tilewright.engine.osrs.export.describing import describe

        return describe(self._world, request, job)

    def describe_alone(self, wanted: str, request: "Request") -> "list[Node]":
        from tilewright.engine.osrs.export.alone import describe_alone

        return describe_alone(self._world, wanted, request)

    def minimap(self, box: Box, plane: int | None) -> Array:
        world = self._world
        return draw_minimap(world.store.chunk, world.files.cache, world.definitions, box, plane or 0)

    def accept(self, outcome: Outcome) -> Batch:
        if outcome.region:
            self._world.adopt(outcome.region)
        if outcome.stored:
            for records in (outcome.batch.instances, *outcome.batch.markers.values()):
                records["handle"] += self._world.store.first_handles.get((OBJECTS, outcome.stored), 0)
        return outcome.batch

    @cached_property
    def _library(self) -> Library:
        return Library(self._world.files.cache, self._world.definitions)

    def forget_files(self) -> None:
        self.__dict__.pop("_library", None)

    def fresh_library(self) -> Library:
        """The one that previews use, emptied."""
        self.forget_files()
        return self._library

    def preview(self, rows: Array, known: Known, *, grounded: bool) -> Batch:
        side = int(max(np.ptp(rows["x"]), np.ptp(rows["y"]))) + 1
        box = Box.of_shape((PLANES, side, side), (0, int(rows["x"].min()), int(rows["y"].min())))
        window = Window.flat(box, lambda _: None)
        layout = Layout.of(rows, window, self._library)
        batch = assemble(box, layout, NO_GROUND, window, self._library, known, box.shape)
        if not grounded and len(batch.instances):
            batch.instances["flags"] &= ~np.uint32(GROUNDED)
            batch.instances["position"] = 0
            low, high = instance_bounds(layout.placements, layout.models, batch.instances)
            batch.bounds[0] = low.min(0), high.max(0)
        return batch

    def to_view(self, point: Point) -> Point:
        return point[0], point[2], -point[1]

    def corners(self, box: Box) -> tuple[Point, Point]:
        (_, west, south), (_, east, north) = box
        return (west, 0, -north), (east, SKY, -south)

    def centre(self, box: Box) -> Point:
        x, y = (box.low[1] + box.high[1]) / 2, (box.low[2] + box.high[2]) / 2
        return x, float(self.ground.heights(Box.of_cell((0, int(x), int(y))))[box.low[0], 0, 0]) / TILE, -y
