"""Which tiles the panels list, and which of them are selected."""

import time
from collections.abc import Sequence

from msgspec import Struct, field

from tilewright.editor.blocks.hand import Hand, block_world
from tilewright.editor.document import Document
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.tileset import Definition
from tilewright.engine.gpu.thumbnail_sheet import Thumbnail

BUILDING = 0.015  # seconds of a frame


class Shelf(Struct):
    """Tiles are held by the map's numbers, which outlast renaming and reordering."""

    search: str = ""
    listed: list[int] = field(default_factory=list)  # the missing ones that are placed, then the tile set's
    found: list[int] = field(default_factory=list)
    selected: list[int] = field(default_factory=list)
    held: int = 0  # the tile in hand, when the selection last followed it
    reveal: bool = False  # whether to scroll to that one
    wants_search: bool = False
    wants_name: bool = False
    thumbnails: dict[int, Thumbnail] = field(default_factory=dict)  # shown until a changed tile's new one is drawn
    pieces: Pieces | None = None
    _built: set[int] = field(default_factory=set)
    _listed_for: object = None

    def follow(self, document: Document) -> None:
        world, hand = block_world(document), document.state(Hand)
        pieces = world.pieces
        missing = [number for number in world.usage.numbers() if pieces.is_missing(number)]
        if pieces is not self.pieces:
            self.pieces, self._built = pieces, set()
        if self._listed_for != (pieces, missing, self.search):
            self._listed_for = pieces, missing, self.search
            self.listed = [*missing, *map(pieces.number_of, pieces.tileset.names)]
            words = self.search.casefold().split()
            self.found = [number for number in self.listed if _matches(pieces, number, words)]
            listed = set(self.listed)
            self.selected = [number for number in self.selected if number in listed]
        if hand.number not in self.listed and self.listed:
            self.select(document, self.selected or self.found[:1] or self.listed[:1])
        elif hand.number != self.held and self.listed:
            self.select(document, [hand.number])

    def select(self, document: Document, numbers: Sequence[int], held: int | None = None) -> None:
        """The first goes in hand, unless `held` names another."""
        self.selected = list(numbers)
        if numbers:
            self.held = document.state(Hand).number = held or numbers[0]
            self.reveal = True

    def definitions(self) -> list[Definition]:
        """Of the selected tiles that have one. That of the tile in hand is first."""
        assert self.pieces
        numbers = sorted(self.selected, key=lambda number: number != self.held)
        names = [self.pieces.name_of(number) for number in numbers if not self.pieces.is_missing(number)]
        return list(map(self.pieces.tileset.definition, names))

    def built(self, numbers: Sequence[int]) -> dict[int, Piece]:
        """As many of these pieces as a frame has time for, since the first use of each reads its files."""
        assert self.pieces
        started, pieces = time.perf_counter(), {}
        for number in numbers:
            if number in self._built or time.perf_counter() - started < BUILDING:
                pieces[number] = self.pieces[number]
                self._built.add(number)
        return pieces


def shelf_of(document: Document) -> Shelf:
    shelf = document.state(Shelf)
    shelf.follow(document)
    return shelf


def _matches(pieces: Pieces, number: int, words: list[str]) -> bool:
    text = name = pieces.name_of(number)
    if pieces.is_missing(number):
        text += " missing"
    else:
        tile = pieces.tileset.definition(name)
        kinds = "cube" if tile.cube else "model", "light" * bool(tile.light), "suggested" * tile.light_suggested
        text = " ".join([name, tile.kit or "", *kinds])
    return all(word in text.casefold() for word in words)
