"""A progress bar on standard error, for scripts."""

import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
UNSEEN, INTERVAL = 0.25, 0.1  # seconds before it first shows, and then between its steps
WIDTH = 30
_wanted = ContextVar("wanted", default=False)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars show even if standard error is no terminal."""
    token = _wanted.set(True)
    try:
        yield
    finally:
        _wanted.reset(token)


def progress(items: Collection[T], label: str = "") -> Iterator[T]:
    """Gives the items one by one, and shows how far that is once it has taken a while."""
    stream, due, shown, done = sys.stderr, time.monotonic() + UNSEEN, False, 0

    def draw(end: str) -> None:
        filled = "#" * (WIDTH * done // max(len(items), 1))
        print(f"\r{label} [{filled:-<{WIDTH}}] {done:,}/{len(items):,}", end=end, file=stream, flush=True)

    wanted = stream is not None and (_wanted.get() or stream.isatty())
    try:
        for item in items:
            if wanted and time.monotonic() >= due:
                due, shown = time.monotonic() + INTERVAL, True
                draw("")
            yield item
            done += 1
    finally:
        if shown:
            draw("\n")
