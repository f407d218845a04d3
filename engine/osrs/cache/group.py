"""The files inside an unpacked group."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

import numpy as np

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.osrs.cache.errors import DamagedError


class GroupFiles(Mapping[int, bytes]):
    """File id to bytes, sliced on demand. `file_ids` ascend."""

    def __init__(self, data: bytes, file_ids: Array) -> None:
        lengths = _piece_lengths(data, len(file_ids))
        starts = starts_of(lengths.ravel())
        self._data = data
        # Indexing a memoryview gives plain integers, several times faster than indexing an array.
        self._ids = file_ids.astype(np.int64).data
        self._starts = starts.data
        self._ends = (starts + lengths.ravel()).data

    def __getitem__(self, file_id: int) -> bytes:
        count = len(self._ids)
        position = bisect_left(self._ids, file_id)
        if position == count or self._ids[position] != file_id:
            raise KeyError(file_id)
        if len(self._starts) == count:  # one stripe, as nearly always
            return self._data[self._starts[position] : self._ends[position]]
        pieces = range(position, len(self._starts), count)
        return b"".join([self._data[self._starts[piece] : self._ends[piece]] for piece in pieces])

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)


def join_files(files: Mapping[int, bytes]) -> bytes:
    """A group of these files, in one stripe."""
    contents = [files[file_id] for file_id in sorted(files)]
    if len(contents) == 1:
        return contents[0]
    differences = np.diff([len(content) for content in contents], prepend=0)
    return b"".join([*contents, differences.astype(">i4").tobytes(), b"\x01"])


def _piece_lengths(data: bytes, file_count: int) -> Array:
    """Lengths by [stripe, file]."""
    if file_count <= 1:
        return np.full((1, file_count), len(data), np.int64)
    stripes = data[-1] if data else 0
    sizes_start = len(data) - 1 - 4 * file_count * stripes
    if sizes_start < 0:
        raise DamagedError(f"it is too short for its {file_count:,} files")
    differences = np.frombuffer(data, ">i4", file_count * stripes, sizes_start).reshape(stripes, file_count)
    lengths = np.cumsum(differences, axis=1, dtype=np.int64)
    if ((lengths < 0) | (lengths > sizes_start)).any() or lengths.sum() > sizes_start:
        raise DamagedError("the sizes of its files do not fit inside it")
    return lengths
