"""Keeps a file equal to a stack of steps, in a thread of its own."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from io import FileIO
from pathlib import Path
from queue import Empty, SimpleQueue

from tilewright.engine.files import sync_file, sync_folder, write_at
from tilewright.engine.world.journal.claims import claim
from tilewright.engine.world.journal.file import SUFFIX, Head, beginning, framed
from tilewright.engine.world.journal.steps import Taken, packed
from tilewright.engine.world.journal.values import ValueCodec

DELAY_SECONDS = 0.01  # so that the frame which ends an edit does not share the interpreter with this thread
RETRY_SECONDS = 2.0


class Writer:
    """The file exists only while there are steps. What a full disk refuses is kept, and tried again."""

    def __init__(self, folder: Path, head: Head, codecs: Mapping[str, ValueCodec]) -> None:
        self.problem: Exception | None = None  # why the file is behind
        self._folder, self._head, self._codecs = folder, head, codecs
        self._orders: SimpleQueue[Callable[[], object] | threading.Event] = SimpleQueue()
        self._ends: list[int] = []  # where each step in the file ends
        self._waiting: list[Taken] = []
        self._file: FileIO | None = None
        self._claim = ExitStack()
        self._running = True
        self._thread = threading.Thread(target=self._run, name="journal", daemon=True)
        self._thread.start()

    def push(self, taken: Taken) -> None:
        self._orders.put(lambda: self._waiting.append(taken))

    def pop(self) -> None:
        self._orders.put(lambda: (self._waiting or self._ends).pop())

    def clear(self, head: Head) -> None:
        self._orders.put(partial(self._clear, head))

    def flush(self) -> bool:
        """Waits for all that was asked so far, and says whether it is on disk."""
        self._orders.put(done := threading.Event())
        done.wait()
        return self.problem is None

    def close(self) -> None:
        """Writes what is waiting, and lets go of the file."""
        self._orders.put(partial(setattr, self, "_running", False))
        self._thread.join()

    def _run(self) -> None:
        while self._running:
            orders = []
            with suppress(Empty):
                orders.append(self._orders.get(timeout=RETRY_SECONDS if isinstance(self.problem, OSError) else None))
                time.sleep(DELAY_SECONDS)
                while True:
                    orders.append(self._orders.get_nowait())
            try:
                for order in orders:
                    if callable(order):
                        order()
                self._write()
                self.problem = None
            except Exception as error:
                self.problem = error
            for order in orders:
                if isinstance(order, threading.Event):
                    order.set()
        self._claim.close()

    def _clear(self, head: Head) -> None:
        self._head, self._ends, self._waiting = head, [], []

    def _write(self) -> None:
        if self._file and not self._ends:
            self._file.close()
            Path(self._file.name).unlink(missing_ok=True)
            self._file = None
            self._claim.close()
        if not self._ends and not self._waiting:
            return
        file = self._file = self._file or self._create()
        file.truncate(end := self._ends[-1] if self._ends else 0)
        while self._waiting:
            data = (b"" if end else beginning(self._head)) + framed(packed(self._waiting[0], self._codecs))
            write_at(file, end, data)
            self._ends.append(end := end + len(data))
            del self._waiting[0]
        sync_file(file)

    def _create(self) -> FileIO:
        path = self._folder / f"{secrets.token_hex(8)}{SUFFIX}"
        self._folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            held.enter_context(claim(path))
            file = held.enter_context(FileIO(path, "x"))
            with suppress(OSError):
                sync_folder(self._folder)
            self._claim = held.pop_all()
        return file
