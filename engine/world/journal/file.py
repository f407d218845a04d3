"""A journal's file: a line that gives its version, then frames that each hold their length, checksum and MessagePack.

The first frame is the `Head`, and the others are steps. A frame that a kill cut short ends the journal.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Index

SUFFIX, VERSION = ".journal", 1
_NAME = b"tilewright-journal "
_FRAME = struct.Struct("<QI")
T = TypeVar("T")


class Head(msgspec.Struct, frozen=True):
    """Paths are bytes, since a file's name need not be Unicode."""

    kind: str
    path: bytes
    keys: bytes | None
    chunk: Index

    @property
    def world_path(self) -> Path:
        return Path(os.fsdecode(self.path))

    @property
    def key_path(self) -> Path | None:
        return None if self.keys is None else Path(os.fsdecode(self.keys))


def beginning(head: Head) -> bytes:
    return b"%s%d\n%s" % (_NAME, VERSION, framed(head))


def framed(value: object) -> bytes:
    data = msgspec.msgpack.encode(value)
    return _FRAME.pack(len(data), zlib.crc32(data)) + data


class JournalFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged = False  # whether the last reading stopped at a bad frame, with more after it

    def head(self) -> Head | None:
        """None if a kill came before it was written."""
        return next((self._decoded(data, Head) for data in self._frames()), None)

    def steps(self, kind: type[T]) -> Iterator[T]:
        frames = self._frames()
        next(frames, None)
        return (self._decoded(data, kind) for data in frames)

    def unreadable(self, reason: object) -> TilewrightError:
        return TilewrightError(f"The unsaved edits in {self.path} cannot be read: {str(reason)[:200]}. Discard them.")

    def _decoded(self, data: bytes, kind: type[T]) -> T:
        try:
            return msgspec.msgpack.decode(data, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self.unreadable(error) from error

    def _frames(self) -> Iterator[bytes]:
        try:
            with self.path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                self._check_version(file)
                while len(start := file.read(_FRAME.size)) == _FRAME.size:
                    length, checksum = _FRAME.unpack(start)
                    if not 0 < length <= size - file.tell():
                        return
                    if zlib.crc32(data := file.read(length)) != checksum:
                        self.damaged = file.tell() < size
                        return
                    yield data
        except OSError as error:
            raise self.unreadable(error.strerror) from error

    def _check_version(self, file: BinaryIO) -> None:
        line = file.readline(len(_NAME) + 10)
        if (b"%s%d\n" % (_NAME, VERSION)).startswith(line):
            return
        if line.startswith(_NAME) and (version := line.removeprefix(_NAME).strip()).isdigit():
            raise TilewrightError(
                f"{self.path} holds unsaved edits in format {int(version)}, and this release reads {VERSION}. "
                "Recover them with the release of Tilewright that wrote it."
            )
        raise self.unreadable("it is not a journal")
