"""Scatters with a brush. Before the button goes down, ghosts show what it will place."""

import math

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer
from tilewright.editor.tools.brushing import GroundBrush, limits_of
from tilewright.editor.tools.scatter import options
from tilewright.editor.tools.scatter.sets import plot_in, recipe_in
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.tools.brush import Brush
from tilewright.engine.world.tools.relief import axes_of, sheet_around
from tilewright.engine.world.tools.scatter import Plot, planned
from tilewright.systems.view import GHOST

MOST_GHOSTS = 1500
Tile = tuple[int, int]


class Scatter(GroundBrush):
    name = "Scatter"
    key = "7"
    icon = icons.ICON_FA_SEEDLING
    kinds = ("osrs",)

    def __init__(self) -> None:
        super().__init__(Brush(radius=6))
        self.erasing = False
        self.in_selection = False
        self.rows: Array | None = None  # what a click would place, or erase
        self._erases = False  # with Ctrl counted
        self._last: Tile | None = None
        self._inputs: object = None
        self._warning = ""
        self._count = 0

    @property
    def hint(self) -> str:  # type: ignore[override]
        ways = "Drag erases what is in the set. Ctrl scatters." if self.erasing else "Drag scatters. Ctrl erases."
        return f"{ways} {{Turn}} tries another seed. {{Smaller brush}} and {{Larger brush}} resize."

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return options.EDIT_NAMES[self.erasing != pointer.ctrl]

    def hover(self, app: App, pointer: Pointer | None) -> None:
        super().hover(app, pointer)
        document, tile, self._erases = app.document, self._tile(), self.erasing != bool(pointer and pointer.ctrl)
        if tile is None:
            self._show(app, None)
            return
        recipe = recipe_in(document)
        settings = tile, self._erases, self.in_selection, repr((self.brush, recipe)), document.selection.version
        if (inputs := (settings, document.plane, document.world.store.writes)) != self._inputs:
            try:
                self._show(app, self._found(app, plot_in(document), tile, tile))
            except TilewrightError as error:
                self._show(app, None)
                self._warning = str(error)
            self._inputs = inputs

    def press(self, app: App, pointer: Pointer) -> None:
        self._show(app, None)
        self._erases, self._count = self.erasing != pointer.ctrl, 0
        self.grip(app, pointer)
        self._sow(app)

    def drag(self, app: App, pointer: Pointer) -> None:
        self.follow(app, pointer)
        self._sow(app)

    def finish(self, app: App) -> None:
        options.tell(app, self._count, erased=self._erases, always=False)

    def release(self, app: App) -> None:
        super().release(app)
        self._last = None

    def turn(self, app: App, steps: int) -> None:
        recipe_in(app.document).seed += steps

    def options(self, app: App) -> None:
        options.draw(app, self)

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self.at is None:
            return
        self.ring(app, canvas, theme.WARNING if self._erases else theme.WHITE)
        if self.rows is not None and len(self.rows) and (self._erases or len(self.rows) > MOST_GHOSTS):
            world = app.document.world
            places = np.delete(world.cells_of(self.rows), 0 if world.scenery.ground else 1, 1)
            self.dots(app, canvas, places + 0.5, theme.WARNING if self._erases else theme.ACCENT_BRIGHT)
        if self._warning:
            canvas.label(self._warning, theme.WARNING)
        elif self.rows is not None and self._erases:
            canvas.label(f"Erase {len(self.rows):,}", theme.WARNING)

    def _tile(self) -> Tile | None:
        return None if self.at is None else (math.floor(self.at[0]), math.floor(self.at[1]))

    def _sow(self, app: App) -> None:
        last, self._last = self._last, self._tile()
        if self._last and self._last != last:
            plot = plot_in(app.document)
            rows = self._found(app, plot, last or self._last, self._last)
            (plot.remove if self._erases else plot.put)(rows)
            self._count += len(rows)

    def _found(self, app: App, plot: Plot, start: Tile, end: Tile) -> Array:
        """What the brush places or erases on its way between two tiles."""
        document, brush, recipe = app.document, self.brush, recipe_in(app.document)
        path = np.linspace(start, end, min(math.ceil(4 * math.dist(start, end) / brush.radius), 200) + 1)
        sheet = sheet_around(path, brush.radius)
        self._warning = plot.obstacle(sheet_around(path[-1:], brush.radius - 1))
        if (sheet := sheet.overlap(limits_of(document, plot.relief))).empty:
            return np.empty(0, document.world.object_type)
        x, y = axes_of(sheet)
        mask = brush.distances(x[..., None] - path[:, 0], y[..., None] - path[:, 1]).min(2)[None] < brush.radius
        if self.in_selection and (area := document.selection.area):
            mask &= plot.relief.flattened(area).mask_in(sheet)
        tiles = Area(sheet, mask)
        return plot.standing(tiles, recipe.weights) if self._erases else planned(plot, recipe, tiles)

    def _show(self, app: App, rows: Array | None) -> None:
        if rows is None:
            self._inputs, self._warning = None, ""
        ghosts = rows is not None and not self._erases and 0 < len(rows) <= MOST_GHOSTS
        if not ghosts or GHOST not in app.document.view.scene.sections or not np.array_equal(rows, self.rows):  # type: ignore[arg-type]
            app.document.view.show_loose(GHOST, rows if ghosts else None)
        self.rows = rows


class ScatterTiles(Scatter):
    key = "9"
    kinds = ("blocks",)
