"""A cache is put together in a hidden folder beside its place, and gets its name only when it is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from io import FileIO
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import patiently, scratch_folder, sync_file, sync_folder

_PREFIX = ".tilewright-unfinished-"


@contextmanager
def staging(target: Path) -> Iterator[Path]:
    """An empty folder to work in, which is gone afterwards. `target` must be absent or empty."""
    try:
        if os.path.lexists(target) and (not target.is_dir() or any(target.iterdir())):
            raise TilewrightError(f"{target} is in use. Choose a new or empty folder.")
        parent = target.resolve().parent
        parent.mkdir(parents=True, exist_ok=True)
        sweep(parent)
        with scratch_folder(parent, _PREFIX) as work, _lock(work):
            yield work
    except OSError as error:
        raise TilewrightError(
            f"Cannot write the cache to {target}: {error.strerror}. Choose a writable folder with free space."
        ) from error


def publish(draft: Path, target: Path) -> None:
    # Only the top level: flushing a flat store's 100,000 files one by one would take minutes.
    for path in filter(Path.is_file, draft.iterdir()):
        with FileIO(path, "r+") as file:
            sync_file(file)
    sync_folder(draft)
    target = target.resolve()
    with suppress(FileNotFoundError):
        target.rmdir()
    patiently(draft.rename, target)


def sweep(parent: Path) -> None:
    """Removes what killed processes left in a folder. A living one holds its lock."""
    for work in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            with _lock(work):
                pass
            shutil.rmtree(work, ignore_errors=True)


def _lock(work: Path) -> AbstractContextManager[object]:
    import filelock  # slow to import

    return filelock.FileLock(work / "lock", timeout=0)
