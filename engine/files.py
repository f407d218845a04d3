"""Writing files so that a kill or a full disk never leaves half of one."""

import errno
import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from itertools import count
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.paths import MOST_FILE_BYTES

PATIENCE_SECONDS = 2.0
HELD_OPEN = 5, 32  # Windows's "access is denied" and "sharing violation"


def write_at(file: FileIO, offset: int, data: bytes | bytearray) -> None:
    """Write all of `data`. The file is unbuffered, so a failed write leaves nothing waiting to land later."""
    file.seek(offset)
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


def sync_file(file: FileIO) -> None:
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        # On macOS fsync stops at the drive's own cache. Network drives refuse the full flush.
        with suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)


def sync_folder(folder: Path) -> None:
    """Make new names in a folder survive a power cut. Windows has no such call."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # nor have some network drives
                raise
        finally:
            os.close(descriptor)


def patiently(rename: Callable[[Path], object], target: Path) -> None:
    """Windows renames nothing that is open, and a virus scanner or one of our workers may have it for a moment."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            rename(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in HELD_OPEN:
                raise
            if time.monotonic() > deadline:
                raise PermissionError(errno.EACCES, "it is open in another program, or protected", target) from error
        time.sleep(0.02)


def write_synced(path: Path, data: bytes | bytearray) -> None:
    with FileIO(path, "w") as file:
        write_at(file, 0, data)
        sync_file(file)


def replace_file(path: Path, data: bytes) -> None:
    """Write beside `path`, then rename over it."""
    draft = draft_of(path)
    try:
        write_synced(draft, data)
        with suppress(OSError):  # there may be no file yet, and some drives have no modes
            shutil.copymode(path, draft)
        patiently(draft.replace, path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def require_unused(path: Path) -> None:
    if os.path.lexists(path):
        raise TilewrightError(f"{path} already exists. Choose another name, or remove it first.")


def require_writable(path: Path) -> None:
    """A rename would replace a read-only file without complaint."""
    if os.path.exists(path) and not os.access(path, os.W_OK):  # noqa: PTH110 (never raises)
        raise TilewrightError(f"{path} is read-only. Make it writable, or save under a new name.")


def write_file(path: Path, data: bytes) -> None:
    if len(data) > MOST_FILE_BYTES:
        raise TilewrightError(f"{path} would be over {MOST_FILE_BYTES >> 20} MiB, too large to open. Split the map.")
    try:
        require_writable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path.resolve(), data)
    except OSError as error:
        raise TilewrightError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


@contextmanager
def scratch_folder(parent: Path, prefix: str, suffix: str = "") -> Iterator[Path]:
    """An empty folder that is gone afterwards. Not mkdtemp: on Windows, files would keep its private permissions."""
    (folder := parent / f"{prefix}{secrets.token_hex(4)}{suffix}").mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def building_folder(target: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `target` when the block succeeds. `target` must be absent or empty."""
    target = target.resolve()
    draft = draft_of(target)
    draft.mkdir(parents=True)
    try:
        yield draft
        sync_folder(draft)
        if _is_working_folder(target) and not any(target.iterdir()):
            for entry in list(draft.iterdir()):  # replacing it would leave the user's shell in a folder that is gone
                patiently(entry.rename, target / entry.name)
        else:
            with suppress(FileNotFoundError):
                target.rmdir()
            patiently(draft.rename, target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    with suppress(OSError):  # it is whole and in place, so this is no failure
        sync_folder(target.parent)


def _is_working_folder(path: Path) -> bool:
    return path.is_dir() and path.samefile(os.curdir)


@contextmanager
def new_folder(folder: Path, what: str) -> Iterator[Path]:
    """`building_folder` for one that the user chose, with errors that say what to do."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise TilewrightError(f"{folder} is in use. Choose a new or empty folder.")
        with building_folder(folder) as draft:
            yield draft
    except OSError as error:
        raise TilewrightError(
            f"Cannot write {what} to {folder}: {error.strerror or error}. Choose a writable folder with free space."
        ) from error


def unused_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def draft_of(path: Path) -> Path:
    return path.parent / f".{path.name}.{secrets.token_hex(4)}.tmp"
