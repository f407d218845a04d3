"""Tiles that follow their neighbours, such as fences, walls and pipes. Those with the same `joins` are a family."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array, mix
from tilewright.engine.blocks.cells.access import NO_CELLS, cells_where, checked_cells, codes_of, distinct, read
from tilewright.engine.blocks.cells.large_tiles import with_collidable
from tilewright.engine.blocks.grid import FILLS, FLAGS, ROTATIONS, TILES, WHITE
from tilewright.engine.blocks.pieces import Pieces, numbers_in
from tilewright.engine.blocks.sides import BOTTOM, DIRECTIONS, TOP, TURNED_BITS, side_bits
from tilewright.engine.blocks.tools import drawing
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

SIDE_COUNTS = np.array([bits.bit_count() for bits in range(64)])


class Joined(NamedTuple):
    """What some cells are to hold."""

    cells: Array
    numbers: Array
    rotations: Array


def draw_joined(world: "BlockWorld", cells: ArrayLike, tile: int | str, rotation: int = 0, tint: int = WHITE) -> None:
    """As `drawing.draw`. The new tiles, and those beside them, then become the pieces that fit their neighbours."""
    places = drawing.fitting(world, cells, tile, rotation)
    joined = foresee(world, places, world.pieces.checked(tile), rotation)
    world.put_tiles(places, tile, rotation, tint)
    _write(world, joined)


def rejoin(world: "BlockWorld", cells: ArrayLike) -> None:
    """Makes the tiles in and beside these cells fit their neighbours. They keep their tints."""
    _write(world, foresee(world, checked_cells(cells)))


@contextmanager
def rejoining(world: "BlockWorld", *boxes: Box) -> Iterator[None]:
    """Around a change within these boxes. Wherever a tile that joins has come or gone, it calls `rejoin`."""

    def members() -> set[tuple[int, ...]]:
        numbers = [each for each in world.usage.numbers() if family_of(world.pieces, each)]
        found = set()
        for box in boxes if numbers else ():
            tiles = world.store.read(TILES, box, FILLS[TILES])
            joins = np.isin(tiles, numbers)
            found |= set(map(tuple, np.column_stack([cells_where(joins) + box.low, tiles[joins]]).tolist()))
        return found

    before = members()
    yield
    if changed := before ^ members():
        rejoin(world, distinct(np.array(list(changed))[:, :3]))


def family_of(pieces: Pieces, number: int) -> str:
    """Empty for a tile that does not join. Large ones never do."""
    if pieces.is_missing(number) or not (family := pieces.tileset.definition(pieces.name_of(number)).joins):
        return ""
    return "" if pieces.large([number]) else family


def foresee(world: "BlockWorld", cells: Array, number: int | None = None, rotation: int = 0) -> Joined:
    """The tiles that joining would change, once these cells have been given a tile."""
    pieces, found = world.pieces, [Joined(NO_CELLS, np.empty(0, int), np.empty(0, int))]
    if not len(cells) or not any(family_of(pieces, each) for each in (number or 0, *world.usage.numbers())):
        return found[0]
    drawn = codes_of(cells)

    def held(layer: str, places: Array, new: int | None) -> Array:
        values, inside = np.zeros(len(places), int), world.bounds.holds_each(places)
        values[inside] = read(world.store, layer, places[inside])
        return values if number is None else np.where(np.isin(codes_of(places), drawn), new or 0, values)

    near = _near(world, cells, number)
    numbers = held(TILES, near, number)
    for family in {family_of(pieces, each) for each in numbers_in(numbers)} - {""}:
        members = _Family(pieces, family)
        chosen = np.isin(numbers, members.numbers[members.weights > 0])
        places = near[chosen]
        linked = np.isin(held(TILES, _beside(places), number), members.numbers).reshape(-1, len(DIRECTIONS))
        old = Joined(places, numbers[chosen], held(ROTATIONS, places, rotation))
        new = members.fit(old, linked @ (1 << np.arange(len(DIRECTIONS))))
        changed = (new.numbers != old.numbers) | (new.rotations != old.rotations)
        found.append(Joined(*(column[changed] for column in new)))
    return Joined(*map(np.concatenate, zip(*found, strict=True)))


class _Family:
    def __init__(self, pieces: Pieces, family: str) -> None:
        tileset = pieces.tileset
        tiles = [tile for tile in map(tileset.definition, tileset.names) if tile.joins == family]
        tiles = [tile for tile in tiles if family_of(pieces, pieces.number_of(tile.name))]
        self.numbers = np.array([pieces.number_of(tile.name) for tile in tiles])
        self.weights = np.array([tile.join_weight for tile in tiles])
        self._sides = TURNED_BITS[:, [side_bits(tile.join_sides) for tile in tiles]].T.astype(int)  # [member, turn]

    def fit(self, old: Joined, patterns: Array) -> Joined:
        """With no piece for a pattern, it takes one that reaches most of its sides and has the fewest to spare."""
        numbers, rotations = old.numbers.copy(), old.rotations.copy()
        patterns = patterns & (np.bitwise_or.reduce(self._sides, None) | ~(TOP | BOTTOM))
        dice = (mix(*old.cells.T).view(np.uint64) >> np.uint64(11)) / 2**53
        for pattern in np.unique(patterns).tolist():
            faults = 8 * SIDE_COUNTS[pattern & ~self._sides] + SIDE_COUNTS[self._sides & ~pattern]
            best = faults[self.weights > 0].min()
            if best and not pattern:  # with no piece that stands alone, it stays as it was put
                continue
            suits, here = (faults == best) & (self.weights > 0)[:, None], patterns == pattern
            shares = np.cumsum(self.weights * suits.any(1))
            member = np.searchsorted(shares, dice[here] * shares[-1], "right")
            numbers[here] = self.numbers[member]
            # A piece that stands alone keeps its turn. Any other is the same however it came about.
            rotations[here] = suits[member].argmax(1) if pattern else rotations[here]
        return Joined(old.cells, numbers, rotations)


def _near(world: "BlockWorld", cells: Array, number: int | None) -> Array:
    """These cells and those beside them, without what cannot join, of which a large box has a great deal."""
    found = [cells] if number is None or family_of(world.pieces, number) else [NO_CELLS]
    for step in DIRECTIONS:
        places = cells + step
        places = places[world.bounds.holds_each(places)]
        there = read(world.store, TILES, places)
        found.append(places[np.isin(there, [each for each in numbers_in(there) if family_of(world.pieces, each)])])
    return distinct(np.concatenate(found))


def _beside(cells: Array) -> Array:
    return (cells[:, None] + DIRECTIONS).reshape(-1, 3)


def _write(world: "BlockWorld", joined: Joined) -> None:
    if len(joined.cells):
        store, (cells, numbers, rotations) = world.store, joined
        flags = with_collidable(read(store, FLAGS, cells), world.pieces.new_flags(numbers_in(numbers))[numbers])
        for layer, values in ((TILES, numbers), (ROTATIONS, rotations), (FLAGS, flags)):
            store.write_cells(layer, cells, values)
