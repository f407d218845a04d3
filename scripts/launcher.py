"""The commands of `run.py`, and the virtual environment that they run in."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

from scripts import linux
from scripts.console import run_aside, say
from scripts.link_typing import link_typing

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = os.name == "nt"
CHECKS = {
    "ruff check": ["-m", "ruff", "check", "."],
    "ruff format": ["-m", "ruff", "format", "--check", "."],
    "mypy": ["-m", "mypy", "-p", "tilewright", "-p", "scripts", "-m", "run"],
    "import-linter": ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
}
SIDE_BY_SIDE = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]  # for the whole suite


class SetupError(Exception):
    """Setup cannot go on. The message says what to do."""


class Environment:
    """The `.venv` of a checkout."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.folder / ("Scripts/python.exe" if WINDOWS else "bin/python")
        self._stamp = self.folder / "tilewright-installed"

    def command(self, *args: str) -> list[str]:
        # -P keeps the working folder off the import path, where the user's files could shadow our modules.
        return [str(self.python), "-P", *args]

    def is_current(self, dev: bool) -> bool:
        if not (self.python.exists() and self._stamp.exists()):
            return False
        return self._stamp.read_bytes() in (self._fingerprint(dev), self._fingerprint(dev=True))

    def is_usable(self) -> bool:
        """False too for one that was left half made, or whose Python is gone or too old."""
        probe = self.command("-c", "import pip")  # before 3.11, -P itself fails
        return self.python.exists() and subprocess.call(probe, stderr=subprocess.DEVNULL) == 0

    def create(self) -> None:
        say(f"Making {self.folder}")
        if not run_aside([sys.executable, "-m", "venv", "--clear", str(self.folder)]):
            raise SetupError(f"Could not make {self.folder}. Mend what is reported above, and run this again.")

    def install(self, dev: bool) -> None:
        say("Installing Tilewright and its libraries. This is done once, and again when pyproject.toml changes.")
        fingerprint = self._fingerprint(dev)
        # The stamp exists only after a whole install, so an interrupted one is redone.
        self._stamp.unlink(missing_ok=True)
        pip = self.command("-m", "pip", "install", "--disable-pip-version-check", "-e", ".[dev]" if dev else ".")
        if not run_aside(pip, self.root):
            raise SetupError("The install failed. Mend what pip reports above, and run this again.")
        self._stamp.write_bytes(fingerprint)

    def _fingerprint(self, dev: bool) -> bytes:
        # An editable install also goes stale when the checkout moves or the system's Python is replaced.
        facts = (self.root, self.python.resolve(), dev, (self.root / "pyproject.toml").read_bytes())
        return hashlib.sha256(ascii(facts).encode()).hexdigest().encode()


def set_up(environment: Environment, needs: list[linux.Need], dev: bool) -> None:
    current = environment.is_current(dev)
    create = not current and not environment.is_usable()
    if sys.platform == "linux":
        lacking = linux.provide([linux.VENV, *needs] if create else needs)
        if linux.VENV in lacking:
            raise SetupError("This Python cannot make a virtual environment yet. Install the above and run this again.")
    if create:
        environment.create()
    if not current:
        environment.install(dev)


def check(environment: Environment) -> int:
    """Runs every check even after one fails, so that one run shows all there is to mend."""
    link_typing(environment.root)
    failed = [
        name for name, args in CHECKS.items() if subprocess.call(environment.command(*args), cwd=environment.root)
    ]
    say(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return 1 if failed else 0


def hand_over(command: list[str]) -> int:
    """Gives the command this process's signals and exit status."""
    if not WINDOWS:
        os.execv(command[0], command)
    # Windows has no true exec. Ctrl+C reaches the child too, which decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(command)


def main(args: list[str], root: Path = ROOT) -> int:
    environment = Environment(root)
    try:
        match args:
            case ["check"]:
                set_up(environment, [], dev=True)
                return check(environment)
            case ["check", *_]:
                raise SetupError("`check` takes no arguments.")
            case ["test", *pytest_args]:
                set_up(environment, linux.GRAPHICS + linux.TEST_TOOLS, dev=True)
                os.chdir(root)
                return hand_over(environment.command("-m", "pytest", *(pytest_args or SIDE_BY_SIDE)))
            case _:
                set_up(environment, linux.GRAPHICS, dev=False)
                return hand_over(environment.command("-m", "tilewright.editor", *args))
    except (SetupError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("Interrupted. Run this again to go on.")
        return 130
