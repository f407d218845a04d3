"""Python processes that answer their parent through a pipe.

They are plain subprocesses. `multiprocessing` would import the user's main script again in each of them.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any, TypeAlias

Child: TypeAlias = subprocess.Popen[bytes]
BROKEN = OSError, EOFError, pickle.UnpicklingError  # what talking to one that has ended raises
PIPE_BYTES = 1 << 20  # the most that Linux allows; with its usual size, a reply takes dozens of turns


def start_child(module: str, *arguments: object, environment: Mapping[str, str] = {}, quiet: bool = False) -> Child:
    """It runs the module's `serve` with these literals."""
    # -P keeps the working folder, which may be a stranger's map, off the import path.
    command = [sys.executable, "-P", "-c", f"from {module} import serve; serve(*{arguments!r})"]
    errors = None if sys.__stderr__ and not quiet else subprocess.DEVNULL  # pythonw has none to pass on
    variables = {**os.environ, "OPENBLAS_NUM_THREADS": "1", **environment}
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=variables)
    if sys.platform == "linux":
        import fcntl

        for pipe in filter(None, (child.stdin, child.stdout)):
            with suppress(OSError):  # Popen's own `pipesize` fails where the system's limit is lower
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return child


def stop_child(child: Child) -> None:
    child.kill()
    with suppress(OSError), child:
        pass


def ask_child(child: Child, question: object) -> Any:
    assert child.stdin and child.stdout
    send(child.stdin, question)
    return pickle.load(child.stdout)


def send(pipe: IO[bytes], value: object) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def pipes_to_parent() -> tuple[IO[bytes], IO[bytes]]:
    """In a child: its questions and its replies. Whatever it prints from now on, even from C, stays out of those."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return sys.stdin.buffer, replies
