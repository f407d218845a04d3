"""The chunks that a store holds, and the ways to read them."""

from collections.abc import Callable, Container

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Blank, Chunk, by_chunk, gather_layer, join_rows

_NOWHERE = 0


class Holdings:
    """Given a `blank`, the world is sparse: a chunk is made when it is first written to."""

    def __init__(self, shape: Index, blank: Blank | None) -> None:
        self.shape = shape
        self.chunks: dict[Index, Chunk] = {}  # those in memory
        self.arrival_listeners: list[Callable[[Chunk], None]] = []
        self.departure_listeners: list[Callable[[Index], None]] = []
        self.first_handles: dict[tuple[str, Index], int] = {}
        self._blank = blank
        self._next_handle = 1
        self._keys: list[Index] = []
        self._numbers: dict[Index, int] = {}  # from 1
        self._homes = np.full(1024, _NOWHERE, np.int32)  # by handle: the number of the chunk that last held the row

    def chunk(self, key: Index) -> Chunk | None:
        """The chunk, to use now and not to keep. None where the world has none."""
        return self.chunks.get(key)

    def holder(self, key: Index) -> Chunk | None:
        """As `chunk`, but a sparse world gives what the chunk would hold if it were made."""
        return self.chunk(key) or (self._blank.chunk(key) if self._blank else None)

    @property
    def chunks_seen(self) -> int:
        return len(self._keys)

    def peek(self, table: str, key: Index) -> Array | None:
        """One table of a chunk. A store that reads from files may spare itself the rest."""
        return chunk.tables[table] if (chunk := self.chunk(key)) else None

    def trim(self, keep: Container[Index]) -> None:
        """Frees memory, sparing these chunks. A world that is held whole has none to free."""

    def new_handles(self, count: int) -> Array:
        self._next_handle += count
        if self._next_handle > len(self._homes):
            self._homes = np.pad(self._homes, (0, self._next_handle), constant_values=_NOWHERE)
        return np.arange(self._next_handle - count, self._next_handle, dtype=np.uint32)

    def read(self, layer: str, box: Box, fill: np.generic) -> Array:
        return gather_layer(layer, box, self.shape, self.chunk, fill)

    def array(self, layer: str, key: Index) -> Array:
        """A chunk's layer in a sparse world, to read now and not to keep."""
        holder = self.chunks.get(key) or self._blank
        assert holder
        return holder.layers[layer]

    def read_cells(self, layer: str, cells: Array, fill: np.generic) -> Array:
        """The values at (n, 3) scattered cells."""
        values = np.full(len(cells), fill)
        for key, places in by_chunk(cells, self.shape):
            if chunk := self.chunk(key):
                values[places] = chunk.layers[layer][tuple((cells[places] % self.shape).T)]
        return values

    def find(self, table: str, handles: Array) -> dict[Index, Array]:
        """The rows with these handles that exist now, by chunk."""
        handles = handles[(handles > 0) & (handles < self._next_handle)]
        homes = self._homes[handles]
        found = {}
        for number in np.flatnonzero(np.bincount(homes[homes != _NOWHERE])).tolist():
            chunk = self.chunk(self._keys[number - 1])
            if chunk and len(rows := chunk.tables[table]):
                wanted = handles[homes == number]
                near = rows.take(np.searchsorted(rows["handle"], wanted), mode="clip")
                if (present := near["handle"] == wanted).any():
                    found[chunk.key] = near[present]
        return found

    def _made(self, key: Index) -> Chunk:
        if self._blank and key not in self.chunks:
            self._take_in(self._blank.chunk(key))
        return self.chunks[key]

    def _take_in(self, chunk: Chunk) -> None:
        self._number(chunk)
        self._hold(chunk)

    def _number(self, chunk: Chunk) -> None:
        """Gives its rows their handles: those that they had before, if it has been here."""
        if chunk.key not in self._numbers:
            self._keys.append(chunk.key)
            self._numbers[chunk.key] = len(self._keys)
        for name, rows in chunk.tables.items():
            if (name, chunk.key) not in self.first_handles:
                self.first_handles[name, chunk.key] = self._next_handle
                handles = self.new_handles(len(rows))
                self._homes[handles] = self._numbers[chunk.key]
            rows = chunk.tables[name] = join_rows([rows])
            rows["handle"] = np.arange(len(rows)) + self.first_handles[name, chunk.key]

    def _hold(self, chunk: Chunk) -> None:
        self.chunks[chunk.key] = chunk
        for listener in self.arrival_listeners:
            listener(chunk)
