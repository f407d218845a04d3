"""The files that maps name, and the names that they give them."""

import os
from pathlib import Path, PureWindowsPath

from tilewright.engine.errors import TilewrightError
from tilewright.engine.paths import absolute, find_file, relative


def find_given(name: str | Path, folder: Path) -> Path:
    """A file that a script names: beside the map, or else in the working folder."""
    if not isinstance(name, str | os.PathLike):
        raise TilewrightError(f"Give the path of a file, not {name!r:.40}.")
    for path in (folder / name, Path(name)):
        if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            return _tidy(path)
    return _tidy(find_file(str(name), folder))


def find_named(name: str, folder: Path) -> Path:
    """A file that a map names, or where it should be."""
    try:
        return _tidy(find_file(name, folder))
    except TilewrightError:
        written = PureWindowsPath(name.replace("\0", "")[:1000])
        # Only the name of a file on a network share is kept, since watching it there would contact the host.
        return absolute(folder / (written.name if written.drive.startswith("\\\\") else written.as_posix()))


def name_for(path: Path, folder: Path) -> str:
    """As the user laid the folders out, unless symbolic links would make that lead elsewhere."""
    physical = relative(path, folder)
    if path.anchor != folder.anchor:
        return physical
    plain = Path(os.path.relpath(path, folder)).as_posix()
    return plain if os.path.realpath(folder / plain) == os.path.realpath(path) else physical


def _tidy(path: Path) -> Path:
    plain = absolute(path)
    return plain if os.path.realpath(plain) == os.path.realpath(path) else path.resolve()
