"""Checks of where players and NPCs stand, and of what a player can get to."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.checks.objects import problem_with, title_of
from tilewright.engine.osrs.grid import REGION_TILES, region_at, region_key
from tilewright.engine.osrs.walking.district import is_blocked, survey
from tilewright.engine.world.box import Box
from tilewright.engine.world.checks.problem import Bounds, Fix, Problem, Severity
from tilewright.engine.world.checks.starts import start_of
from tilewright.engine.world.flood import UNSEEN
from tilewright.engine.world.markers.marker import SPAWN, Marker

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

FURTHEST_MOVE = 8  # tiles


def blocked_spawns(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem]:
    """Some NPCs are meant to stand on water or behind a counter, but a player would be stuck."""
    west, south, east, north = bounds
    near = [m for m in world.markers if west <= m.at[0] < east and south <= m.at[1] < north and m.kind == SPAWN]
    if not near:
        return
    box = world.box_of(bounds).grown((0, FURTHEST_MOVE, FURTHEST_MOVE))
    blocked = is_blocked(world, box)
    for marker in near:
        if blocked[world.markers.cells_of(marker).overlap(box).within(box)].all():
            fix = Fix("Move to a free tile", partial(_move_clear, marker))
            severity: Severity = "error" if marker.npc is None else "warning"
            yield Problem("blocked-spawn", severity, marker.at, f'The spawn "{marker.name}" is on a blocked tile.', fix)


def _move_clear(marker: Marker, world: "OsrsWorld") -> None:
    x, y, plane = marker.at
    box = Box.of_cell((plane, x, y)).grown((0, FURTHEST_MOVE, FURTHEST_MOVE)).overlap(world.bounds)
    free = np.argwhere(~is_blocked(world, box))[:, 1:] + box.low[1:]
    for east, north in free[np.argsort(np.square(free - (x, y)).sum(1), kind="stable")].tolist():
        if world.store.exists(region_key(region_at(east, north))):
            world.markers.change(marker, at=(east, north, plane))
            return
    raise TilewrightError(f'No tile within {FURTHEST_MOVE} of "{marker.name}" is free. Move it by hand.')


def unreachable_objects(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem | None]:
    if (start := start_of(world.markers)) is None:
        return
    cell = world.markers.cells_of(start).low
    district = yield from survey(world, cell)
    routes = district.routes
    if not routes.free.flat[routes.number_of(cell)]:
        return
    yield from district.flood(seen := routes.unseen(), np.array([routes.number_of(cell)]))
    # Whoever can walk out of these regions may well come back in elsewhere.
    exits = np.zeros(routes.box.shape, bool)
    exits[0, [1, -2]] = exits[0, :, [1, -2]] = True
    tiles = np.flatnonzero(exits & routes.free)
    cells = routes.cells_of(tiles)
    outward = (cells - routes.box.low == 1) * -1 + (routes.box.high - cells == 2)
    keys = ((cells + outward)[:, 1:] // REGION_TILES).tolist()
    tiles = tiles[np.array([world.store.exists((0, x, y)) for x, y in keys], bool)]
    if (seen[tiles] != UNSEEN).any():
        yield from district.flood(seen, tiles)
    for row in district.usable[~district.used(seen)]:
        message = f'{title_of(world, int(row["id"]))} cannot be reached from "{start.name}".'
        yield problem_with(row, "unreachable", "warning", message, None)
