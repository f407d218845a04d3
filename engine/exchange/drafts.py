"""Writing several files so that a failure leaves all the earlier ones as they were."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import FileIO
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import patiently, scratch_folder, sync_file


@contextmanager
def drafting(target: Path, *, folder: bool) -> Iterator[Path]:
    """A stand-in for `target`. On success what was written replaces files of the same names; others are left alone."""
    try:
        place = target.resolve()
        if place.exists() and place.is_dir() != folder:
            is_now, wanted = ("file", "folder") if folder else ("folder", "file")
            raise TilewrightError(f"{target} is a {is_now}. Name a {wanted} to write.")
        home = place if folder else place.parent
        # In the nearest folder that exists, so that a failure makes no folders and renaming stays on one drive.
        nearest = next(each for each in (home, *home.parents) if each.exists())
        with scratch_folder(nearest, ".tilewright-", ".tmp") as scratch:
            (new := scratch / "new").mkdir()
            yield new if folder else new / place.name
            _move_in(new, home, scratch)
    except OSError as error:
        raise TilewrightError(
            f"Cannot write {target}: {error.strerror or error}. Choose a writable place with free space."
        ) from error


def _move_in(new: Path, home: Path, scratch: Path) -> None:
    names = sorted(path.relative_to(new) for path in new.rglob("*") if not path.is_dir())
    for name in names:
        if (home / name).is_dir() or ((home / name).exists() and not os.access(home / name, os.W_OK)):
            raise TilewrightError(f"{home / name} is read-only or a folder. Move it, or choose another place.")
        with FileIO(new / name, "r+") as file:
            sync_file(file)
    with ExitStack() as undo:
        for number, name in enumerate(names):
            path, kept = home / name, scratch / str(number)
            for parent in reversed([each for each in path.parents if not each.exists()]):
                parent.mkdir()
                undo.callback(parent.rmdir)
            if existed := path.exists():
                _keep(path, kept)
            patiently((new / name).replace, path)
            undo.callback(partial(patiently, kept.replace, path) if existed else path.unlink)
        undo.pop_all()


def _keep(path: Path, kept: Path) -> None:
    """The file stays under its name until the rename over it, so a kill never leaves a gap."""
    with suppress(OSError):  # some drives have no hard links
        kept.hardlink_to(path)
        return
    shutil.copy2(path, kept)
