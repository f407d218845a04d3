"""The part of a block map that places and finds objects."""

from collections.abc import Sequence

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import OBJECT, WHITE
from tilewright.engine.blocks.map_base import BlockMapBase
from tilewright.engine.blocks.objects import (
    PlacedPiece,
    checked_look,
    checked_offset,
    offsets_of,
    placed_pieces,
    with_offsets,
)
from tilewright.engine.world.box import Box


class BlockObjects(BlockMapBase):
    object_type = OBJECT
    cell_columns = ("x", "y", "z")

    def place(
        self,
        tile: int | str,
        x: int,
        y: int,
        z: int,
        offset: Sequence[float] = (0, 0, 0),
        rotation: int = 0,
        tint: int = WHITE,
    ) -> PlacedPiece:
        """Adds an object. `offset` leads from the centre of the cell, along the map's axes."""
        self._require_editing()
        self.require_cells(Box.of_cell(cell := self.cell_of((x, y, z))))
        values = self.pieces.checked(tile, 1), *cell, *checked_offset(offset), *checked_look(rotation, tint)
        self.put_rows(rows := np.array([(self.store.new_handles(1)[0], *values)], OBJECT))
        return placed_pieces(self, rows)[0]

    def objects(
        self, *, box: Sequence[int] | Box | None = None, id: int | None = None, name: str | None = None
    ) -> list[PlacedPiece]:
        """The objects that pass every filter, as a snapshot. `name` is a whole name in any case."""
        self._require_open()
        return placed_pieces(self, self._matching(self.bounds if box is None else self.box_of(box), name, {"id": id}))

    def placed(self, rows: Array) -> list[PlacedPiece]:
        return placed_pieces(self, rows)

    def name_of(self, object_id: int) -> str:
        return self.pieces.name_of(object_id)

    def sequence_of(self, object_id: int) -> int:
        return 0 if self.pieces[object_id].animation else -1

    def check_rows(self, rows: Array) -> None:
        if len(rows):
            self.require_cells(Box.around(self.cells_of(rows)))
            self.pieces.checked(rows["id"].min(), 1)
            self.pieces.checked(rows["id"].max(), 1)
            checked_look(rows["rotation"].max(), WHITE)
            offsets = offsets_of(rows)
            checked_offset(offsets[np.abs(offsets).max(1).argmax()].tolist())

    def put_rows(self, rows: Array) -> None:
        super().put_rows(with_offsets(rows, offsets_of(rows)))

    def turned_rows(self, rows: Array, steps: int) -> Array:
        rows = rows.copy()
        rows["rotation"] = (rows["rotation"] + steps % 4) & 3
        return rows
