"""Opens whatever kind of world a path holds."""

import os
from pathlib import Path

from tilewright.engine.osrs.world import OsrsWorld

CACHE_FILES = "main_file_cache"


def world_path(path: Path) -> Path:
    """Any of a cache's own files stands for its folder."""
    return (path.parent if path.stem == CACHE_FILES else path).absolute()


def is_world(path: Path) -> bool:
    """A quick look, for lists of files."""
    return os.path.isfile(path / f"{CACHE_FILES}.dat2")  # noqa: PTH113 (Path.is_file raises in a locked folder)


def open_world(path: str | Path, keys: str | Path | None = None) -> OsrsWorld:
    """Opens a cache. `keys` names its key file, if that is not in or beside its folder. Nothing is written."""
    return OsrsWorld(world_path(Path(path)), None if keys is None else Path(keys).absolute())
