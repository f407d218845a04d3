"""Which caches and projects have had regions kept on disk. It is only a hint, but one that needs no cache opened."""

from pathlib import Path

from tilewright.engine.kept_files import KeptFiles, name_for
from tilewright.engine.paths import cache_folder

MOST_WORLDS = 256


class KeptWorlds:
    """Each has a file of one byte."""

    def __init__(self) -> None:
        self._files = KeptFiles(cache_folder() / "worlds", ".kept")

    def __contains__(self, world: Path) -> bool:
        return self._files.read(name_for(str(world)), 1) is not None

    def add(self, world: Path) -> None:
        if world not in self:
            self._files.write(name_for(str(world)), b"1")
            self._files.trim(MOST_WORLDS)
