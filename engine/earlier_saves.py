"""The earlier saves of whatever kind of world a path holds."""

import os
from pathlib import Path
from typing import Protocol

from tilewright.engine.osrs import layouts
from tilewright.engine.osrs.project import is_project
from tilewright.engine.world.saving.saves import Save


class Keeper(Protocol):
    def saves_of(self, path: Path, /) -> list[Save]:
        """The newest first. Empty if none is recorded."""

    def restore(self, path: Path, number: int | None = None, /) -> None:
        """Gives the files the state that a save left. Without a number, takes back the last save that is in effect."""


def keeper_of(path: Path) -> Keeper:
    if is_project(path):
        from tilewright.engine.osrs.project import saves as project_saves

        return project_saves.COPIES
    if os.path.isfile(path) and not layouts.is_archive(path):  # noqa: PTH113 (never raises)
        from tilewright.engine.blocks.files import saving

        return saving.COPIES
    from tilewright.engine.osrs.cache import Cache, saves

    Cache(path).close()  # which refuses anything else
    return saves
