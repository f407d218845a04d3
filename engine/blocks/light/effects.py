"""What the tiles and the objects of a map do to each cell."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array, mix, owners, spans, starts_of
from tilewright.engine.blocks.grid import FILLS, OFFSETS, ROTATIONS, TILES, unpack_offsets
from tilewright.engine.blocks.light.bricks import BRICK, Marks
from tilewright.engine.blocks.light.dimming import dimming_of
from tilewright.engine.blocks.objects import offsets_of
from tilewright.engine.blocks.piece import Filling
from tilewright.engine.blocks.sides import FRONT, LEFT
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import by_chunk, join_rows

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

_COLUMNS = [("closed", "u1"), ("hides", "u1"), ("glow", "u1"), ("dimming", "u1"), ("passed", "f8")]
_EFFECT = np.dtype([*_COLUMNS, ("halves", "u1"), ("cell", "i4", 3), ("handle", "u4")])
_NOTHING = np.array([(0, 0, 0, 0, 1.0, 0, (0, 0, 0), 0)], _EFFECT)
_UNKNOWN = 0
# The bits in "halves" of each side. A half wall is filed in the cell to its east or south, so that two of them meet.
HALVES = {LEFT: 0b0011, FRONT: 0b1100}


def _effects_of(filling: Filling) -> Array:
    effects = np.zeros(len(filling.cells), _EFFECT)
    effects["cell"], effects["closed"], effects["hides"] = filling.cells, filling.closed, filling.hides
    effects["glow"], effects["passed"] = filling.light, 1 - filling.translucency
    effects["dimming"] = dimming_of(effects["passed"])
    return effects


def _half_walls_of(filling: Filling) -> Array:
    effects = np.repeat(_NOTHING, len(filling.half_walls))
    effects["cell"], within = np.divmod(filling.half_walls + 0.5, 1)
    effects["halves"] = np.where(within[:, 0] == 0, 1, 4) << (within[:, 0] + within[:, 2] > 0.5)
    return effects


class TileEffects:
    """A table with a row for each cell of each tile and turn met so far."""

    def __init__(self, world: "BlockWorld") -> None:
        self.table = join_rows([_NOTHING, _NOTHING])  # unknown, and empty
        self._world = world
        self._roots = np.full(4 << 16, _UNKNOWN, np.int32)  # by placing: tile * 4 + turns
        self._roots[:4] = 1
        self._rows: dict[int, dict[Index, int]] = {placing: {} for placing in range(4)}

    def rows_in(self, box: Box) -> Array:
        """Each cell's row of the table."""
        store = self._world.store
        placings = store.read(TILES, box, FILLS[TILES]).astype(np.intp)
        placings <<= 2
        placings += store.read(ROTATIONS, box, FILLS[ROTATIONS])
        rows = self._roots.take(placings)
        if rows.min() == _UNKNOWN:
            for placing in np.flatnonzero(np.bincount(placings[rows == _UNKNOWN])).tolist():
                self._learn(placing)
            rows = self._roots.take(placings)
        offsets = store.read(OFFSETS, box, FILLS[OFFSETS])
        if offsets.max():
            covered = offsets != 0
            kinds, kind_of = np.unique(placings[covered] << 32 | offsets[covered], return_inverse=True)
            cells = map(tuple, unpack_offsets(kinds.astype(np.uint32)).tolist())
            pairs = zip((kinds >> 32).tolist(), cells, strict=True)
            rows[covered] = np.array([self._rows[placing].get(cell, 1) for placing, cell in pairs])[kind_of]
        return rows.astype(np.intp)

    def _learn(self, placing: int) -> None:
        filling = self._world.pieces[placing >> 2].filling(placing & 3)
        rows = {(x, y, z): row for row, (x, y, z) in enumerate(filling.cells.tolist(), len(self.table))}
        self.table = join_rows([self.table, _effects_of(filling)])
        self._rows[placing], self._roots[placing] = rows, rows.get((0, 0, 0), 1)


class ObjectEffects:
    """A row for each cell that an object affects, filed by that cell's brick."""

    def __init__(self, world: "BlockWorld") -> None:
        self.by_brick: dict[Index, Array] = {}
        self._world = world

    def remove(self, objects: Array, marks: Marks) -> None:
        for key, effects in self._filed(objects, marks):
            if (held := self.by_brick.pop(key, None)) is not None:
                kept = held.compress(~np.isin(held["handle"], effects["handle"]))
                if len(kept):
                    self.by_brick[key] = kept

    def add(self, objects: Array, marks: Marks) -> None:
        for key, effects in self._filed(objects, marks):
            self.by_brick[key] = join_rows([self.by_brick.get(key, effects[:0]), effects])

    def _filed(self, objects: Array, marks: Marks) -> Iterator[tuple[Index, Array]]:
        """What these objects do, brick by brick. Marks the cells that they do it to."""
        if not len(objects):
            return
        effects = self._effects(objects)
        effects = effects.compress(self._world.bounds.holds_each(effects["cell"]))
        for key, places in by_chunk(effects["cell"], BRICK):
            marks.add_within(key, Box.around(effects["cell"][places]))
            yield key, effects[places]

    def _effects(self, objects: Array) -> Array:
        offsets = offsets_of(objects)
        poses = mix(objects["id"], objects["rotation"], *offsets.view(np.uint64).T)
        _, firsts, pose_of = np.unique(poses, return_index=True, return_inverse=True)
        tables = []
        for first, offset in zip(objects.take(firsts), offsets[firsts].tolist(), strict=True):
            filling = self._world.pieces[int(first["id"])].filling(int(first["rotation"]), tuple(offset))
            table = _effects_of(filling)
            table = table.compress(table["closed"] | table["hides"] | table["glow"] | (table["passed"] < 1))
            tables.append(join_rows([table, _half_walls_of(filling)]) if len(filling.half_walls) else table)
        sizes = np.array([len(table) for table in tables])
        effects = join_rows(tables).take(spans(starts_of(sizes)[pose_of], sizes[pose_of]))
        owner = objects.take(owners(sizes[pose_of]))
        effects["cell"] += self._world.cells_of(owner)
        effects["handle"] = owner["handle"]
        return effects
