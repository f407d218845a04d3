"""The components that change how an entity is shown. They edit nothing, and are never saved."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.look_table import NO_ROW, ROW, SPAWNED, WHITE, calling_module
from tilewright.engine.errors import TilewrightError

if TYPE_CHECKING:
    from tilewright.engine.ecs.display import Display

T = TypeVar("T")
FARTHEST = 1 << 20
RULES = {  # the least and greatest of each column, and its words
    "position": (-FARTHEST, FARTHEST, "three numbers, in tiles"),
    "rotation": (-1e9, 1e9, "a number of quarter turns"),
    "scale": (0, 4096, "a number from 0 to 4096"),
    "tint": (0, WHITE, "a whole number, as 0xRRGGBBAA"),
    "visible": (0, 1, "True or False"),
    "plane": (0, 3, "0, 1, 2 or 3"),
}


def checked(name: str, given: Any, rows: tuple[int, ...] = (), what: str = "") -> Array:
    """Values for a column: one for each of these rows, or one for all."""
    (least, greatest, words), model = RULES[name], ROW[name]
    try:
        values = np.asarray(given)
        fits = values.dtype.kind in ("biuf" if model.dtype.kind == "f" else "biu")
        fits = fits and values.shape in (model.shape, rows + model.shape)
    except ValueError:
        fits = False
    if not fits or (values.size and not least <= values.min() <= values.max() <= greatest):
        each = f", for all {rows[0]:,} or for each" if rows else ""
        raise TilewrightError(f"{what or f'A {name}'} is {words}{each}, not {given!r:.60}.")
    return np.broadcast_to(values, rows + model.shape)


class _Column(Generic[T]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, look: "Look", owner: type) -> T:
        if look is None:
            return self
        table = look._display.table
        value = table.columns[self._name][table.row_of(look._key)].tolist()
        return tuple(value) if isinstance(value, list) else value  # type: ignore[return-value]

    def __set__(self, look: "Look", value: T | ArrayLike) -> None:
        values = checked(self._name, value)
        look._display.table.write(self._name, look._row(), values)


class Look:
    """How an entity is shown. A tile or object starts from its place in the map, and a spawned entity from 0."""

    __slots__ = ("_display", "_key")
    position = _Column[tuple[float, float, float]]()
    rotation = _Column[float]()
    scale = _Column[float]()
    tint = _Column[int]()
    visible = _Column[bool]()
    plane = _Column[int]()

    def __init__(self, display: "Display", key: int) -> None:
        self._display = display
        self._key = key

    @property
    def animation(self) -> int | str | None:
        """What a spawned entity plays. None is its model's own."""
        table = self._display.table
        return self._display.figures[table.columns["figure"][table.row_of(self._key)]].animation

    @animation.setter
    def animation(self, animation: int | str | None) -> None:
        if animation != self.animation:
            self._display.animate(self._row(), animation)

    def reset(self) -> None:
        """Shows a tile or object as the map has it again."""
        if self._key < SPAWNED:
            self._display.table.remove(np.array([self._key]))

    def _row(self) -> int:
        table = self._display.table
        if (row := table.row_of(self._key)) != NO_ROW:
            return row
        if self._key >= SPAWNED:
            raise TilewrightError("This entity has been despawned. Spawn another.")
        return int(table.add(np.array([self._key]))[0])

    def __repr__(self) -> str:
        return f"Look({', '.join(f'{name}={getattr(self, name)}' for name in RULES)})"


@dataclass(frozen=True)
class Npc:
    """An NPC of a cache, as the model of a spawned entity."""

    id: int


@dataclass(frozen=True)
class Spawned:
    """Marks an entity that is only shown, and is no part of the map."""

    model: Any


@dataclass(frozen=True)
class Label:
    """Text that follows its entity, `height` tiles above it."""

    text: str
    colour: int = WHITE
    height: float = 1.0
    _maker: str = field(default_factory=calling_module, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        checked("tint", self.colour, what="A label's colour")
        checked("position", (0, 0, self.height), what="A label's place")


@dataclass(frozen=True, eq=False)
class Line:
    """A line through (n, 3) points, which are counted from its entity's position. `width` is in pixels."""

    points: ArrayLike
    colour: int = WHITE
    width: float = 1.5
    _maker: str = field(default_factory=calling_module, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", checked_points(self.points, "A line's point").astype(float))
        checked("tint", self.colour, what="A line's colour")
        checked("scale", self.width, what="A line's width")


def checked_points(points: Any, what: str) -> Array:
    count = len(points) if hasattr(points, "__len__") and len(points) and hasattr(points[0], "__len__") else None
    if count is None and not (hasattr(points, "__len__") and not len(points)):
        raise TilewrightError(f"Give a list of points, each three numbers, not {points!r:.60}.")
    return checked("position", points, (count,), what) if count else np.empty((0, 3))
