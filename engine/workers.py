"""Runs jobs in other processes, since one busy Python thread would stall every frame."""

import atexit
import gc
import os
import pickle
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import chain
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeAlias

from tilewright.engine.child_process import BROKEN, Child, ask_child, pipes_to_parent, send, start_child, stop_child
from tilewright.engine.errors import TilewrightError

Workshop: TypeAlias = dict[Any, Any]  # what one worker keeps between jobs
Job: TypeAlias = Callable[[Workshop], Any]

# Each worker builds again the meshes that it shares with the others, so more than this gain little.
MOST_WORKERS = 2
NICENESS = 3  # more would let any other busy program starve them
# Left to itself, glibc hands each large array back and faults the next one in afresh.
KEEPING_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
RARE_COLLECTIONS = 200_000  # objects made between two of them. Nearly all that a build makes lasts

_spares: dict[bool, list[Child]] = {}  # by whether they are urgent


class _Order(NamedTuple):
    future: Future[Any]
    job: Job
    lane: int | None
    shortcut: Callable[[], Any] | None


class Workers:
    """With a count of 0, each job runs at once in this process. Unless `urgent`, they give way to the window.

    With no count, they are as many as suit the machine, and take over the spares. The rest start with the first job.
    """

    def __init__(
        self, count: int | None = None, environment: Mapping[str, str] | None = None, *, urgent: bool = False
    ) -> None:
        self.count = min(os.cpu_count() or 1, MOST_WORKERS) if count is None else count
        environment = {**(KEEPING_MEMORY if count is None else {}), **(environment or {})}
        self._start = partial(start_child, __name__, urgent, environment=environment)
        self._workshop: Workshop = {}
        self._threads = ThreadPoolExecutor(max(self.count, 1), "tilewright-worker")
        self._processes = _spares.pop(urgent, []) if count is None else []
        self._waiting: list[_Order] = []
        self._starting, self._choosing = threading.Lock(), threading.Lock()
        self._idle: SimpleQueue[int] = SimpleQueue()
        self._closed = False
        for number in range(self.count):
            self._idle.put(number)

    @property
    def busy(self) -> bool:
        return bool(self._waiting) or self._idle.qsize() < self.count

    @property
    def started(self) -> bool:
        return len(self._processes) >= self.count

    def submit(self, job: Job, lane: int | None = None, shortcut: Callable[[], Any] | None = None) -> Future[Any]:
        """Jobs of one lane go to one worker, which has what they share at hand, unless another would stand idle.

        A shortcut spares the job unless it gives None. It runs on a thread, and so waits for no process to start.
        """
        future: Future[Any] = Future()
        if self.count:
            self._waiting.append(_Order(future, job, lane, shortcut))
            self._threads.submit(self._take_order)
            return future
        try:
            future.set_result(job(self._workshop))
        except TilewrightError as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for order in self._waiting:
            order.future.cancel()
        for process in self._processes:
            stop_child(process)
        empty_workshop(self._workshop)

    def _take_order(self) -> None:
        """On a thread, of which there is one for each worker."""
        number = self._idle.get()
        with self._choosing:
            order = next((each for each in self._waiting if each.lane in (None, number)), self._waiting[0])
            self._waiting.remove(order)
        try:
            if order.future.set_running_or_notify_cancel():
                order.future.set_result((order.shortcut and order.shortcut()) or self._run(order.job, number))
        except Exception as error:
            order.future.set_exception(error)
        finally:
            self._idle.put(number)

    def _run(self, job: Job, number: int) -> Any:
        try:
            try:
                succeeded, value = ask_child(self._process(number), job)
            except BROKEN:  # the system may have ended it for its memory, so a fresh one gets one more try
                succeeded, value = ask_child(self._process(number, afresh=True), job)
        except BROKEN as error:
            raise TilewrightError("A background process stopped. Check that the machine has free memory.") from error
        if not succeeded:
            raise value
        return value

    def _process(self, number: int, *, afresh: bool = False) -> Child:
        with self._starting:
            if self._closed:
                raise BrokenPipeError
            while not self.started:
                self._processes.append(self._start())
            if afresh:
                stop_child(self._processes[number])
                self._processes[number] = self._start()
            return self._processes[number]


def start_spares(module: str, *, urgent: bool = False) -> None:
    """Starts processes for the next `Workers`, which import a module meanwhile. One core is left to this process."""
    spares = _spares.setdefault(urgent, [])
    with suppress(OSError):  # the first job will try again, and report it
        while len(spares) < min((os.cpu_count() or 1) - 1, MOST_WORKERS):
            spares.append(start_child(__name__, urgent, module, environment=KEEPING_MEMORY))


@atexit.register
def _stop_spares() -> None:
    for spare in chain(*_spares.values()):
        stop_child(spare)


def empty_workshop(workshop: Workshop) -> None:
    """Its files are closed at once, since Windows cannot replace them while they wait for the collector."""
    for kept in workshop.values():
        if hasattr(kept, "close"):
            kept.close()
    workshop.clear()


def _give_way() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)


def serve(urgent: bool, *modules: str) -> None:
    """A worker's whole life. It ends when its parent closes the pipe or dies."""
    jobs, replies = pipes_to_parent()
    if not urgent:
        _give_way()
        gc.set_threshold(RARE_COLLECTIONS)
    gc.disable()  # until the first job has been read, which brings its imports: they hold no garbage
    for module in modules:
        import_module(module)
    workshop: Workshop = {}
    with suppress(EOFError, BrokenPipeError):
        job = pickle.load(jobs)
        gc.freeze()
        gc.enable()
        while True:
            try:
                reply = True, job(workshop)
            except TilewrightError as error:
                reply = False, error
            except Exception:
                reply = False, RuntimeError(f"A background job failed:\n{traceback.format_exc()}")
            send(replies, reply)
            job = pickle.load(jobs)
