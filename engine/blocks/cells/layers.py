"""The layers that scripts index. They keep large tiles whole."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import large_tiles, stamping
from tilewright.engine.blocks.cells.access import NO_CELLS, cells_where, read
from tilewright.engine.blocks.cells.large_tiles import Tiles, with_collidable
from tilewright.engine.blocks.grid import FILLS, FLAGS, MOST_LIGHT, MOST_TILES, ROTATIONS, TILES, TINTS, WHITE
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index, Slices
from tilewright.engine.world.layers import Axis, Layer, Selector, Space

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class CellLayer(Layer):
    """It writes a chunk at a time, so that one value for a vast box needs no vast array."""

    def __init__(self, world: "BlockWorld", name: str, highest: int) -> None:
        super().__init__(name, world.store, _space_of(world), 0, highest)
        self._world, self._size = world, world.size

    def __setitem__(self, index: tuple[Selector, Selector, Selector], value: ArrayLike) -> None:
        self._store.require_transaction()
        box, within = self._resolve(index)
        numbers = self._numbers(value).astype(FILLS[self.name].dtype)
        assigned = np.broadcast_to(True, box.shape)
        values = np.broadcast_to(numbers, box.shape) if numbers.ndim == 0 else np.zeros(box.shape, numbers.dtype)
        if numbers.ndim:
            try:
                values[within] = numbers
            except ValueError:
                raise self._misfit(numbers, values[within]) from None
        if any(isinstance(step, slice) and step.step > 1 for step in within):
            assigned = np.zeros(box.shape, bool)
            assigned[within] = True
        if not box.empty:
            self._assign(box, values, assigned, numbers)

    def _assign(self, box: Box, values: Array, assigned: Array, numbers: Array) -> None:
        """`numbers` is what was given, and `values` the same for each cell."""
        for key, part, in_chunk, in_box in self._parts(box):
            before = self._store.array(self.name, key)[in_chunk]
            self._store.write(self.name, part, np.where(assigned[in_box], values[in_box], before))

    def _parts(self, box: Box) -> Iterator[tuple[Index, Box, Slices, Slices]]:
        for key, in_chunk, in_box in box.parts(self._store.shape):
            yield key, box.overlap(Box.of_chunk(key, self._store.shape)), in_chunk, in_box

    def _resolve(self, index: object) -> tuple[Box, tuple[int | slice, ...]]:
        if self._size != self._world.size:
            self._size, self._space = self._world.size, _space_of(self._world)
        return super()._resolve(index)


class TileLayer(CellLayer):
    """An array leaves alone the cells that already hold its value, so writing back what was read changes nothing."""

    def __init__(self, world: "BlockWorld") -> None:
        super().__init__(world, TILES, MOST_TILES)

    def _numbers(self, value: ArrayLike) -> Array:
        pieces = self._world.pieces
        if isinstance(value, str | int):
            return np.array(pieces.checked(value))
        given = value if isinstance(value, np.ndarray) else np.array(value, object)
        if given.dtype.kind in "UO" and any(isinstance(item, str) for item in given.flat):
            value = np.reshape([pieces.checked(item) for item in given.ravel().tolist()], given.shape)
        self.highest = len(pieces) - 1
        return super()._numbers(value)

    def _assign(self, box: Box, values: Array, assigned: Array, numbers: Array) -> None:
        world, used = self._world, numbers_in(numbers)
        if numbers.ndim:
            assigned = assigned & (values != self._store.read(TILES, box, FILLS[TILES]))
        if not (large := world.pieces.large(used)):
            self._write_small(box, values, assigned, used)
            return
        roots = assigned & np.isin(values, large)
        with self._store.all_or_nothing():
            self._write_small(box, values, assigned & ~roots, used)
            tiles = Tiles.at(self._store, cells_where(roots) + box.low)
            flags = with_collidable(tiles.flags, world.pieces.new_flags(large)[values[roots]])
            stamping.place(world, tiles._replace(numbers=values[roots], flags=flags))

    def _write_small(self, box: Box, values: Array, assigned: Array, used: list[int]) -> None:
        large_tiles.erase(self._store, large_tiles.roots_under(self._world, box, assigned))
        store, new_flags = self._store, self._world.pieces.new_flags(used)
        for key, part, in_chunk, in_box in self._parts(box):
            chosen, tiles, flags = assigned[in_box], values[in_box], store.array(FLAGS, key)[in_chunk]
            store.write(TILES, part, np.where(chosen, tiles, store.array(TILES, key)[in_chunk]))
            store.write(FLAGS, part, np.where(chosen, with_collidable(flags, new_flags.take(tiles)), flags))


class WholeTileLayer(CellLayer):
    """A new value in any cell of a large tile goes to all of it."""

    def _assign(self, box: Box, values: Array, assigned: Array, numbers: Array) -> None:
        owner, cells = NO_CELLS[:, 0], NO_CELLS
        if len(roots := large_tiles.roots_under(self._world, box, assigned)):
            owner, cells = large_tiles.cells_of(self._store, roots)
        inside = box.holds_each(cells)
        owner, places = owner[inside], tuple((cells[inside] - box.low).T)
        before = read(self._store, self.name, roots)
        after, differs = before.copy(), assigned[places] & (values[places] != before[owner])
        after[owner[differs]] = values[places][differs]
        if len(roots):
            assigned = assigned.copy()
            assigned[places] = False
        with self._store.all_or_nothing():
            super()._assign(box, values, assigned, numbers)
            if (changed := after != before).any():
                self._change(roots[changed], after[changed])

    def _change(self, roots: Array, values: Array) -> None:
        owner, cells = large_tiles.cells_of(self._store, roots)
        self._store.write_cells(self.name, cells, values[owner])


class TintLayer(WholeTileLayer):
    def __init__(self, world: "BlockWorld") -> None:
        super().__init__(world, TINTS, WHITE)

    def _read(self, box: Box) -> Array:
        return self._store.read(TINTS, box, FILLS[TINTS])


class RotationLayer(WholeTileLayer):
    """A large tile turns about its root."""

    def __init__(self, world: "BlockWorld") -> None:
        super().__init__(world, ROTATIONS, 3)

    def _change(self, roots: Array, values: Array) -> None:
        stamping.shift(self._world, roots, roots, values)


class LightLayer(CellLayer):
    def __init__(self, world: "BlockWorld", name: str, levels: Callable[[Box], Array]) -> None:
        super().__init__(world, name, MOST_LIGHT)
        self._levels = levels

    def __setitem__(self, index: tuple[Selector, Selector, Selector], value: ArrayLike) -> None:
        raise TilewrightError(f"{self.name} is computed, so it cannot be written. Change tiles or light_settings.")

    def _read(self, box: Box) -> Array:
        return np.zeros(box.shape, np.int32) if box.empty else self._levels(box).astype(np.int32)


def _space_of(world: "BlockWorld") -> Space:
    x, y, z = world.size
    return Space((Axis("x", x), Axis("y", y), Axis("z", z)), world.require_cells)
