"""A block map's values in the recovery journal."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from tilewright.engine.blocks import grid
from tilewright.engine.blocks.grid import OBJECT, LightSettings
from tilewright.engine.blocks.pieces import KnownTile, Pieces
from tilewright.engine.blocks.prefabs.links import Link, loaded
from tilewright.engine.blocks.tileset import empty_tileset, load_tileset
from tilewright.engine.blocks.tileset.contents import Contents
from tilewright.engine.world.box import Index
from tilewright.engine.world.journal.values import ValueCodec

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class _Pieces(msgspec.Struct):
    path: bytes
    before: Contents  # so that changes which reach the tile set's file meanwhile are kept
    after: Contents
    tiles: list[KnownTile]


class _Link(msgspec.Struct, frozen=True):
    path: bytes
    at: Index
    turns: int
    mirror: bool
    skip_empty: bool
    size: Index
    erased: tuple[Index, ...]
    removed: bytes


def _unpack_size(world: "BlockWorld", _: Index, packed: Any) -> Index:
    grid.check_shape(size := msgspec.convert(packed, Index), world.store.shape)
    return size


def _pack_pieces(before: Pieces, after: Pieces) -> _Pieces:
    tileset = after.tileset
    base = before.tileset.contents if before.tileset.path == tileset.path else tileset.saved_contents
    tiles = [after.remembered(number) for number in range(1, len(after))]
    return _Pieces(os.fsencode(tileset.path), base, tileset.contents, tiles)


def _unpack_pieces(_: "BlockWorld", present: Pieces, packed: Any) -> Pieces:
    change, tileset = msgspec.convert(packed, _Pieces), present.tileset
    if (path := Path(os.fsdecode(change.path))) != tileset.path:
        tileset = load_tileset(path) if os.path.lexists(path) else empty_tileset(path)
    return Pieces(tileset.with_change(change.before, change.after), change.tiles)


def _entry(link: Link) -> _Link:
    erased, path = tuple(map(tuple, link.erased.tolist())), os.fsencode(link.path)
    return _Link(path, link.at, link.turns, link.mirror, link.skip_empty, link.size, erased, link.removed.tobytes())


def _unpack_links(world: "BlockWorld", present: tuple[Link, ...], packed: Any) -> tuple[Link, ...]:
    known = {_entry(link): link for link in present}
    entries = msgspec.convert(packed, list[_Link])
    return tuple(known.pop(entry) if entry in known else _link(world, entry) for entry in entries)


def _link(world: "BlockWorld", entry: _Link) -> Link:
    source = world.watcher.source(Path(os.fsdecode(entry.path)))
    link = Link(source.path, entry.at, entry.turns, entry.mirror, entry.skip_empty, entry.size)
    if (link := loaded(link, source, world.bounds)).stamp:
        return link
    erased = np.array(entry.erased, np.intp).reshape(-1, 3)
    return replace(link, erased=erased, removed=np.frombuffer(entry.removed, OBJECT))


CODECS = {
    grid.SIZE: ValueCodec(lambda _, after: after, _unpack_size),
    grid.LIGHT: ValueCodec(lambda _, after: after, lambda _, __, packed: msgspec.convert(packed, LightSettings)),
    grid.PIECES: ValueCodec(_pack_pieces, _unpack_pieces),
    grid.LINKS: ValueCodec(lambda _, after: list(map(_entry, after)), _unpack_links),
}
