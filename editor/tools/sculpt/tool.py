"""Shapes the ground with a brush."""

import math
from dataclasses import replace

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer
from tilewright.editor.tools.brushing import GroundBrush, limits_of
from tilewright.editor.tools.sculpt import options
from tilewright.editor.tools.sculpt.ground import Masks, relief_in, tell
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.world.tools.brush import Brush, Mode
from tilewright.engine.world.tools.relief import Relief, Spot
from tilewright.engine.world.tools.shaping import Shaping, ramp_between
from tilewright.engine.world.tools.stroke import Dab, ReliefStroke

CLICK_SECONDS = 0.1  # the work of a press, so that a click alone does something
OPPOSITES = {Mode.RAISE: Mode.LOWER, Mode.LOWER: Mode.RAISE}
MOST_WIRES = 16  # each way
NOWHERE: Array = np.empty((0, 2), int)
HINTS = {
    Mode.SET: "Drag sets the height. Ctrl+click picks it from the ground. {Smaller brush} and {Larger brush} resize.",
    Mode.RAMP: "Drag from one end of the ramp to the other. {Smaller brush} and {Larger brush} set its width.",
    Mode.TERRACE: "Drag cuts slopes into steps. Shift smooths. {Smaller brush} and {Larger brush} resize.",
    Mode.NOISE: "Drag adds bumps. Shift smooths. {Smaller brush} and {Larger brush} resize.",
    Mode.GENERATED: "Drag brings back the game's generated heights. {Smaller brush} and {Larger brush} resize.",
}


