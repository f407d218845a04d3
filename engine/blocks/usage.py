"""Which tiles a map uses, kept by chunk so that asking after an edit is cheap."""

from tilewright.engine.blocks.grid import TILES
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.world.box import Index
from tilewright.engine.world.store import Store
from tilewright.engine.world.world import OBJECTS


class Usage:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_chunk: dict[Index, tuple[int, list[int]]] = {}
        self._all: tuple[int, list[int]] = -1, []

    def numbers(self) -> list[int]:
        """Of cells and objects, sorted."""
        store = self._store
        if self._all[0] != store.writes:
            for key, written in store.touched.items():
                if self._by_chunk.get(key, (-1,))[0] != written:
                    chunk = store.chunks[key]
                    self._by_chunk[key] = written, numbers_in(chunk.layers[TILES], chunk.tables[OBJECTS]["id"])
            self._all = store.writes, sorted({number for _, numbers in self._by_chunk.values() for number in numbers})
        return self._all[1]
