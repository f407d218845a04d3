"""Runs a plain function that uses the world, while the window stays alive.

The function gets a thread, but it and the window take turns, so neither ever finds the world half changed by the other.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from tilewright.engine.exchange.jobs import Cancelled, Watcher


class Turns(Watcher):
    def __init__(self, work: Callable[[Watcher], Any]) -> None:
        self.outcome: Future[Any] = Future()
        self.share: float | None = None
        self.step, self.cancelled = "", False
        self._wanted, self._granted, self._returned = (threading.Semaphore(0) for _ in range(3))
        self._deadline, self._holding = 0.0, False
        self._thread = threading.Thread(target=self._run, args=[work], name="tilewright-exchange", daemon=True)
        self._thread.start()

    def advance(self, seconds: float) -> None:
        """The window gives it a turn."""
        self._deadline = time.perf_counter() + seconds
        while not self.outcome.done() and (left := self._deadline - time.perf_counter()) > 0:
            if self._wanted.acquire(timeout=left):
                self._granted.release()
                self._returned.acquire()

    def abandon(self) -> None:
        """Cancels it, and waits until it has cleared up."""
        self.cancelled = True
        while not self.outcome.done():
            self.advance(1)

    def progress(self, share: float | None, step: str) -> None:
        self.share, self.step = share, step or self.step
        if self._has_turn and time.perf_counter() >= self._deadline:
            self._give()
            self._take()
        if self.cancelled:
            raise Cancelled

    @contextmanager
    def aside(self) -> Iterator[None]:
        if not self._has_turn:
            yield
            return
        self._give()
        try:
            yield
        finally:
            self._take()
        if self.cancelled:
            raise Cancelled

    @property
    def _has_turn(self) -> bool:
        return self._holding and threading.current_thread() is self._thread

    def _take(self) -> None:
        self._wanted.release()
        self._granted.acquire()
        self._holding = True

    def _give(self) -> None:
        self._holding = False
        self._returned.release()

    def _run(self, work: Callable[[Watcher], Any]) -> None:
        self._take()
        try:
            self.outcome.set_result(work(self))
        except BaseException as error:
            self.outcome.set_exception(error)
        self._give()
