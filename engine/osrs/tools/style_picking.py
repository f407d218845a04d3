"""Reads a style off a building. A building is a patch of tiles that have the flag "under roof"."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.grid import PLANES, REGION_TILES, UNDER_ROOF, region_box
from tilewright.engine.osrs.heights import UNIT, ground_heights
from tilewright.engine.osrs.masks import widened
from tilewright.engine.osrs.tools.building_plan import ahead, beyond
from tilewright.engine.osrs.tools.style import Storey, Style, is_door, offered
from tilewright.engine.osrs.tools.style_measuring import Ruler
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

REACH = 40  # tiles
MOST_BUILDINGS, MOST_REGIONS = 12, 4  # that a search looks at
EAVES = range(shapes.EAVE, shapes.OUTER_EAVE + 1)
LOWEST_HOUSE = 200  # model units; a lower wall is a fence


def pick_style(world: "OsrsWorld", x: int, y: int, wall: int | None = None) -> Style:
    """The style of the building on or beside a tile. A `wall` that is no part of one gives a style of its own."""
    survey = _Survey(world, x, y)
    room = next(survey.rooms(2), None)
    style = None if room is None else survey.style(room)
    apart = style is None or room is None or wall not in survey.within(widened(room))["id"]
    if apart and wall is not None and shapes.STRAIGHT_WALL in offered(world, wall) and not is_door(world, wall):
        return Style(Storey(wall, height=survey.ruler.height(wall)), door=survey.door(None, wall))
    if style is None:
        raise TilewrightError(f"There is no building at {x}, {y}. Pick a wall, or a tile under a roof.")
    return style


def style_near(world: "OsrsWorld", x: int, y: int) -> Style:
    """That of the nearest house with a door and a roof. Failing that, the most complete one."""
    found: list[Style] = []
    for place in _places(world, x, y):
        survey = _Survey(world, *place)
        for _, room in zip(range(MOST_BUILDINGS), survey.rooms(REACH), strict=False):
            if style := survey.style(room):
                if all(_merits(style)):
                    return style
                found.append(style)
    if not found:
        raise TilewrightError("There is no building near here to take a style from. Pick one, or any wall.")
    return max(found, key=_merits)


def _merits(style: Style) -> tuple[bool, ...]:
    covered = style.roof is not None or style.terrace >= 0
    return style.ground.height >= LOWEST_HOUSE, style.door is not None, covered, style.ground.window is not None


def _places(world: "OsrsWorld", x: int, y: int) -> Iterator[tuple[int, int]]:
    """Here, where the world opens, and the middles of the regions around."""
    yield x, y
    middles = np.array([region_box(region).low[1:] for region in world.regions]) + REGION_TILES // 2
    _, home_x, home_y = world.block(None, 0).low
    yield home_x + REGION_TILES // 2, home_y + REGION_TILES // 2
    yield from map(tuple, middles[np.argsort(np.hypot(*(middles - (x, y)).T))[:MOST_REGIONS]].tolist())


def _commonest(values: Iterable[int]) -> list[int]:
    return [value for value, _ in Counter(values).most_common()]


class _Survey:
    """The surroundings of a tile."""

    def __init__(self, world: "OsrsWorld", x: int, y: int) -> None:
        self._world, self._middle, self.ruler = world, (x, y), Ruler(world)
        box = Box((0, x - REACH, y - REACH), (PLANES, x + REACH + 1, y + REACH + 1))
        self._origin, self._rows = box.low[1:], world.rows_in(box)
        self._covered = world.store.read("flags", box, np.uint8(0)) & UNDER_ROOF > 0
        self._covered[:, [0, -1]] = self._covered[:, :, [0, -1]] = False
        self._overlays = world.store.read("overlays", box, np.int32(-1))
        self._steps = np.diff(ground_heights(world.store.chunk, box), axis=0)

    def rooms(self, reach: int) -> Iterator[Array]:
        """The nearest first."""
        left, distances = self._covered[0].copy(), np.hypot(*np.indices(self._covered.shape[1:]) - REACH)
        while (near := np.where(left, distances, np.inf)).min() <= reach:
            room, grown = np.zeros_like(left), np.zeros_like(left)
            grown.flat[near.argmin()] = True
            while (grown != room).any():
                room, grown = grown, widened(grown) & left
            left &= ~room
            yield room

    def within(self, mask: Array) -> Array:
        return self._rows[self._on(mask, self._rows)]

    def style(self, room: Array) -> Style | None:
        if (ground := self._storey(room, 0)) is None:
            return None
        walls = self._outline(room, 0)
        walls = walls[walls["id"] == ground.wall]
        style = Style(ground, door=self.door(room, ground.wall), outside=bool(self._on(room, walls).mean() < 0.5))
        if (upstairs := room & self._covered[1]).any():
            style = replace(style, upper=self._storey(upstairs, 1))
        rows = self.within(widened(room))
        slopes = rows["id"][(rows["shape"] >= shapes.SLOPE) & (rows["shape"] <= shapes.FLAT)]
        # A house with gables has no eaves for corners, which its neighbours may lend.
        own, lent = (_commonest(each["id"][np.isin(each["shape"], EAVES)].tolist()) for each in (rows, self._rows))
        if roof := self.ruler.roof(_commonest(slopes.tolist()), own and own + lent):
            return replace(style, roof=roof)
        for plane in range(1, PLANES):
            if (deck := room & self._covered[plane - 1] & ~self._covered[plane] & (self._overlays[plane] >= 0)).any():
                rim = self._storey(deck, plane)
                parapet = rim.wall if rim and self.ruler.height(rim.wall) < LOWEST_HOUSE else None
                return replace(style, terrace=_commonest(self._overlays[plane][deck].tolist())[0], parapet=parapet)
        return style

    def door(self, room: Array | None, wall: int) -> int | None:
        """The room's own, or else the nearest that is about as high as the wall. It must be shut."""
        rows = self._rows[self._rows["shape"] == shapes.STRAIGHT_WALL]
        away = np.hypot(rows["x"] - self._middle[0], rows["y"] - self._middle[1])
        if room is not None:
            away -= 2 * REACH * self._on(widened(room), rows)
        doors = [each for each in dict.fromkeys(rows["id"][np.argsort(away)].tolist()) if is_door(self._world, each)]
        height = self.ruler.height(wall)
        shares = {each: self.ruler.height(each) / height for door in doors for each in self._shut(door)}
        fitting = [each for each, share in shares.items() if 0.7 <= share <= 1.3]
        return max(fitting, key=lambda each: shares[each] > 0.95, default=None)  # a low one leaves a gap above it

    def _shut(self, door: int) -> list[int]:
        """An open door is an object of its own, with an id close to that of the shut one."""
        shown = self._world.definitions.shown
        looks = {each: look for each in (door, door - 1, door + 1, door - 2, door + 2) if (look := shown(each))}
        alike = [each for each, look in looks.items() if look.models == looks[door].models]
        return [each for each in alike if "open" in map(str.casefold, looks[each].actions)][:1]

    def _storey(self, room: Array, plane: int) -> Storey | None:
        rows = self._outline(room, plane)
        ids = [each for each in _commonest(rows["id"].tolist()) if self._bars_the_way(each)]
        if not ids:
            return None
        wall = max(ids, key=lambda each: shapes.L_WALL in offered(self._world, each))
        height = self.ruler.height(wall)
        others = (each for each in ids if each != wall and abs(self.ruler.height(each) - height) <= 16)
        window = next((each for each in others if shapes.L_WALL not in offered(self._world, each)), None)
        if plane < PLANES - 1:  # battlements are higher than their storey
            height = min(height, max(int(np.median(self._steps[plane][room])) // UNIT * UNIT, LOWEST_HOUSE))
        floor = _commonest(self._overlays[plane][room].tolist())[0]
        return Storey(wall, self._hung_window(rows, plane) if window is None else window, floor, height)

    def _bars_the_way(self, wall: int) -> bool:
        """An archway does not, and neither does a door for long."""
        look = self._world.definitions.objects[wall]
        return look is not None and look.walk_mode != 0 and not is_door(self._world, wall)

    def _hung_window(self, walls: Array, plane: int) -> int | None:
        """A decoration that shows on both faces of a wall."""
        rows = self._rows[
            (self._rows["plane"] == plane) & np.isin(self._rows["shape"], (shapes.DECORATION, shapes.OFFSET_DECORATION))
        ]
        hung = {(x, y, edge): id_ for id_, x, y, edge in rows[["id", "x", "y", "rotation"]].tolist()}
        edges = walls[["x", "y", "rotation"]].tolist()
        pairs = (hung[edge] for edge in edges if edge in hung and hung[edge] == hung.get(beyond(*edge)))
        return next(iter(_commonest(pairs)), None)

    def _outline(self, room: Array, plane: int) -> Array:
        """The straight walls between a room and the outdoors."""
        rows = self._rows[(self._rows["plane"] == plane) & (self._rows["shape"] == shapes.STRAIGHT_WALL)]
        borders = np.stack([room != ahead(room, edge) for edge in range(4)])
        return rows[borders[rows["rotation"], rows["x"] - self._origin[0], rows["y"] - self._origin[1]]]

    def _on(self, mask: Array, rows: Array) -> Array:
        return mask[rows["x"] - self._origin[0], rows["y"] - self._origin[1]]
