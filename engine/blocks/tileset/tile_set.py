"""A tile set: an immutable list of definitions, whose pieces are built when they are first asked for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

import msgspec

from tilewright.engine.blocks.piece import Picture, Piece
from tilewright.engine.blocks.tileset import editing
from tilewright.engine.blocks.tileset.atlas import Sheet
from tilewright.engine.blocks.tileset.checking import checked
from tilewright.engine.blocks.tileset.contents import Contents
from tilewright.engine.blocks.tileset.identity import Matcher, id_of
from tilewright.engine.blocks.tileset.library import Reader
from tilewright.engine.blocks.tileset.merging import Merge
from tilewright.engine.blocks.tileset.meshes.built_piece import BuiltPiece, build_piece, placeholder
from tilewright.engine.blocks.tileset.meshes.looks import Recipe
from tilewright.engine.blocks.tileset.schema import Atlas, Definition, Kit, TileSetFile
from tilewright.engine.blocks.tileset.storage import Storage, Stored
from tilewright.engine.blocks.tileset.writing import encoded, rebased
from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import near_miss
from tilewright.engine.paths import absolute
from tilewright.engine.stamps import changed, stamp_of


class TileSet:
    """Every change gives a new one, which shares the pieces that stayed the same."""

    def __init__(self, contents: Contents, stored: Stored, storage: Storage) -> None:
        self._contents, self._stored, self._storage = contents, stored, storage
        self._tiles = {tile.name: tile for tile in contents.tiles}
        self._pieces: dict[str, BuiltPiece] = {}
        self.path, self.names = stored.path, tuple(self._tiles)
        self.kits: Mapping[str, Kit] = MappingProxyType(contents.kits)
        self.atlas = contents.atlas

    @property
    def foreign(self) -> bool:
        """Whether its file is in another format than ours, and so is never overwritten unasked."""
        return self._on_disk.foreign

    @property
    def modified(self) -> bool:
        return self._contents != self._on_disk.contents

    @property
    def contents(self) -> Contents:
        return self._contents

    @property
    def saved_contents(self) -> Contents:
        return self._on_disk.contents

    @property
    def warnings(self) -> tuple[str, ...]:
        """About its files, and about the pieces built so far."""
        pieces = [piece for name, piece in list(self._pieces.items()) if name in self._tiles]
        notes = (note for piece in pieces for note in (piece.problem, *piece.warnings) if note)
        return tuple(dict.fromkeys([*self._on_disk.warnings, *self._atlas_warnings, *notes]))

    def definition(self, name: str) -> Definition:
        if name not in self._tiles:
            raise TilewrightError(self._unknown(name))
        return self._tiles[name]

    def piece(self, name: str) -> Piece:
        """An unknown name or a broken definition gives a placeholder, whose `problem` says why."""
        if (piece := self._pieces.get(name)) is None:
            library = self._storage.library
            if name in self._tiles:
                piece = build_piece(self._recipe(name), library, f'{self.path}, tile "{name}"')
            else:
                piece = library.current(
                    name, lambda: placeholder(Definition(name), self._unknown(name), Reader(library))
                )
            piece = self._pieces.setdefault(name, piece)
        return piece

    def textures(self) -> Sequence[int | str]:
        """What `texture` may be set to for each region of the atlas: its name, or else its number."""
        sheet = Sheet(self.atlas, self.path.parent, self.reader())
        names = {number: name for name, number in reversed(sheet.names())}
        return [names.get(number, number) for number in range(min(sheet.count(), 1 << 16))]

    def picture(self, texture: int | str) -> Picture | None:
        return Sheet(self.atlas, self.path.parent, self.reader()).picture(texture)

    def reader(self) -> Reader:
        """Reads models and images so that its pieces need not read them again."""
        return Reader(self._storage.library)

    def fingerprint(self, name: str) -> str:
        """What a map stores beside a tile's name, to find it again with `match_all`."""
        return self._matcher.fingerprint(self.definition(name).name)

    def match_all(self, stored: Sequence[tuple[str, str]]) -> list[str | None]:
        """For each name and fingerprint, what that tile is called now, or None. No two get the same tile."""
        return self._matcher.match_all(stored)

    def with_properties(self, names: Iterable[str], **changes: Any) -> "TileSet":
        """Sets fields of `Definition` on many tiles. Values are structs, or what the JSON would hold."""
        return self._derived(editing.changed_tiles(self._contents, self._known(names), changes))

    def with_added(self, tiles: Iterable[Definition | Mapping[str, Any]], place: int | None = None) -> "TileSet":
        return self._derived(editing.added(self._contents, tiles, place))

    def with_duplicates(self, names: Iterable[str]) -> "TileSet":
        """The copies follow the last of the originals."""
        chosen = self._known(names)
        places = [place for place, name in enumerate(self.names) if name in chosen]
        return self.with_added([self._contents.tiles[place] for place in places], max(places, default=0) + 1)

    def without(self, names: Iterable[str]) -> "TileSet":
        return self._derived(editing.removed(self._contents, self._known(names)))

    def with_moved(self, names: Iterable[str], place: int) -> "TileSet":
        """The first of them ends up at this place in `names`, and the others follow it."""
        return self._derived(editing.moved(self._contents, self._known(names), place))

    def with_name(self, old: str, new: str) -> "TileSet":
        return self._derived(editing.renamed(self._contents, self.definition(old), new))

    def with_kit(self, name: str, kit: Kit) -> "TileSet":
        kit = checked(msgspec.to_builtins(kit), Kit, f'Kit "{name}"')
        return self._derived(replace(self._contents, kits={**self.kits, name: kit}))

    def with_kit_size(self, name: str, cell_size: float) -> "TileSet":
        if name not in self.kits:
            raise TilewrightError(f'{self.path} has no kit "{name}". {near_miss(name, self.kits)}'.strip())
        return self.with_kit(name, Kit(cell_size, self.kits[name].origin))

    def with_atlas(self, atlas: str | Atlas | None) -> "TileSet":
        head = checked({"textureAtlas": msgspec.to_builtins(atlas), "tiles": []}, TileSetFile, str(self.path))
        return self._derived(replace(self._contents, atlas=head.texture_atlas))

    def with_change(self, before: Contents, after: Contents) -> "TileSet":
        """Makes a change that was made to another version of this tile set, as far as this one lacks it."""
        if self._contents == after or before == after:
            return self
        if self._contents == before:
            return self._derived(after)
        added = set(map(id_of, self._contents.tiles)) - set(map(id_of, before.tiles))
        before = replace(before, tiles=(*before.tiles, *(tile for tile in after.tiles if id_of(tile) in added)))
        return self._derived(Merge(before, after, self._contents).result)

    def changed_files(self) -> list[Path]:
        """Those that differ from when they were read or looked for. It costs a `stat` for each."""
        return changed(self._on_disk.seen.union(*(piece.seen for piece in list(self._pieces.values()))))

    def reloaded(self) -> "TileSet":
        """Takes in `changed_files`, and keeps unsaved edits. A file that is broken for now gives a warning."""
        stale, stored, contents = set(self.changed_files()), self._on_disk, self._contents
        if not stale:
            return self
        if changed(stored.seen):
            base, stored = stored.contents, self._storage.read(self.path, stored)
            contents = Merge(base, contents, stored.contents).result
        new = self._derived(contents, stored)
        new._pieces = {name: each for name, each in new._pieces.items() if stale.isdisjoint(dict(each.seen))}
        return new

    def encoded(self) -> bytes:
        """What `save` writes to its own path."""
        return encoded(rebased(self._contents, self.path.parent, self.path.parent))

    def save(self, path: Path | str | None = None, overwrite: bool = False) -> "TileSet":
        """Writes our format, and gives the tile set as it now is there."""
        target = self.path if path is None else absolute(Path(path))
        contents = rebased(self._contents, self.path.parent, target.parent)
        new = TileSet(contents, self._storage.write(target, contents, self._on_disk, overwrite), self._storage)
        new._pieces = dict(self._pieces)
        return new

    @property
    def _on_disk(self) -> Stored:
        return self._storage.latest(self._stored)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._contents.tiles, self._contents.unnamed)

    @cached_property
    def _atlas_warnings(self) -> list[str]:
        return self._storage.atlas_warnings(self.path, self._contents)

    def _recipe(self, name: str) -> Recipe:
        tile, contents = self._tiles[name], self._contents
        kit, atlas = contents.kits.get(tile.kit or ""), tile.texture_atlas or contents.atlas
        return Recipe(tile, self.path.parent, kit, atlas, contents.materials)

    def _derived(self, contents: Contents, stored: Stored | None = None) -> "TileSet":
        new = TileSet(contents, stored or self._stored, self._storage)
        for name, piece in list(self._pieces.items()):
            if name in self._tiles and name in new._tiles and self._recipe(name) == new._recipe(name):
                new._pieces[name] = piece
        return new

    def _known(self, names: Iterable[str]) -> set[str]:
        return {self.definition(name).name for name in ([names] if isinstance(names, str) else names)}

    def _unknown(self, name: str) -> str:
        return f'{self.path} has no tile "{name}". {near_miss(name, self.names) or "Add one of that name."}'


def load_tileset(path: Path | str) -> TileSet:
    storage = Storage()
    stored = storage.read(absolute(Path(path)))
    return TileSet(stored.contents, stored, storage)


def empty_tileset(path: Path | str) -> TileSet:
    """One whose file is yet to be written. If a file appears there, `reloaded` reads it."""
    path = absolute(Path(path))
    return TileSet(Contents(), Stored(path, Contents(), None, frozenset([(path, stamp_of(path))])), Storage())
