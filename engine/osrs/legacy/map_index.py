"""The version list's `map_index`: which two files of the store each region has."""

from dataclasses import dataclass, replace

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.cache.errors import DamagedError

_COUNTED = np.dtype([("region", ">u2"), ("files", ">u2", 2)])
_FLAGGED = np.dtype([*_COUNTED.descr, ("free_to_play", "u1")])


@dataclass(frozen=True, eq=False)
class MapIndex:
    rows: Array  # as stored. `files` are the terrain, then the locations

    @classmethod
    def decode(cls, data: bytes) -> "MapIndex":
        """The game's rows have a flag. Many servers leave it out, and begin with a count."""
        count = int.from_bytes(data[:2])
        counted_size = 2 + count * _COUNTED.itemsize
        # Tools that append a region do not always raise the count, and the client then ignores the row.
        whole_rows = (len(data) - counted_size) % _COUNTED.itemsize == 0
        if len(data) >= counted_size and (whole_rows or len(data) % _FLAGGED.itemsize):
            return cls(np.frombuffer(data, _COUNTED, count, 2))
        if len(data) % _FLAGGED.itemsize:
            raise DamagedError("its map_index has neither rows of 7 bytes, nor a count and rows of 6")
        return cls(np.frombuffer(data, _FLAGGED))

    def encode(self) -> bytes:
        return (len(self.rows).to_bytes(2) if self.rows.dtype == _COUNTED else b"") + self.rows.tobytes()

    def files_by_region(self) -> dict[int, list[int]]:
        """The first row of a region wins."""
        return dict(zip(self.rows["region"][::-1].tolist(), self.rows["files"][::-1].tolist(), strict=True))

    def with_files(self, region: int, files: list[int]) -> "MapIndex":
        found = np.flatnonzero(self.rows["region"] == region)
        rows = np.zeros(len(self.rows) + (not len(found)), self.rows.dtype)
        rows[: len(self.rows)] = self.rows
        row = found[0] if len(found) else -1
        rows["region"][row], rows["files"][row] = region, files
        return replace(self, rows=rows)

    def without(self, region: int) -> "MapIndex":
        return replace(self, rows=self.rows[self.rows["region"] != region])
