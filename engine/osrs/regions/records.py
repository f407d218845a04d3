"""Hands regions to a world's store as chunks, and remembers the little that must outlast them."""

from dataclasses import replace

from tilewright.engine.osrs.grid import REGION_SHAPE, region_id, region_key
from tilewright.engine.osrs.regions.files import Region, RegionFiles
from tilewright.engine.osrs.regions.saving import EditedFile, edited_files, mark_saved
from tilewright.engine.world.box import Index
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.paging import PagedStore


class RegionRecords:
    def __init__(self, files: RegionFiles) -> None:
        self.files = files
        self.read: dict[int, Region] = {}  # each without its chunk and its stored files, which the store holds
        self.store = PagedStore(REGION_SHAPE, map(region_key, files.ids), self._load, self._blank)
        self.store.load_tables = self._load_objects
        self._unreadable: set[int] = set()
        self._saved_states: dict[Index, tuple[int, bool]] = {}

    def switch_to(self, files: RegionFiles) -> None:
        self.files = files
        self.store.follow_files(map(region_key, files.ids))

    def adopt(self, region: Region) -> None:
        """Takes a region that was decoded elsewhere, unless the world has its own."""
        if self.store.lacks(region_key(region.id)) and (chunk := self._split(region)):
            self.store.adopt(chunk)

    def edited_files(self) -> list[EditedFile]:
        """What a save has to write. It takes one region at a time, as all of them may not fit in memory."""
        edited = []
        for key in sorted(key for key, state in self._states().items() if state != self._saved_states.get(key)):
            chunk = self.store.written(key)
            region = replace(
                self.read[region_id(key)], chunk=chunk if self.store.exists(key) else None, stored=chunk.files
            )
            edited += edited_files([region])
            region.chunk = None
        return edited

    def mark_saved(self, edited: list[EditedFile]) -> None:
        mark_saved(edited)
        for file in edited:
            self.store.written(region_key(file.region.id)).files = file.region.stored
        self._saved_states = self._states()

    def _states(self) -> dict[Index, tuple[int, bool]]:
        return {key: (writes, self.store.exists(key)) for key, writes in self.store.touched.items()}

    def _load(self, key: Index) -> Chunk | None:
        if region_id(key) in self._unreadable:
            return None
        return self._split(self.files.read(region_id(key)))

    def _load_objects(self, key: Index) -> Chunk | None:
        return None if region_id(key) in self._unreadable else self.files.read_objects(region_id(key))

    def _blank(self, key: Index) -> Chunk:
        chunk = self._split(self.files.blank(region_id(key)))
        assert chunk
        return chunk

    def _split(self, region: Region) -> Chunk | None:
        self.read[region.id] = replace(region, chunk=None, stored={})
        if region.chunk:
            region.chunk.files = region.stored
        else:
            self._unreadable.add(region.id)
        return region.chunk
