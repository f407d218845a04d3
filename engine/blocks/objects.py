"""Pieces that sit beside the cells, any number in one."""

from typing import Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import OBJECT, WHITE
from tilewright.engine.camera import Point
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.placed import Placed
from tilewright.engine.world.world import World

OFFSET_COLUMNS = ("dx", "dy", "dz")
MOST_OFFSET = 512
OFFSET_DECIMALS = 4  # which float32 holds exactly enough up to MOST_OFFSET
NO_OBJECTS = np.empty(0, OBJECT)
_ORDER = ("y", "x", "z", "id", *OFFSET_COLUMNS, "rotation", "tint")


class PlacedPiece(Placed, frozen=True):
    x: int
    y: int
    z: int
    offset: Point
    rotation: int
    tint: int
    name: str


def placed_pieces(world: World, rows: Array) -> list[PlacedPiece]:
    return [
        PlacedPiece(world, handle, id_, x, y, z, tuple(offset), rotation, tint, world.name_of(id_))
        for (handle, id_, x, y, z, *_, rotation, tint), offset in zip(
            rows.tolist(), offsets_of(rows).tolist(), strict=True
        )
    ]


def offsets_of(rows: Array) -> Array:
    """(n, 3), on the grid that files keep exactly."""
    return np.stack([rows[column] for column in OFFSET_COLUMNS], 1).astype(np.float64).round(OFFSET_DECIMALS) + 0.0


def with_offsets(rows: Array, offsets: Array) -> Array:
    rows = rows.copy()
    rows["dx"], rows["dy"], rows["dz"] = offsets.round(OFFSET_DECIMALS).T + 0.0
    return rows


def checked_offset(offset: Any) -> Array:
    try:
        offsets = np.asarray(offset, np.float64)
    except (TypeError, ValueError, OverflowError):
        offsets = np.empty(0)
    if offsets.shape != (3,) or not (np.abs(offsets) <= MOST_OFFSET).all():
        raise TilewrightError(
            f"An object's offset is three numbers from -{MOST_OFFSET} to {MOST_OFFSET}, not {offset!r:.60}."
        )
    return offsets


def checked_look(rotation: Any, tint: Any) -> tuple[int, int]:
    for name, value, highest in (("rotation", rotation, 3), ("tint", tint, WHITE)):
        if not isinstance(value, int | np.integer) or not 0 <= value <= highest:
            hint = "0 to 3, in quarter turns clockwise" if highest == 3 else "0xRRGGBBAA"
            raise TilewrightError(f"A {name} cannot be {value!r:.40}. Use {hint}.")
    return int(rotation), int(tint)


def in_order(rows: Array) -> Array:
    """Sorted by value, so that handles and the order of edits do not show."""
    return rows[_order(rows)]


def unmatched(rows: Array, others: Array) -> Array:
    """Which rows are left when each of `others` takes away one that equals it."""
    kinds, other_kinds = _kinds(rows, others)
    order = np.argsort(kinds, kind="stable")
    ranks = np.empty(len(rows), np.intp)
    ranks[order] = np.arange(len(rows)) - np.searchsorted(kinds[order], kinds[order])
    return ranks >= np.bincount(other_kinds, minlength=len(rows) + len(others))[kinds]


def without(rows: Array, others: Array) -> Array:
    return rows[unmatched(rows, others)]


def like(rows: Array, others: Array) -> Array:
    """The rows that equal any of `others`."""
    return rows[np.isin(*_kinds(rows, others))]


def _order(rows: Array) -> Array:
    return np.lexsort([rows[column] for column in reversed(_ORDER)])


def _kinds(rows: Array, others: Array) -> tuple[Array, Array]:
    """A number for each row of both, the same for equal rows."""
    both = np.concatenate([rows, others])
    order = _order(both)
    ordered, fresh = both[order], np.zeros(len(both), bool)
    for column in _ORDER:
        fresh[1:] |= ordered[column][1:] != ordered[column][:-1]
    kinds = np.empty(len(both), np.intp)
    kinds[order] = np.cumsum(fresh)
    return kinds[: len(rows)], kinds[len(rows) :]
