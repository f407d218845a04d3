"""Finding and erasing tiles that take several cells, many at a time.

A large tile fills a box that holds its root. Its extent is read from the offsets in the map and not from its
definition, which may be missing or have changed.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.blocks.cells.access import NO_CELLS, cells_where, clear, codes_of, distinct, parts_in, read
from tilewright.engine.blocks.grid import (
    COLLIDABLE,
    FLAGS,
    OFFSETS,
    ROTATIONS,
    TILES,
    TINTS,
    pack_offsets,
    unpack_offsets,
)
from tilewright.engine.blocks.sides import DIRECTIONS
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class Tiles(NamedTuple):
    """Tiles that stand, or are to stand, with their roots in these cells."""

    roots: Array
    numbers: Array
    rotations: Array
    tints: Array
    flags: Array  # of the roots

    @classmethod
    def at(cls, store: Store, roots: Array) -> "Tiles":
        return cls(roots, *(read(store, layer, roots) for layer in (TILES, ROTATIONS, TINTS, FLAGS)))

    def where(self, chosen: Array) -> "Tiles":
        return Tiles(*(column[chosen] for column in self))


def covered_cells(world: "BlockWorld", box: Box) -> tuple[Array, Array]:
    """The cells in a box that are part of a large tile but not its root, and the root of each."""
    cells, roots = [NO_CELLS], [NO_CELLS]
    for part, (offsets,) in parts_in(world, box, OFFSETS):
        if offsets.flags.writeable:  # or else nothing was ever written to it
            cells.append(cells_where(covered := offsets != 0) + part.low)
            roots.append(cells[-1] - unpack_offsets(offsets[covered]))
    return (np.concatenate(cells), np.concatenate(roots)) if len(cells) > 1 else (NO_CELLS, NO_CELLS)


def roots_under(world: "BlockWorld", box: Box, chosen: Array) -> Array:
    """The roots of the large tiles that have a cell among the chosen ones of a box."""
    cells, roots = covered_cells(world, box.grown((1, 1, 1)))
    if not len(cells):
        return NO_CELLS
    candidates, owners = np.concatenate([cells, roots]), np.concatenate([roots, roots])
    inside = box.holds_each(candidates)
    return distinct(owners[inside][chosen[tuple((candidates[inside] - box.low).T)]])


def roots_at(world: "BlockWorld", cells: Array) -> Array:
    """The same for scattered cells."""
    covered, roots = covered_cells(world, Box.around(cells).grown((1, 1, 1)))
    if not len(covered):
        return NO_CELLS
    codes = codes_of(cells)
    return distinct(roots[np.isin(codes_of(covered), codes) | np.isin(codes_of(roots), codes)])


def extents(store: Store, roots: Array) -> tuple[Array, Array]:
    """The offsets from each root to the lowest and the highest cell of its tile."""
    reach = np.zeros((len(roots), len(DIRECTIONS)), np.intp)
    owner, side = np.nonzero(reach == 0)
    while len(owner):
        offsets = DIRECTIONS[side] * (reach[owner, side] + 1)[:, None]
        further = read(store, OFFSETS, roots[owner] + offsets) == pack_offsets(offsets)
        owner, side = owner[further], side[further]
        reach[owner, side] += 1
    return reach @ DIRECTIONS.clip(max=0), reach @ DIRECTIONS.clip(min=0)


def spread(lows: Array, highs: Array) -> tuple[Array, Array]:
    """Every cell of several boxes: the number of its box, and its offset."""
    sizes = highs - lows + 1
    owner, x, rest = grid_cells(sizes[:, 0], sizes[:, 1] * sizes[:, 2])
    return owner, np.stack([x, *np.divmod(rest, sizes[owner, 2])], 1) + lows[owner]


def cells_of(store: Store, roots: Array) -> tuple[Array, Array]:
    """Every cell of these tiles, after the number of its tile."""
    owner, offsets = spread(*extents(store, roots))
    return owner, roots[owner] + offsets


def erase(store: Store, roots: Array) -> None:
    if len(roots):
        clear(store, cells_of(store, roots)[1])


def with_collidable(flags: Array, source: Array) -> Array:
    return flags & ~np.uint16(COLLIDABLE) | source & COLLIDABLE
