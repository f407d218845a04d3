"""Lets savers of one world take turns, so that two never both find its files unchanged and then write."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.paths import cache_folder

WAIT_SECONDS = 3.0


@contextmanager
def saving_turn(path: Path) -> Iterator[None]:
    """The maps of one folder share a turn, as they may share a tile set. The lock is kept out of the user's files."""
    import filelock  # slow to import, and only a save needs it

    path = Path(os.path.realpath(path))
    digest = hashlib.sha256(os.fsencode(os.path.normcase(path if os.path.isdir(path) else path.parent)))  # noqa: PTH112
    with ExitStack() as held:
        try:
            (folder := cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(folder / digest.hexdigest()[:16], WAIT_SECONDS, is_singleton=True))
        except filelock.Timeout:
            raise TilewrightError(
                f"Another program is saving to {path}. Nothing was lost: save again when it has finished."
            ) from None
        except (OSError, NotImplementedError):
            pass  # a home folder that is full or read-only is no reason to refuse a save
        yield
