"""Our own form of a tile set file: the same bytes for the same tiles, and one tile a line."""

import json
from pathlib import Path
from typing import Any

import msgspec

from tilewright.engine.blocks.tileset.contents import Contents
from tilewright.engine.blocks.tileset.rebasing import rebased_atlas, rebased_materials, rebased_tile
from tilewright.engine.blocks.tileset.schema import VERSION, TileSetFile


def rebased(contents: Contents, old: Path, new: Path) -> Contents:
    """As it is written into the folder `new`, where every name is explicit."""
    return Contents(
        tuple(rebased_tile(tile, old, new) for tile in contents.tiles),
        dict(sorted(contents.kits.items())),
        rebased_atlas(contents.atlas, old, new),
        rebased_materials(contents.materials, old, new),
        contents.schema,
    )


def encoded(contents: Contents) -> bytes:
    file = TileSetFile(
        schema=contents.schema,
        version=VERSION,
        texture_atlas=contents.atlas,
        materials=contents.materials,
        kits=contents.kits,
        tiles=contents.tiles,
    )
    return (_laid_out(msgspec.to_builtins(file), 0) + "\n").encode()


def _laid_out(value: Any, depth: int) -> str:
    """The two outer levels have an item a line, and so do the lists of an atlas."""
    is_list = isinstance(value, list | tuple)
    if not value or not (is_list or (isinstance(value, dict) and depth < 2)):
        return json.dumps(value, ensure_ascii=False)
    if is_list:
        items = [json.dumps(each, ensure_ascii=False) for each in value]
    else:
        items = [f"{json.dumps(key, ensure_ascii=False)}: {_laid_out(each, depth + 1)}" for key, each in value.items()]
    opening, closing = "[]" if is_list else "{}"
    indent = "\n" + "  " * depth
    return opening + ",".join(f"{indent}  {item}" for item in items) + indent + closing
