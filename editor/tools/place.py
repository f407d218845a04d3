"""Places the object in hand, showing a ghost of it first."""

import math

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.palette import Palette, offered_shapes, osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.shapes import DIAGONAL_SCENERY, SHAPE_NAMES, turned
from tilewright.systems.view import GHOST


class Place(Tool):
    name = "Place"
    key = "4"
    icon = icons.ICON_FA_TREE
    hint = "Click places. R turns. Ctrl+F finds another object."
    kinds = ("osrs",)

    def __init__(self) -> None:
        self._row: Array | None = None  # what a click would place
        self._refusal: str | None = None

    def edit_name(self, app: App, pointer: Pointer) -> str:
        self.hover(app, pointer)
        return "Place" if self._row is None else f"Place {app.document.title_of(self._row)}"

    def activate(self, app: App) -> None:
        palette = app.document.state(Palette)
        palette.wants_search = palette.object_id is None
        app.panels["Objects"].open = app.panels["Objects"].wants_focus = True

    def hover(self, app: App, pointer: Pointer | None) -> None:
        document, row = app.document, None
        palette = document.state(Palette)
        if pointer and pointer.ground and palette.object_id is not None:
            # The cursor holds the middle of the footprint, which is stored by its south-west tile.
            sizes = self._footprint(app)
            x, y = (math.floor(at - (size - 1) / 2) for at, size in zip(pointer.ground, sizes, strict=True))
            row = palette.row(x, y, document.plane)
        if (None if row is None else row.tolist()) == (None if self._row is None else self._row.tolist()):
            return
        self._row, self._refusal = row, None
        try:
            if row is not None:
                document.world.check_rows(row)
        except TilewrightError as error:
            self._refusal = str(error)
        document.view.show_loose(GHOST, None if self._refusal else row)

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)
        if self._row is not None:
            osrs_world(app.document).place(*self._row[0].tolist()[1:])
        elif app.document.state(Palette).object_id is None:
            app.notify("Choose an object first: search in the Objects panel, or press I and click one.")

    def turn(self, app: App, steps: int) -> None:
        palette = app.document.state(Palette)
        palette.shape, palette.rotation = turned(palette.shape, palette.rotation, steps)

    def options(self, app: App) -> None:
        world, palette = osrs_world(app.document), app.document.state(Palette)
        if palette.object_id is None:
            widgets.bar_text("Choose an object in the Objects panel.", theme.DIM)
            return
        widgets.bar_text(app.document.title_of(palette.row(0, 0, 0)))
        imgui.same_line(spacing=theme.GAP)
        imgui.set_next_item_width(250)
        shapes = {shape: f"{shape}  {SHAPE_NAMES[shape]}" for shape in offered_shapes(world, palette.object_id)}
        palette.shape = widgets.choice("##shape", palette.shape, shapes)
        for icon, tip, steps in (
            (icons.ICON_FA_ROTATE_LEFT, "Turn back (Shift+R)", -1),
            (icons.ICON_FA_ROTATE_RIGHT, "Turn (R)", 1),
        ):
            imgui.same_line()
            if widgets.icon_button(icon, tip):
                self.turn(app, steps)
        imgui.same_line()
        widgets.bar_text(f"{palette.rotation * 90 + 45 * (palette.shape == DIAGONAL_SCENERY)}°", theme.DIM)

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self._row is None:
            return
        (width, length), x, y = self._footprint(app), int(self._row["x"][0]), int(self._row["y"][0])
        corners = np.array([(0, 0), (width, 0), (width, length), (0, length), (0, 0)]) + np.array([x, y])
        outline = np.linspace(corners[:-1], corners[1:], max(width, length) + 1, axis=1).reshape(-1, 2)
        points = app.document.view.scene.height_field.map.drape(app.document.plane, *outline.T)
        canvas.line(points, theme.ERROR if self._refusal else theme.ACCENT_BRIGHT, 2.0)
        if self._refusal:
            canvas.label(self._refusal, theme.ERROR)

    def _footprint(self, app: App) -> tuple[int, int]:
        palette = app.document.state(Palette)
        definition = osrs_world(app.document).definitions.objects[palette.object_id or 0]
        width, length = (definition.width, definition.length) if definition else (1, 1)
        return (length, width) if palette.rotation & 1 else (width, length)


def register(app: App) -> None:
    app.add_tool(Place())
