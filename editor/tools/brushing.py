"""What the brushes that work on the ground of either kind of world have in common."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.shell import widgets
from tilewright.editor.tool import Canvas, Colour, Pointer, Tool
from tilewright.editor.tools.draping import CIRCLE, SQUARE, FrozenGround, drape
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.brush import Brush
from tilewright.engine.world.tools.relief import Relief, Spot

if TYPE_CHECKING:
    from tilewright.editor.blocks.building.aim import Aim

SMALLEST, LARGEST = 1.0, 32.0
MOST_DOTS = 600
MOST_PREVIEWED = 200 * 200  # tiles


def _aim_at_block(document: Document, pointer: Pointer) -> "Aim | None":
    from tilewright.editor.blocks.building.aim import aim_at

    return aim_at(document, pointer, to_build=False)


class GroundBrush(Tool):
    def __init__(self, brush: Brush) -> None:
        self.brush = brush
        self.at: Spot | None = None
        self._ground_before: FrozenGround | None = None
        self._grip: Aim | None = None
        self._level = 0.0
        self._previewed: Hashable = None
        self._applied = False

    def hover(self, app: App, pointer: Pointer | None) -> None:
        if pointer is None or app.document.world.scenery.ground:
            self.at = pointer.ground if pointer else None
        elif aim := _aim_at_block(app.document, pointer):
            inside = aim.point - np.eye(3)[aim.axis] * aim.sign * 0.01  # so that a side counts as its own column
            self.at, self._level = (float(inside[0]), float(inside[2])), float(aim.point[1])
        else:
            self.at = None

    def grip(self, app: App, pointer: Pointer) -> None:
        """From now until `release`, `follow` aims at the ground as it is now."""
        GroundBrush.hover(self, app, pointer)
        if app.document.world.scenery.ground:
            self._ground_before = FrozenGround(app.document)
        else:
            self._grip = _aim_at_block(app.document, pointer)

    def follow(self, app: App, pointer: Pointer) -> None:
        if self._ground_before:
            self.at = self._ground_before.under(pointer) if self.at or pointer.ground else None
        elif self._grip and (travel := self._grip.travel(pointer, 1)) is not None:
            x, _, z = (self._grip.point + travel).tolist()
            self.at = x, z
        else:
            self.at = None

    def release(self, app: App) -> None:
        self._ground_before = self._grip = None

    def resize(self, factor: float) -> None:
        self.brush.radius = min(max(round(self.brush.radius * factor, 1), SMALLEST), LARGEST)

    def draped(self, document: Document, x: Array, y: Array) -> Array:
        """Points of the plan, in view space. In a block map they are level with what the cursor is on."""
        if document.world.scenery.ground:
            return drape(document, x, y)
        return np.stack([x, np.full(len(x), self._level), y], 1)

    def ring(self, app: App, canvas: Canvas, colour: Colour, share: float = 1, width: float = 2) -> None:
        assert self.at
        ring = complex(*self.at) + (SQUARE if self.brush.square else CIRCLE) * self.brush.radius * share
        canvas.line(self.draped(app.document, ring.real, ring.imag), colour, width)

    def dots(self, app: App, canvas: Canvas, places: Array, colour: Colour) -> None:
        canvas.dots(self.draped(app.document, *places[:: len(places) // MOST_DOTS + 1].T), colour)

    def size_options(self) -> None:
        brush = self.brush
        brush.radius = widgets.bar_slider("Size", brush.radius, SMALLEST, LARGEST, "%.1f")
        imgui.same_line(spacing=3)
        brush.square ^= widgets.icon_button(icons.ICON_FA_SQUARE, "Square brush", lit=brush.square)

    def selection_button(
        self, app: App, relief: Relief, inputs: Hashable, steps: Callable[[Area], Iterator[float]]
    ) -> Area | None:
        """The selected tiles, when it is pressed. While the cursor is on it, the map shows what `steps` would do."""
        world, selection = app.document.world, app.document.selection
        imgui.same_line()
        imgui.begin_disabled(selection.area is None)
        pressed = widgets.icon_button(icons.ICON_FA_VECTOR_SQUARE, "Apply to the selection")
        imgui.end_disabled()
        small = selection.area and relief.sheet_under(selection.area.box).volume <= MOST_PREVIEWED
        # Straight after a press, a preview would look as if it had been applied twice.
        over = imgui.is_mouse_hovering_rect(imgui.get_item_rect_min(), imgui.get_item_rect_max())
        self._applied = pressed or (self._applied and over)
        shown = (inputs, selection.version) if small and imgui.is_item_hovered() and not self._applied else None
        if shown and selection.area and shown != self._previewed:
            tiles = relief.flattened(selection.area)
            with suppress(TilewrightError):  # pressing it says why
                world.preview(lambda: list(steps(tiles)))
        elif self._previewed and not shown:
            world.drop_preview()
        self._previewed = shown
        return relief.flattened(selection.area) if pressed and selection.area else None


def limits_of(document: Document, relief: Relief) -> Box:
    """The sheet that is shown."""
    return relief.sheet_under(document.block)


def ceiling_of(document: Document) -> int:
    return document.view.shot.plane_limit + 1


def seed_field(seed: int) -> int:
    widgets.label("Seed")
    return imgui.input_int("##Seed", seed)[1]
