"""Drags the selection about in a block map. The select tool hands such drags to it."""

from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.building import selected, stamps
from tilewright.editor.blocks.building.aim import AXES, UP, Aim, aim_at, along, index
from tilewright.editor.blocks.building.plan import Plan, PlanningTool
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.shell import widgets
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box

BUTTONS = (
    (icons.ICON_FA_ROTATE_RIGHT, "Turn (R)", "Turn"),
    (icons.ICON_FA_COPY, "Copy (Ctrl+C)", "Copy"),
    (icons.ICON_FA_SCISSORS, "Cut (Ctrl+X)", "Cut"),
    (icons.ICON_FA_TRASH_CAN, "Delete (Delete)", "Delete the selection"),
)


class MoveSelection(PlanningTool):
    hint = "Release puts it down. Shift moves it up or down. Esc cancels."

    def __init__(self) -> None:
        super().__init__()
        self._aim: Aim | None = None

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return f"Move {selected.title(app.document)}"

    def press(self, app: App, pointer: Pointer) -> None:
        self._aim = aim_at(app.document, pointer, to_build=False)

    def drag(self, app: App, pointer: Pointer) -> None:
        if self._aim:
            self._move(app, self._aim, pointer)

    def finish(self, app: App) -> None:
        self.carry_out(app)

    def release(self, app: App) -> None:
        self.withdraw(app)

    def turn(self, app: App, steps: int) -> None:
        if selected.bounds(app.document):
            selected.turn(app.document, steps)

    def options(self, app: App) -> None:
        document = app.document
        imgui.begin_disabled(selected.bounds(document) is None)
        for icon, tip, action in BUTTONS:
            if widgets.icon_button(icon, tip):
                app.actions[action].run(app)
            imgui.same_line()
        imgui.end_disabled()

    def _move(self, app: App, aim: Aim, pointer: Pointer) -> None:
        document, box = app.document, selected.bounds(app.document)
        travel = AXES[UP] * along(document, pointer, aim.point, UP) if pointer.shift else aim.travel(pointer, UP)
        if box and travel is not None:
            by = np.round(travel).astype(np.intp)
            self.propose(app, index(by), lambda: _moving(document, box, by), box.moved(index(by)))


def _moving(document: Document, box: Box, by: Array) -> Plan:
    if not by.any():
        return Plan()
    stamp, to = selected.take(document), box.moved(index(by))
    selected.check_move(document, stamp, to)
    ghost = stamps.shifted(stamps.rows_of(block_world(document), stamp), np.array(to.low))
    caption = "  ".join(f"{axis} {step:+}" for axis, step in zip("xyz", by.tolist(), strict=True) if step)
    return Plan(partial(selected.move, document, by), to, ghost, caption=caption)
