"""A private temporary file for what does not fit in memory. The system removes it when the process ends."""

import errno
import pickle
import tempfile
from collections import defaultdict
from io import FileIO
from typing import Any, Generic, TypeVar

from tilewright.engine.errors import TilewrightError

T = TypeVar("T")


class SpillFile:
    """Places come in a few sizes, so that one that is given up is soon used again."""

    def __init__(self) -> None:
        self.size = 0
        self._file: FileIO | None = None
        self._free: defaultdict[int, list[int]] = defaultdict(list)

    def put(self, value: T) -> "Spilled[T] | None":
        """None if the disk has no room, so that the caller keeps the value in memory."""
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        room = _room_for(len(data))
        free = self._free[room]
        start = free.pop() if free else self.size
        try:
            self._write(start, data)
        except OSError:
            if start < self.size:
                free.append(start)
            return None
        self.size = max(self.size, start + room)
        return Spilled(self, start, len(data))

    def close(self) -> None:
        if self._file:
            self._file.close()

    __del__ = close

    def _write(self, start: int, data: bytes) -> None:
        self._file = self._file or tempfile.TemporaryFile(buffering=0, prefix="tilewright-")  # noqa: SIM115
        self._file.seek(start)
        if self._file.write(data) != len(data):
            raise OSError(errno.ENOSPC, "The disk is full")

    def _read(self, start: int, length: int) -> Any:
        assert self._file
        if self._file.closed:
            raise TilewrightError("This world has been closed. Open it again.")
        try:
            self._file.seek(start)
            return pickle.loads(self._file.read(length))
        except OSError as error:
            raise TilewrightError(
                f"Edits that were set aside in {tempfile.gettempdir()} cannot be read back: {error.strerror}. "
                "Check that disk, and try again."
            ) from error


class Spilled(Generic[T]):
    """A value on disk. Its place is free again when nothing refers to this."""

    __slots__ = ("_file", "_length", "_start")

    def __init__(self, file: SpillFile, start: int, length: int) -> None:
        self._file, self._start, self._length = file, start, length

    def read(self) -> T:
        return self._file._read(self._start, self._length)

    def __del__(self) -> None:
        self._file._free[_room_for(self._length)].append(self._start)


def _room_for(length: int) -> int:
    """Rounds up by at most a quarter."""
    step = 1 << max(length.bit_length() - 3, 0)
    return length + -length % step
