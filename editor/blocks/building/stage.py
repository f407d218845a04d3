"""What surrounds the work in a block map, whichever tool is chosen: the floor grid and the selected box."""

import esper
import numpy as np
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.blocks.building import selected
from tilewright.editor.blocks.building.outlines import draw_box, draw_dimensions
from tilewright.editor.blocks.hand import KIND
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas
from tilewright.editor.tools.transform import selection_history


class FloorGrid(Struct):
    shown: bool = True


class StageSystem(esper.Processor):
    """Also keeps the working level and the selection inside a map that a resize or an undo has shrunk."""

    def __init__(self, app: App) -> None:
        self._app = app

    def process(self, dt: float) -> None:
        document = self._app.document
        if document.world.kind not in KIND:
            return
        selection_history.follow(document)
        selection, bounds = document.selection, document.block
        document.set_planes(document.plane, show_above=document.shows_above)
        document.view.shot.grid_level = document.plane if document.state(FloorGrid).shown else None
        if (area := selection.area) and area.box.overlap(bounds) != area.box:
            selection.set(selection.handles, box=area.cut_to(bounds))
        if selection.tile is not None and not bounds.holds(selection.tile):
            selection.clear()


def toggle_grid(app: App) -> None:
    grid = app.document.state(FloorGrid)
    grid.shown = not grid.shown


def _draw_selection(app: App, canvas: Canvas) -> None:
    document = app.document
    if document.world.kind in KIND and (area := document.selection.area) and area.is_box:
        box = area.box
        colour = theme.ACCENT_BRIGHT if selected.link(document) else theme.WHITE
        draw_box(canvas, np.array(box), colour)
        draw_dimensions(canvas, np.array(box), np.array(document.camera.eye), colour)


def register(app: App) -> None:
    app.add_system(StageSystem(app), "tools")
    app.add_overlay(_draw_selection)
    app.add_action(
        "Show the floor grid",
        toggle_grid,
        keys="G",
        menu="View",
        group=1,
        checked=lambda app: app.document.state(FloorGrid).shown,
        kinds=KIND,
    )
