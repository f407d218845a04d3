"""Finding and reading the files that other files name."""

import difflib
import os
import stat
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from tilewright.engine.errors import TilewrightError

MOST_FILE_BYTES = 512 << 20
# How far above a file its game's asset root may lie. Further up, a match is more likely to be chance.
MOST_LEVELS_UP = 4
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".dds", ".tga")
_LONGEST_NAME = 4096
_KINDS = {
    "image": IMAGE_SUFFIXES,
    "model": (".glb", ".gltf", ".obj", ".fbx", ".g3db", ".g3dj", ".vox"),
}
# In JSON, the path "models\tree.obj" arrives with a tab in it.
_UNESCAPED = str.maketrans({"\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def home() -> Path:
    """The user's own folder. TILEWRIGHT_HOME moves it."""
    from platformdirs import user_data_path

    return Path(os.environ.get("TILEWRIGHT_HOME") or user_data_path("Tilewright", appauthor=False))


def cache_folder() -> Path:
    """For what can be made again, and so is safe to delete. TILEWRIGHT_HOME moves it."""
    from platformdirs import user_cache_path

    home = os.environ.get("TILEWRIGHT_HOME")
    return (Path(home) / "cache" if home else user_cache_path("Tilewright", appauthor=False)).absolute()


def absolute(path: Path) -> Path:
    """Links are not followed, so that paths stay as the user laid them out."""
    return Path(os.path.normpath(path.absolute()))


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        return path.as_posix()


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def read_file(path: Path) -> bytes:
    """The bytes of a model, map or image. Pipes and devices are refused, since they may never end."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise TilewrightError(f"{path} is not a file. Choose a file, not a folder or a device.")
        if status.st_size > MOST_FILE_BYTES:
            raise TilewrightError(f"{path} is over the limit of {MOST_FILE_BYTES >> 20} MiB. Split it into parts.")
        return path.read_bytes()
    except OSError as error:
        raise TilewrightError(f"Cannot read {path}: {error.strerror}. Check its path and permissions.") from error


def find_file(name: str, beside: Path) -> Path:
    """What `name` means in a file that lies in the folder `beside`. `beside` may also be that file."""
    folder = beside.parent if beside.is_file() else beside
    name = name.rstrip().translate(_UNESCAPED).lstrip()
    written = PureWindowsPath(name)
    parts = written.parts[1:] if written.anchor else written.parts
    if not parts or "\0" in name or len(name) > _LONGEST_NAME:
        raise TilewrightError(f"{name[:80]!r} is not the name of a file. Give a path relative to {folder}.")
    # Merely looking at a network share would contact the host that the file names.
    if not written.drive.startswith("\\\\") and _exists(literal := folder / name.replace("\\", "/")):
        return literal
    strays: list[Path] = []
    for start, route in _routes(folder, parts):
        reached, steps = _follow(start, route)
        if steps == len(route):
            return reached
        if start == folder:
            strays += [reached / near for near in _near_misses(route[steps], reached)]
    hint = f"Did you mean {strays[0]}?" if strays else "Put it there, or correct the path."
    shown = name if len(name) <= 200 else f"{name[:80]}...{name[-80:]}"
    raise TilewrightError(f'Cannot find "{shown}" in or above {folder}. {hint}')


def _routes(folder: Path, parts: Sequence[str]) -> Iterator[tuple[Path, Sequence[str]]]:
    """Where to start and which names to follow, likeliest first."""
    roots = folder.resolve().parents[:MOST_LEVELS_UP]
    yield folder, parts
    if len(parts) > 1:
        yield from ((root, parts) for root in roots)
    yield from ((folder, parts[first:]) for first in range(1, len(parts)))
    # Kits keep their textures in a folder next to the folder of each format.
    if len(parts) > 2:
        yield from ((root, parts[-2:]) for root in roots[:1])
    if len(parts) == 1:
        yield from ((root, parts) for root in roots)


def _follow(place: Path, route: Sequence[str]) -> tuple[Path, int]:
    """How far a route leads when letter case and Unicode form are ignored: the place, and the steps taken."""
    for steps, part in enumerate(route):
        if _exists(place / part):
            place /= part
            continue
        matches = [entry for entry in _entries(place) if _folded(entry) == _folded(part)]
        matches = [entry for entry in matches if _composed(entry) == _composed(part)] or matches
        if not matches:
            return place, steps
        if len(matches) > 1:
            raise TilewrightError(
                f'"{part}" could be {" or ".join(sorted(matches))} in {place}. Write its letter case exactly.'
            )
        place /= matches[0]
    return place, len(route)


def _near_misses(part: str, folder: Path) -> list[str]:
    """Names of the same kind: a missing `wall.png` is no slip for `wall.obj`."""
    entries = {_folded(entry): entry for entry in _entries(folder) if _kind(entry) == _kind(part)}
    return [entries[near] for near in difflib.get_close_matches(_folded(part), entries, n=1, cutoff=0.7)]


def _kind(name: str) -> str:
    suffix = PureWindowsPath(name).suffix.lower()
    return next((kind for kind, suffixes in _KINDS.items() if suffix in suffixes), suffix)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _entries(folder: Path) -> list[str]:
    try:
        return [entry.name for entry in folder.iterdir()]
    except OSError:
        return []


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    return _composed(name).casefold()
