"""Savers take turns under a lock. Readers take none, and look again if a save moved on meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.records import SAVES_FOLDER

LOCK_WAIT_SECONDS = 3.0
OPENING_ATTEMPTS = 50


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    import filelock  # slow to import, and only a save needs it

    (folder / SAVES_FOLDER).mkdir(exist_ok=True)
    lock = filelock.FileLock(folder / SAVES_FOLDER / "lock")
    try:
        lock.acquire(timeout=LOCK_WAIT_SECONDS)
    except filelock.Timeout as error:
        raise TilewrightError(
            f"Another program is saving to {folder}. Nothing was lost: save again when it has finished."
        ) from error
    try:
        yield
    finally:
        lock.release()


def keeps_changing(folder: Path) -> TilewrightError:
    return TilewrightError(f"Another program keeps changing {folder}. Open it again when that has finished.")
