"""Unexpected errors, written down so that a user can send them in."""

import faulthandler
import platform
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from tilewright.editor.folders import home

MOST_BYTES = 1 << 20


def log_path() -> Path:
    return home() / "errors.log"


def log_error(error: BaseException) -> bool:
    """False if the log cannot be written."""
    from importlib.metadata import version

    system = f"Tilewright {version('tilewright')}, Python {platform.python_version()}, {platform.platform()}"
    try:
        with _opened() as file:
            file.write(
                f"{time.strftime('%Y-%m-%d %H:%M:%S')}  {system}\n{''.join(traceback.format_exception(error))}\n"
            )
    except OSError:
        return False
    return True


def latest_errors(most_bytes: int) -> str:
    with suppress(OSError):
        return log_path().read_bytes()[-most_bytes:].decode(errors="replace").strip()
    return ""


@contextmanager
def logging_crashes() -> Iterator[None]:
    """For what no `except` sees: an error that ends a thread, and a crash in a driver."""
    usual = threading.excepthook

    def log_thread(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value:
            log_error(failure.exc_value)
        usual(failure)

    with ExitStack() as undoing:
        with suppress(OSError):
            if not faulthandler.is_enabled():
                faulthandler.enable(undoing.enter_context(_opened()))
                undoing.callback(faulthandler.disable)
        threading.excepthook = log_thread
        undoing.callback(setattr, threading, "excepthook", usual)
        yield


def _opened() -> TextIO:
    path = log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        if path.stat().st_size > MOST_BYTES:
            path.replace(path.with_suffix(".old.log"))
    return path.open("a", encoding="utf-8", errors="backslashreplace")
