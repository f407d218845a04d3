"""The ways in which a cache lies on disk, and finding one from a path near it. Nothing here raises or reads a file."""

import os
from enum import Enum
from pathlib import Path

STORE_STEM = "main_file_cache"
FLATCACHE_SUFFIX = ".flatcache"
_ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz")
# Below a server's, a download's or a game client's folder.
_USUAL_ROUTES = ("cache", "data/cache", "oldschool/LIVE", "jagexcache/oldschool/LIVE")


class Layout(Enum):
    DISK_STORE = "disk store"
    LEGACY = "317 store"
    FLAT_FILES = "flat files"
    FLATCACHE = "flatcache"


def layout_of(folder: Path) -> Layout | None:
    if _is_file(folder / f"{STORE_STEM}.dat2"):
        return Layout.DISK_STORE
    if _is_file(folder / f"{STORE_STEM}.dat"):
        return Layout.LEGACY
    if any(number_in(name, ".dat") is not None for name in names_in(folder / "255")):
        return Layout.FLAT_FILES
    if any(number_in(name, FLATCACHE_SUFFIX) is not None for name in names_in(folder)):
        return Layout.FLATCACHE
    return None


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_ARCHIVE_SUFFIXES) and _is_file(path)


def cache_holding(path: Path) -> Path | None:
    """The cache's folder, if `path` is one of its own files."""
    if path.stem == STORE_STEM or path.suffix == FLATCACHE_SUFFIX:
        return None if os.path.isdir(path) else path.parent  # noqa: PTH112 (never raises)
    root = path.parent.parent
    return root if number_in(path.name, ".dat") is not None and layout_of(root) is Layout.FLAT_FILES else None


def caches_under(folder: Path) -> list[Path]:
    """The folder if it is a cache, or the cache in its usual place there, or else all that lie directly in it."""
    for place in (folder, *(folder / route for route in _USUAL_ROUTES)):
        if layout_of(place):
            return [place]
    return [folder / name for name in names_in(folder) if not name.startswith(".") and layout_of(folder / name)]


def number_in(name: str, suffix: str) -> int | None:
    """The 12 of "12.dat"."""
    stem = name.removesuffix(suffix)
    return int(stem) if name.endswith(suffix) and stem.isascii() and stem.isdecimal() and len(stem) < 10 else None


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 (an index has tens of thousands of files)
    except (OSError, ValueError):
        return []


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises in a locked folder)
