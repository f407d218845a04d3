"""Where the editor keeps the user's own files. TILEWRIGHT_HOME moves them all."""

import os
from pathlib import Path

from platformdirs import user_documents_path, user_pictures_path

from tilewright.engine.paths import home as home


def maps_folder() -> Path:
    """Where new maps are first offered a place."""
    return home() / "Maps" if os.environ.get("TILEWRIGHT_HOME") else user_documents_path() / "Tilewright"


def caches_folder() -> Path:
    """Where the start screen puts downloads and copies."""
    return home() / "Caches"


def pictures_folder() -> Path:
    return home() / "Pictures" if os.environ.get("TILEWRIGHT_HOME") else user_pictures_path() / "Tilewright"


def plugin_folder() -> Path:
    return home() / "plugins"
