import os
from dataclasses import dataclass

import pytest

from support.block_maps import block_map
from support.tiny_world import opened, tiny, world
from tilewright.engine import Placement, saved
from tilewright.engine.ecs.saving import Declared

__all__ = ["opened", "tiny", "world"]


@dataclass(frozen=True)
class Loot:
    gold: int = 0
    note: str = ""


@pytest.fixture(autouse=True)
def _quick_and_apart(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(Declared, "classes", {})
    saved(Loot)


@pytest.fixture
def annotate():
    """Inside an edit, gives a world a marker and a saved component."""

    def annotate(world, at, name="Bank"):
        world.markers.add("spawn", at, name=name, npc=1, properties={"gold": 5, "note": "x"})
        world.query(Placement)[0][0].add(Loot(len(name), name))

    return annotate


@pytest.fixture
def level(tmp_path, annotate):
    """A saved block map with something of everything."""
    with block_map(tmp_path / "level", (2, 2, 3), "hut.prefab.json") as hut:
        with hut.edit("Hut"):
            hut.tiles[:, 0, :] = "stone"
            hut.place("lamp", 1, 1, 1)
        hut.save()
    with block_map(tmp_path / "level") as level:
        with level.edit("Fill"):
            level.tiles[:4, 0, :3] = "grass"
            level.tiles[8, 1, 8] = "tree"
            level.tints[1, 0, 1], level.rotations[2, 0, 1] = 0xFF0000FF, 1
            level.name_flag(2, "Wet")
            level.place("glass", 3, 3, 3, (0.25, 0, 0))
            level.link("hut.prefab.json", (12, 0, 1), turns=1)
            annotate(level, (1, 1, 1))
        level.save()
        yield level
