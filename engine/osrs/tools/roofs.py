"""A hipped roof over any ground plan. Each corner gets a level and each tile follows its corners, so they meet."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.masks import corners_of, widened
from tilewright.engine.osrs.tools.building_plan import CORNERS, WHOLE, GroundPlan, ahead, beyond
from tilewright.engine.osrs.tools.walls import Part


@dataclass(frozen=True)
class Roof:
    tiers: tuple[int, ...]  # the object of each ring of slopes, from the eaves up
    tops: tuple[int, ...]  # for each tier, the object whose flat piece is level with its upper edge
    eave: int | None = None
    backward: bool = False  # unturned, it rises to the east and not to the west


def roof_parts(plan: GroundPlan, roof: Roof, shapes_of: Callable[[int], Collection[int]]) -> Iterator[Part]:
    half = 2 * roof.backward
    halves = plan.cuts != WHOLE
    # Only the lowest tier can follow a long diagonal.
    tiers = 1 if (halves & (ahead(ahead(halves, 1), 0) | ahead(ahead(halves, 1), 2))).any() else len(roof.tiers)
    levels, (west, south) = _levels(plan, tiers), plan.origin
    corners = np.stack([np.roll(levels, (-east, -north), (0, 1)) for east, north in CORNERS], -1)
    slanted = corners_of(halves)
    for (x, y), around in zip(np.argwhere(plan.tiles).tolist(), corners[plan.tiles].tolist(), strict=True):
        tier = min(around)
        high = [corner for corner in range(4) if around[corner] > tier]
        if not high:
            object_id, shape, rotation = roof.tops[max(tier - 1, 0)], shapes.FLAT, 0
        else:
            object_id, (shape, rotation) = roof.tiers[tier], _slope(high)
            east, north = CORNERS[rotation - 2]
            if plan.cuts[x, y] != WHOLE:
                shape = shapes.EDGED_DIAGONAL
            elif shape == shapes.INNER_CORNER and not tier and slanted[x + east, y + north]:
                shape = shapes.DIAGONAL
        offered, turns = shapes_of(object_id), [rotation]
        if shape == shapes.DIAGONAL and shape not in offered:
            shape = shapes.INNER_CORNER
        if shape == shapes.INNER_CORNER and shape not in offered:  # two slopes that cross make the same valley
            shape, turns = shapes.SLOPE, [rotation, rotation + 1]
        yield from (Part(object_id, west + x, south + y, shape, (turn + half) % 4) for turn in turns)
    if roof.eave is not None:
        yield from _eaves(plan, roof.eave, shapes_of(roof.eave), half)


def _levels(plan: GroundPlan, tiers: int) -> Array:
    """For each corner, how many rings of slopes lie between it and the eaves."""
    low = corners_of(~plan.tiles)
    levels = np.zeros(low.shape, int)
    for _ in range(tiers):
        levels += ~low
        low = widened(low)
    return levels


def _slope(high: list[int]) -> tuple[int, int]:
    """The shape and rotation that have these corners high. Unturned, a slope is high in the west."""
    if len(high) == 1:
        return shapes.OUTER_CORNER, high[0]
    if len(high) == 2 and (high[1] - high[0]) % 2:
        return shapes.SLOPE, high[1] if high[1] - high[0] == 1 else 0
    return shapes.INNER_CORNER, (min({0, 1, 2, 3}.difference(high)) + 2) % 4


def _eaves(plan: GroundPlan, eave: int, offered: Collection[int], half: int) -> Iterator[Part]:
    """They lie outside the plan, where several may share a tile."""
    edges = set(plan.edges(outside=True))
    spots = set()
    for x, y, edge in edges:
        before, after = ((x, y, (edge + turn) % 4) in edges and shapes.INNER_EAVE in offered for turn in (-1, 1))
        if after or not before:
            spots.add((x, y, shapes.INNER_EAVE if after else shapes.EAVE, edge))
        if beyond(*beyond(x, y, edge)[:2], edge - 1) in edges:
            spots.add((*beyond(x, y, edge - 1)[:2], shapes.OUTER_EAVE, edge))
    for x, y, turn in plan.diagonals(outside=True):
        # A backward roof has this eave on the tile of the diagonal, and any other on the two beside it.
        tiles = [(x, y)] if half else [beyond(x, y, turn + step)[:2] for step in (2, 3)]
        spots.update((*tile, shapes.DIAGONAL_EAVE, turn) for tile in tiles)
    return (Part(eave, x, y, shape, (turn + half) % 4) for x, y, shape, turn in sorted(spots) if shape in offered)
