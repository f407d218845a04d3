"""Where the editor keeps the user's own files. TILEWRIGHT_HOME moves them all."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_documents_path, user_pictures_path

from tilewright.engine.paths import home as home


def maps_folder() -> Path:
    """Where new maps are first offered a place."""
    return home() / "Maps" if os.environ.get("TILEWRIGHT_HOME") else user_documents_path() / "Tilewright"


def folder_beside(world: Path) -> Path:
    """Where a file dialog starts. Demos and downloads lie in a hidden folder, which is no place to keep work."""
    maps = maps_folder()
    if world.is_relative_to(home()) and not any(map(world.is_relative_to, (maps, library_folder()))):
        with suppress(OSError):
            maps.mkdir(parents=True, exist_ok=True)
            return maps
    return world.parent


def library_folder() -> Path:
    return home().absolute() / "Library"


def caches_folder() -> Path:
    """Where the start screen puts downloads and copies."""
    return home() / "Caches"


def pictures_folder() -> Path:
    return home() / "Pictures" if os.environ.get("TILEWRIGHT_HOME") else user_pictures_path() / "Tilewright"


def plugin_folder() -> Path:
    return home() / "plugins"
