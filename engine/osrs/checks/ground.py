"""Checks of flags and heights."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import BRIDGE, PLANES, REGION_TILES, region_at, region_key
from tilewright.engine.osrs.heights import LARGEST_STEP, steps_of, stored_bytes
from tilewright.engine.world.box import Box
from tilewright.engine.world.checks.problem import Bounds, Fix, Problem

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

STRETCH = 16  # tiles; one problem stands for all those in a square, or along a border, of this side
SQUARE = (PLANES, STRETCH, STRETCH)
CLIFF = 96  # how much steeper than the ground on both sides of it a step must be
SHORTEST_CLIFF = 4  # tiles
BLEND = 6  # tiles on each side


def misplaced_bridges(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem]:
    box = world.box_of(bounds).snapped(SQUARE)
    flagged = world.store.read("flags", box, np.uint8(0)) & BRIDGE > 0
    flagged &= ~flagged[1]  # beside a true one, another does no harm
    if not flagged.any():
        return
    cells = np.argwhere(flagged) + box.low
    squares = cells // (1, STRETCH, STRETCH) @ (1 << 32, 1 << 16, 1)
    for square in np.unique(squares).tolist():
        own = cells[squares == square]
        plane, x, y = own[0].tolist()
        tiles = "A tile has" if len(own) == 1 else f"{len(own)} tiles have"
        message = f"{tiles} the bridge flag on plane {plane}. The client reads it only from plane 1."
        decked = bool(_floors(world, own * (0, 1, 1) + (1, 0, 0)).all())
        fix = Fix("Move the flag to plane 1" if decked else "Clear the flag", partial(_move_flags, own, decked))
        yield Problem("bridge-flag", "warning", (x, y, plane), message, fix)


def _floors(world: "OsrsWorld", cells: Array) -> Array:
    underlays, overlays = (world.store.read_cells(name, cells, np.int32(-1)) for name in ("underlays", "overlays"))
    return (underlays >= 0) | (overlays >= 0)


def _move_flags(cells: Array, decked: bool, world: "OsrsWorld") -> None:
    for plane, x, y in cells.tolist():
        world.flags[plane, x, y] &= ~BRIDGE
        if decked:
            world.flags[1, x, y] |= BRIDGE


def border_cliffs(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem]:
    """Each region answers for its west and south borders."""
    box = world.box_of(bounds).snapped(SQUARE)
    for axis in (1, 2):
        for border in range(box.low[axis] + -box.low[axis] % REGION_TILES, box.high[axis], REGION_TILES):
            strip = _strip(box, axis, border - 2, border + 2)
            heights = np.moveaxis(steps_of(stored_bytes(world.store.chunk, strip), strip)[0], axis - 1, 0)
            before, step, after = np.abs(np.diff(heights, axis=0))
            steep = (step - np.maximum(before, after) >= CLIFF).reshape(-1, STRETCH)
            for number in np.flatnonzero(steep.sum(1) >= SHORTEST_CLIFF).tolist():
                start = box.low[3 - axis] + number * STRETCH
                stretch = _strip(strip, 3 - axis, start, start + STRETCH)
                places = np.flatnonzero(steep[number]) + number * STRETCH
                cells = np.zeros((len(places), 3), int)
                cells[:, axis], cells[:, 3 - axis] = border, box.low[3 - axis] + places
                yield from _cliff(world, stretch, axis, cells, int(step[places].max()))


def _cliff(world: "OsrsWorld", stretch: Box, axis: int, cells: Array, height: int) -> Iterator[Problem]:
    back = np.eye(3, dtype=int)[axis]
    (_, x, y), (_, other_x, other_y) = cells[len(cells) // 2].tolist(), (cells[0] - back).tolist()
    regions = region_at(other_x, other_y), region_at(x, y)
    # The tiles that slope are those before the border. With no floor there, nothing shows.
    if all(world.store.chunk(region_key(region)) for region in regions) and _floors(world, cells - back).any():
        message = f"The ground jumps by {height} between regions {regions[0]} and {regions[1]}."
        yield Problem("border-cliff", "warning", (x, y, 0), message, Fix("Blend it", partial(_blend, stretch, axis)))


def _blend(stretch: Box, axis: int, world: "OsrsWorld") -> None:
    """Spreads the step over both sides, which keep their own bumps."""
    border = stretch.low[axis] + 2
    _, across, along = _strip(stretch, axis, border - BLEND, border + BLEND).within(world.bounds)
    heights = np.moveaxis(world.heights[0, across, along], axis - 1, 0)
    shares = (np.arange(2 * BLEND) + 0.5) / (2 * BLEND) - (np.arange(2 * BLEND) >= BLEND)
    blended = heights + shares[:, None] * (heights[BLEND] - heights[BLEND - 1])
    world.heights[0, across, along] = np.moveaxis(blended.clip(0, LARGEST_STEP), 0, axis - 1)


def _strip(box: Box, axis: int, start: int, end: int) -> Box:
    low, high = list(box.low), list(box.high)
    low[axis], high[axis] = start, end
    return Box((low[0], low[1], low[2]), (high[0], high[1], high[2]))
