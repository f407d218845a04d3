"""Turns a gesture into work, which is both the preview and the edit."""

import math
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.tools.building.choices import BuildState, Choices, Mode, Room
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import PLANES
from tilewright.engine.osrs.tools.building import NARROWEST, build_house
from tilewright.engine.osrs.tools.building_walls import add_door, add_window, build_wall, run_end
from tilewright.engine.osrs.tools.style import Style
from tilewright.engine.osrs.tools.style_picking import style_near

Point = tuple[float, float]


class Job(Struct, frozen=True, eq=False):
    inputs: object  # equal for equal work
    work: Callable[[], object] | None = None
    outline: tuple[tuple[int, int], ...] = ()  # corners on the ground
    caption: str = ""
    rooms: tuple[Room, ...] = ()  # of the house that it makes


def house_job(document: Document, choices: Choices, start: Point, end: Point) -> Job:
    (west, east), (south, north) = (sorted(map(math.floor, pair)) for pair in zip(start, end, strict=True))
    room = west, south, east, north = west, south, east + 1, north + 1
    outline = (west, south), (east, south), (east, north), (west, north), (west, south)
    if min(east - west, north - south) < NARROWEST:
        return Job(room, outline=outline)
    rooms, plane = (*_joined(document, room), room), document.plane
    storeys = max(min(choices.storeys, PLANES - plane - choices.roof), 1)

    def work() -> None:
        build_house(
            osrs_world(document),
            rooms,
            _style(document, start),
            storeys=storeys,
            plane=plane,
            cut=choices.cut,
            door=choices.door and not plane,
            windows=choices.windows,
            roof=choices.roof,
        )

    caption = f"{east - west} x {north - south}" + ", joins the house" * (len(rooms) > 1)
    caption += ", as high as a map goes" * (storeys < choices.storeys)
    return Job((rooms, plane, choices), work, outline, caption, rooms)


def wall_job(document: Document, start: Point, end: Point) -> Job:
    first, plane = (round(start[0]), round(start[1])), document.plane
    last = run_end(first, end)
    if not (length := max(abs(last[0] - first[0]), abs(last[1] - first[1]))):
        return Job(first, outline=(first,))

    def work() -> None:
        build_wall(osrs_world(document), first, last, _style(document, start), plane)

    return Job((first, last, plane), work, (first, last), str(length))


def opening_job(document: Document, mode: Mode, row: Array) -> Job:
    x, y, edge, plane = row[["x", "y", "rotation", "plane"]].item()
    add = partial(add_door if mode is Mode.DOOR else add_window, osrs_world(document), x, y, edge, plane=plane)
    return Job((mode, x, y, edge, plane), lambda: add(style=_style(document, (x, y))))


def _style(document: Document, near: Point) -> Style:
    state = document.state(BuildState)
    if state.style is None:
        x, y = map(math.floor, near)
        state.style, state.source = style_near(osrs_world(document), x, y), f"found near {x}, {y}"
    return state.style


def _joined(document: Document, room: Room) -> list[Room]:
    """The rooms of the houses drawn here that this one overlaps or shares a wall with."""
    joined: list[Room] = []
    houses, history = document.state(BuildState).houses, document.world.history
    for plane, rooms in (houses[edit] for edit in history.edits[: history.position] if edit in houses):
        if plane == document.plane and any(_meet(room, other) for other in rooms):
            joined += [other for other in rooms if other not in joined]
    return joined


def _meet(a: Room, b: Room) -> bool:
    across, along = (min(a[axis + 2], b[axis + 2]) - max(a[axis], b[axis]) for axis in (0, 1))
    return min(across, along) >= 0 and max(across, along) > 0
