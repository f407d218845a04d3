"""How entities are shown apart from what the map says: a row of columns for each that has been given a look."""

import sys
from typing import Any

import numpy as np

from tilewright.engine.arrays import Array

# A key is an object's handle, TILE with a cell's number, or SPAWNED with a serial number.
TILE, SPAWNED = 1 << 60, 1 << 61
NO_ROW = NO_FIGURE = 0
WHITE = 0xFFFFFFFF
ROW: dict[str, Any] = {
    "position": np.zeros(3, np.float32),
    "rotation": np.float32(0),
    "scale": np.float32(1),
    "tint": np.uint32(WHITE),
    "visible": np.True_,
    "plane": np.uint8(0),
    "figure": np.int32(NO_FIGURE),
    "maker": np.int32(0),
}
_CELL_SHIFTS = np.array([40, 20, 0])


def tile_keys(cells: Array) -> Array:
    return cells.astype(np.int64) @ (1 << _CELL_SHIFTS) | TILE


def cells_of(keys: Array) -> Array:
    return keys[:, None] >> _CELL_SHIFTS & (1 << 20) - 1


def calling_module() -> str:
    """The plugin or script that is at work, so that what it showed can go when it does."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("tilewright."):
        frame = frame.f_back
    return frame.f_globals.get("__name__", "")


class LookTable:
    """Rows never move. Row 0 belongs to nothing, and holds the look of whatever has no row."""

    def __init__(self) -> None:
        self.columns: dict[str, Array] = {name: np.array([value]) for name, value in ROW.items()}
        self.keys = np.empty(0, np.int64)  # sorted
        self.rows = np.empty(0, np.intp)  # of each key
        self.used = 1
        self.makers: dict[str, int] = {"": 0}
        self.version = 0  # counts all changes
        self.roll = 0  # counts those to the keys
        self.recast: set[int] = set()  # the figures that have gained or lost rows, until they are drawn again
        self._free: list[int] = []

    @property
    def of_map(self) -> slice:
        """The places of the keys of tiles and objects."""
        return slice(int(self.keys.searchsorted(SPAWNED)))

    def find(self, keys: Array) -> Array:
        if not len(self.keys):
            return np.full(len(keys), NO_ROW)
        places = self.keys.searchsorted(keys)
        return np.where(self.keys.take(places, mode="clip") == keys, self.rows.take(places, mode="clip"), NO_ROW)

    def row_of(self, key: int) -> int:
        place = self.keys.searchsorted(key)
        return int(self.rows[place]) if place < len(self.keys) and self.keys[place] == key else NO_ROW

    def add(self, keys: Array) -> Array:
        """Gives rows to distinct keys that have none."""
        kept = max(len(self._free) - len(keys), 0)
        reused, self._free[kept:] = sorted(self._free[kept:]), []
        rows = np.concatenate([np.array(reused, np.intp), np.arange(len(keys) - len(reused)) + self.used])
        self.used += len(keys) - len(reused)
        if self.used > len(self.columns["scale"]):
            self.columns = {name: np.resize(old, (2 * self.used, *old.shape[1:])) for name, old in self.columns.items()}
        for name, value in ROW.items():
            self.columns[name][rows] = value
        self.columns["maker"][rows] = self.makers.setdefault(calling_module(), len(self.makers))
        order = keys.argsort()
        places = self.keys.searchsorted(keys[order])
        self.keys, self.rows = np.insert(self.keys, places, keys[order]), np.insert(self.rows, places, rows[order])
        self._count_roll()
        return rows

    def remove(self, keys: Array) -> None:
        gone = np.isin(self.keys, keys)
        if gone.any():
            self.cast(self.rows[gone], NO_FIGURE)
            self._free += self.rows[gone].tolist()
            self.keys, self.rows = self.keys[~gone], self.rows[~gone]
            self._count_roll()

    def write(self, name: str, rows: Array | int, values: Array) -> None:
        column = self.columns[name]
        if isinstance(rows, int) or column.ndim == 1:
            column[rows] = values
        else:  # as whole records, it is several times quicker
            record = np.dtype((np.void, column.strides[0]))
            column.view(record).put(rows, np.ascontiguousarray(values, column.dtype).view(record))
        column[NO_ROW] = ROW[name]
        self.version += 1

    def cast(self, rows: Array, figure: int) -> None:
        self.recast |= {figure, *np.unique(self.columns["figure"][rows]).tolist()} - {NO_FIGURE}
        self.write("figure", rows, np.array(figure))

    def _count_roll(self) -> None:
        self.roll += 1
        self.version += 1


class Roster:
    """A fixed list of entities. It remembers their rows, since a system asks for the same ones in every frame."""

    def __init__(self, keys: Array, numbers: list[int] | None = None) -> None:
        self.keys = keys
        self.numbers = numbers  # in esper; None for tiles and objects that may have no entities yet
        self._found: tuple[int, Array] | None = None

    def rows_in(self, table: LookTable) -> Array:
        if self._found is None or self._found[0] != table.roll:
            self._found = table.roll, table.find(self.keys)
        return self._found[1]
