import os
import re
import sys
from pathlib import Path

import pytest

from support.commands import run  # noqa: F401
from support.driver import drive  # noqa: F401
from support.tiny_world import opened, tiny, world  # noqa: F401
from tilewright.editor.plugins import manager

DOCS = Path(__file__).resolve().parents[3] / "docs"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Saves a file under the working folder, where `home` is the user's folder. The editor looks at once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(manager, "INTERVAL", 0)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    saves = iter(range(1, 1000))

    def write_one(name, text):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        os.utime(file, ns=(0, 1_700_000_000_000_000_000 + next(saves) * 1_000_000))  # all within one second
        return name

    return write_one


@pytest.fixture
def samples():
    return lambda page: re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
