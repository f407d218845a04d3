"""What a 317 store holds: JAG archives in `idx0`, and gzipped files in the other indexes."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.container import MAX_UNPACKED_BYTES
from tilewright.engine.osrs.cache.errors import RESTORE_ADVICE, DamagedError, not_stored
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Store
from tilewright.engine.osrs.legacy.frame_sets import FrameSet
from tilewright.engine.osrs.legacy.jag import JagArchive

MODEL_FILES, FRAME_SETS = 1, 2  # indexes
CONFIG, MEDIA, TEXTURE_PICTURES = 2, 4, 6  # archives
_NO_FRAME = 0xFFFF, 0


class LegacyFiles:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._archives: dict[int, JagArchive] = {}
        self._entries: dict[tuple[int, str], bytes] = {}

    def archive(self, number: int) -> JagArchive:
        if number not in self._archives:
            with self.reading(f"archive {number}"):
                self._archives[number] = JagArchive(self._stored(TABLES_INDEX, number, f"Archive {number}"))
        return self._archives[number]

    def entry(self, archive: int, name: str) -> bytes:
        if (archive, name) not in self._entries:
            with self.reading(f"archive {archive}"):
                self._entries[archive, name] = self.archive(archive)[name]
        return self._entries[archive, name]

    def has(self, archive: int, name: str) -> bool:
        with suppress(TilewrightError):
            return name in self.archive(archive)
        return False

    def file(self, index: int, id_: int) -> bytes:
        """Servers seldom keep the version list's checksums up to date, so only gzip's own is checked."""
        with self.reading(f"file {id_} of index {index}"):
            stream = zlib.decompressobj(zlib.MAX_WBITS | 16)
            data = stream.decompress(self._stored(index, id_, f"File {id_} of index {index}"), MAX_UNPACKED_BYTES + 1)
            if len(data) > MAX_UNPACKED_BYTES:
                raise DamagedError(f"it unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
            if not stream.eof:
                raise DamagedError("it is cut short")
            return data

    def checksum(self, index: int, id_: int) -> int:
        with suppress(DamagedError, OSError):
            return zlib.crc32(self._store.read(index, id_) or b"")
        return 0

    def frame_of(self, frame: int) -> tuple[int, int]:
        """The set that holds a frame, and the frame's own duration."""
        return self._frames.get(frame, _NO_FRAME)

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except (DamagedError, OSError, zlib.error) as error:
            raise TilewrightError(
                f"Cannot read {what} in {self._store.data_path}: {error}. {RESTORE_ADVICE}"
            ) from error

    @cached_property
    def _frames(self) -> dict[int, tuple[int, int]]:
        """Nothing says which set holds a frame, so all are read."""
        frames: dict[int, tuple[int, int]] = {}
        for number in self._store.stored_groups(FRAME_SETS).tolist():
            with suppress(TilewrightError):
                durations = FrameSet(self.file(FRAME_SETS, number)).durations
                frames |= {frame: (number, ticks) for frame, ticks in durations.items()}
        return frames

    def _stored(self, index: int, id_: int, what: str) -> bytes:
        if not (stored := self._store.read(index, id_) if id_ >= 0 else None):
            raise not_stored(what, self._store.data_path)
        return stored
