"""Where the editor keeps the user's own files. TILEWRIGHT_HOME moves them all."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("TILEWRIGHT_HOME") or user_data_path("Tilewright", appauthor=False))


def plugin_folder() -> Path:
    return home() / "plugins"
