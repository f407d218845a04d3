"""What the systems need to draw an OSRS world."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.cache import Cache, Key
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, TILE, all_planes, region_id
from tilewright.engine.osrs.heights import STORED, ground_heights
from tilewright.engine.osrs.regions import Region, RegionFiles
from tilewright.engine.osrs.scene.builder import SECTION_SHAPE, Layout, assemble, build
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.ground import BLEND_AFTER
from tilewright.engine.osrs.scene.instances import instance_bounds
from tilewright.engine.osrs.scene.library import Library
from tilewright.engine.osrs.scene.placement import DEFAULT, NEIGHBOURHOOD
from tilewright.engine.osrs.scene.window import MARGIN, Window
from tilewright.engine.world.batch import GROUNDED, Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.chunks import Chunk
from tilewright.engine.world.scenery import Workshop
from tilewright.engine.world.store import CellsChanged, Change
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

MOST_MESHES_KEPT = 12_000
MOST_REGIONS_KEPT = 128
USUAL_REACH = 8  # tiles; more than the blend of floors, and than nearly all objects that shared light depends on


class Reader:
    """A worker's own view of a cache. Edited regions come with each job, so this never sees a stale one."""

    def __init__(self, folder: Path, keys: Mapping[int, Key]) -> None:
        cache = Cache(folder)
        self.files = RegionFiles(cache, keys)
        self.library = Library(cache, Definitions(cache))
        self._regions: dict[Index, Region] = {}

    @classmethod
    def of(cls, workshop: Workshop, folder: Path) -> "Reader":
        if folder not in workshop:
            workshop.clear()
            workshop[folder] = cls(folder, {})
        return workshop[folder]

    def region(self, key: Index) -> Region:
        self._regions[key] = self._regions.pop(key, None) or self.files.read(region_id(key))
        if len(self._regions) > MOST_REGIONS_KEPT:
            del self._regions[next(iter(self._regions))]
        return self._regions[key]


@dataclass
class Outcome:
    batch: Batch
    regions: list[Region]  # those that the job had to read and the world had not
    stored: Index | None  # the chunk, if it came from the cache so that its handles count from 0


@dataclass
class BuildJob:
    folder: Path
    keys: dict[int, Key]
    key: Index
    box: Box
    known: Known
    edited: dict[Index, Chunk]
    stored: list[Index]
    wanted: list[Index]

    def __call__(self, workshop: Workshop) -> Outcome:
        reader = Reader.of(workshop, self.folder)
        reader.files.keys = self.keys
        if len(reader.library.meshes) > MOST_MESHES_KEPT:
            reader.library = Library(reader.library.cache, reader.library.definitions)
        chunks = {key: chunk for key in self.stored if (chunk := reader.region(key).chunk)} | self.edited
        batch = build(self.box, Window.around(self.box, chunks.get), reader.library, self.known)
        regions = [reader.region(key) for key in self.wanted]
        regions = [replace(region, chunk=region.chunk and region.chunk.copy()) for region in regions]
        return Outcome(batch, regions, None if self.key in self.edited else self.key)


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


class OsrsScenery:
    section_shape = SECTION_SHAPE

    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world
        self.ground = OsrsGround(world)

    def reach(self, change: Change) -> Box:
        if isinstance(change, CellsChanged):
            tiles = {STORED: MARGIN // 2, "underlays": BLEND_AFTER}.get(change.layer, 0)
            return all_planes(change.box).grown((0, tiles, tiles))
        rows = np.concatenate([change.removed, change.added])
        definitions = [self._world.definitions.objects[id_] or DEFAULT for id_ in np.unique(rows["id"]).tolist()]
        size = max(max(definition.width, definition.length) for definition in definitions)
        west, south, east, north = (int(end(rows[axis])) for end in (np.min, np.max) for axis in "xy")
        low = (0, west - USUAL_REACH, south - USUAL_REACH)
        return Box(low, (PLANES, east + size + NEIGHBOURHOOD, north + size + NEIGHBOURHOOD))

    def job(self, key: Index, box: Box, known: Known) -> BuildJob:
        world, files = self._world, self._world.files
        around = box.grown((0, MARGIN + 2, MARGIN + 2)).chunk_keys(REGION_SHAPE)
        near = [other for other in around if files.exists(other)]
        stored = [other for other in near if other not in world.store.touched]
        return BuildJob(
            folder=files.cache.folder,
            keys={region: files.keys[region] for region in map(region_id, stored) if region in files.keys},
            key=key,
            box=box,
            known=known,
            edited={other: world.store.chunks[other].copy() for other in near if other in world.store.touched},
            stored=stored,
            wanted=[other for other in stored if region_id(other) not in world.read_regions],
        )

    def accept(self, outcome: Outcome) -> Batch:
        for region in outcome.regions:
            self._world.adopt(region)
        if outcome.stored:
            outcome.batch.instances["handle"] += self._world.store.first_handles.get((OBJECTS, outcome.stored), 0)
        return outcome.batch

    @cached_property
    def _library(self) -> Library:
        return Library(self._world.files.cache, self._world.definitions)

    def forget_files(self) -> None:
        self.__dict__.pop("_library", None)

    def preview(self, rows: Array, known: Known, *, grounded: bool) -> Batch:
        box = Box.of_cell((0, int(rows["x"][0]), int(rows["y"][0]))).snapped(SECTION_SHAPE)
        around = box.grown((0, MARGIN, MARGIN))
        window = Window(around, np.zeros(around.shape, np.int32), lambda _: None)
        layout = Layout.of(rows, window, self._library)
        batch = assemble(box, layout, np.empty((0, 2), np.uint32), window, self._library, known)
        if not grounded and len(batch.instances):
            batch.instances["flags"] &= ~np.uint32(GROUNDED)
            batch.instances["position"] = 0
            low, high = instance_bounds(layout.placements, layout.models, batch.instances)
            batch.bounds[0] = low.min(0), high.max(0)
        return batch

    def centre(self, box: Box) -> tuple[float, float, float]:
        x, y = (box.low[1] + box.high[1]) / 2, (box.low[2] + box.high[2]) / 2
        return x, float(self.ground.heights(Box.of_cell((0, int(x), int(y))))[box.low[0], 0, 0]) / TILE, -y
