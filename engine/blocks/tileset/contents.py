"""What a tile set file holds, and reading any of its forms."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tilewright.engine.blocks.grid import MOST_TILES
from tilewright.engine.blocks.tileset.checking import check_definition, checked
from tilewright.engine.blocks.tileset.identity import file_stem, subject
from tilewright.engine.blocks.tileset.library import Reader
from tilewright.engine.blocks.tileset.rebasing import rebased_tile
from tilewright.engine.blocks.tileset.schema import VERSION, Atlas, Definition, Kit, MappedMaterial, TileSetFile
from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import read_json
from tilewright.engine.names import unused_name


@dataclass(frozen=True)
class Contents:
    """Every tile has a name, and every path is relative to the tile set's folder."""

    tiles: tuple[Definition, ...] = ()
    kits: dict[str, Kit] = field(default_factory=dict)
    atlas: str | Atlas | None = None
    materials: tuple[MappedMaterial, ...] = ()
    schema: str | None = None
    unnamed: frozenset[str] = field(default=frozenset(), compare=False)  # Those whose names we made up.


def read_contents(path: Path, reader: Reader) -> tuple[Contents, bool]:
    """Also whether the file is foreign: one without our version."""
    reader.watch(path)
    data = read_json(path)
    if not isinstance(data, dict):
        raise TilewrightError(f'{path} is not a tile set. Write it as {{"tiles": [...]}}.')
    if isinstance(version := data.get("version"), int | float) and version > VERSION:
        raise TilewrightError(f"{path} is a tile set of version {version}, newer than {VERSION}. Update Tilewright.")
    entries = data.get("tiles")
    head = checked({**data, "tiles": []} if isinstance(entries, list) else data, TileSetFile, str(path))
    if len(data["tiles"]) > MOST_TILES:
        raise TilewrightError(f"{path} has over {MOST_TILES:,} tiles. Split it into several tile sets.")
    tiles = [_read_tile(entry, number, head, path, reader) for number, entry in enumerate(data["tiles"], 1)]
    named, unnamed = _named(tiles, path, reader)
    return Contents(named, head.kits, head.texture_atlas, head.materials, head.schema, unnamed), head.version is None


def _read_tile(entry: Any, number: int, head: TileSetFile, path: Path, reader: Reader) -> Definition:
    entry = {"tilemesh": entry} if isinstance(entry, str) else entry
    label = entry.get("name") if isinstance(entry, dict) else None
    where = f"{path}, tile {number}" + (f' ("{label[:60]}")' if isinstance(label, str) else "")
    tile = checked(entry, Definition, where)
    if tile.tilemesh:
        name = file_stem(tile.tilemesh)
        try:
            file = reader.find(tile.tilemesh, path.parent)
        except TilewrightError as error:
            reader.warnings.append(f"{where}: {error}")
        else:
            reader.watch(file)
            where = f"{file} (tile {number} of {path.name})"
            inner = checked(read_json(file), Definition, where)
            if inner.tilemesh:
                raise TilewrightError(f'{where}, key "tilemesh": one such file cannot name another. Remove the key.')
            if file.parent != path.parent:
                inner = rebased_tile(inner, file.parent, path.parent)
            fields = zip(Definition.__struct_fields__, Definition.__struct_encode_fields__, strict=True)
            tile = replace(inner, **{each: getattr(tile, each) for each, key in fields if key in entry})
            tile = replace(tile, tilemesh=None)
        tile = replace(tile, name=tile.name or name)
    elif tile.textures and head.version is None and head.texture_atlas is None:
        # The blog's version ignores "faces" beside "textures".
        tile = replace(tile, faces=("ALL",))
    check_definition(tile, head.kits, where)
    return replace(tile, texture_atlas=None) if tile.texture_atlas == head.texture_atlas else tile


def _named(tiles: list[Definition], path: Path, reader: Reader) -> tuple[tuple[Definition, ...], frozenset[str]]:
    uses = Counter(tile.name for tile in tiles if tile.name)
    given = {name for name, count in uses.items() if count == 1}
    reader.warnings += [
        f'{path}: {count} tiles are named "{name}", so they are numbered. Give each its own name.'
        for name, count in uses.items()
        if count > 1
    ]
    taken, named, numbered = set(given), [], Counter[str]()
    for tile in tiles:
        if tile.name not in given:
            wanted = tile.name or subject(tile)
            numbered[wanted] += 1
            name = wanted if numbered[wanted] == 1 else f"{wanted[:190]} {numbered[wanted]}"
            tile = replace(tile, name=unused_name(name, taken))
            taken.add(tile.name)
        named.append(tile)
    return tuple(named), frozenset(taken - given)
