"""Setup talks on standard error, so that standard output holds only what the user's command prints."""

import subprocess
import sys
from pathlib import Path

STANDARD_ERROR = 2


def say(text: str) -> None:
    print(f"run.py: {text}", file=sys.stderr, flush=True)


def run_aside(command: list[str], folder: Path | None = None) -> bool:
    """Whether a setup command succeeded. It gets no input: that belongs to the user's command too."""
    return subprocess.call(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=STANDARD_ERROR) == 0
