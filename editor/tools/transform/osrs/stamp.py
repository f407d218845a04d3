"""Puts a prefab down in an OSRS map. The preview is the paste itself."""

import math
from collections.abc import Callable
from typing import Any

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import widgets
from tilewright.editor.tool import Canvas, Pointer
from tilewright.editor.tools.draping import draped_line, draw_footprint, rectangle
from tilewright.editor.tools.progress import is_slow, with_progress
from tilewright.editor.tools.transform.osrs.ground import PasteHeights, ground_at, within_limits
from tilewright.editor.tools.transform.stamp import Stamping, StampTool, layers_of, put_markers
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.heights import LARGEST_STEP, UNIT
from tilewright.engine.osrs.prefabs.prefab import OsrsPrefab
from tilewright.engine.osrs.prefabs.seating import SEATINGS
from tilewright.engine.world.box import Box

SEATS = ("Own heights", "On the ground", "Blend in")
LARGE, REST = 96 * 96, 0.2  # a paste of more tiles is previewed only once the cursor has rested for these seconds


class OsrsStamp(StampTool):
    kinds = ("osrs",)
    hint = "Click pastes. {Turn} turns, {Mirror} mirrors. Esc ends."

    def __init__(self) -> None:
        self._inputs: object = None
        self._paste: Callable[[], None] | None = None
        self._box: Box | None = None
        self._remark = self._refusal = ""
        self._rested = 0.0

    def hover(self, app: App, pointer: Pointer | None) -> None:
        document, held, seat = app.document, app.document.state(Stamping), app.document.state(PasteHeights)
        world, prefab = osrs_world(document), held.prefab
        if not (pointer and isinstance(prefab, OsrsPrefab) and (ground := ground_at(document, pointer))):
            self._withdraw(app)
            return
        sizes = prefab.size[:0:-1] if held.turns & 1 else prefab.size[1:]
        x, y = (math.floor(at - (size - 1) / 2) for at, size in zip(ground, sizes, strict=True))
        how, layers = (held.turns, held.mirror), layers_of(app)
        inputs = world, prefab, x, y, how, held.merges, layers, repr(seat)

        def lifted(lift: int) -> None:
            choices: dict[str, Any] = {"skip_empty": held.merges, "layers": layers, "heights": seat.heights}
            put_markers(document, world.paste(prefab, (x, y), *how, lift=lift, **choices))

        def paste() -> None:
            self._remark = within_limits(lifted, seat.lift)

        if inputs != self._inputs:
            self._withdraw(app)
            self._inputs, self._paste, self._rested = inputs, paste, 0.0
            self._box = Box.of_shape((1, sizes[0], sizes[1]), (0, x, y))
        elif world.previewing or self._refusal:
            return
        else:
            self._rested += pointer.seconds
        if is_slow(world, self._box):
            return
        if math.prod(sizes) > LARGE and self._rested < REST:
            app.wants_frames = True
            return
        try:
            world.preview(paste)
        except TilewrightError as error:
            self._refusal = str(error)

    def finish(self, app: App) -> None:
        paste, refusal, box = self._paste, self._refusal, self._box
        self._withdraw(app)

        def work() -> None:
            assert paste
            with app.document.world.edit("Paste"):
                paste()
            if self._remark:
                app.notify(self._remark, "warning")

        if refusal:
            app.notify(refusal, "error")
        elif paste:
            with_progress(app, "Paste", box, work)

    def modes(self, app: App) -> None:
        seat = app.document.state(PasteHeights)
        imgui.set_next_item_width(136)
        seat.heights = SEATINGS[widgets.choice("##Heights", SEATINGS.index(seat.heights), dict(enumerate(SEATS)))]
        imgui.set_item_tooltip("How it meets the land. Moved and cloned tiles do the same.")
        imgui.same_line()
        imgui.set_next_item_width(84)
        lift = imgui.drag_int("##Lift", seat.lift, 2, -LARGEST_STEP, LARGEST_STEP, "Lift %+d")[1]
        imgui.set_item_tooltip("Drag to raise or sink it. A tile is 128.")
        seat.lift = min(max(lift, -LARGEST_STEP), LARGEST_STEP) // UNIT * UNIT if lift != seat.lift else lift

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self._box:
            (_, x, y), (_, width, length) = self._box.low, self._box.shape
            outline = draped_line(app.document, rectangle(x, y, width, length))
            draw_footprint(canvas, outline, self._refusal, self._remark)

    def _withdraw(self, app: App) -> None:
        if self._inputs is not None:
            app.document.world.drop_preview()
        self._inputs = self._paste = self._box = None
        self._remark = self._refusal = ""
