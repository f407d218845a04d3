"""Starts workers for a cache whose regions have to be built, while this process is still busy opening it.

It imports next to nothing, since it has to come before the rest.
"""

from pathlib import Path

from tilewright.engine.opening import world_path
from tilewright.engine.osrs.kept_worlds import KeptWorlds
from tilewright.engine.osrs.layouts import is_archive, layout_of
from tilewright.engine.osrs.project import is_project
from tilewright.engine.workers import start_spares


def head_start(path: Path) -> None:
    """Not for one that has had regions kept on disk: it may need no worker, and opens sooner without."""
    if _has_regions(place := world_path(path)) and place not in KeptWorlds():
        start_spares("tilewright.engine.osrs.scene.jobs")


def head_start_for_export(path: Path) -> None:
    if _has_regions(world_path(path)):
        start_spares("tilewright.engine.osrs.export.describing", urgent=True)


def _has_regions(place: Path) -> bool:
    return bool(layout_of(place)) or is_archive(place) or is_project(place)
