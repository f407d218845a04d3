"""An open cache or project as diff and merge see it."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.cache.store import TABLES_INDEX
from tilewright.engine.osrs.definitions import CONFIGS, MODELS, Definitions
from tilewright.engine.osrs.formats.locations import decode_locations
from tilewright.engine.osrs.formats.terrain import decode_terrain
from tilewright.engine.osrs.grid import REGION_SHAPE, region_id
from tilewright.engine.osrs.merging.file_tables import GROUPS, HIGHEST_IDS, FileTable, checksums
from tilewright.engine.osrs.merging.new_ids import with_free_ids
from tilewright.engine.osrs.merging.region_ledger import RegionLedger
from tilewright.engine.osrs.regions.files import NO_LOCATIONS, chunk_from
from tilewright.engine.osrs.regions.map_groups import LOCATIONS, MAPS, TERRAIN
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.merging.difference import Difference, compare
from tilewright.engine.world.merging.entries import ABSENT, shared_tables
from tilewright.engine.world.merging.ledger import Ledger, Outcome, WorldLedger
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld


class _OverCache(RegionLedger):
    def __init__(self, world: "OsrsWorld", values: Store) -> None:
        self.world = world
        self.file_tables = {name: FileTable(name, values, self._source) for name in HIGHEST_IDS}
        super().__init__(world.store, self.file_tables | shared_tables(self, values, lambda: world.markers.room))

    def _source(self) -> tuple[Cache, Definitions]:
        return self.world.files.cache, self.world.definitions

    def stamp(self, key: Index) -> tuple[int, ...] | None:
        if key in self.store.touched:
            return None
        groups = self.world.files.fingerprint(region_id(key)) if self.store.exists(key) else ()
        return tuple(identity & 0xFFFFFFFF for identity in groups)

    def lock(self, key: Index) -> str | None:
        region = self.world.read_regions.get(region_id(key))
        return region.problem if region and self.exists(key) else None

    def beyond(self, other: Any) -> list[str]:
        ours, theirs, found = self.world.files.cache, other.world.files.cache, []
        for index in () if ours is theirs else sorted({*range(TABLES_INDEX)} - {MAPS, MODELS}):
            if ours.index_checksum(index) != theirs.index_checksum(index):
                groups = {group for group, _ in checksums(ours, index).items() ^ checksums(theirs, index).items()}
                if groups := groups.difference(GROUPS.values() if index == CONFIGS else ()):
                    found.append(
                        f"Index {index}, which maps are not part of, differs in {len(groups):,} of its groups."
                    )
        return found


class _AsRead(_OverCache):
    """The cache under a world, from the bytes that each edited region was read from or last saved as."""

    def __init__(self, world: "OsrsWorld") -> None:
        values = Store(REGION_SHAPE)
        values.values = world.store.values | world.side_files.saved
        super().__init__(world, values)
        self._definitions = Definitions(world.files.cache)

    def _source(self) -> tuple[Cache, Definitions]:
        return self.world.files.cache, self._definitions

    def chunk_keys(self, shape: Index) -> Iterable[Index]:
        return filter(self.exists, self.store.keys | self.store.touched.keys())

    def exists(self, key: Index) -> bool:
        return TERRAIN in self.store.written(key).files if key in self.store.touched else self.store.exists(key)

    def read(self, key: Index, shape: Index) -> Chunk | None:
        if key not in self.store.touched:
            return self.store.chunk(key)
        if TERRAIN not in (files := self.store.written(key).files):
            return None
        locations = decode_locations(files.get(LOCATIONS, NO_LOCATIONS))
        return chunk_from(region_id(key), decode_terrain(files[TERRAIN]), locations)


class CacheLedger(_OverCache, WorldLedger):
    def __init__(self, world: "OsrsWorld") -> None:
        super().__init__(world, world.store)

    def edits(self, keys: Iterable[Index] | None = None, tables: Iterable[str] | None = None) -> Difference:
        return compare(_AsRead(self.world), self, self.store.touched if keys is None else keys, tables)

    @contextmanager
    def as_saved(self) -> Iterator[Ledger]:
        if self.world.project:
            with self.world.project.as_saved() as saved:
                yield saved.ledger
        else:
            yield _AsRead(self.world)

    def named(self, column: str, written: Any) -> str:
        name = self.world.name_of(written) if column == "id" and type(written) is int else "null"
        return self.words(column, written) if name == "null" else f"{name} ({written})"

    def baseline(self) -> AbstractContextManager[Ledger]:
        return nullcontext(_AsRead(self.world))

    def reopened(self) -> "OsrsWorld":
        from tilewright.engine.osrs.project.opening import open_project

        return (open_project if self.world.project else type(self.world))(self.world.path, self.world.key_path)

    def set_exists(self, key: Index, exists: bool) -> None:
        super().set_exists(key, exists)
        if not exists and self.store.values[COMPONENTS]:
            self.world.attachments.clear(Box.of_chunk(key, REGION_SHAPE))

    @contextmanager
    def receiving(self, difference: Difference, outcome: Outcome) -> Iterator[Difference]:
        ours = with_free_ids(difference, self.file_tables, self.world.definitions, outcome.moved)
        yield ours
        stored = _AsRead(self.world).file_tables
        for name in filter(ours.entries.__contains__, HIGHEST_IDS):
            gone = [key for key, entry in ours.entries[name].items() if entry.after == ABSENT]
            if kept := sum(text != ABSENT for text in stored[name].get(gone).values()):
                outcome.notes.append(f"{kept:,} of the {name} stay, though the other side has removed them.")
