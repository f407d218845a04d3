"""Puts together two sets of changes to one tile set. Where both have changed the same thing, ours stands."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec.structs import astuple, replace

from tilewright.engine.blocks.tileset.checking import check_definition
from tilewright.engine.blocks.tileset.contents import Contents, read_contents
from tilewright.engine.blocks.tileset.identity import Matcher, id_of
from tilewright.engine.blocks.tileset.library import Library, Reader
from tilewright.engine.blocks.tileset.schema import Definition
from tilewright.engine.blocks.tileset.writing import encoded
from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import read_json
from tilewright.engine.names import unused_name
from tilewright.engine.paths import read_file

T = TypeVar("T")


def holds_tileset(path: Path) -> bool:
    with suppress(TilewrightError):
        keys = read_json(path)
        return isinstance(keys, dict) and "tiles" in keys and "format" not in keys
    return False


def merge_tileset_files(paths: Sequence[Path]) -> tuple[bytes, list[str]]:
    """Base, ours and theirs. The paths in them stay as they are written, since git hands over copies elsewhere."""
    merge = Merge(*map(_read, paths))
    return encoded(merge.result), merge.notes


def _read(path: Path) -> Contents:
    if not read_file(path).strip():  # the base of a file that both sides have added
        return Contents()
    contents, foreign = read_contents(path, Reader(Library()))
    if foreign:
        raise TilewrightError(f'{path} has no "version", so it is not in Tilewright\'s own format. Merge it by hand.')
    return contents


class Merge:
    def __init__(self, base: Contents, ours: Contents, theirs: Contents) -> None:
        self.notes: list[str] = []  # what of theirs the result does not have as it was
        self.result = theirs if ours == base else self._contents(base, ours, theirs)

    def _contents(self, base: Contents, ours: Contents, theirs: Contents) -> Contents:
        kits = ours.kits | theirs.kits  # one that a side has dropped may have gained tiles on the other
        for name in ours.kits.keys() & theirs.kits.keys():
            kits[name] = self._either(base.kits.get(name), ours.kits[name], theirs.kits[name], f'the kit "{name}"')
        tiles: dict[str, Definition] = {}
        for tile in self._tiles(base, ours, theirs, kits):
            if (name := unused_name(tile.name, tiles)) != tile.name:
                self.notes.append(f'Each side has its own "{tile.name}". One is now "{name}". Check their uses.')
            tiles[name] = replace(tile, name=name)
        atlas = self._either(base.atlas, ours.atlas, theirs.atlas, '"textureAtlas"')
        materials = self._either(base.materials, ours.materials, theirs.materials, '"materials"')
        return Contents(tuple(tiles.values()), kits, atlas, materials, theirs.schema, theirs.unnamed & tiles.keys())

    def _tiles(self, base: Contents, ours: Contents, theirs: Contents, kits: Collection[str]) -> list[Definition]:
        tiles = {tile.name: tile for tile in theirs.tiles}
        shared: dict[str, str] = {}  # their name for each of our tiles that both sides still have
        only_ours = {tile.name: tile for tile in ours.tiles}
        for old, mine, name in zip(base.tiles, _same_tiles(base, ours), _names_in(theirs, base), strict=True):
            if mine and name:
                shared[mine.name], tiles[name] = name, self._tile(old, only_ours.pop(mine.name), tiles[name], kits)
            elif name and tiles.pop(name) != old:
                self.notes.append(f'Theirs changed "{name}", which ours removed.')
            elif mine == old:
                del only_ours[old.name]
            elif mine:
                self.notes.append(f'Theirs removed "{mine.name}", which ours changed.')
        # Their order stands, unless we moved tiles.
        our_order = [shared[tile.name] for tile in ours.tiles if tile.name in shared]
        order = tiles if our_order == list(shared.values()) else dict.fromkeys([*our_order, *tiles])
        return [
            *(tiles[name] for name in order),
            *(tile for tile in only_ours.values() if tiles.get(tile.name) != tile),
        ]

    def _tile(self, old: Definition, mine: Definition, theirs: Definition, kits: Collection[str]) -> Definition:
        keys = zip(Definition.__struct_encode_fields__, *map(astuple, (old, mine, theirs)), strict=True)
        tile = Definition(*(self._either(a, b, c, f'"{key}" of "{mine.name}"') for key, a, b, c in keys))
        try:
            check_definition(tile, kits, "")
        except TilewrightError:
            self.notes.append(f'Their changes to "{mine.name}" do not go with ours.')
            return mine
        return tile

    def _either(self, base: T | None, ours: T, theirs: T, what: str) -> T:
        if base != ours != theirs != base:
            self.notes.append(f"Both sides changed {what}.")
        return theirs if ours == base else ours


def _same_tiles(base: Contents, ours: Contents) -> list[Definition | None]:
    """Each tile of the base as it is in ours. Several have one id if an entry was copied by hand."""
    by_id = defaultdict(list)
    for tile in reversed(ours.tiles):
        by_id[id_of(tile)].append(tile)
    return [by_id[id_of(old)].pop() if by_id[id_of(old)] else None for old in base.tiles]


def _names_in(theirs: Contents, base: Contents) -> list[str | None]:
    """Another program may have written theirs, so its tiles are found as a map would find them."""
    before, after = (Matcher(each.tiles, each.unnamed) for each in (base, theirs))
    return after.match_all([(tile.name, before.fingerprint(tile.name)) for tile in base.tiles])
