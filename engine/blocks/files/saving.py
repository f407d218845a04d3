"""Where a map and its tile set are written, and what must not be overwritten."""

import os
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.engine.blocks.files import MAP_SUFFIX, PREFAB_SUFFIX, pending
from tilewright.engine.blocks.files.reading import read_contents
from tilewright.engine.blocks.files.writing import encoded
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import require_unused, require_writable, write_file
from tilewright.engine.paths import read_file
from tilewright.engine.stamps import digest_of
from tilewright.engine.world.saving.copies import Copies
from tilewright.engine.world.saving.saves import note_of

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def _put_back(path: Path, data: bytes) -> None:
    pending.settle(path)
    write_file(path, data)


COPIES = Copies(pending.read_map_file, _put_back)


class MapSaver:
    def __init__(self, world: "BlockWorld") -> None:
        self._world = world
        self.foreign = False  # whether the map's file is in another program's format
        self.warnings: list[str] = []  # about that file
        self.saved = b""  # what that file held, which a merge needs
        self._digests: set[str] = set()  # of what the file may hold without being another program's work
        self._tileset_copies: dict[Path, Path] = {}

    def remember(self, data: bytes, *, foreign: bool = False) -> None:
        """Takes note of what the map's file holds."""
        self.saved, self._digests, self.foreign, self.warnings = data, {digest_of(data)}, foreign, []

    def save(self, overwrite: bool) -> None:
        world = self._world
        if self.foreign:
            suffix = PREFAB_SUFFIX if world.path.name.lower().endswith(PREFAB_SUFFIX) else MAP_SUFFIX
            self._write(path := _new_name(world.path.parent, world.path.name, suffix), overwrite)
            world.path = path
            return
        if not overwrite and world.path.exists() and digest_of(pending.read_map_file(world.path)) not in self._digests:
            raise ChangedOnDiskError(
                f"{world.path} was changed by another program. Save under a new name, or overwrite it."
            )
        self._write(world.path, overwrite)

    def save_as(self, path: Path) -> None:
        if path == self._world.path and not self.foreign:
            self.save(overwrite=False)
            return
        require_unused(path)
        self._write(path, overwrite=False)

    def _write(self, path: Path, overwrite: bool) -> None:
        world, tileset = self._world, self._world.tileset
        require_writable(path)
        pending.settle(path)
        replaced = read_file(path) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)
        if tileset.modified:
            target = tileset.path
            if tileset.foreign:
                target = self._tileset_copies.setdefault(target, _new_name(path.parent, target.name, ".json"))
            elif path.exists():
                pending.write_pending(path, data := encoded(world, path.parent), target, tileset.encoded())
                self._digests.add(digest_of(data))
            try:
                world.watcher.supersede(tileset.save(target, overwrite))
            except TilewrightError:
                pending.settle(path)
                raise
            world._amend_again()
        self._digests.add(digest_of(data := encoded(world, path.parent)))  # a flush can fail after the rename
        write_file(path, data)
        self.remember(data)
        pending.drop_pending(path)
        COPIES.keep(path, replaced, data, note_of(world.history.unsaved_names()))


def save_prefab(stamp: BlockPrefab, path: Path) -> None:
    from tilewright.engine.blocks.world import BlockWorld

    if os.path.lexists(path) and not _is_our_prefab(path):
        require_unused(path)
    with BlockWorld(path, stamp.pieces, stamp.size) as world:
        with world.store.filling():
            world.paste(stamp, (0, 0, 0))
        write_file(path, encoded(world, path.parent))


def _is_our_prefab(path: Path) -> bool:
    try:
        return path.name.lower().endswith(PREFAB_SUFFIX) and read_contents(read_file(path), path).tiles is not None
    except TilewrightError:
        return False


def _new_name(folder: Path, name: str, suffix: str) -> Path:
    stem = name[: -len(suffix)] if name.lower().endswith(suffix) else Path(name).stem
    names = (f"{stem}-tilewright{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
