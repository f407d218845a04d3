"""Real models and tile sets, and other libraries' facts about them, which lie beside the checkout if at all."""

import json
from functools import cache
from pathlib import Path

import pytest

TILEMAP = Path(__file__).resolve().parents[3] / "shared" / "data" / "tilemap"


def sample(name):
    """The path of a real file or folder. Skips the test where there is none."""
    if not (TILEMAP / name).exists():
        pytest.skip(f"needs ../shared/data/tilemap/{name}")
    return TILEMAP / name


@cache
def facts(folder):
    """The facts about each file of a folder, by its path there."""
    return json.loads(sample(f"{folder}/facts.json").read_text(encoding="utf-8"))["files"]
