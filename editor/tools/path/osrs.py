"""Paths of overlays, on the ground of an OSRS world."""

import math

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer
from tilewright.editor.tools.draping import FrozenGround, drape
from tilewright.editor.tools.paint.bar import held_swatch
from tilewright.editor.tools.paint.held_floors import HeldFloors, Use, mask_of, show_floors
from tilewright.editor.tools.path.curve import CurveTool, Settings, Spot
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.tools.paint_patch import Painted
from tilewright.engine.osrs.tools.path import DEEPEST, lay_river, lay_road


class GroundPath(CurveTool):
    key = "5"
    kinds = ("osrs",)

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings(depth=96)
        self._ground_before: FrozenGround | None = None

    @property
    def _use(self) -> Use:
        return Use.RIVER if self.settings.river else Use.ROAD

    def activate(self, app: App) -> None:
        super().activate(app)
        show_floors(app, self._use)

    def press(self, app: App, pointer: Pointer) -> None:
        if pointer.shift and pointer.ground:
            self._pick(app.document, *map(math.floor, pointer.ground))
            return
        self._ground_before = FrozenGround(app.document)
        super().press(app, pointer)

    def _pick(self, document: Document, x: int, y: int) -> None:
        self._near, self._trail = None, []
        if (overlay := int(osrs_world(document).overlays[document.plane, x, y])) >= 0:
            document.state(HeldFloors).chosen[self._use] = overlay

    def release(self, app: App) -> None:
        self._ground_before = None
        super().release(app)

    def spot(self, document: Document, pointer: Pointer) -> Spot | None:
        if self._ground_before and pointer.ground:
            return self._ground_before.under(pointer)
        return pointer.ground

    def to_view(self, document: Document, spots: Array) -> Array:
        return drape(document, spots[:, 0], spots[:, 1])

    def material(self, document: Document) -> object:
        return document.state(HeldFloors).held(osrs_world(document), self._use)

    def build(self, document: Document, points: Array) -> Painted:
        world, settings, plane, mask = osrs_world(document), self.settings, document.plane, mask_of(document)
        floor, width, clear = document.state(HeldFloors).floor(document, self._use), settings.width, settings.clear
        if settings.river:
            return lay_river(world, points, floor, width, settings.depth, clear=clear, plane=plane, within=mask)
        level, bridges = settings.level, settings.bridges
        return lay_road(
            world, points, floor, width, level=level, bridges=bridges, clear=clear, plane=plane, within=mask
        )

    def options(self, app: App) -> None:
        settings = self.settings
        settings.river = bool(widgets.segmented("path", ["Road", "River"], settings.river))
        app.document.state(HeldFloors).use = self._use
        held_swatch(app, self._use)
        self.shape_options(DEEPEST)
        if not settings.river:
            imgui.same_line(spacing=2)
            settings.bridges ^= widgets.icon_button(icons.ICON_FA_BRIDGE_WATER, "Bridge water", lit=settings.bridges)
        imgui.same_line(spacing=theme.GAP if settings.river else 2)
        settings.clear ^= widgets.icon_button(icons.ICON_FA_BROOM, "Clear objects in the way", lit=settings.clear)
