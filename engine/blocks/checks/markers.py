"""Checks of spawns, zones and triggers."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.blocks.walking.build import SHORTEST, Build
from tilewright.engine.blocks.walking.floors import around, survey
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.checks.problem import Bounds, Fix, Problem
from tilewright.engine.world.checks.running import Work, finished
from tilewright.engine.world.checks.starts import start_of
from tilewright.engine.world.flood import UNSEEN
from tilewright.engine.world.markers.marker import SPAWN, Marker

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

LARGEST_BURIED = 1 << 15  # cells; a larger marker is taken to have some air in it


def misplaced_markers(world: "BlockWorld", bounds: Bounds) -> Iterator[Problem | None]:
    free = []
    for marker in world.markers:
        if (yield from _is_buried(world, marker)):
            message = f'The {marker.kind} "{marker.name}" is inside something solid.'
            fix = Fix("Move it up into the open", partial(_lift, marker))
            yield Problem("marker-in-solid", "error" if marker.kind == SPAWN else "warning", marker.at, message, fix)
        else:
            free.append(marker)
        yield None
    if (start := start_of(world.markers)) and start in free and len(free) > 1:
        yield from _out_of_reach(world, start, free)


def _shaft(world: "BlockWorld", box: Box) -> Box:
    return box.grown((0, world.size[1], 0)).overlap(world.bounds)


def _is_buried(world: "BlockWorld", marker: Marker) -> Work[bool]:
    """A cell that holds only a thin floor or a stair is solid, and yet has room."""
    if marker.box.volume > LARGEST_BURIED or not world.collision.box(*marker.box):
        return False
    floors = yield from survey(world, _shaft(world, marker.box), Build(SHORTEST))
    return not len(floors.open_to(marker.box, middles=True))


def _lift(marker: Marker, world: "BlockWorld") -> None:
    (x, y, z), top = marker.at, world.size[1] - marker.size[1]
    floors = finished(survey(world, _shaft(world, Box.of_cell(marker.at)), Build.of(world)))
    above = floors.real(floors.open_to(Box((x, y, z), (x + 1, top + 1, z + 1)), middles=True))
    if not len(above):
        raise TilewrightError(f'There is no room above "{marker.name}". Move it by hand.')
    world.markers.change(marker, at=(x, int(floors.points(above)[0, 1]), z))


def _out_of_reach(world: "BlockWorld", start: Marker, markers: list[Marker]) -> Iterator[Problem | None]:
    build = Build.of(world)
    floors = yield from survey(world, box := around(world, start.at), build)
    yield from floors.flood(seen := floors.unseen(), floors.real(floors.open_to(start.box, middles=True)))
    # Whoever can walk out of the surveyed part may well come back in elsewhere.
    rims = [box.moved(way).overlap(world.bounds) for way in _past(box)]
    edges = [box.overlap(rim.grown((1, 0, 1))) for rim in rims if not rim.empty]
    exits = floors.real(np.concatenate([np.empty(0, int), *map(floors.open_to, edges)]))
    if (seen[exits] != UNSEEN).any():
        yield from floors.flood(seen, exits)
    for marker in markers:
        if marker is not start and box.overlap(marker.box) == marker.box:
            under = floors.open_to(marker.box)
            heights = floors.points(under[seen[under] != UNSEEN])[:, 1]
            if not (heights + build.height + build.jump > marker.at[1]).any():
                message = f'The {marker.kind} "{marker.name}" cannot be reached from "{start.name}".'
                yield Problem("unreachable", "warning", marker.at, message)
            yield None


def _past(box: Box) -> list[tuple[int, int, int]]:
    width, _, length = box.shape
    return [(-width, 0, 0), (width, 0, 0), (0, 0, -length), (0, 0, length)]
