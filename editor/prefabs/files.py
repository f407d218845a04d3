"""The folders that hold prefabs, and the changes that the library makes in them."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field

from tilewright.editor.folders import library_folder
from tilewright.editor.naming import file_stem
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.files import PREFAB_SUFFIX
from tilewright.engine.files import require_unused
from tilewright.engine.stamps import Stamp, changed, stamp_of
from tilewright.engine.world.world import World

FOLDER = "prefabs"
MOST_FOLDERS = 500


class Entry(NamedTuple):
    path: Path
    folder: Path
    words: str  # its name and its folders below the root, folded for searching


class Listing(Struct):
    world: Path | None = None  # where the world was
    folders: dict[Path, str] = field(default_factory=dict)  # with their titles
    entries: list[Entry] = field(default_factory=list)
    seen: list[tuple[Path, Stamp]] = field(default_factory=list)

    @property
    def outdated(self) -> bool:
        return bool(changed(self.seen))

    def search(self, text: str, folder: Path | None) -> list[Path]:
        """Those in a folder or below it, or anywhere, that have every word."""
        words, inside = text.casefold().split(), {each for each in self.folders if each.is_relative_to(folder or each)}
        return [
            each.path for each in self.entries if each.folder in inside and all(word in each.words for word in words)
        ]


def prefab_name(path: Path) -> str:
    return path.name[: -len(PREFAB_SUFFIX)] if is_prefab(path.name) else path.name


def is_prefab(name: str) -> bool:
    return name.lower().endswith(PREFAB_SUFFIX) and not name.startswith("._")  # macOS leaves those on other drives


def user_folder(world: World) -> Path:
    return library_folder() / world.kind


def world_folder(world: World) -> Path:
    """A prefab that is open in a tab shares the folder that it lies in."""
    above = world.path.parents if is_prefab(world.path.name) else [world.path.parent]
    return next((folder for folder in above if folder.name == FOLDER), world.path.parent / FOLDER)


def list_prefabs(world: World) -> Listing:
    """By name. Hidden folders and links to folders are passed over."""
    listing = Listing(world.path)
    for root, title in ((world_folder(world), "This world"), (user_folder(world), "My library")):
        if root not in listing.folders:
            _add_folder(listing, root, title, "")
    listing.entries = [entry for entry in listing.entries if entry.path != world.path]
    listing.entries.sort(key=lambda entry: entry.words)
    return listing


def _add_folder(listing: Listing, folder: Path, title: str, words: str) -> None:
    listing.folders[folder] = title
    listing.seen.append((folder, stamp_of(folder)))
    _, folders, names = next(os.walk(folder), ("", [], []))
    for name in filter(is_prefab, names):
        listing.entries.append(Entry(folder / name, folder, f"{name[: -len(PREFAB_SUFFIX)]} {words}".casefold()))
    for name in sorted(folders, key=str.casefold):
        inner = folder / name
        passed_over = name.startswith(".") or os.path.islink(inner) or inner in listing.folders  # noqa: PTH114 (cannot raise)
        if not passed_over and len(listing.folders) < MOST_FOLDERS:
            _add_folder(listing, inner, f"{title} / {name}", f"{words} {name}")


def prefab_path(folder: Path, typed: str) -> Path:
    return folder / f"{file_stem(typed, PREFAB_SUFFIX)}{PREFAB_SUFFIX}"


def make_folder(parent: Path, typed: str) -> Path:
    if (name := file_stem(typed, "").rstrip(". ")).startswith(".") or not name:
        raise TilewrightError("A folder whose name starts with a dot is hidden. Give another name.")
    require_unused(folder := parent / name)
    with changing(folder):
        folder.mkdir(parents=True)
    return folder


def require_free(target: Path, source: Path) -> None:
    """Where names ignore case, a file may still take another spelling of its own."""
    if stamp_of(target) != stamp_of(source):
        require_unused(target)


def rename(source: Path, target: Path) -> None:
    require_free(target, source)
    with changing(source):
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.parent == target.parent:
            source.rename(target)
        else:
            shutil.move(source, target)


@contextmanager
def changing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TilewrightError(f"Cannot change {path}: {error.strerror}. Check that it is writable.") from error
