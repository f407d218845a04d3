"""Moves the selection with the mouse. The select tool hands it each drag that begins on the selection or its gizmo."""

from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.pointing import along
from tilewright.editor.shell import keys, theme, widgets
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.tools.progress import is_slow
from tilewright.editor.tools.transform import commands, gizmo
from tilewright.editor.tools.transform.selection_history import Selected
from tilewright.editor.tools.transform.transformer import Travel, has_selection, transformer_of
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array

BUTTONS = {
    "Turn": icons.ICON_FA_ROTATE_RIGHT,
    "Mirror": icons.ICON_FA_LEFT_RIGHT,
    "Copy": icons.ICON_FA_COPY,
    "Cut": icons.ICON_FA_SCISSORS,
    "Delete": icons.ICON_FA_TRASH_CAN,
}
DIRECTIONS = ("east", "west"), ("up", "down"), ("south", "north")


class Mover(Tool):
    hint = "Release puts it down. Esc cancels."

    def __init__(self) -> None:
        self._start: Selected | None = None
        self._travel: Travel = lambda _: None
        self._steps: Array = np.zeros(3, int)
        self._refusal = ""

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return f"Move {transformer_of(app).title(app.document)}"

    def press(self, app: App, pointer: Pointer) -> None:
        document, transformer = app.document, transformer_of(app)
        self._start, self._steps, self._refusal = Selected.of(document), np.zeros(3, int), ""
        if (axis := gizmo.knob_under(app, pointer)) is None:
            self._travel = transformer.travel(document, pointer)
            return
        anchor, unit = gizmo.arms(app)[axis][0], np.eye(3)[axis] / (transformer.storey if axis == 1 else 1)
        start = along(document, pointer, anchor, axis)
        self._travel = lambda now: (along(document, now, anchor, axis) - start) * unit

    def drag(self, app: App, pointer: Pointer) -> None:
        app.document.view.highlight_hovered = False  # whose name would cover the steps
        if (travel := self._travel(pointer)) is None:
            return
        document, transformer, steps = app.document, transformer_of(app), np.round(travel).astype(int)
        if np.array_equal(steps, self._steps) and (document.world.previewing or self._refusal or not steps.any()):
            return
        self._take_back(app)
        self._steps, self._refusal = steps, ""
        try:
            if steps.any() and not is_slow(document.world, document.selection.box):
                document.world.preview(partial(transformer.move, document, transformer.step(steps)))
        except TilewrightError as error:
            self._refusal = str(error)

    def finish(self, app: App) -> None:
        self._take_back(app)
        if self._refusal:
            app.notify(self._refusal, "error")
        elif self._steps.any():
            commands.move(app, transformer_of(app).step(self._steps))
        self._start = None

    def release(self, app: App) -> None:
        self._take_back(app)
        self._start = None

    def turn(self, app: App, steps: int) -> None:
        commands.turn(app, steps)

    def options(self, app: App) -> None:
        imgui.begin_disabled(not has_selection(app))
        for place, (name, icon) in enumerate(BUTTONS.items()):
            if place:
                imgui.same_line(spacing=2)
            if widgets.icon_button(icon, spelled(app, f"{name} ({{{name}}})")):
                keys.perform(app, app.actions[name])
        imgui.end_disabled()

    def overlay(self, app: App, canvas: Canvas) -> None:
        gizmo.draw(app, canvas)
        steps = zip(DIRECTIONS, self._steps.tolist(), strict=True)
        if self._refusal:
            canvas.label(self._refusal, theme.ERROR)
        elif words := [f"{abs(step)} {names[step < 0]}" for names, step in steps if step]:
            canvas.label(f"{', '.join(words)}\n{transformer_of(app).remark}".strip(), theme.TEXT)

    def _take_back(self, app: App) -> None:
        app.document.world.drop_preview()
        if self._start and self._steps.any():
            self._start.select(app.document)