class Sculpt(GroundBrush):
    name = "Sculpt"
    key = "2"
    icon = icons.ICON_FA_MOUND
    kinds = ("osrs",)
    modes = tuple(Mode)

    def __init__(self) -> None:
        super().__init__(Brush())
        self.picking: str | None = None  # "height" or "floor", which the next click takes from the ground
        self._stroke: ReliefStroke | None = None
        self._start: Spot | None = None  # of a ramp
        self._ramp: Shaping | None = None
        self._picked = False
        self._inputs: object = None
        self._wires: list[Array] = []
        self._clamped, self._missing, self._caption = NOWHERE, NOWHERE, ""

    @property
    def hint(self) -> str:  # type: ignore[override]
        if self.picking:
            return f"Click picks the {self.picking} under the cursor. Esc cancels."
        usual = "Drag sculpts. Ctrl reverses, Shift smooths. {Smaller brush} and {Larger brush} resize."
        return HINTS.get(self.brush.mode, usual)

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return options.edit_name(self._mode(pointer))

    def hover(self, app: App, pointer: Pointer | None) -> None:
        super().hover(app, pointer)
        document, picking = app.document, pointer and self._picks(pointer)
        foreseen = pointer and not self._mode(pointer).gradual and self.brush.mode is not Mode.RAMP
        settings = self.at, picking, foreseen, repr(self.brush), repr(document.state(Masks)), document.plane
        if (inputs := (settings, document.world.store.writes, document.selection.version)) == self._inputs:
            return
        self._forget()
        self._inputs = inputs
        if self.at and picking:
            relief = relief_in(document)
            floor = relief.floor_name(relief.floor_at(self.at))
            self._caption = f"Pick {floor}" if picking == "floor" else f"Pick height {relief.height_at(self.at) or 0}"
        elif self.at and foreseen:
            stroke = self._new_stroke(app, self.at)
            self._wires = _wires(relief_in(document), stroke.foresee(self.brush, self.at, 0))
            self._clamped, self._missing = stroke.clamped, stroke.missing

    def press(self, app: App, pointer: Pointer) -> None:
        self._forget()
        self.grip(app, pointer)
        if picking := self._picks(pointer):
            self._picked = True
            if self.at:
                self._pick(app, picking, self.at)
        elif self._mode(pointer) is Mode.RAMP:
            self._start, self._picked = self.at, self.at is None
        else:
            self.drag(app, replace(pointer, seconds=CLICK_SECONDS))

    def drag(self, app: App, pointer: Pointer) -> None:
        if self._start and not app.document.world.scenery.ground:
            super().hover(app, pointer)  # a ramp ends on another level than it began
        else:
            self.follow(app, pointer)
        if self._picked:
            return
        if self._start:
            self._stretch_ramp(app, self._start)
        elif self.at is None:
            self._stroke = None  # coming back onto the ground starts afresh, with no line across the gap
        elif (mode := self._mode(pointer)) is not Mode.RAMP:
            self._stroke = stroke = self._stroke or self._new_stroke(app, self.at)
            stroke.step(replace(self.brush, mode=mode), self.at, pointer.seconds)
            self._clamped, self._missing = stroke.clamped, stroke.missing

    def finish(self, app: App) -> None:
        app.document.world.drop_preview()
        if self._ramp:
            tell(app, self._ramp.run())
        elif self._start:
            app.notify(self._caption or "Drag from one end of the ramp to the other.")

    def release(self, app: App) -> None:
        super().release(app)
        self._stroke, self._start, self._ramp, self._picked = None, None, None, False
        self._forget()

    def cancel(self, app: App) -> bool:
        picking, self.picking = self.picking, None
        return picking is not None

    def options(self, app: App) -> None:
        options.draw(app, self)

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self.at is None:
            return
        offset = 0 if app.document.world.scenery.ground else 0.5
        for wire in self._wires:
            canvas.line(wire, theme.ACCENT_BRIGHT, 1.0)
        colour = theme.ERROR if len(self._clamped) else theme.WHITE
        self.ring(app, canvas, colour)
        self.ring(app, canvas, colour, max(1 - self.brush.fade, 0.03), 1)
        if self._start:
            canvas.line(self.draped(app.document, *np.linspace(self._start, self.at, 33).T), colour)
        self.dots(app, canvas, self._missing + offset, theme.WARNING)
        self.dots(app, canvas, self._clamped + offset, theme.ERROR)
        if len(self._clamped):
            canvas.label("At the limit of what a map can store", theme.ERROR)
        elif self._caption:
            canvas.label(self._caption, theme.TEXT)
        elif len(self._missing):
            canvas.label("No ground to shape at the yellow dots", theme.WARNING)

    def _forget(self) -> None:
        self._inputs, self._wires, self._clamped, self._missing, self._caption = None, [], NOWHERE, NOWHERE, ""

    def _mode(self, pointer: Pointer) -> Mode:
        mode = self.brush.mode
        return Mode.SMOOTH if pointer.shift else OPPOSITES.get(mode, mode) if pointer.ctrl else mode

    def _picks(self, pointer: Pointer) -> str | None:
        return self.picking or ("height" if pointer.ctrl and self.brush.mode is Mode.SET else None)

    def _pick(self, app: App, what: str, at: Spot) -> None:
        relief, self.picking = relief_in(app.document), None
        if what == "floor":
            app.document.state(Masks).floor = relief.floor_at(at)
        elif (height := relief.height_at(at)) is not None:
            self.brush.height = height

    def _new_stroke(self, app: App, at: Spot) -> ReliefStroke:
        document, relief = app.document, relief_in(app.document)
        return ReliefStroke(relief, at, limits_of(document, relief), document.state(Masks).mask(document, relief))

    def _stretch_ramp(self, app: App, start: Spot) -> None:
        document, world, end = app.document, app.document.world, self.at
        if (inputs := (end, self.brush.radius)) == self._inputs:
            return
        world.drop_preview()
        self._forget()
        self._inputs, self._ramp, relief = inputs, None, relief_in(document)
        if end is None or (length := math.dist(start, end)) < 1:
            return
        try:
            ramp = ramp_between(relief, self.brush, (start, end), document.state(Masks).mask(document, relief))
        except TilewrightError as error:
            self._caption = str(error)
            return
        self._caption = f"{relief.height_at(start)} to {relief.height_at(end)} over {length:.0f} tiles"
        world.preview(ramp.run)
        self._ramp, self._clamped = ramp, ramp.result.clamped


class SculptColumns(Sculpt):
    key = "U"
    kinds = ("blocks",)
    modes = tuple(mode for mode in Mode if mode is not Mode.GENERATED)

    def __init__(self) -> None:
        super().__init__()
        self.brush = Brush(strength=0.8, height=4, amount=2)


def _wires(relief: Relief, dab: Dab) -> list[Array]:
    """Lines in view space along the surface that a dab would leave."""
    x, y = np.indices(dab.heights.shape) + np.reshape(dab.sheet.low[1:], (2, 1, 1)) + relief.offset
    points, wires = np.stack([x, dab.heights / relief.tile, -y * relief.north], -1), []
    for rows, touched in ((points, dab.touched), (points.swapaxes(0, 1), dab.touched.T)):
        for row in range(0, len(rows), len(rows) // MOST_WIRES + 1):
            places = np.flatnonzero(touched[row])
            wires += [
                rows[row, run] for run in np.split(places, np.flatnonzero(np.diff(places) > 1) + 1) if len(run) > 1
            ]
    return wires
