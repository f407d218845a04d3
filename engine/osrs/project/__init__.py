"""Projects: folders of text that hold only how a world differs from a base cache. Nothing here reads a file."""

import os
from pathlib import Path

from tilewright.engine.errors import TilewrightError

MANIFEST = "tilewright-project.json"
FORMAT, VERSION = "tilewright-project", 1


class BaseMovedError(TilewrightError):
    def __init__(self, project: Path, base: str) -> None:
        super().__init__(
            f"The base cache of {project} is no longer at {base}. Where is it now? "
            f'Say so with: tilewright project "{project}" --base CACHE'
        )
        self.project, self.base = project, base


def is_project(folder: Path) -> bool:
    """Its first save may have been cut off before the manifest was in place."""
    return any(os.path.isfile(folder / name) for name in (MANIFEST, ".tilewright/unfinished-save.json"))  # noqa: PTH113
