"""Real caches and independent readers' facts about them, which lie beside the checkout if at all."""

import hashlib
import json
import shutil
from functools import cache
from pathlib import Path

import pytest

OSRS = Path(__file__).resolve().parents[3] / "shared" / "data" / "osrs"


def real(name):
    """The path of a real file or folder. Skips the test where there is none."""
    if not (OSRS / name).exists():
        pytest.skip(f"needs ../shared/data/osrs/{name}")
    return OSRS / name


@cache
def facts(name, file="facts.json"):
    return json.loads(real(f"{name}/{file}").read_text(encoding="utf-8"))


def writable_copy(name, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for file in [*real(name).glob("main_file_cache.*"), real(name) / "xteas.json"]:
        shutil.copyfile(file, folder / file.name)
    return folder


def digest(rows):
    """The facts' checksum of rows of integers."""
    return hashlib.sha256("".join(",".join(map(str, row)) + "\n" for row in rows).encode()).hexdigest()
