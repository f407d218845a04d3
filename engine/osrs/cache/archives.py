"""Downloaded archives of a cache: zip files and gzipped tars."""

import gzip
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path, PureWindowsPath
from typing import IO, TypeAlias

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import building_folder
from tilewright.engine.osrs.cache.errors import DamagedError, reason_of

MAX_UNPACKED_BYTES = 4 << 30
_LEAST_ENTRY_BYTES = 512  # so that countless empty files reach the limit too
_BLOCK_BYTES = 1 << 20
_BROKEN = (EOFError, UnicodeError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile)

Progress: TypeAlias = Callable[[int, int], object]
_Files: TypeAlias = Generator[tuple[tuple[str, ...], IO[bytes]], None, None]


def unpack_archive(archive: Path, folder: Path, progress: Progress | None = None) -> None:
    """Makes `folder`, which must be absent or empty, whole or not at all. The archive's name does not matter.

    `progress` is told how many of the archive's bytes have been read, and their total. It cancels by raising.
    """
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise TilewrightError(f"{folder} is in use. Choose a new or empty folder.")
        total = archive.stat().st_size
        with archive.open("rb") as source, closing(_files_in(source)) as files, building_folder(folder) as draft:
            for parts, content in files:
                target = draft.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    while block := content.read(_BLOCK_BYTES):
                        file.write(block)
                        if progress:
                            progress(source.tell(), total)
    except DamagedError as error:
        raise TilewrightError(f"{archive} {error}. Download the cache again, or from another source.") from None
    except _BROKEN as error:
        raise TilewrightError(f"{archive} is cut short or damaged ({error}). Download it again.") from error
    except OSError as error:
        raise TilewrightError(
            f"Cannot unpack {archive} to {folder}: {reason_of(error)}. Check the permissions and the free space."
        ) from error


def _files_in(source: IO[bytes]) -> _Files:
    opening = source.read(2)
    source.seek(0)
    if opening == b"PK":
        return _zipped_files(source)
    if opening == b"\x1f\x8b":
        return _tarred_files(source)
    raise DamagedError("is not a zip or tar.gz archive")


def _zipped_files(source: IO[bytes]) -> _Files:
    try:
        with zipfile.ZipFile(source) as archive:
            # zipfile never gives more of an entry than it declares, so everything can be checked before any writing.
            entries = archive.infolist()
            _require_within_limit(sum(max(entry.file_size, _LEAST_ENTRY_BYTES) for entry in entries))
            places = [_parts_of(entry.filename, _is_plain(entry)) for entry in entries]
            for parts, entry in zip(places, entries, strict=True):
                if parts and not entry.filename.endswith(("/", "\\")):
                    with archive.open(entry) as content:
                        yield parts, content
    except RuntimeError as error:
        raise DamagedError("has a password or an unusual compression") from error


def _tarred_files(source: IO[bytes]) -> _Files:
    unpacked = 0
    with gzip.GzipFile(fileobj=source) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            unpacked += max(entry.size, _LEAST_ENTRY_BYTES)
            _require_within_limit(unpacked)
            parts = _parts_of(entry.name, entry.isfile() or entry.isdir())
            if parts and (content := archive.extractfile(entry)):
                yield parts, content
        # Only the very end of the stream holds its checksum.
        while block := stream.read(_BLOCK_BYTES):
            unpacked += len(block)
            _require_within_limit(unpacked)


def _is_plain(entry: zipfile.ZipInfo) -> bool:
    return stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG, stat.S_IFDIR)


def _parts_of(name: str, is_plain: bool) -> tuple[str, ...]:
    """Read as Windows would, which has the most ways out of a folder."""
    if not is_plain:
        raise DamagedError(f"holds a link or a device, {name!r:.80}")
    path = PureWindowsPath(name)
    if path.anchor or any(":" in part or "\0" in part or not part.strip(". ") for part in path.parts):
        raise DamagedError(f"names a path outside its folder, {name!r:.80}")
    return path.parts


def _require_within_limit(unpacked: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise DamagedError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
