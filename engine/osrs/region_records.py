"""Hands regions to a world's store as chunks, and remembers the little that must outlast them."""

from dataclasses import replace

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.formats.terrain import Terrain
from tilewright.engine.osrs.grid import REGION_SHAPE, region_id, region_key
from tilewright.engine.osrs.region_saving import EditedFile, mark_saved
from tilewright.engine.osrs.regions import OBJECT, STORED_LAYERS, Region, RegionFiles
from tilewright.engine.world.box import Index
from tilewright.engine.world.chunks import Chunk
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.paging import PagedStore


def blank_layers() -> dict[str, Array]:
    terrain = Terrain.empty(wide=False)
    return {name: getattr(terrain, name) for name in STORED_LAYERS}


class RegionRecords:
    def __init__(self, files: RegionFiles) -> None:
        self.files = files
        self.read: dict[int, Region] = {}  # each without its chunk and its stored files, which the store holds
        self.store = PagedStore(REGION_SHAPE, map(region_key, files.ids), self._load, self._blank)
        self._unreadable: set[int] = set()

    def switch_to(self, files: RegionFiles) -> None:
        self.files = files
        self.store.follow_files(map(region_key, files.ids))

    def adopt(self, region: Region) -> None:
        """Takes a region that was decoded elsewhere, unless the world has its own."""
        if self.store.lacks(region_key(region.id)) and (chunk := self._split(region)):
            self.store.adopt(chunk)

    def whole(self, key: Index) -> Region:
        """A region that has been written to, put together again."""
        chunk = self.store.written(key)
        return replace(self.read[region_id(key)], chunk=chunk, stored=chunk.files)

    def mark_saved(self, edited: list[EditedFile]) -> None:
        mark_saved(edited)
        for file in edited:
            self.store.written(region_key(file.region.id)).files = file.region.stored

    def _load(self, key: Index) -> Chunk | None:
        if region_id(key) in self._unreadable:
            return None
        return self._split(self.files.read(region_id(key)))

    def _blank(self, key: Index) -> Chunk:
        chunk = Chunk(key, blank_layers(), {OBJECTS: np.empty(0, OBJECT)})
        self._split(Region(region_id(key), chunk, self.files.read(self.files.ids[0]).wide))
        return chunk

    def _split(self, region: Region) -> Chunk | None:
        self.read[region.id] = replace(region, chunk=None, stored={})
        if region.chunk:
            region.chunk.files = region.stored
        else:
            self._unreadable.add(region.id)
        return region.chunk
