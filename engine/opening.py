"""Opens whatever kind of world a path holds."""

from pathlib import Path

from tilewright.engine.osrs.world import OsrsWorld


def open_world(path: str | Path, keys: str | Path | None = None) -> OsrsWorld:
    """Opens a cache. `keys` names its key file, if that is not in or beside its folder. Nothing is written."""
    return OsrsWorld(Path(path).absolute(), None if keys is None else Path(keys).absolute())
