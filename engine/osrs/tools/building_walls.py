"""Runs of wall, and the doors and windows in them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.object_rules import column_value
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.tools.building_plan import ACROSS, CORNERS, Edge, Tile, beyond
from tilewright.engine.osrs.tools.style import Style, is_door, offered
from tilewright.engine.osrs.tools.walls import Part, Walls
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

LONGEST = 128  # tiles, of a run or of a building's side
FIELDS = list(Part._fields)


def run_end(start: Tile, toward: Sequence[float]) -> Tile:
    """The corner nearest to a point that a straight or diagonal run from `start` can reach."""
    ways = np.array([*ACROSS, (1, 1), (1, -1), (-1, 1), (-1, -1)])
    offset = np.subtract(toward, start)
    ends = ways * np.rint(ways @ offset / (ways * ways).sum(1)).astype(int)[:, None]
    x, y = (ends[np.hypot(*(ends - offset).T).argmin()] + start).tolist()
    return x, y


def build_wall(world: "OsrsWorld", start: Sequence[int], end: Sequence[int], style: Style, plane: int = 0) -> None:
    """A straight or diagonal wall between two tiles' south-west corners. It joins the walls that it meets."""
    (x, y), (far_x, far_y) = _corner(start), _corner(end)
    plane, length = column_value("plane", plane), max(abs(far_x - x), abs(far_y - y))
    if run_end((x, y), (far_x, far_y)) != (far_x, far_y) or length > LONGEST:
        raise TilewrightError(f"A wall runs straight or at 45°, for up to {LONGEST} tiles. Build it in parts.")
    box = Box.around(np.array([(plane, x, y), (plane, far_x, far_y)])).grown((0, 2, 2))
    rows = world.rows_in(box)
    rows = rows[np.isin(rows["shape"], shapes.WALLS)]
    standing, wall = parts_of(rows), style.storey(plane).wall
    plain = [each for each in set(rows["id"].tolist()) if offered(world, each) == offered(world, wall)]
    walls = Walls(wall, wall_shapes(world, wall), standing, [each for each in plain if not is_door(world, each)])
    before = set(walls.parts)
    step = int(np.sign(far_x - x)), int(np.sign(far_y - y))
    steps = [((x + step[0] * count, y + step[1] * count), step) for count in range(length)]
    if all(step) and shapes.DIAGONAL_WALL not in offered(world, wall):
        steps = [each for (x, y), _ in steps for each in (((x, y), (step[0], 0)), ((x + step[0], y), (0, step[1])))]
    if (lean := _lean(standing, _corner(start), (far_x, far_y))) > 0 or (not lean and style.outside):
        steps = [((x + east, y + north), (-east, -north)) for (x, y), (east, north) in steps]
    walls.add(
        [_right_of(*each) for each in steps if not all(each[1])], [_right_of(*each) for each in steps if all(each[1])]
    )
    gone = before.difference(walls.parts)
    with world.store.all_or_nothing():
        world.remove_rows(rows["handle"][np.array([part in gone for part in standing], bool)])
        put_parts(world, {plane: [part for part in walls.parts if part not in before]})


def add_door(world: "OsrsWorld", x: int, y: int, edge: int, style: Style, plane: int = 0) -> None:
    """In the wall on a tile's west (0), north, east or south edge, or across the tile. No door leaves a gap."""
    wall, hung = _opening(world, x, y, edge, plane)
    if style.door is not None and wall["shape"][0] not in offered(world, style.door):
        raise TilewrightError("This style's door does not fit a diagonal wall. Choose a straight one.")
    with world.store.all_or_nothing():
        world.remove_rows(hung["handle"])
        if style.door is None:
            world.remove_rows(wall["handle"])
        else:
            wall["id"] = style.door
            world.put_rows(wall)


def add_window(world: "OsrsWorld", x: int, y: int, edge: int, style: Style, plane: int = 0) -> None:
    """As `add_door`, in a straight wall."""
    wall, hung = _opening(world, x, y, edge, plane)
    storey, (part,) = style.storey(plane), parts_of(wall)
    if storey.window is None:
        raise TilewrightError("This style has no window. Pick a building that has one.")
    if part.shape != shapes.STRAIGHT_WALL:
        raise TilewrightError("A window needs a straight wall. Choose another.")
    frame, *panes = glazed(world, part._replace(id=storey.wall) if is_door(world, part.id) else part, storey.window)
    wall["id"] = frame.id
    with world.store.all_or_nothing():
        world.remove_rows(hung["handle"])
        world.put_rows(wall)
        put_parts(world, {plane: panes})


