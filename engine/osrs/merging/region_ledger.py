"""Regions as diff and merge see them, whether or not a cache lies behind them."""

from collections.abc import Hashable, Iterable
from typing import Any, ClassVar

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, MAX_OVERLAY, MAX_UNDERLAY
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, region_id
from tilewright.engine.osrs.heights import STORED, UNIT
from tilewright.engine.osrs.object_rules import COLUMN_LIMITS
from tilewright.engine.osrs.regions.editing import empty
from tilewright.engine.osrs.regions.files import FILLS, OBJECT
from tilewright.engine.osrs.shapes import SLOTS
from tilewright.engine.world.box import Index
from tilewright.engine.world.merging.ledger import Ledger, Row
from tilewright.engine.world.storage.chunks import Chunk, chunk_key
from tilewright.engine.world.storage.paging import PagedStore

RANGES = {
    STORED: (DEFAULT_HEIGHT, 255),
    "underlays": (-1, MAX_UNDERLAY[True]),
    "overlays": (-1, MAX_OVERLAY[True]),
    "overlay_shapes": (0, 11),
    "overlay_rotations": (0, 3),
    "flags": (0, 32),
} | {column: (0, highest) for column, highest in COLUMN_LIMITS.items()}


def storable(column: str, value: Any) -> int:
    lowest, highest = RANGES[column]
    if type(value) is not int or not lowest <= value <= highest:
        raise TilewrightError(f'"{column}" cannot be {value!r:.40}. Use {lowest} to {highest}.')
    return value


class RegionLedger(Ledger):
    aspects: ClassVar = {
        "height": (STORED,),
        "underlay": ("underlays",),
        "overlay": ("overlays", "overlay_shapes", "overlay_rotations"),
        "flags": ("flags",),
    }
    fills = FILLS
    layer_words: ClassVar = {STORED: "heights"}
    row_type = OBJECT
    cell_columns = ("plane", "x", "y")
    store: PagedStore

    def chunk_keys(self, shape: Index) -> Iterable[Index]:
        return self.store.keys

    def read(self, key: Index, shape: Index) -> Chunk | None:
        return self.store.chunk(key)

    def slot(self, row: Row) -> Hashable:
        return row[1], row[2], row[3], SLOTS[row[4]]

    def number(self, column: str, written: Any) -> int:
        return storable(column, written)

    def words(self, column: str, written: Any) -> str:
        if column == STORED and type(written) is int:
            return "the default height" if written < 0 else f"height {written * UNIT * (written > 1)}"
        if column in ("underlays", "overlays"):
            return f"no {column[:-1]}" if written == -1 else f"{column[:-1]} {written}"
        name = column.removeprefix("overlay_").removesuffix("s") if column.startswith("overlay_") else column
        return "" if written == 0 and name in ("plane", "shape", "rotation") else f"{name} {written}"

    def holds(self, cell: Index) -> bool:
        return cell[0] < PLANES and self.store.chunk(chunk_key(cell, REGION_SHAPE)) is not None

    def exists(self, key: Index) -> bool:
        return self.store.exists(key)

    def set_exists(self, key: Index, exists: bool) -> None:
        if not exists and (chunk := self.store.chunk(key)):
            if lock := self.lock(key):
                raise TilewrightError(lock)
            empty(self.store, chunk)
        self.store.set_exists(key, exists)

    def chunk_id(self, key: Index) -> int:
        return region_id(key)
