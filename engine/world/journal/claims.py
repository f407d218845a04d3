"""Tells a journal that is in use from one that was left behind: the system drops the locks of a process that ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def claim(journal: Path) -> Iterator[None]:
    """Raises `TimeoutError` if it is claimed already."""
    import filelock

    path = journal.with_suffix(".lock")
    try:
        with filelock.FileLock(path, timeout=0, thread_local=False):
            yield
    finally:
        if not journal.exists():
            with suppress(OSError):
                path.unlink()
