"""Shapes the ground with a brush."""

from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.engine.osrs.sculpt import Brush, Mode, Stroke
from tilewright.engine.world.height_map import HeightMap

SMALLEST, LARGEST = 1.0, 32.0
CLICK_SECONDS = 0.1  # the work of a press, so that a click alone does something
CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 65))
OPPOSITES = {Mode.RAISE: Mode.LOWER, Mode.LOWER: Mode.RAISE}
MOST_DOTS = 600


class Sculpt(Tool):
    name = "Sculpt"
    key = "2"
    icon = icons.ICON_FA_MOUND
    hint = "Drag to sculpt. Ctrl reverses, Shift smooths. [ and ] resize."
    kinds = ("osrs",)

    def __init__(self) -> None:
        self.brush = Brush()
        self._at: tuple[float, float] | None = None
        self._stroke: Stroke | None = None
        self._ground_before = HeightMap(0)

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return f"{self._mode(pointer).value} ground"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        self._at = pointer.ground if pointer else None

    def press(self, app: App, pointer: Pointer) -> None:
        # Aimed at the ground as it rises, a brush that is held still would creep toward the eye.
        self._ground_before = deepcopy(app.document.view.scene.height_field.map)
        self.drag(app, replace(pointer, seconds=CLICK_SECONDS))

    def drag(self, app: App, pointer: Pointer) -> None:
        document = app.document
        aim = self._ground_before.hit(pointer.origin, pointer.direction, document.plane, document.block)
        self._at = aim if self._stroke or pointer.ground else None
        if self._at is None:
            self._stroke = None  # coming back onto the ground starts afresh, with no line across the gap
            return
        self._stroke = self._stroke or Stroke(document.world.store, document.plane, self._at, document.block)
        self._stroke.step(replace(self.brush, mode=self._mode(pointer)), self._at, pointer.seconds)

    def release(self, app: App) -> None:
        self._stroke, self._ground_before = None, HeightMap(0)

    def resize(self, factor: float) -> None:
        self.brush.radius = min(max(round(self.brush.radius * factor, 1), SMALLEST), LARGEST)

    def options(self, app: App) -> None:
        brush, modes = self.brush, list(Mode)[:4]
        brush.mode = modes[widgets.segmented("mode", [mode.value for mode in modes], modes.index(brush.mode))]
        brush.radius = widgets.bar_slider("Size", brush.radius, SMALLEST, LARGEST, "%.1f")
        brush.strength = widgets.bar_slider("Strength", brush.strength * 100, 1, 100, "%.0f%%") / 100
        brush.falloff = widgets.bar_slider("Falloff", brush.falloff * 100, 0, 100, "%.0f%%") / 100

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self._at is None:
            return
        ground, plane = app.document.view.scene.height_field.map, app.document.plane
        clamped = self._stroke.clamped if self._stroke else np.empty((0, 2))
        colour = theme.ERROR if len(clamped) else theme.WHITE
        for share, width in ((1, 2.0), (max(1 - self.brush.falloff, 0.03), 1.0)):
            ring = complex(*self._at) + CIRCLE * self.brush.radius * share
            canvas.line(ground.drape(plane, ring.real, ring.imag), colour, width)
        if len(clamped):
            canvas.dots(ground.drape(plane, *clamped[:: len(clamped) // MOST_DOTS + 1].T), theme.ERROR)
            canvas.label("At the limit of what a map can store", theme.ERROR)

    def _mode(self, pointer: Pointer) -> Mode:
        mode = self.brush.mode
        return Mode.SMOOTH if pointer.shift else OPPOSITES.get(mode, mode) if pointer.ctrl else mode


def register(app: App) -> None:
    app.add_tool(tool := Sculpt())
    add = partial(app.add_action, menu="Tools", group=1, during_gesture=True, kinds=tool.kinds)
    add("Smaller brush", lambda _: tool.resize(0.8), keys="[")
    add("Larger brush", lambda _: tool.resize(1.25), keys="]")
