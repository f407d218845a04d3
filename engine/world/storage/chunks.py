"""The unit in which a world's data is held."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from msgspec import Struct, field

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index


class Chunk(Struct, eq=False):
    """The columns of a block of cells. It is also the component of that block's entity.

    Layers change in place, except read-only ones, which many chunks share: those are replaced by a copy first.
    A table's array never changes: it is replaced, so holding one is a snapshot.
    Every table has a `handle` column and is sorted by it.
    """

    key: Index
    layers: dict[str, Array]
    tables: dict[str, Array]
    files: dict[str, bytes] = field(default_factory=dict)  # what it was read from, if saving needs that

    @property
    def nbytes(self) -> int:
        arrays = *self.layers.values(), *self.tables.values()
        return sum(array.nbytes for array in arrays) + sum(map(len, self.files.values()))

    def copy(self) -> "Chunk":
        """Without its files."""
        return Chunk(self.key, {name: layer.copy() for name, layer in self.layers.items()}, dict(self.tables))


ChunkSource = Callable[[Index], Chunk | None]


class Blank:
    """What the chunks of a sparse world hold until they are written to."""

    def __init__(self, shape: Index, fills: Mapping[str, np.generic], tables: Mapping[str, np.dtype[np.void]]) -> None:
        self.layers = {name: np.full(shape, fill) for name, fill in fills.items()}
        for layer in self.layers.values():
            layer.flags.writeable = False
        self._tables = {name: np.empty(0, dtype) for name, dtype in tables.items()}

    def chunk(self, key: Index) -> Chunk:
        return Chunk(key, dict(self.layers), dict(self._tables))


def chunk_key(cell: Iterable[int], shape: Index) -> Index:
    """That of the chunk which holds a cell."""
    (x, y, z), (a, b, c) = cell, shape
    return x // a, y // b, z // c


def by_chunk(cells: Array, shape: Index) -> Iterator[tuple[Index, Array | slice]]:
    """For each chunk that holds any of these (n, 3) cells: its key, and their places in the list."""
    if not len(cells):
        return
    keys = cells.astype(np.int64) // shape
    if len(cells) == 1 or (keys == keys[0]).all():
        x, y, z = keys[0].tolist()
        yield (x, y, z), slice(None)
        return
    codes = (keys[:, 0] << 40) + (keys[:, 1] << 20) + keys[:, 2]
    order = np.argsort(codes, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        x, y, z = keys[places[0]].tolist()
        yield (x, y, z), places


def gather(box: Box, shape: Index, array_of: Callable[[Index], Array | None], fill: np.generic) -> Array:
    """Copies a box out of arrays that are held by chunk. Absent chunks read as `fill`."""
    values = np.full(box.shape, fill)
    for key, in_chunk, in_box in box.parts(shape):
        if (array := array_of(key)) is not None:
            values[in_box] = array[in_chunk]
    return values


def gather_layer(layer: str, box: Box, shape: Index, chunk_of: ChunkSource, fill: np.generic) -> Array:
    return gather(box, shape, lambda key: chunk.layers[layer] if (chunk := chunk_of(key)) else None, fill)


def join_rows(tables: list[Array]) -> Array:
    """Concatenates tables of one type as raw records, which numpy copies many times faster."""
    dtype = tables[0].dtype
    return np.concatenate([table.view((np.void, dtype.itemsize)) for table in tables]).view(dtype)
