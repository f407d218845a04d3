"""Paints underlays, overlays and flags, and builds bridges."""

import math

from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import astuple

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.tools.draping import CIRCLE, SQUARE, drape
from tilewright.editor.tools.paint.bar import Settings, Way, draw_bar
from tilewright.editor.tools.paint.held_floors import HeldFloors, Use, mask_of, show_floors
from tilewright.editor.tools.paint.trial import Trial, Work
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.tools.bridge import build_bridge, remove_bridge
from tilewright.engine.osrs.tools.paint import LARGEST_SIZE, Ink, PaintStroke, fill_floor, is_smooth, on_grid
from tilewright.engine.osrs.tools.paint_patch import Painted

Spot = tuple[float, float]
GRAIN = 4  # places that a brush can be along a tile; a finer grain would only redo the preview more often
HINTS = {
    Way.FILL: "Click fills joined tiles that hold the same. Ctrl erases, Shift picks.",
    Way.PICK: "Click takes what a tile holds.",
}


class Paint(Tool):
    name = "Paint"
    key = "3"
    icon = icons.ICON_FA_PAINTBRUSH
    kinds = ("osrs",)

    def __init__(self) -> None:
        self.settings = Settings()
        self._trial = Trial()
        self._at: Spot | None = None
        self._way, self._erases = Way.ROUND, False  # with the keys that are held
        self._start: Spot | None = None
        self._stroke: PaintStroke | None = None

    @property
    def hint(self) -> str:  # type: ignore[override]
        if self.settings.use is Use.BRIDGE:
            return "Drag from bank to bank. Ctrl takes a bridge away."
        return HINTS.get(
            self.settings.way,
            "Drag paints. Ctrl erases, Shift picks. {Smaller paint brush} and {Larger paint brush} resize.",
        )

    def activate(self, app: App) -> None:
        show_floors(app, self.settings.use)

    def edit_name(self, app: App, pointer: Pointer) -> str:
        self._follow(pointer)
        if self.settings.use is Use.BRIDGE:
            return "Remove bridge" if self._erases else "Build bridge"
        verb = "Erase" if self._erases else "Fill" if self._way is Way.FILL else "Paint"
        return f"{verb} {self.settings.use.value.lower()}"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        self._follow(pointer)
        if self._at is None or self._way is Way.PICK or self.settings.use is Use.BRIDGE:
            self._trial.drop(app.document)
        else:
            self._preview(app.document)

    def press(self, app: App, pointer: Pointer) -> None:
        self._start = self._at
        self._trial.drop(app.document)
        if self._way in (Way.ROUND, Way.SQUARE) and self.settings.use is not Use.BRIDGE:
            self._stroke = self._new_stroke(app.document)
            self._at = None
        self.drag(app, pointer)

    def drag(self, app: App, pointer: Pointer) -> None:
        before, at = self._at, _snapped(pointer)
        if stroke := self._stroke:
            self._at = at
            if at is None:
                stroke.lift()
            elif at != before:
                self._trial.run(app.document, lambda: stroke.step(at))
        elif at:
            self._at, self._start = at, self._start or at
            if self._way is not Way.PICK:
                self._preview(app.document)

    def finish(self, app: App) -> None:
        document, refusal = app.document, self._trial.refusal
        self._trial.drop(document)
        if self._stroke or self._at is None:
            return
        if self._way is Way.PICK:
            self._pick(app, self._at)
        elif refusal:
            app.notify(refusal, "error")
        else:
            self._work(document, self._at)()

    def release(self, app: App) -> None:
        self._stroke = self._start = None
        self._trial.drop(app.document)

    def turn(self, app: App, steps: int) -> None:
        floors = app.document.state(HeldFloors)
        floors.rotation = (floors.rotation + steps) % 4

    def resize(self, factor: float) -> None:
        rounded = math.ceil if factor > 1 else math.floor
        self.settings.size = min(max(rounded(self.settings.size * factor), 1), LARGEST_SIZE)

    def options(self, app: App) -> None:
        draw_bar(app, self.settings)

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self._at is None:
            return
        document, settings = app.document, self.settings
        spans, brushes = settings.use is Use.BRIDGE, self._way in (Way.ROUND, Way.SQUARE)
        size = settings.bridge_width if spans else settings.size if brushes else 1
        rim = CIRCLE if self._way is Way.ROUND and size > 1 and not spans else SQUARE
        smooth = brushes and not spans and is_smooth(self._ink(document, 0), size, self._way is Way.SQUARE)
        ring = complex(*(self._at if smooth else on_grid(self._at, size))) + rim * size / 2
        colour = theme.ERROR if self._trial.refusal else theme.WARNING if self._erases else theme.WHITE
        canvas.line(drape(document, ring.real, ring.imag), colour, 2.0)
        tiles = self._trial.outcome.tiles
        self._trial.report(canvas, counted(tiles, "tile") if tiles and (spans or not brushes) else "")

    def _follow(self, pointer: Pointer | None) -> None:
        self._at, settings = _snapped(pointer) if pointer else None, self.settings
        if pointer:
            way = Way.ROUND if settings.use is Use.BRIDGE else settings.way
            self._way, self._erases = Way.PICK if pointer.shift else way, settings.erases != pointer.ctrl

    def _ink(self, document: Document, value: int) -> Ink:
        floors = document.state(HeldFloors)
        return Ink(self.settings.use.layer, value, self._erases, floors.shape, floors.rotation)

    def _held_ink(self, document: Document) -> Ink:
        return self._ink(document, document.state(HeldFloors).floor(document, self.settings.use))

    def _new_stroke(self, document: Document) -> PaintStroke:
        ink, square = self._held_ink(document), self._way is Way.SQUARE
        return PaintStroke(osrs_world(document), ink, self.settings.size, square, document.plane, mask_of(document))

    def _preview(self, document: Document) -> None:
        assert self._at
        floors, at = document.state(HeldFloors), self._at
        place = tuple(map(math.floor, at)) if self._way is Way.FILL else at
        inputs = place, self._way, self._erases, astuple(self.settings), repr(floors)
        self._trial.show(document, inputs, self._work(document, at))

    def _work(self, document: Document, at: Spot) -> Work:
        world, settings, start, mask = osrs_world(document), self.settings, self._start or at, mask_of(document)

        def span() -> Painted:
            if document.plane:
                raise TilewrightError("Bridges stand on plane 0. Switch to it with Page Down.")
            if self._erases:
                return remove_bridge(world, start, at, settings.bridge_width, within=mask)
            deck = self._held_ink(document).value
            return build_bridge(world, start, at, deck, settings.bridge_width, settings.arch, within=mask)

        if settings.use is Use.BRIDGE:
            return span
        if self._way is Way.FILL:
            return lambda: fill_floor(world, self._held_ink(document), at, plane=document.plane, within=mask)
        return lambda: self._new_stroke(document).step(at)

    def _pick(self, app: App, at: Spot) -> None:
        """Takes the floor that shows, and switches to its kind."""
        world, floors, settings = osrs_world(app.document), app.document.state(HeldFloors), self.settings
        x, y = map(math.floor, at)
        tile = 1 if settings.use is Use.BRIDGE else app.document.plane, x, y
        use = settings.use
        if use in (Use.UNDERLAY, Use.OVERLAY):
            use = Use.OVERLAY if world.overlays[tile] >= 0 else Use.UNDERLAY
        if (value := int(world.layers[use.layer][tile])) < 0:
            app.notify("This tile has no floor to take.")
            return
        settings.use, floors.chosen[use] = use, value
        if use is Use.OVERLAY and floors.shape is not None:
            floors.shape, floors.rotation = int(world.overlay_shapes[tile]), int(world.overlay_rotations[tile])
        if settings.way is Way.PICK:
            settings.way = Way.ROUND


def _snapped(pointer: Pointer) -> Spot | None:
    if pointer.ground is None:
        return None
    x, y = ((math.floor(at * GRAIN) + 0.5) / GRAIN for at in pointer.ground)
    return x, y
