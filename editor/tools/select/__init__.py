"""Selects objects and tiles."""

import math

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.edit_actions import delete_selection
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.engine.world.box import Box


class Select(Tool):
    name = "Select"
    key = "1"
    icon = icons.ICON_FA_ARROW_POINTER
    hint = "Click selects. Shift+click adds. R turns, Delete removes."
    kinds = ("osrs",)
    highlights = True

    def __init__(self) -> None:
        self._start: tuple[float, float] | None = None

    def press(self, app: App, pointer: Pointer) -> None:
        selection, self._start = app.document.selection, pointer.ground
        if pointer.shift or pointer.ctrl:
            if pointer.handle is not None:
                selection.toggle(pointer.handle)
        else:
            selection.set([] if pointer.handle is None else [pointer.handle], pointer.tile)

    def drag(self, app: App, pointer: Pointer) -> None:
        document = app.document
        if self._start and pointer.ground and math.dist(self._start, pointer.ground) > 0.5:
            top = min(document.world.scenery.levels - 1, document.view.shot.plane_limit)
            box = Box.around(np.array([(0, *self._start), (top, *pointer.ground)], int))
            if box != document.selection.box:
                document.selection.set(document.world.rows_in(box)["handle"], box=box)

    def turn(self, app: App, steps: int) -> None:
        world, rows = app.document.world, app.document.selected_rows()
        if len(rows):
            with world.edit(f"Turn {app.document.title_of(rows)}"):
                world.put_rows(world.turned_rows(rows, steps))

    def options(self, app: App) -> None:
        imgui.begin_disabled(not len(app.document.selected_rows()))
        if widgets.icon_button(icons.ICON_FA_ROTATE_RIGHT, "Turn (R)"):
            self.turn(app, 1)
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_TRASH_CAN, "Delete (Delete)"):
            delete_selection(app)
        imgui.end_disabled()


def _outline(app: App, canvas: Canvas) -> None:
    document = app.document
    if document.world.scenery.ground and (box := document.selection.box):
        (_, west, south), (_, east, north) = box
        ring = np.array([(west, south), (east, south), (east, north), (west, north), (west, south)])
        x, y = np.linspace(ring[:-1], ring[1:], 32, axis=1).reshape(-1, 2).T
        canvas.line(document.view.scene.height_field.map.drape(document.plane, x, y), theme.WHITE)


def register(app: App) -> None:
    app.overlays.append(_outline)
    app.add_tool(Select())
