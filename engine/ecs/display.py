"""What is shown of a world beside its map: spawned entities, looks, and the light of the whole scene. No GL."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.look_table import (
    NO_FIGURE,
    NO_ROW,
    SPAWNED,
    TILE,
    WHITE,
    LookTable,
    calling_module,
    cells_of,
)
from tilewright.engine.ecs.looks import checked
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.figures import Template

if TYPE_CHECKING:
    from tilewright.engine.world.world import World


class Figure(NamedTuple):
    model: Any = None
    animation: int | str | None = None
    template: Template | None = None


class Ambience(NamedTuple):
    tint: int = WHITE
    sky: int | None = None
    daylight: float | None = None


class Display:
    def __init__(self, world: "World") -> None:
        self.table = LookTable()
        self.figures = {NO_FIGURE: Figure()}
        self.ambience = Ambience()
        self.ambience_maker = ""
        self._world = world
        self._numbers: dict[Hashable, int] = {}
        self._last_figure = NO_FIGURE

    def set_ambience(self, tint: int, sky: int | None, daylight: float | None) -> None:
        if daylight is not None and not 0 <= checked("rotation", daylight, what="Daylight") <= 1:
            raise TilewrightError(f"Daylight is a number from 0 to 1, not {daylight!r:.40}.")
        sky = None if sky is None else int(checked("tint", sky, what="The sky's colour"))
        self.ambience, self.ambience_maker = Ambience(int(checked("tint", tint)), sky, daylight), calling_module()

    def figure(self, model: Any, animation: int | str | None) -> int:
        """The number of a model that plays an animation, which is made ready the first time."""
        if model is None and animation is None:
            return NO_FIGURE
        if model is None or not isinstance(model, Hashable) or not isinstance(animation, int | np.integer | str | None):
            raise TilewrightError(f"{model!r:.40} cannot be shown playing {animation!r:.40}. See world.spawn.")
        figures = self._world.scenery.figures
        if (name := (model, animation, figures.source)) not in self._numbers:
            template = figures.template(model, animation)
            self._forget_unused()
            self._numbers[name] = self._last_figure = self._last_figure + 1
            self.figures[self._last_figure] = Figure(model, animation, template)
        return self._numbers[name]

    def animate(self, row: int, animation: int | str | None) -> None:
        if (model := self.figures[self.table.columns["figure"][row]].model) is None:
            raise TilewrightError("Only a spawned entity with a model can be given an animation.")
        self.table.cast(np.array([row]), self.figure(model, animation))

    def places(self, keys: Array) -> tuple[Array, Array, Array]:
        """Where entities are shown, their planes, and whether they show. One of the map counts from its middle."""
        world, columns, rows = self._world, self.table.columns, self.table.find(keys)
        places, planes = columns["position"][rows].astype(float), columns["plane"][rows].astype(np.intp)
        cells, tiles = cells_of(keys), (keys >= TILE) & (keys < SPAWNED)
        mapped = tiles.copy()
        if len(found := world.rows_of(keys[keys < TILE])):
            order = np.argsort(keys)
            at = order[keys.searchsorted(found["handle"], sorter=order)]
            cells[at], mapped[at] = world.cells_of(found), True
        if world.scenery.ground:
            places[mapped, :2] += cells[mapped, 1:] + 0.5
            planes[mapped] = cells[mapped, 0]
        else:
            places[mapped] += cells[mapped] + 0.5
        return places, planes, columns["visible"][rows] & (mapped | (keys >= SPAWNED) & (rows != NO_ROW))

    def cells(self, keys: Array) -> Array:
        """Those in which spawned entities are, as layers are indexed."""
        places, planes, _ = self.places(keys)
        cells = np.floor(places).astype(np.int64)
        return np.column_stack([planes, cells[:, :2]]) if self._world.scenery.ground else cells

    def _forget_unused(self, spare: int = 256) -> None:
        if len(self.figures) > spare and not self._last_figure % spare:
            used = {NO_FIGURE, *np.unique(self.table.columns["figure"][: self.table.used]).tolist()}
            self.figures = {number: figure for number, figure in self.figures.items() if number in used}
            self._numbers = {name: number for name, number in self._numbers.items() if number in used}
