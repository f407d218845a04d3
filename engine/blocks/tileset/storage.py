"""A tile set's file: what it held when it was last read or written, and the rules for writing it."""

import itertools
from dataclasses import dataclass, field, replace
from pathlib import Path

from tilewright.engine.blocks.tileset.atlas import Sheet
from tilewright.engine.blocks.tileset.contents import Contents, read_contents
from tilewright.engine.blocks.tileset.library import Library, Reader
from tilewright.engine.blocks.tileset.schema import textures_by_side
from tilewright.engine.blocks.tileset.writing import encoded
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import replace_file, require_writable
from tilewright.engine.paths import is_image
from tilewright.engine.stamps import Seen, Stamp, stamp_of

_SERIALS = itertools.count()


@dataclass(frozen=True)
class Stored:
    path: Path
    contents: Contents
    stamp: Stamp  # Of the file when it held these contents.
    seen: Seen
    foreign: bool = False
    warnings: tuple[str, ...] = ()
    serial: int = field(default_factory=lambda: next(_SERIALS))


class Storage:
    """Shared by every version of a tile set, so that one brought back by undo knows of the saves made since."""

    def __init__(self) -> None:
        self.library = Library()
        self._written: dict[Path, Stored] = {}

    def latest(self, known: Stored) -> Stored:
        return max(known, self._written.get(known.path, known), key=lambda each: each.serial)

    def read(self, path: Path, before: Stored | None = None) -> Stored:
        """Given what was read `before`, a file that is now broken or gone is only warned of."""
        reader, stamp = Reader(self.library), stamp_of(path)
        try:
            contents, foreign = read_contents(path, reader)
        except TilewrightError as error:
            if before is None:
                raise
            return replace(before, seen=frozenset(reader.seen), warnings=(str(error),), serial=next(_SERIALS))
        return Stored(path, contents, stamp, frozenset(reader.seen), foreign, tuple(reader.warnings))

    def write(self, path: Path, contents: Contents, known: Stored, overwrite: bool) -> Stored:
        ours = known if path == known.path else self._written.get(path)
        stamp = stamp_of(path)
        if stamp and not overwrite:
            if ours is None:
                raise ChangedOnDiskError(f"{path} already exists. Choose another name, or overwrite it.")
            if ours.foreign:
                raise TilewrightError(f"{path} is not in Tilewright's own format, so it is kept. Choose a new name.")
            if stamp != ours.stamp:
                raise ChangedOnDiskError(f"{path} was changed by another program. Reload it, or overwrite it.")
        require_writable(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path.resolve(), encoded(contents))
        except OSError as error:
            if stamp_of(path) == stamp:  # or else it is in place, and only the flush of its folder failed
                raise TilewrightError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
        stamp = stamp_of(path)
        self._written[path] = Stored(path, contents, stamp, frozenset([(path, stamp)]))
        return self._written[path]

    def atlas_warnings(self, path: Path, contents: Contents) -> list[str]:
        if contents.atlas is not None:
            try:
                Sheet(contents.atlas, path.parent, Reader(self.library)).count()
            except TilewrightError as error:
                return [f'{path}, key "textureAtlas": {error}']
            return []
        cubes = (tile for tile in contents.tiles if tile.cube and not tile.texture_atlas)
        textures = (each for tile in cubes for each in textures_by_side(tile))
        wanted = [*textures, *(material.tile or 1 for material in contents.materials)]
        if any(not is_image(each) if isinstance(each, str) else (each or 0) > 0 for each in wanted):
            return [f'{path} names no atlas, so its textures are left plain. Add the key "textureAtlas".']
        return []
