"""Turns any change of a world into steps, so that a window can show its progress and cancel it."""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread

from tilewright.engine.world.store import Store


class _Cancelled(BaseException):
    """Unwinds the work, whose own edits then roll back."""


def in_steps(store: Store, work: Callable[[], object]) -> Generator[int, None, None]:
    """Pauses `work` before each write to a chunk, and yields how many there have been. Closing it cancels the work.

    The thread is only a second stack: it and the caller never run at the same time.
    """
    paused: SimpleQueue[bool] = SimpleQueue()
    goes_on: SimpleQueue[bool] = SimpleQueue()
    outcome: Future[object] = Future()

    def pause() -> None:
        store.before_write = None  # for whatever the caller writes meanwhile
        paused.put(True)
        if not goes_on.get():
            raise _Cancelled
        store.before_write = pause

    def run() -> None:
        try:
            store.before_write = pause
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)
        store.before_write = None
        paused.put(False)

    Thread(target=run, daemon=True).start()
    writes = 0
    while paused.get():
        try:
            yield (writes := writes + 1)
        except GeneratorExit:
            goes_on.put(False)
            paused.get()
            raise
        goes_on.put(True)
    outcome.result()
