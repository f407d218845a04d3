"""Opening and creating maps, and reading the prefabs that they link."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.engine.blocks.files.filling import filled_world
from tilewright.engine.blocks.files.finding import find_given, find_named
from tilewright.engine.blocks.files.pending import read_map_file
from tilewright.engine.blocks.files.reading import read_contents
from tilewright.engine.blocks.files.schema import Contents
from tilewright.engine.blocks.grid import LightSettings, check_shape
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.prefabs.links import Link
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.prefabs.sources import Source
from tilewright.engine.blocks.tileset import TileSet, empty_tileset, load_tileset
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import require_unused
from tilewright.engine.stamps import Stamp, changed, stamp_of
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.prefab import MOST_PREFAB_CELLS

MOST_NESTING = 32
MOST_LINKED_CELLS = 1 << 29
MOST_LINKED_OBJECTS = 1 << 20
USUAL_TILESET = "tiles.json"


def create_map(path: Path, tileset: str | Path | None, size: Index, chunk: Index, light: LightSettings) -> BlockWorld:
    check_shape(size, chunk)
    require_unused(path)
    if tileset is None:
        from tilewright.engine.blocks.demo import write_starter_tileset

        tileset = write_starter_tileset(path.parent)
    world = BlockWorld(path, Pieces(load_tileset(find_given(tileset, path.parent))), size, chunk, light)
    world.save()
    return world


def open_map(path: Path, data: bytes = b"") -> BlockWorld:
    """With `data`, as if the file held that."""
    contents = read_contents(data := data or read_map_file(path), path)
    reader = _PrefabReader()
    reader.survey_links(path, contents, ())
    file = find_named(contents.tileset or USUAL_TILESET, path.parent)
    tileset = load_tileset(file) if os.path.lexists(file) else empty_tileset(file)
    world = reader.world(path, contents, tileset)
    world.saver.remember(data, foreign=contents.tiles is None)
    world.saver.warnings = [f"{path}: {warning}" for warning in contents.warnings]
    return world


def read_source(path: Path, world: BlockWorld) -> Source:
    """A prefab for a map to link. Its tiles are those of the map's tile set that have their names."""
    reader = _PrefabReader()
    try:
        reader.survey(path, (world.path,))
    except TilewrightError as error:
        return Source(path, frozenset(reader.stamps.items()), problem=str(error))
    return reader.source(path, world.tileset)


def rewrite_prefab(link: Link, contents: BlockPrefab) -> None:
    """It is edited as a map, so its own links and settings stay."""
    if link.source is None:
        raise TilewrightError(f"{link.path} is not loaded, so it is kept as it is. Mend that first.")
    if changed(link.source.seen):
        raise ChangedOnDiskError(f"{link.path} was changed by another program. Reload it first.")
    with open_map(link.path) as prefab:
        if prefab.saver.foreign:
            raise TilewrightError(f"{link.path} is not in Tilewright's own format. Save a new prefab, and link that.")
        with prefab.edit("Write back"):
            prefab.paste(contents, (0, 0, 0))
        prefab.save()


class _Survey(NamedTuple):
    cells: int = 0
    objects: int = 0  # at most
    depth: int = 0


class _PrefabReader:
    """Reads each file once. All are surveyed before any is built, so a tangle is refused before memory is spent."""

    def __init__(self) -> None:
        self.stamps: dict[Path, Stamp] = {}
        self._contents: dict[Path, Contents | str] = {}
        self._linked: dict[Path, list[Path]] = {}
        self._surveys: dict[Path, _Survey] = {}
        self._sources: dict[Path, Source] = {}
        self._cells = self._objects = 0

    def survey(self, path: Path, above: Sequence[Path]) -> _Survey:
        if os.path.realpath(path) in map(os.path.realpath, above):
            chain = " > ".join(each.name for each in (*above, path))
            raise TilewrightError(f"{path} would hold itself: {chain}. Remove one of those links.")
        if path not in self._surveys and len(above) <= MOST_NESTING:
            self.stamps[path] = stamp_of(path)
            contents = self._contents[path] = _prefab_contents(path)
            self._surveys[path] = _Survey() if isinstance(contents, str) else self.survey_links(path, contents, above)
        if len(above) + self._surveys.get(path, _Survey()).depth > MOST_NESTING:
            raise TilewrightError(f"{above[0]} nests prefabs over {MOST_NESTING} deep. Unlink some of them.")
        return self._surveys[path]

    def survey_links(self, path: Path, contents: Contents, above: Sequence[Path]) -> _Survey:
        files = {name: find_named(name, path.parent) for name in dict.fromkeys(link.prefab for link in contents.links)}
        surveys = {name: self.survey(file, (*above, path)) for name, file in files.items()}
        self._linked[path] = [files[link.prefab] for link in contents.links]
        parts = [surveys[link.prefab] for link in contents.links]
        objects = sum(part.objects for part in parts)
        self._cells += sum(part.cells for part in parts)
        self._objects += objects
        if self._cells > MOST_LINKED_CELLS or self._objects > MOST_LINKED_OBJECTS:
            raise TilewrightError(
                f"The prefabs in {(*above, path)[0]} come to over {MOST_LINKED_CELLS:,} cells "
                f"or {MOST_LINKED_OBJECTS:,} objects. Link fewer."
            )
        depth = max((part.depth + 1 for part in parts), default=0)
        return _Survey(Box.of_shape(contents.size).volume, objects + len(contents.objects), depth)

    def world(self, path: Path, contents: Contents, tileset: TileSet) -> BlockWorld:
        return filled_world(path, contents, tileset, [self.source(file, tileset) for file in self._linked[path]])

    def source(self, path: Path, tileset: TileSet) -> Source:
        if path not in self._sources:
            contents, seen = self._contents[path], frozenset([(path, self.stamps[path])])
            if isinstance(contents, str):
                self._sources[path] = Source(path, seen, problem=contents)
            else:
                with self.world(path, contents, tileset) as world:
                    seen = seen.union(*(source.seen for source in world.watcher.sources.values()))
                    warnings = tuple(dict.fromkeys(world.watcher.warnings()))
                    self._sources[path] = Source(path, seen, world.copy(world.bounds), warnings=warnings)
        return self._sources[path]


def _prefab_contents(path: Path) -> Contents | str:
    """Or else what is wrong with the file."""
    try:
        contents = read_contents(read_map_file(path), path)
    except TilewrightError as error:
        return str(error)
    if Box.of_shape(contents.size).volume > MOST_PREFAB_CELLS:
        return f"{path} has over {MOST_PREFAB_CELLS:,} cells, too many for a prefab. Split it."
    return contents
