"""Tells the formats apart, and checks a file before anything is built from it."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.files import MAP_SUFFIX, gdx
from tilewright.engine.blocks.files.complaints import reworded
from tilewright.engine.blocks.files.runs import runs_from
from tilewright.engine.blocks.files.schema import FORMAT, VERSION, Contents, Head, MapFile, ObjectEntry, TileEntry
from tilewright.engine.blocks.grid import (
    FILLS,
    MOST_TILES,
    OBJECT,
    ROTATIONS,
    TILES,
    WHITE,
    check_flag,
    check_shape,
)
from tilewright.engine.blocks.objects import with_offsets
from tilewright.engine.blocks.pieces import ONE_CELL, KnownTile
from tilewright.engine.ecs.attachment_file import attachments_from
from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import parse_json
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.file import markers_from
from tilewright.engine.world.merging.conflicts import conflicts_from


def read_contents(data: bytes, path: Path) -> Contents:
    head, tree = None, None
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        head = msgspec.json.decode(data, type=Head)
    if head is None or head.format != FORMAT:
        tree = parse_json(data, str(path))
    try:
        if head and tree is None:
            _check_head(head)
            return _ours(msgspec.json.decode(data, type=MapFile))
        return _from_tree(tree)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise TilewrightError(f"{path}: {reworded(str(error))}") from error
    except TilewrightError as error:
        raise TilewrightError(f"{path}: {error}") from error


def _from_tree(tree: Any) -> Contents:
    keys = tree if isinstance(tree, dict) else {}
    if keys.get("format") == FORMAT:
        _check_head(msgspec.convert({"version": keys.get("version", 0)}, Head))
        _check_head(msgspec.convert(tree, Head))
        return _ours(msgspec.convert(tree, MapFile))
    if "chunks" in keys:
        return gdx.map_contents(msgspec.convert(tree, gdx.GdxMap, strict=False))
    if "data" in keys and "width" in keys:
        return gdx.prefab_contents(msgspec.convert(tree, gdx.GdxPrefab, strict=False))
    if "tiles" in keys and "cells" not in keys:
        raise TilewrightError("This is a tile set, not a map. Make a new map and choose it as the tile set.")
    raise TilewrightError(f"This is not a map or a prefab. Choose a file such as keep{MAP_SUFFIX}.")


def _check_head(head: Head) -> None:
    if head.version > VERSION:
        raise TilewrightError(f"It has version {head.version}, and this Tilewright reads {VERSION}. Update Tilewright.")
    if head.version < 1:
        raise TilewrightError(f'It has no version. Add "version": {VERSION}.')
    check_shape(head.size, head.chunk)


def _ours(file: MapFile) -> Contents:
    tiles = _tiles(file.tiles)
    for bit, name in file.flags.items():
        check_flag(int(bit) if re.fullmatch("[0-9]{1,5}", bit) else bit, name)
    highest = {name: int(np.iinfo(fill.dtype.str).max) for name, fill in FILLS.items()} | {
        TILES: len(tiles),
        ROTATIONS: 3,
    }
    runs = {}
    for name in FILLS:
        try:
            runs[name] = runs_from(getattr(file.cells, name), file.size, highest[name])
        except ValueError as error:
            raise TilewrightError(f'In "cells.{name}", {error}. Correct it, or go back to an earlier copy.') from error
    objects, removed = (_rows(entries, tiles, file.size) for entries in (file.objects, file.removed))
    flags = {int(bit): name for bit, name in file.flags.items() if name}
    parts = file.size, file.chunk, file.tileset, file.light, runs, tiles, flags, file.links, objects, removed
    markers = markers_from(file.markers, Box.of_shape(file.size))
    components = attachments_from(file.components, OBJECT)
    return Contents(*parts, markers=markers, components=components, conflicts=conflicts_from(file.conflicts))


def _tiles(entries: list[TileEntry]) -> list[KnownTile]:
    tiles: dict[int, KnownTile] = {}
    names = set()
    for entry in entries:
        footprint = Box(*entry.footprint) if entry.footprint else ONE_CELL
        if entry.number in tiles or entry.name in names:
            raise TilewrightError(f'Tile {entry.number}, "{entry.name[:80]}", repeats a number or a name. Change one.')
        if not footprint.holds((0, 0, 0)):
            raise TilewrightError(f'The "footprint" of tile {entry.number} does not hold its root. Remove the key.')
        tiles[entry.number] = KnownTile(entry.name, entry.fingerprint, entry.collidable, footprint)
        names.add(entry.name)
    return [tiles.get(number) or KnownTile(f"unlisted {number}") for number in range(1, max(tiles, default=0) + 1)]


def _rows(entries: list[ObjectEntry], tiles: list[KnownTile], size: Index) -> Array:
    """Names that `tiles` lacks are added to it."""
    numbers = {tile.name: number for number, tile in enumerate(tiles, 1)}
    for name in dict.fromkeys(entry.tile for entry in entries if entry.tile not in numbers):
        tiles.append(KnownTile(name))
        numbers[name] = len(tiles)
    if len(tiles) > MOST_TILES:
        raise TilewrightError(f"It names over {MOST_TILES:,} tiles. Use fewer.")
    records = [
        (0, numbers[each.tile], *each.at, 0, 0, 0, each.rotation, int(each.tint[1:], 16) if each.tint else WHITE)
        for each in entries
    ]
    rows = np.array(records, OBJECT)
    cells = np.stack([rows["x"], rows["y"], rows["z"]], 1)
    if len(outside := cells[~Box.of_shape(size).holds_each(cells)]):
        raise TilewrightError(f'The object at {spelled(outside[0])} is outside the map. Move it, or enlarge "size".')
    return with_offsets(rows, np.array([each.offset or (0, 0, 0) for each in entries], np.float64).reshape(-1, 3))
