"""Runs `tilewright` commands, in this process for speed or in one of their own."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from tilewright.editor.cli import main
from tilewright.engine import workers


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def refusal(self):
        """The message, having checked that it is given as bad input should be."""
        assert (self.status, self.out) == (2, ""), self
        assert self.err.startswith("tilewright: ")
        assert len(self.err.splitlines()) <= 2, self.err
        return self.err


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    """Runs a command in `tmp_path`, with `tmp_path / "home"` as the user's own folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(workers, "MOST_WORKERS", 0)

    def run_one(*args):
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Outcome(stopped.value.code or 0, *capfd.readouterr())

    return run_one


def run_apart(*args, folder, **environment):
    """A variable set to None is taken out of the environment."""
    variables = {name: value for name, value in (os.environ | environment).items() if value is not None}
    command = [sys.executable, "-P", "-m", "tilewright.editor", *map(str, args)]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8", timeout=300)
    return Outcome(done.returncode, done.stdout, done.stderr)


def read_png(path):
    with Image.open(path, formats=["PNG"]) as image:
        return np.asarray(image.convert("RGB"), int)
