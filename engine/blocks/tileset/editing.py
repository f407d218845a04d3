"""Changes to the contents of a tile set, each checked as a file would be."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from tilewright.engine.blocks.grid import MOST_TILES
from tilewright.engine.blocks.tileset.checking import check_definition, checked
from tilewright.engine.blocks.tileset.contents import Contents
from tilewright.engine.blocks.tileset.identity import id_of, subject
from tilewright.engine.blocks.tileset.schema import Definition
from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import unused_name

_KEYS = dict(zip(Definition.__struct_fields__, Definition.__struct_encode_fields__, strict=True))


def changed_tiles(contents: Contents, names: Collection[str], changes: Mapping[str, Any]) -> Contents:
    keys = {_KEYS.get(key, key): msgspec.to_builtins(value) for key, value in changes.items()}
    if keys.keys() & {"name", "id"}:
        raise TilewrightError("A tile's name is not changed with its properties. Rename it, so that maps can follow.")
    if "light" in keys:
        keys.setdefault("lightSuggested", False)
    if "footprint" in keys and not isinstance(keys["footprint"], dict):
        keys.setdefault("root", None)
    tiles = [
        _valid(msgspec.to_builtins(tile) | keys, contents) if tile.name in names else tile for tile in contents.tiles
    ]
    return _with(contents, tiles, names)


def added(contents: Contents, new: Iterable[Definition | Mapping[str, Any]], place: int | None) -> Contents:
    """A name that is taken gets a number."""
    names, ids = {tile.name for tile in contents.tiles}, set(map(id_of, contents.tiles))
    tiles = []
    for each in new:
        tile = _valid(msgspec.to_builtins(each), contents)
        name = unused_name(tile.name or subject(tile), names)
        identity = unused_name(name, ids)
        tiles.append(replace(tile, name=name, id="" if identity == name else identity))
        names.add(name)
        ids.add(identity)
    if len(names) > MOST_TILES:
        raise TilewrightError(f"A tile set holds at most {MOST_TILES:,} tiles. Remove some first.")
    place = len(contents.tiles) if place is None else place
    return _with(contents, [*contents.tiles[:place], *tiles, *contents.tiles[place:]], ())


def removed(contents: Contents, names: Collection[str]) -> Contents:
    tiles = [tile for tile in contents.tiles if tile.name not in names]
    emptied = {tile.kit for tile in contents.tiles} - {tile.kit for tile in tiles}
    kits = {name: kit for name, kit in contents.kits.items() if name not in emptied}
    return dataclasses.replace(_with(contents, tiles, names), kits=kits)


def moved(contents: Contents, names: Collection[str], place: int) -> Contents:
    chosen = [tile for tile in contents.tiles if tile.name in names]
    rest = [tile for tile in contents.tiles if tile.name not in names]
    return _with(contents, [*rest[: max(place, 0)], *chosen, *rest[max(place, 0) :]], ())


def renamed(contents: Contents, tile: Definition, name: str) -> Contents:
    name = name.strip()
    if not name:
        raise TilewrightError(f'The tile "{tile.name}" cannot have an empty name. Type one.')
    if any(each.name == name for each in contents.tiles if each is not tile):
        raise TilewrightError(f'There is already a tile named "{name}". Choose another name.')
    new = _valid(msgspec.to_builtins(replace(tile, name=name, id="" if id_of(tile) == name else id_of(tile))), contents)
    return _with(contents, [new if each is tile else each for each in contents.tiles], [tile.name])


def _valid(keys: Any, contents: Contents) -> Definition:
    where = f"Tile {str(keys['name'])[:60]!r}" if isinstance(keys, dict) and keys.get("name") else "The new tile"
    tile = checked(keys, Definition, where)
    check_definition(tile, contents.kits, where)
    return tile


def _with(contents: Contents, tiles: list[Definition], pinned: Collection[str]) -> Contents:
    """An edited tile keeps its name from then on, even one that was made up from what it used to be."""
    return dataclasses.replace(contents, tiles=tuple(tiles), unnamed=contents.unnamed.difference(pinned))
