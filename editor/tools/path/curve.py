"""Drawing a curve by clicks or freehand, and showing the path that it would make. The same in both kinds of world."""

from abc import ABC, abstractmethod
from contextlib import suppress

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.pointing import screen_gaps
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.tools.paint.trial import Trial
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.tools.paint_patch import Painted
from tilewright.engine.world.tools.curves import curve_through, simplified

Spot = tuple[float, ...]  # the two coordinates along the ground, and in a block map the height
GRAB, WOBBLE = 10, 5  # points on the screen: how near takes hold of a point, and how far a click may move
TOLERANCE = 0.7  # tiles by which a curve may leave a freehand line
WIDEST = 32


class Draft(Struct):
    points: list[Spot] = field(default_factory=list)


class Settings(Struct):
    depth: int
    river: bool = False
    widths: list[float] = field(default_factory=lambda: [3.0, 4.0])  # of a road and of a river
    level: bool = True
    bridges: bool = True
    clear: bool = True

    @property
    def width(self) -> float:
        return self.widths[self.river]


class CurveTool(Tool, ABC):
    name = "Path"
    icon = icons.ICON_FA_ROAD
    settings: Settings

    def __init__(self) -> None:
        self._trial = Trial()
        self._at: Spot | None = None
        self._near: int | None = None  # the point under the cursor, or being dragged
        self._before: list[Spot] | None = None  # the points as a gesture found them
        self._trail: list[Spot] = []
        self._pressed_at = np.zeros(3)
        self._moved = self._drawing = False

    @property
    def hint(self) -> str:  # type: ignore[override]
        if not self._drawing:
            return "Click points along the way, or drag to draw it freehand."
        return "Enter or a double click lays it. Drag a point to move it; Ctrl+click removes it. Esc cancels."

    @abstractmethod
    def spot(self, document: Document, pointer: Pointer) -> Spot | None:
        """Where the cursor is on the surface."""

    @abstractmethod
    def to_view(self, document: Document, spots: Array) -> Array: ...

    @abstractmethod
    def material(self, document: Document) -> object:
        """What it is made of. The preview is redone when this differs."""

    @abstractmethod
    def build(self, document: Document, points: Array) -> Painted: ...

    def activate(self, app: App) -> None:
        app.document.state(Draft).points = []

    def edit_name(self, app: App, pointer: Pointer | None = None) -> str:
        return "Lay river" if self.settings.river else "Lay road"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        document = app.document
        points, self._near = document.state(Draft).points, None
        self._at = self.spot(document, pointer) if pointer else None
        if pointer and points:
            gaps = screen_gaps(document, pointer, self.to_view(document, np.array(points)))[::-1]
            if points[-1:] == self._trail and screen_gaps(document, pointer, self._pressed_at[None])[0] < WOBBLE:
                gaps[0] = 0  # a river sinks its new point away from the second click of a double click
            self._near = len(points) - 1 - int(gaps.argmin()) if gaps.min() < GRAB else None
        self._preview(document)

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)
        draft = app.document.state(Draft)
        self._before, self._moved, self._trail = list(draft.points), False, []
        self._pressed_at = pointer.origin + pointer.direction
        if self._near is not None and pointer.ctrl:
            del draft.points[self._near]
            self._near = None
        elif self._near is None and self._at:
            self._trail = [self._at]
            draft.points.append(self._at)

    def drag(self, app: App, pointer: Pointer) -> None:
        document = app.document
        draft, at = document.state(Draft), self.spot(document, pointer)
        self._moved |= bool(screen_gaps(document, pointer, self._pressed_at[None])[0] > WOBBLE)
        if at and self._moved and at != self._at:
            self._at = at
            if self._near is not None:
                draft.points[self._near] = at
            elif self._trail:
                self._trail.append(at)
                draft.points = [
                    *(self._before or ()),
                    *map(tuple, simplified(np.array(self._trail), TOLERANCE).tolist()),
                ]
        self._preview(document)

    def finish(self, app: App) -> None:
        self._before = None
        if not self._moved and self._near and self._near == len(app.document.state(Draft).points) - 1:
            self.lay(app)

    def release(self, app: App) -> None:
        if self._before is not None:  # it was cancelled
            app.document.state(Draft).points, self._before = self._before, None
        self._near = None

    def cancel(self, app: App) -> bool:
        draft = app.document.state(Draft)
        had, draft.points = bool(draft.points), []
        self._preview(app.document)
        return had

    def lay(self, app: App) -> None:
        """A path that is refused stays, to be mended."""
        document, draft = app.document, app.document.state(Draft)
        self._trial.drop(document)
        try:
            with document.world.edit(self.edit_name(app)):
                self.build(document, np.array(draft.points))
            draft.points = []
        except TilewrightError as error:
            app.notify(str(error), "error")

    def widen(self, by: float) -> None:
        self.settings.widths[self.settings.river] = min(max(self.settings.width + by, 1), WIDEST)

    def shape_options(self, deepest: int) -> None:
        settings = self.settings
        settings.widths[settings.river] = widgets.bar_slider("Width", settings.width, 1, WIDEST, "%.1f")
        if settings.river:
            settings.depth = round(widgets.bar_slider("Depth", settings.depth, 0, deepest, "%.0f"))
        else:
            imgui.same_line(spacing=theme.GAP)
            settings.level ^= widgets.icon_button(icons.ICON_FA_RULER_HORIZONTAL, "Level the bed", lit=settings.level)

    def overlay(self, app: App, canvas: Canvas) -> None:
        document = app.document
        spots = np.array(document.state(Draft).points)
        colour = theme.ERROR if self._trial.refusal else theme.ACCENT_BRIGHT
        if len(spots):
            with suppress(TilewrightError):  # the label says why
                canvas.line(self.to_view(document, curve_through(spots)), colour)
            if self._at and self._near is None:
                canvas.line(self.to_view(document, np.linspace(spots[-1], self._at, 16)), theme.DIM, 1.0)
            handles = self.to_view(document, spots)
            canvas.dots(handles, theme.BACKDROP, 6.5)
            canvas.dots(handles, colour, 5)
            if self._near is not None:
                canvas.dots(handles[self._near : self._near + 1], theme.WHITE, 7)
        if self._at:
            if self._near is None:
                canvas.dots(self.to_view(document, np.array([self._at])), theme.WHITE, 3)
            self._trial.report(canvas)

    def _preview(self, document: Document) -> None:
        points = document.state(Draft).points
        self._drawing = bool(points)
        if len(points) < 2:
            self._trial.drop(document)
            return
        inputs = tuple(points), repr(self.settings), self.material(document)
        self._trial.show(document, inputs, lambda: self.build(document, np.array(points)))
