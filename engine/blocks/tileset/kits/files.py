"""Chooses the files of a dropped folder, and copies them beside a map."""

import filecmp
import itertools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from tilewright.engine.blocks.tileset.atlas import in_natural_order
from tilewright.engine.blocks.tileset.identity import file_stem
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.models import MODEL_SUFFIXES
from tilewright.engine.paths import is_image, read_file

MOST_ENTRIES = 20_000
_GENERIC_FOLDERS = {"models", "assets", "meshes", *(suffix[1:] for suffix in MODEL_SUFFIXES)}


def kit_name(folder: Path) -> str:
    """That of the folder, or of the nearest one above it that is not called `glb`, `FBX format` or the like."""
    names = (each.name for each in (folder, *folder.parents))
    name = next((each for each in names if each.lower().removesuffix(" format") not in _GENERIC_FOLDERS), "")
    return "".join(filter(str.isprintable, name))[:180] or "kit"


def files_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise TilewrightError(f"{folder} is not a folder. Choose the folder that holds the kit's models.")
    found, entries = [], 0
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(parent, name) for name in files if not name.startswith(".")]
        if (entries := entries + len(folders) + len(files)) > MOST_ENTRIES:
            raise TilewrightError(f"{folder} holds over {MOST_ENTRIES:,} files. Choose the folder of one kit.")
    return in_natural_order(found)


def one_format(files: Sequence[Path]) -> list[Path]:
    """The models in the best format that has nearly all pieces, and in any that holds other pieces altogether."""
    formats = [[path for path in files if path.suffix.lower() == suffix] for suffix in MODEL_SUFFIXES]
    most = max(map(len, formats))
    chosen: list[Path] = []
    for paths in sorted(formats, key=lambda paths: len(paths) < 0.75 * most):
        taken = {file_stem(path.name).casefold() for path in chosen}
        new = [path for path in paths if file_stem(path.name).casefold() not in taken]
        if len(new) > len(paths) / 2:
            chosen += new
    return in_natural_order(chosen)


def copied(needs: Mapping[Path, Sequence[Path]], folder: Path) -> dict[Path, Path]:
    """Where each key is once it and the files that it needs are in `folder`.

    If that would replace a different file, a numbered folder beside it is used instead.
    """
    if all(path.is_relative_to(folder) for path in needs):
        return {path: path for path in needs}
    places = _layout(needs)
    for number in itertools.count(1):
        target = folder if number == 1 else folder.with_name(f"{folder.name} {number}")
        if not target.is_file() and all(_is_free(target / place, source) for place, source in places.items()):
            break
    try:
        for place, source in places.items():
            if not (target / place).exists():
                (target / place).parent.mkdir(parents=True, exist_ok=True)
                replace_file(target / place, read_file(source))
    except OSError as error:
        raise TilewrightError(f"Cannot copy into {target}: {error.strerror}. Choose another place.") from error
    return {source: target / place for place, source in places.items() if source in needs}


def _layout(needs: Mapping[Path, Sequence[Path]]) -> dict[Path, Path]:
    """The source of each relative path. Files keep their places among each other, and far ones go beside their user."""
    home = Path(os.path.commonpath([path.parent for path in needs]))
    near = home.parents[1] if len(home.parents) > 2 else home
    places = {path: path for path in needs}
    for path, files in needs.items():
        for file in files:
            if file.is_file() and (is_image(file.name) or file.suffix.lower() in (".mtl", ".bin")):
                file = Path(os.path.normpath(file))
                places.setdefault(file if file.is_relative_to(near) else path.parent / file.name, file)
    root = os.path.commonpath([place.parent for place in places])
    return {place.relative_to(root): source for place, source in places.items()}


def _is_free(target: Path, source: Path) -> bool:
    return not os.path.lexists(target) or (target.is_file() and filecmp.cmp(target, source, shallow=False))
