"""Which tiles a map uses, kept by chunk so that asking after an edit is cheap."""

from collections import Counter
from typing import TYPE_CHECKING

from tilewright.engine.blocks.grid import TILES
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.world.box import Index
from tilewright.engine.world.storage.store import Store
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class Usage:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_chunk: dict[Index, tuple[int, list[int]]] = {}
        self._all: tuple[int, list[int]] = -1, []

    def numbers(self) -> list[int]:
        """Of cells and objects, sorted."""
        store = self._store
        if self._all[0] != store.writes:
            self._all = store.writes, sorted({number for key in store.touched for number in self.numbers_of(key)})
        return self._all[1]

    def numbers_of(self, key: Index) -> list[int]:
        """The same for one chunk."""
        written = self._store.touched.get(key, 0)
        if self._by_chunk.get(key, (-1,))[0] != written:
            chunk = self._store.chunks[key]
            self._by_chunk[key] = written, numbers_in(chunk.layers[TILES], chunk.tables[OBJECTS]["id"])
        return self._by_chunk[key][1]


def kit_cell_size(world: "BlockWorld") -> float | None:
    """How large a cell is meant to be: that of the commonest kit, if kits give most of the kinds of tile in use."""
    tileset, pieces = world.tileset, world.pieces
    names = [pieces.name_of(number) for number in world.usage.numbers() if not pieces.is_missing(number)]
    kits = Counter(kit for name in names if (kit := tileset.definition(name).kit) and kit in tileset.kits)
    return tileset.kits[kits.most_common(1)[0][0]].cell_size if kits.total() > len(names) / 2 else None