def glazed(world: "OsrsWorld", wall: Part, window: int) -> list[Part]:
    """A straight wall with a window in it, and then what hangs on it."""
    if shapes.STRAIGHT_WALL in offered(world, window):
        return [wall._replace(id=window)]
    x, y, edge = beyond(wall.x, wall.y, wall.rotation)
    return [wall, wall._replace(id=window, shape=shapes.OFFSET_DECORATION), Part(window, x, y, shapes.DECORATION, edge)]


def wall_shapes(world: "OsrsWorld", wall: int) -> list[int]:
    if shapes.STRAIGHT_WALL not in (found := offered(world, wall)):
        raise TilewrightError(f"Object {wall} is not a wall in {world.path}. Pick a style in this world.")
    return found


def parts_of(rows: Array) -> list[Part]:
    return list(map(Part._make, rows[FIELDS].tolist()))


def put_parts(world: "OsrsWorld", planes: dict[int, list[Part]]) -> None:
    listed = [(0, id_, x, y, plane, shape, turn) for plane, parts in planes.items() for id_, x, y, shape, turn in parts]
    if listed:
        rows = np.array(listed, OBJECT)
        rows["handle"] = world.store.new_handles(len(rows))
        world.put_rows(rows)


def _corner(point: Sequence[int]) -> Tile:
    if np.shape(point) != (2,):
        raise TilewrightError(f"An end of a wall is (x, y) in world tiles, not {point!r:.40}.")
    return column_value("x", point[0]), column_value("y", point[1])


def _right_of(start: Tile, step: Tile) -> Edge:
    """The tile and rotation of the piece that stands to the right of one step between corners."""
    (x, y), (east, north) = start, step
    if east and north:
        return min(x, x + east), min(y, y + north), ((1, 1), (1, -1), (-1, -1), (-1, 1)).index(step)
    edge = (ACROSS.index(step) - 1) % 4
    return x - CORNERS[edge - 1][0], y - CORNERS[edge - 1][1], edge


def _lean(standing: Iterable[Part], start: Tile, end: Tile) -> int:
    """Positive if the walls that a run carries on from stand to its left. It keeps to their side, so faces line up."""
    votes = 0
    for part in standing:
        spans = [(edge - 1, edge) for *_, edge in part.edges]
        for span in [(part.rotation - 1, part.rotation - 3)] if part.shape == shapes.DIAGONAL_WALL else spans:
            tail, head = ((part.x + CORNERS[corner][0], part.y + CORNERS[corner][1]) for corner in span)
            votes += (tail == start) + (head == end) - (head == start) - (tail == end)
    return votes


def _opening(world: "OsrsWorld", x: int, y: int, edge: int, plane: int) -> tuple[Array, Array]:
    """The wall that a door or window would take, and what hangs on it."""
    x, y, edge = column_value("x", x), column_value("y", y), column_value("rotation", edge)
    rows = world.rows_in(Box.of_cell((column_value("plane", plane), x, y)).grown((0, 1, 1)))
    here = (rows["x"] == x) & (rows["y"] == y)
    far_x, far_y, far_edge = beyond(x, y, edge)
    on_edge = (here & (rows["rotation"] == edge)) | (
        (rows["x"] == far_x) & (rows["y"] == far_y) & (rows["rotation"] == far_edge)
    )
    for shape, there, hanging in (
        (shapes.STRAIGHT_WALL, on_edge, (shapes.DECORATION, shapes.OFFSET_DECORATION)),
        (shapes.DIAGONAL_WALL, here, range(shapes.DIAGONAL_DECORATION, shapes.DIAGONAL_WALL)),
    ):
        if len(walls := rows[there & (rows["shape"] == shape)]):
            return walls[-1:].copy(), rows[there & np.isin(rows["shape"], hanging)]
    raise TilewrightError(f"There is no straight wall at {x}, {y}. Choose one that is not a corner.")
