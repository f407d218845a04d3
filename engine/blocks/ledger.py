"""A block map as diff and merge see it. Tiles are matched by name, since two maps may number them differently."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec
import numpy as np

from tilewright.engine.blocks import grid
from tilewright.engine.blocks.cells import refitting
from tilewright.engine.blocks.cells.access import occupied
from tilewright.engine.blocks.grid import (
    COLLIDABLE,
    FILLS,
    FLAGS,
    OBJECT,
    OFFSETS,
    PIECES,
    ROTATIONS,
    SIZE,
    TILES,
    TINTS,
    WHITE,
)
from tilewright.engine.blocks.map_tables import SETTINGS, map_tables
from tilewright.engine.blocks.objects import MOST_OFFSET, OFFSET_COLUMNS, OFFSET_DECIMALS
from tilewright.engine.blocks.pieces import ONE_CELL, KnownTile, Pieces, numbers_in
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.merging.conflicts import text_of
from tilewright.engine.world.merging.difference import Difference, compare
from tilewright.engine.world.merging.entries import shared_tables
from tilewright.engine.world.merging.ledger import Ledger, Outcome, Renumbering, Row, WorldLedger
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import Chunk

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

NAMED = TILES, "id"
ERASED = 4  # as a rotation: see `files.detached`


class Legend(msgspec.Struct):
    pieces: Pieces
    room: Index  # holds both maps


class BlockLedger(WorldLedger):
    aspects: ClassVar = {"cell": tuple(FILLS)}
    fills = FILLS
    substance = TILES
    row_type = OBJECT
    cell_columns = ("x", "y", "z")

    def __init__(self, world: "BlockWorld") -> None:
        self.world = world
        super().__init__(world.store, map_tables(world) | shared_tables(self, world.store, lambda: world.markers.room))

    def chunk_keys(self, shape: Index) -> Iterable[Index]:
        boxes = (Box.of_chunk(key, self.store.shape) for key in self.world.chunk_keys())
        return {key for box in boxes for key in box.chunk_keys(shape)}

    def read(self, key: Index, shape: Index) -> Chunk:
        box = Box.of_chunk(key, shape)
        if shape == self.store.shape:
            layers = {name: self.store.array(name, key) for name in FILLS}
        else:
            layers = {name: self.store.read(name, box, fill) for name, fill in FILLS.items()}
        return Chunk(key, layers, {OBJECTS: self.world.rows_in(box)})

    def slot(self, row: Row) -> Hashable:
        return *row[1:7], row[7] >= ERASED

    def holds(self, cell: Index) -> bool:
        return self.world.bounds.holds(cell)

    def written(self, column: str, number: Any) -> Any:
        if column in NAMED:
            return self.world.name_of(number)
        if column in OFFSET_COLUMNS:
            return round(number, OFFSET_DECIMALS)
        return number % ERASED if column in (ROTATIONS, "rotation") else number

    def words(self, column: str, written: Any) -> str:
        if column in NAMED:
            return str(written or "empty")
        if column in (TINTS, "tint") and type(written) is int:
            return "" if written == WHITE else f"tint #{written:08x}"
        usual = (0, COLLIDABLE) if column == FLAGS else (0,) if column not in self.cell_columns else ()
        name = "rotation" if column == ROTATIONS else column
        return "" if written in usual or column == OFFSETS else f"{name} {written}"

    def number(self, column: str, written: Any) -> Any:
        if column in NAMED and isinstance(written, str) and (written or column == TILES):
            return self._numbers([KnownTile(written)])[0] if written else 0
        if column in OFFSET_COLUMNS and type(written) in (int, float) and abs(written) <= MOST_OFFSET:
            return float(np.float32(written))
        if column not in (*NAMED, *OFFSET_COLUMNS) and type(written) is int:
            kind = FILLS[column].dtype if column in FILLS else OBJECT[column]
            if 0 <= written <= (3 if column in (ROTATIONS, "rotation") else np.iinfo(kind.str).max):
                return written
        raise TilewrightError(f'"{column}" cannot be {written!r:.40}. Keep ours, and edit by hand.')

    def common_numbers(self, other: Any) -> tuple[Legend, Renumbering]:
        theirs, used = other.world.pieces, other.world.usage.numbers()
        ours = self.world.pieces
        pieces, numbers = (ours, used) if theirs is ours else ours.including(list(map(theirs.known, used)))
        return Legend(pieces, _holding_both(self.world.size, other.world.size)), _renumbering(used, numbers)

    def in_own_numbers(self, difference: Difference) -> Difference:
        chunks = difference.chunks.values()
        cells = [side for each in chunks if (patch := each.cells.get(TILES)) for side in (patch.before, patch.after)]
        ids = [row[0] for each in chunks for row in (*each.removed, *each.added, *each.beside)]
        used = numbers_in(*cells, np.array(ids, int))
        numbers = self._numbers(list(map(difference.legend.pieces.known, used)))
        return difference.renumbered(_renumbering(used, numbers))

    @contextmanager
    def receiving(self, difference: Difference, outcome: Outcome) -> Iterator[Difference]:
        """The map has room for both sides meanwhile. It shrinks again only as far as nothing is lost."""
        world, settings = self.world, dict(difference.entries.get(SETTINGS, {}))
        present = text_of(world.size)
        before, after = settings.pop(SIZE, (present, present))
        grid.check_shape(room := _holding_both(world.size, difference.legend.room), self.store.shape)
        self.store.set_value(SIZE, room)
        yield self.in_own_numbers(replace(difference, entries=difference.entries | {SETTINGS: settings}))
        wanted, other = (after, present) if present == before or outcome.edits_win else (present, after)
        size = msgspec.json.decode(wanted, type=Index)
        self.store.set_value(SIZE, kept := _holding_both(size, self._size_in_use()))
        if kept != size or present not in (before, after):
            sides = text_of(kept), other if kept == size else wanted
            outcome.clash(SETTINGS, (), SIZE, before, *(reversed(sides) if outcome.edits_win else sides))
        self.mend()

    def mend(self) -> None:
        refitting.mend(self.world, self.world.bounds, self.world.usage.numbers())

    def edits(self) -> Difference:
        with self.as_saved() as saved:
            return compare(saved, self)

    @contextmanager
    def as_saved(self) -> Iterator[Ledger]:
        from tilewright.engine.blocks.files.opening import open_map

        with open_map(self.world.path, self.world.saver.saved) as saved:
            yield saved.ledger

    def reopened(self) -> "BlockWorld":
        from tilewright.engine.blocks.files.opening import open_map

        fresh = open_map(self.world.path)
        if self.world.tileset.modified:
            with fresh.edit("Keep the edited tile set"):
                fresh.set_tileset(self.world.tileset)
        return fresh

    def _numbers(self, tiles: list[KnownTile]) -> list[int]:
        pieces, numbers = self.world.pieces.including(tiles)
        self.store.set_value(PIECES, pieces)
        return numbers

    def _size_in_use(self) -> Index:
        boxes = occupied(self.world, self.world.bounds), *(marker.box for marker in self.world.markers)
        return reduce(Box.union, filter(None, boxes), ONE_CELL).high


def _holding_both(size: Index, other: Index) -> Index:
    return Box.of_shape(size).union(Box.of_shape(other)).high


def _renumbering(old: list[int], new: list[int]) -> Renumbering:
    if old == new:
        return {}
    table = np.zeros(max(old) + 1, np.uint16)
    table[old] = new
    return dict.fromkeys(NAMED, table.take)
