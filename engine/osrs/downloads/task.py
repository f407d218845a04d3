"""One piece of long work in a process of its own, so that it costs no frame and can be stopped at any moment.

`Workers` would do, but its jobs cannot report progress, and they run to their end after their parent has died.
"""

import atexit
import pickle
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from tilewright.engine.child_process import BROKEN, ask_child, pipes_to_parent, send, start_child
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.downloads.progress import Progress, Report

REPORT_SECONDS = 0.1
T = TypeVar("T")


class Task(Generic[T]):
    """When `done`, it has a `result` or a `problem`, unless it was cancelled."""

    def __init__(self, work: Callable[[Report], T], tidy: Callable[[], object] = lambda: None) -> None:
        """`work` must pickle. `tidy` runs in a thread once the process has ended, however it ended."""
        self.progress = Progress("Starting")
        self.result: T | None = None
        self.problem: str | None = None
        self.cancelled = False
        self._process = start_child(__name__)
        self._thread = threading.Thread(target=self._follow, args=(work, tidy), daemon=True)
        atexit.register(self.close)
        self._thread.start()

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def cancel(self) -> None:
        """Does not wait."""
        self.cancelled = True
        self._process.kill()

    def close(self) -> None:
        self.cancel()
        self._thread.join()

    def _follow(self, work: Callable[[Report], T], tidy: Callable[[], object]) -> None:
        try:
            with self._process as process:
                assert process.stdout
                message = ask_child(process, work)
                while isinstance(message, Progress):
                    self.progress, message = message, pickle.load(process.stdout)
                self.result, self.problem = message
        except BROKEN:
            if not self.cancelled:
                self.problem = "A background process stopped. Check that the machine has free memory, and try again."
        tidy()
        atexit.unregister(self.close)


def serve() -> None:
    """The process's whole life. If its parent dies, the next report fails, and the work unwinds."""
    questions, replies = pipes_to_parent()
    step, due = "", 0.0

    def report(progress: Progress) -> None:
        nonlocal step, due
        if progress.step != step or time.monotonic() > due:
            step, due = progress.step, time.monotonic() + REPORT_SECONDS
            send(replies, progress)

    outcome: tuple[object, str | None]
    with suppress(EOFError, BrokenPipeError):
        try:
            outcome = pickle.load(questions)(report), None
        except TilewrightError as error:
            outcome = None, str(error)
        send(replies, outcome)
