"""Selects a tile, objects or a box of cells, and drags the selection about."""

from collections.abc import Callable
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.building import selected, stamps
from tilewright.editor.blocks.building.aim import AXES, UP, Aim, aim_at, along, index, screen_gaps, workspace
from tilewright.editor.blocks.building.box_handles import (
    contents_of,
    draw_handles,
    handle_under,
    handles_of,
    up_to_contents,
)
from tilewright.editor.blocks.building.plan import Plan, PlanningTool
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas, Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box

WOBBLE = 4  # points that the cursor may move within a click
BUTTONS = (
    (icons.ICON_FA_ROTATE_RIGHT, "Turn (R)", "Turn"),
    (icons.ICON_FA_COPY, "Copy (Ctrl+C)", "Copy"),
    (icons.ICON_FA_SCISSORS, "Cut (Ctrl+X)", "Cut"),
    (icons.ICON_FA_TRASH_CAN, "Delete (Delete)", "Delete the selection"),
)


class SelectCells(PlanningTool):
    name = "Select"
    key = "1"
    icon = icons.ICON_FA_ARROW_POINTER
    hint = "Click selects, drag draws a box. Drag the selection to move it, with Shift up or down."
    highlights = True

    def __init__(self) -> None:
        super().__init__()
        self._pressed: Pointer | None = None  # until it turns out to be a drag
        self._follow: Callable[[Pointer], None] | None = None
        self._handle: int | None = None

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return f"Move {selected.title(app.document)}"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        self._handle = handle_under(app.document, pointer) if pointer else None

    def press(self, app: App, pointer: Pointer) -> None:
        document = app.document
        self.hover(app, pointer)
        self._pressed, aim = pointer, aim_at(document, pointer, to_build=False)
        if self._handle is not None and (box := document.selection.box):
            self._follow = partial(self._resize, app, box, self._handle, pointer)
        elif aim and _holds(document, aim):
            self._follow = partial(self._move, app, aim)
        elif aim:
            self._follow = partial(self._frame, app, aim)

    def drag(self, app: App, pointer: Pointer) -> None:
        pressed = self._pressed
        if pressed and screen_gaps(app.document, pointer, pressed.origin + pressed.direction)[0] > WOBBLE:
            self._pressed = None
        if self._follow and not self._pressed:
            self._follow(pointer)

    def finish(self, app: App) -> None:
        if not self._pressed:
            self.carry_out(app)
        elif self._handle is None:
            _click(app.document, self._pressed)

    def release(self, app: App) -> None:
        self._pressed = self._follow = None
        self.withdraw(app)

    def turn(self, app: App, steps: int) -> None:
        if selected.bounds(app.document) and not self._follow:
            selected.turn(app.document, steps)

    def options(self, app: App) -> None:
        document = app.document
        imgui.begin_disabled(selected.bounds(document) is None)
        for icon, tip, action in BUTTONS:
            if widgets.icon_button(icon, tip):
                app.actions[action].run(app)
            imgui.same_line()
        imgui.end_disabled()
        if box := document.selection.box:
            imgui.same_line(spacing=theme.GAP)
            widgets.bar_text("Height", theme.DIM)
            imgui.same_line()
            imgui.set_next_item_width(116)
            (width, height, depth), most = box.shape, block_world(document).size[UP] - box.low[UP]
            if (wanted := min(max(widgets.number("##Box height", height, 1), 1), most)) != height:
                document.selection.set(box=Box.of_shape((width, wanted, depth), box.low))
            imgui.same_line()
            if imgui.button("Shrink to fit"):
                document.selection.set(box=contents_of(document, box) or box)
            imgui.set_item_tooltip("Leave out the empty cells around what it holds")

    def overlay(self, app: App, canvas: Canvas) -> None:
        super().overlay(app, canvas)
        if (box := app.document.selection.box) and not self.plan.box:
            draw_handles(canvas, box, self._handle)

    def _frame(self, app: App, aim: Aim, pointer: Pointer) -> None:
        document = app.document
        if (travel := aim.travel(pointer, UP)) is not None:
            corners = np.array([aim.struck, aim.struck + aim.steps(travel)])
            if not (box := Box.around(corners).overlap(workspace(document))).empty:
                self.propose(app, box, lambda: _selecting(document, up_to_contents(document, box)))

    def _resize(self, app: App, box: Box, handle: int, start: Pointer, pointer: Pointer) -> None:
        document, (end, axis), anchor = app.document, divmod(handle, 3), handles_of(box)[handle]
        corners = np.array(box)
        reach = round(along(document, pointer, anchor, axis) - along(document, start, anchor, axis))
        least, most = (box.low[axis] + 1, block_world(document).size[axis]) if end else (0, box.high[axis] - 1)
        corners[end, axis] = min(max(corners[end, axis] + reach, least), most)
        resized = Box(index(corners[0]), index(corners[1]))
        self.propose(app, resized, lambda: _selecting(document, resized))

    def _move(self, app: App, aim: Aim, pointer: Pointer) -> None:
        document, box = app.document, selected.bounds(app.document)
        travel = AXES[UP] * along(document, pointer, aim.point, UP) if pointer.shift else aim.travel(pointer, UP)
        if box and travel is not None:
            by = np.round(travel).astype(np.intp)
            self.propose(app, index(by), lambda: _moving(document, box, by), box.moved(index(by)))


def _selecting(document: Document, box: Box) -> Plan:
    return Plan(lambda: document.selection.set(box=box), box, colour=theme.WHITE)


def _moving(document: Document, box: Box, by: Array) -> Plan:
    if not by.any():
        return Plan()
    stamp, to = selected.take(document), box.moved(index(by))
    selected.check_move(document, stamp, to)
    ghost = stamps.shifted(stamps.rows_of(block_world(document), stamp), np.array(to.low))
    caption = "  ".join(f"{axis} {step:+}" for axis, step in zip("xyz", by.tolist(), strict=True) if step)
    return Plan(partial(selected.move, document, by), to, ghost, caption=caption)


def _holds(document: Document, aim: Aim) -> bool:
    """Whether the selection is what is pointed at."""
    selection, world = document.selection, block_world(document)
    if aim.row is None:
        return False
    cell = index(world.cells_of(aim.row)[0])
    if selection.box:
        return selection.box.holds(cell)
    return selection.tile == cell if aim.on_tile else aim.row["handle"][0] in selection.handles


def _click(document: Document, pointer: Pointer) -> None:
    selection, world = document.selection, block_world(document)
    if not (pointer.shift or pointer.ctrl):
        selection.set([] if pointer.handle is None else [pointer.handle], pointer.tile)
    elif pointer.tile is not None:
        box = world.tile_box(pointer.tile)
        selection.set(box=box.union(selected.bounds(document) or box))
    elif pointer.handle is not None and (box_now := selection.box):
        cells = world.cells_of(world.rows_of(np.array([pointer.handle])))
        selection.set(box=Box.around(cells).union(box_now))
    elif pointer.handle is not None:
        selection.toggle(pointer.handle)
