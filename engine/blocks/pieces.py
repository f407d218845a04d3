"""A map's fixed numbers for the definitions of its tile set."""

import operator
import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import COLLIDABLE, MOST_TILES
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.sides import turned
from tilewright.engine.blocks.tileset import TileSet
from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import near_miss, unused_name
from tilewright.engine.world.box import Box

ONE_CELL = Box.of_cell((0, 0, 0))
_BY_PLACE = re.compile(r"#([1-9][0-9]{0,4})")


class KnownTile(msgspec.Struct, frozen=True):
    """What a map remembers of a definition, to find it again and to notice that it has changed."""

    name: str
    fingerprint: str = ""
    collidable: bool = True
    footprint: Box = ONE_CELL


def nameless(place: int) -> KnownTile:
    """A tile known only by its place in a tile set that could not be read."""
    return KnownTile(f"#{place}")


class Pieces:
    """It never changes. Numbers start at 1; definitions that have none yet get the next ones."""

    def __init__(self, tileset: TileSet, tiles: Sequence[KnownTile] = ()) -> None:
        self.tileset = tileset
        self._defined = frozenset(tileset.names)
        names = _present_names(tileset, tiles)
        self._tiles = [replace(tile, name=name or tile.name) for tile, name in zip(tiles, names, strict=True)]
        taken = set(self._defined)
        for place, tile in enumerate(tiles):
            if names[place] is None:  # another definition may have its name by now
                name = tile.name if tile.name not in taken else unused_name(f"{tile.name} (missing)", taken)
                self._tiles[place] = replace(tile, name=name)
                taken.add(name)
        matched = set(names)
        self._tiles += [KnownTile(name) for name in tileset.names if name not in matched]
        self._numbers = {tile.name: number for number, tile in enumerate(self._tiles, 1)}
        if len(self._tiles) > MOST_TILES:
            raise TilewrightError(f"A map can name {MOST_TILES:,} tiles, not {len(self._tiles):,}. Use fewer.")
        self._known: dict[int, KnownTile] = {}

    def __len__(self) -> int:
        return len(self._tiles) + 1

    def __getitem__(self, number: int) -> Piece:
        if not 0 < number < len(self):
            raise IndexError(number)
        return self.tileset.piece(self._tiles[number - 1].name)

    def name_of(self, number: int) -> str:
        return self._tiles[number - 1].name if 0 < number < len(self) else ""

    def number_of(self, name: str) -> int:
        if name in self._numbers:
            return self._numbers[name]
        alike = [number for other, number in self._numbers.items() if other.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0]
        hint = near_miss(name, self._numbers) or "Use a name from the tile set."
        raise TilewrightError(f'{self.tileset.path} has no tile "{name[:80]}". {hint}')

    def is_missing(self, number: int) -> bool:
        return self.name_of(number) not in self._defined

    def checked(self, tile: Any, lowest: int = 0) -> int:
        """The number of a tile that is given by name or by number."""
        if isinstance(tile, str):
            return self.number_of(tile)
        try:
            number = operator.index(tile)
        except TypeError:
            raise TilewrightError(f"A tile is a name or a whole number, not {tile!r:.40}.") from None
        if not lowest <= number < len(self):
            raise TilewrightError(f"This map has no tile {number}. Use {lowest} to {len(self) - 1}, or a name.")
        return number

    def remembered(self, number: int) -> KnownTile:
        """Without reading any model, so its shape may be out of date."""
        tile = self._tiles[number - 1]
        return replace(tile, fingerprint=self.tileset.fingerprint(tile.name)) if tile.name in self._defined else tile

    def known(self, number: int) -> KnownTile:
        """As defined now. A placeholder stands for the tile as it last was."""
        if number not in self._known:
            tile, piece = self.remembered(number), self[number]
            if not self.is_missing(number):
                guessed = piece.problem and piece.footprint == ONE_CELL
                tile = replace(
                    tile, collidable=piece.collidable, footprint=tile.footprint if guessed else piece.footprint
                )
            self._known[number] = tile
        return self._known[number]

    def with_tileset(self, tileset: TileSet, used: Iterable[int]) -> "Pieces":
        tiles = [self.remembered(number) for number in range(1, len(self))]
        for number in used:
            tiles[number - 1] = self.known(number)
        return Pieces(tileset, tiles)

    def including(self, tiles: Sequence[KnownTile]) -> tuple["Pieces", list[int]]:
        """The numbers here of another map's tiles. Those that this one lacks are added, as missing."""
        numbers, added = [], []
        for tile, name in zip(tiles, _present_names(self.tileset, tiles), strict=True):
            if (number := self._numbers.get(name or tile.name)) is None:
                added.append(tile)
            numbers.append(number or len(self._tiles) + len(added))
        ours = [self.remembered(number) for number in range(1, len(self))] if added else []
        return Pieces(self.tileset, ours + added) if added else self, numbers

    def new_flags(self, used: Iterable[int]) -> Array:
        """By number, for these tiles: the flags that a newly placed one has."""
        flags = np.zeros(len(self), np.uint16)
        flags[[number for number in used if self.known(number).collidable]] = COLLIDABLE
        return flags

    def large(self, used: Iterable[int]) -> list[int]:
        return [number for number in used if self.known(number).footprint != ONE_CELL]

    def footprints(self, numbers: Array, rotations: Array) -> tuple[Array, Array]:
        """For each tile, turned: the offsets from its root to its lowest cell and to its highest."""
        placings, places = np.unique(numbers.astype(np.intp) * 4 + rotations, return_inverse=True)
        corners = np.empty((len(placings), 2, 3), np.intp)
        for row, placing in enumerate(placings.tolist()):
            low, high = self.known(placing >> 2).footprint
            corners[row] = np.sort(turned(np.subtract([low, high], [[0], [1]]), placing & 3), 0)
        return corners[places, 0], corners[places, 1]


def _present_names(tileset: TileSet, tiles: Sequence[KnownTile]) -> list[str | None]:
    """What each is called in a tile set, or None. No two get the same name."""
    names = tileset.match_all([(tile.name, tile.fingerprint) for tile in tiles])
    free = set(tileset.names) - set(names)
    for place, tile in enumerate(tiles):
        by_place = _BY_PLACE.fullmatch(tile.name)
        name = tileset.names[int(by_place[1]) - 1] if by_place and int(by_place[1]) <= len(tileset.names) else tile.name
        if names[place] is None and name in free:
            names[place] = name
            free.remove(name)
    return names


def numbers_in(*arrays: Array) -> list[int]:
    """The distinct tiles in some arrays, sorted and without 0."""
    found: set[int] = set()
    for array in arrays:
        found.update(np.flatnonzero(np.bincount(array.ravel("K"))).tolist() if array.ndim else [int(array)])
    return sorted(found - {0})
