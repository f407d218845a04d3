"""The work that an OSRS world hands to worker processes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, Key
from tilewright.engine.osrs.definitions import NO_ADDITIONS, Additions, Definitions
from tilewright.engine.osrs.grid import REGION_SHAPE, region_id
from tilewright.engine.osrs.regions.files import Region, RegionFiles
from tilewright.engine.osrs.regions.map_groups import MAPS
from tilewright.engine.osrs.scene.builder import build
from tilewright.engine.osrs.scene.far import build_far
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.workers import Workshop, empty_workshop
from tilewright.engine.world.batch import Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Chunk

MOST_MESHES_KEPT = 12_000
MOST_REGIONS_KEPT = 128


class WatchedCache(Cache):
    has_failed = False  # to give a group that it lists, other than a map

    def read(self, index: int, group: int, key: Key | None = None) -> bytes:
        with self._watching(index, group):
            return super().read(index, group, key)

    def files(self, index: int, group: int, key: Key | None = None) -> Mapping[int, bytes]:
        with self._watching(index, group):
            return super().files(index, group, key)

    @contextmanager
    def _watching(self, index: int, group: int) -> Iterator[None]:
        try:
            yield
        except TilewrightError:
            self.has_failed |= index != MAPS and group in self.group_ids(index)
            raise


class Reader:
    """A worker's own view of a cache. Edited regions come with each job, so this never sees a stale one."""

    def __init__(self, folder: Path) -> None:
        self.cache = cache = WatchedCache(folder)
        self.files = RegionFiles(cache, {})
        self.library = Library(cache, Definitions(cache))
        self._regions: dict[Index, Region] = {}

    @classmethod
    def of(cls, workshop: Workshop, folder: Path, keys: Mapping[int, Key], varps: Mapping[int, int] = {}) -> "Reader":
        if folder not in workshop:
            empty_workshop(workshop)
            workshop[folder] = cls(folder)
        reader = workshop[folder]
        reader.files.keys, reader.library.definitions.varps = keys, dict(varps)
        if len(reader.library.meshes) > MOST_MESHES_KEPT:
            reader.library = Library(reader.library.cache, reader.library.definitions)
        return reader

    def close(self) -> None:
        self.cache.close()

    def region(self, key: Index) -> Region:
        self._regions[key] = self._regions.pop(key) if key in self._regions else self.files.read(region_id(key))
        if len(self._regions) > MOST_REGIONS_KEPT:
            del self._regions[next(iter(self._regions))]
        return self._regions[key]


@dataclass
class Outcome:
    batch: Batch
    region: Region | None  # if the world had not read it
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
    wants_region: bool
    varps: dict[int, int] = field(default_factory=dict, kw_only=True)
    additions: Additions = field(default=NO_ADDITIONS, kw_only=True)
    far: bool = field(default=False, kw_only=True)

    def reader(self, workshop: Workshop) -> Reader:
        return Reader.of(workshop, self.folder, self.keys, self.varps)

    def prepared(self, workshop: Workshop) -> tuple[Reader, Window]:
        reader = self.reader(workshop)
        reader.library.definitions.take(self.additions)
        chunks = {key: chunk for key in self.stored if (chunk := reader.region(key).chunk)} | self.edited
        return reader, Window.around(self.box, chunks.get)

    def __call__(self, workshop: Workshop) -> Outcome:
        reader, window = self.prepared(workshop)
        batch = (build_far if self.far else build)(self.box, window, reader.library, self.known)
        if self.box.shape == REGION_SHAPE:
            batch.heights = window.box, window.heights.astype(np.int16)
        region = reader.region(self.key) if self.wants_region else None
        region = region and replace(region, chunk=region.chunk and region.chunk.copy())
        return Outcome(batch, region, None if self.key in self.edited else self.key)
