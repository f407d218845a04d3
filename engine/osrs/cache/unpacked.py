"""Opening an archive: it is unpacked once into the user's cache folder, under the hash of its content."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.errors import reason_of
from tilewright.engine.osrs.downloads.progress import Progress, Report
from tilewright.engine.osrs.downloads.staging import publish, staging
from tilewright.engine.osrs.layouts import caches_under, names_in
from tilewright.engine.paths import cache_folder


def is_unpacked(folder: Path) -> bool:
    """Whether the folder is such a copy, in which saved edits would be lost."""
    return folder.resolve().is_relative_to(archives_folder().resolve())


def unpacked_cache(archive: Path, report: Report = lambda _: None) -> Path:
    """The folder of the cache that the archive holds."""
    try:
        with archive.open("rb") as file:
            folder = archives_folder() / hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError as error:
        raise TilewrightError(f"Cannot read {archive}: {reason_of(error)}. Check its permissions.") from error
    if not _is_whole(folder):
        _unpack(archive, folder, report)
    # Archives made by hand often wrap everything in one more folder.
    found = caches_under(folder) or [cache for name in names_in(folder) for cache in caches_under(folder / name)]
    if len(found) != 1:
        shutil.rmtree(folder, ignore_errors=True)
        problem = f"{len(found)} caches. Unpack it and open one" if found else "no cache. Choose a cache's archive"
        raise TilewrightError(f"{archive} holds {problem}.")
    return found[0]


def archives_folder() -> Path:
    return cache_folder() / "archives"


def _unpack(archive: Path, folder: Path, report: Report) -> None:
    from tilewright.engine.osrs.cache.archives import unpack_archive  # slow to import

    shutil.rmtree(folder, ignore_errors=True)
    try:
        with staging(folder) as work:
            unpack_archive(archive, work / "cache", lambda done, total: report(Progress("Unpacking", done / total)))
            publish(work / "cache", folder)
    except TilewrightError:
        if not folder.exists():  # otherwise another Tilewright has just unpacked it
            raise
    with suppress(OSError):  # it would only be unpacked again
        _marker(folder).touch()


def _is_whole(folder: Path) -> bool:
    return _marker(folder).exists()


def _marker(folder: Path) -> Path:
    """Its name counts the other files, so it no longer fits when a disk cleaner has taken some."""
    count = sum(not name.startswith(".unpacked-") for _, _, names in os.walk(folder) for name in names)
    return folder / f".unpacked-{count}"
