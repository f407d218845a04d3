"""Selects objects, tiles and areas in every kind of world. The selection follows the drag, so it is its own preview."""

import math

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.pointing import cursor_of, screen_gaps
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.tools.select import options
from tilewright.editor.tools.select.choices import Choices, Mode, choose, current, pick
from tilewright.editor.tools.select.footing import Footing, footing_of
from tilewright.editor.tools.select.likeness import like_objects, like_tile
from tilewright.editor.tools.select.sweeps import SWEEPS, Resize, Sweep
from tilewright.editor.tools.select.words import summary
from tilewright.editor.tools.transform import gizmo
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.tools.select import NOTHING, Picked

WOBBLE, GRIP = 4, 11  # points that the cursor may move within a click, and be off a grip
TOP = 4  # the grip that wins when two are in one place, as from straight above


class Select(Tool):
    name = "Select"
    key = "1"
    icon = icons.ICON_FA_ARROW_POINTER
    highlights = True

    def __init__(self) -> None:
        self._hint = options.hint_of(Mode.RECTANGLE)
        self._grip: int | None = None
        self._start: Pointer | None = None  # of the gesture
        self._before: tuple[Picked, Index | None] | None = None  # the selection that Esc brings back
        self._base = NOTHING  # what the gesture adds to or takes from
        self._dragged = False
        self._sweep: Sweep | None = None
        self._mover: Tool | None = None

    @property
    def hint(self) -> str:  # type: ignore[override]
        return self._mover.hint if self._mover else self._hint

    def edit_name(self, app: App, pointer: Pointer) -> str:
        mover = footing_of(app).mover
        return mover.edit_name(app, pointer) if mover else self.name

    def hover(self, app: App, pointer: Pointer | None) -> None:
        self._grip = _grip_under(app.document, footing_of(app), pointer) if pointer else None
        if self._grip is not None:
            self._hint = "Drag to move this side of the box."
        elif pointer and _would_move(app, pointer):
            self._hint = "Drag moves the selection. Esc drops it, to draw another here."
        else:
            self._hint = options.hint_of(app.document.state(Choices).mode)

    def press(self, app: App, pointer: Pointer) -> None:
        selection = app.document.selection
        self.hover(app, pointer)
        self._start, self._before = pointer, (Picked(selection.handles, selection.area), selection.tile)
        self._base = current(app.document)

    def drag(self, app: App, pointer: Pointer) -> None:
        document, start = app.document, self._start
        assert start
        if not self._dragged:
            if math.dist(cursor_of(document, pointer), cursor_of(document, start)) <= WOBBLE:
                return
            self._begin_drag(app, start)
        if self._mover:
            self._mover.drag(app, pointer)
        elif self._sweep and (picked := self._sweep.follow(pointer)):
            self._take(document, picked)

    def finish(self, app: App) -> None:
        if self._mover:
            self._mover.finish(app)
        elif self._start and not self._sweep and self._grip is None:
            self._click(app.document, footing_of(app), self._start)
        self._before = None

    def release(self, app: App) -> None:
        if self._mover:
            self._mover.release(app)
        if self._before:
            (handles, area), tile = self._before
            app.document.selection.set(handles, tile, area)
        self._start = self._before = self._sweep = self._mover = None
        self._dragged = False

    def turn(self, app: App, steps: int) -> None:
        if not self._start and (mover := footing_of(app).mover):
            mover.turn(app, steps)

    def options(self, app: App) -> None:
        options.draw(app)

    def overlay(self, app: App, canvas: Canvas) -> None:
        document = app.document
        if not self._dragged:
            gizmo.draw(app, canvas)
        if self._mover:
            self._mover.overlay(app, canvas)
        elif self._sweep:
            self._sweep.draw(canvas)
            canvas.label(summary(document), theme.TEXT)
        elif (area := document.selection.area) and area.is_box:
            grips = footing_of(app).grips(document, area.box)
            canvas.dots(grips, theme.BACKDROP, 6.5)
            canvas.dots(grips, theme.WHITE, 4.5)
            if self._grip is not None:
                canvas.dots(grips[self._grip, None], theme.ACCENT_BRIGHT, 7)
                canvas.label("Drag to move this side", theme.TEXT)

    def _begin_drag(self, app: App, start: Pointer) -> None:
        document, footing, self._dragged = app.document, footing_of(app), True
        if self._grip is not None and (box := document.selection.box):
            self._sweep = Resize(document, footing, start, box, self._grip)
        elif footing.mover and _would_move(app, start):
            self._mover = footing.mover
            self._mover.press(app, start)
        elif sweep := SWEEPS.get(document.state(Choices).mode):
            self._sweep = sweep(document, footing, start)

    def _take(self, document: Document, picked: Picked) -> None:
        assert self._start
        if self._start.ctrl:
            picked = self._base.minus(picked)
        elif self._start.shift:
            picked = self._base.plus(picked)
        choose(document, picked)

    def _click(self, document: Document, footing: Footing, pointer: Pointer) -> None:
        mode, handles = document.state(Choices).mode, [] if pointer.handle is None else [pointer.handle]
        if mode not in SWEEPS:
            joined, rows = mode is Mode.CONNECTED, document.world.rows_of(np.array(handles, np.uint32))
            if pointer.tile:
                self._take(document, like_tile(document, footing, pointer.tile, joined=joined))
            else:
                self._take(document, like_objects(document, rows, joined=joined))
        elif not (pointer.shift or pointer.ctrl):
            document.selection.set(handles, pointer.tile)
        elif not pointer.ctrl and mode is Mode.RECTANGLE and (box := footing.stretched(document, pointer)):
            choose(document, pick(document, box))
        elif pointer.handle is not None:
            document.selection.toggle(pointer.handle)
        elif pointer.tile:
            self._take(
                document, Picked(NOTHING.handles, footing.whole(document, Area.of_box(Box.of_cell(pointer.tile))))
            )


def _would_move(app: App, pointer: Pointer) -> bool:
    """Shift adds, except to a rectangle in a world whose selection can be lifted."""
    document, footing = app.document, footing_of(app)
    if gizmo.knob_under(app, pointer) is not None:
        return True
    lifts = footing.lifts and document.state(Choices).mode is Mode.RECTANGLE
    keyed = pointer.ctrl or (pointer.shift and not lifts)
    return footing.mover is not None and not keyed and footing.holds(document, pointer)


def _grip_under(document: Document, footing: Footing, pointer: Pointer) -> int | None:
    if pointer.shift or pointer.ctrl or (area := document.selection.area) is None or not area.is_box:
        return None
    gaps = screen_gaps(document, pointer, footing.grips(document, area.box))
    near = gaps < GRIP
    return TOP if near[TOP] else int(gaps.argmin()) if near.any() else None
