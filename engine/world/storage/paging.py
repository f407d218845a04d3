"""A store for worlds larger than memory: chunks come when needed, and leave when over a budget."""

import time
import zlib
from collections.abc import Callable, Container, Iterable

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index
from tilewright.engine.world.storage.changes import CHUNKS
from tilewright.engine.world.storage.chunks import Chunk, ChunkSource
from tilewright.engine.world.storage.spill import Spilled, SpillFile
from tilewright.engine.world.storage.store import Store

TRIM_SECONDS = 0.0005  # after which `trim` begins on no further chunk
# How far past the budget arriving chunks make room for themselves. A window trims sooner; a script never does.
OVERDRAFT = 1.25


class PagedStore(Store):
    """`chunks` is ordered by last use. One that was never written to is read again; any other spills to disk.

    A deleted chunk is only hidden, so that undo finds it, and one is created by showing what `blank` gives.
    """

    def __init__(self, shape: Index, keys: Iterable[Index], load: ChunkSource, blank: Callable[[Index], Chunk]) -> None:
        super().__init__(shape)
        self.budget = 128 << 20  # bytes
        self.held_bytes = 0
        self.load_tables: ChunkSource = lambda _: None  # gives a chunk without its layers, where that is quicker
        self.values[CHUNKS] = frozenset()
        self._original = frozenset(keys)
        self._load, self._new_chunk = load, blank
        self._file = SpillFile()
        self._spilled: dict[Index, Spilled[Chunk]] = {}
        self._sizes: dict[Index, int] = {}
        self._checksums: dict[tuple[str, Index], int] = {}
        self._keep: Container[Index] = ()

    @property
    def keys(self) -> frozenset[Index]:
        """Every chunk that exists, in memory or not."""
        return self._original ^ self.values[CHUNKS]

    def exists(self, key: Index) -> bool:
        return (key in self._original) != (key in self.values[CHUNKS])

    def set_exists(self, key: Index, exists: bool) -> None:
        if exists != self.exists(key):
            self.set_value(CHUNKS, self.values[CHUNKS] ^ {key})
            self._touch(key)

    def follow_files(self, keys: Iterable[Index]) -> None:
        """Takes the chunks that the files hold now, except where the world has its own."""
        self._original = frozenset(keys).difference(self.touched) | self._original.intersection(self.touched)

    def chunk(self, key: Index) -> Chunk | None:
        return self._fetch(key) if self.exists(key) else None

    def peek(self, table: str, key: Index) -> Array | None:
        if self.lacks(key) and self.exists(key) and key in self._original and (chunk := self.load_tables(key)):
            self._number(chunk)
            return chunk.tables[table]
        return super().peek(table, key)

    def written(self, key: Index) -> Chunk:
        """A chunk that is in `touched`, even if it has been deleted."""
        return self._made(key)

    def lacks(self, key: Index) -> bool:
        """Whether the chunk would have to be read from the world's files."""
        return key not in self.chunks and key not in self.touched

    def adopt(self, chunk: Chunk) -> None:
        """Takes a chunk that was decoded elsewhere. The world's own may hold edits, so it wins."""
        if self.lacks(chunk.key):
            self._take_in(chunk)

    def trim(self, keep: Container[Index]) -> None:
        """Lets the least recently used other chunks go while over the budget, for about a millisecond at most."""
        self._keep = keep
        if self.held_bytes > self.budget:
            self._shrink(self.budget, time.perf_counter() + TRIM_SECONDS)

    def close(self) -> None:
        self._file.close()

    def _fetch(self, key: Index) -> Chunk | None:
        if key in self.chunks:
            self.chunks[key] = self.chunks.pop(key)
        elif key in self._spilled:
            self._hold(self._spilled[key].read())
        elif chunk := self._load(key) if key in self._original else self._new_chunk(key):
            self._take_in(chunk)
        return self.chunks.get(key)

    def _made(self, key: Index) -> Chunk:
        chunk = self._fetch(key)
        assert chunk
        return chunk

    def _number(self, chunk: Chunk) -> None:
        """If another program has changed the rows since they were last here, the old handles must not name them."""
        for name, rows in chunk.tables.items():
            if self._checksums.get((name, chunk.key)) != (checksum := _checksum(rows)):
                self._checksums[name, chunk.key] = checksum
                self.first_handles.pop((name, chunk.key), None)
        super()._number(chunk)

    def _hold(self, chunk: Chunk) -> None:
        self._spilled.pop(chunk.key, None)
        self._weigh(chunk)
        if self.held_bytes > self.budget * OVERDRAFT:
            self._shrink(self.budget * OVERDRAFT, float("inf"))
        super()._hold(chunk)

    def _replace_table(self, chunk: Chunk, table: str, rows: Array) -> None:
        super()._replace_table(chunk, table, rows)
        self._weigh(chunk)

    def _weigh(self, chunk: Chunk) -> None:
        before, self._sizes[chunk.key] = self._sizes.get(chunk.key, 0), chunk.nbytes
        self.held_bytes += self._sizes[chunk.key] - before

    def _shrink(self, most_bytes: float, deadline: float) -> None:
        editing = {key for open_ in self._open for _, key in (*open_.layers, *open_.tables)}
        disk_has_room = True
        for key in [key for key in self.chunks if key not in self._keep and key not in editing]:
            if key in self.touched:
                if not disk_has_room or (spilled := self._file.put(self.chunks[key])) is None:
                    disk_has_room = False
                    continue
                self._spilled[key] = spilled
            del self.chunks[key]
            self.held_bytes -= self._sizes.pop(key)
            for listener in self.departure_listeners:
                listener(key)
            if self.held_bytes <= most_bytes or time.perf_counter() > deadline:
                return


def _checksum(rows: Array) -> int:
    return zlib.crc32(b"".join(rows[column].tobytes() for column in rows.dtype.names or () if column != "handle"))
