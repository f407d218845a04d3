"""Whole houses: levelled ground, floors, walls with a door and windows, and a roof."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.grid import PLANES
from tilewright.engine.osrs.object_rules import column_value
from tilewright.engine.osrs.tools.building_plan import Edge, GroundPlan, beyond
from tilewright.engine.osrs.tools.building_site import Site
from tilewright.engine.osrs.tools.building_walls import LONGEST, glazed, parts_of, put_parts, wall_shapes
from tilewright.engine.osrs.tools.roofs import roof_parts
from tilewright.engine.osrs.tools.style import Style, is_door, offered
from tilewright.engine.osrs.tools.walls import Part, Walls
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

NARROWEST = 2
RIM = 4  # tiles: walls and eaves, their far corners, ground that eases in, and one that stays empty
SOUTH = 3


def build_house(
    world: "OsrsWorld",
    rooms: Sequence[Sequence[int]],
    style: Style,
    *,
    storeys: int = 1,
    plane: int = 0,
    cut: int = 0,
    door: bool = True,
    windows: bool = True,
    roof: bool = True,
) -> None:
    """One house on all of these boxes, each (x0, y0, x1, y1). `cut` takes that many tiles off its outer corners.

    It replaces what stands there. Furniture under a roof stays, as do doors in the new outline.
    """
    plane, storeys = column_value("plane", plane), whole_number("The number of storeys", storeys)
    if not 1 <= storeys <= (most := PLANES - plane - roof):
        remedy = f"Use 1 to {most} storeys." if most else "Build lower down, or without a roof."
        raise TilewrightError(f"A map has {PLANES} planes, and a roof takes one. {remedy}")
    box, tiles = _tiles(world, rooms)
    cut = min(max(whole_number("The cut", cut), 0), LONGEST) if _has_diagonals(world, style, storeys, roof) else 0
    plan, site = GroundPlan.of(box.low[1:], tiles, cut), Site(world, box, tiles, plane)
    standing = world.rows_in(box)
    standing = standing[standing["shape"] == shapes.STRAIGHT_WALL]
    doors = standing[np.isin(standing["id"], [each for each in set(standing["id"].tolist()) if is_door(world, each)])]
    parts = {
        plane + number: _storey(world, plan, style, number, doors[doors["plane"] == plane + number], door, windows)
        for number in range(storeys)
    }
    top = plane + storeys
    if roof and style.roof:
        parts[top] = list(roof_parts(plan, style.roof, partial(offered, world)))
    elif roof and style.parapet is not None:
        parts[top] = _walls(world, plan, style.parapet, style.outside).parts
    with world.store.all_or_nothing():
        site.clear(parts[plane], style.ground.wall)
        site.level([style.storey(number).height for number in range(min(storeys, PLANES - 1 - plane))])
        for number in range(storeys):
            site.pave(plan, plane + number, style.storey(number).floor, covered=roof or number < storeys - 1)
        if roof and not style.roof:
            deck = style.terrace if style.terrace >= 0 else style.storey(storeys - 1).floor
            site.pave(plan, top, deck, covered=False)
        put_parts(world, parts)


def _tiles(world: "OsrsWorld", rooms: Sequence[Sequence[int]]) -> tuple[Box, Array]:
    boxes = [world.box_of(room) for room in rooms]
    if not boxes or any(min(box.shape[1:]) < NARROWEST for box in boxes):
        raise TilewrightError(f"A room is at least {NARROWEST} tiles each way. Make it larger.")
    if max((around := reduce(Box.union, boxes)).shape) > LONGEST:
        raise TilewrightError(f"A house is at most {LONGEST} tiles each way. Make it smaller.")
    around = around.grown((0, RIM, RIM))
    tiles = np.zeros(around.shape[1:], bool)
    for box in boxes:
        world.require_regions(box.grown((0, 1, 1)))
        tiles[box.within(around)[1:]] = True
    return around, tiles


def _has_diagonals(world: "OsrsWorld", style: Style, storeys: int, roof: bool) -> bool:
    needs = [(style.storey(number).wall, shapes.DIAGONAL_WALL) for number in range(storeys)]
    if roof and style.roof:
        needs.append((style.roof.tiers[0], shapes.EDGED_DIAGONAL))
    elif roof and style.parapet is not None:
        needs.append((style.parapet, shapes.DIAGONAL_WALL))
    return all(shape in offered(world, object_id) for object_id, shape in needs)


def _walls(world: "OsrsWorld", plan: GroundPlan, wall: int, outside: bool) -> Walls:
    walls = Walls(wall, wall_shapes(world, wall))
    walls.add(plan.edges(outside=outside), plan.diagonals(outside=outside))
    return walls


def _storey(
    world: "OsrsWorld", plan: GroundPlan, style: Style, number: int, old_doors: Array, door: bool, windows: bool
) -> list[Part]:
    storey = style.storey(number)
    parts = _walls(world, plan, storey.wall, style.outside).parts
    straight = {part.edges[0]: part for part in parts if part.shape == shapes.STRAIGHT_WALL}
    doors: dict[Edge, int | None] = {
        edge: old.id
        for old in parts_of(old_doors)
        for edge in (old.edges[0], beyond(*old.edges[0]))
        if edge in straight
    }
    runs = _runs(plan, style.outside)
    if door and not number and not doors:
        front = (SOUTH + 2 * style.outside) % 4
        spots = [
            (edge[2] == front, len(run), -abs(2 * place + 1 - len(run)), edge)
            for run in runs
            for place, edge in enumerate(run)
            if edge in straight
        ]
        doors = {max(spots)[-1]: style.door} if spots else {}
    made = {straight[edge]: [] if id_ is None else [straight[edge]._replace(id=id_)] for edge, id_ in doors.items()}
    if windows and storey.window is not None:
        for run in runs:
            for place, edge in enumerate(run):
                if min(place, len(run) - 1 - place) % 2 and edge in straight and edge not in doors:
                    made[straight[edge]] = glazed(world, straight[edge], storey.window)
    return [each for part in parts for each in made.get(part, [part])]


def _runs(plan: GroundPlan, outside: bool) -> list[list[Edge]]:
    """The outline in straight stretches."""
    runs: dict[Edge, list[Edge]] = {}  # by the edge that would come next
    for x, y, edge in sorted(plan.edges(outside=outside)):
        runs[x + edge % 2, y + 1 - edge % 2, edge] = [*runs.pop((x, y, edge), []), (x, y, edge)]
    return list(runs.values())
