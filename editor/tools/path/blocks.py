"""Paths of the tile in hand, on the surface of a block map."""

import math

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import aim_at, workspace
from tilewright.editor.blocks.building.hand_tool import LastBuilder, held_name
from tilewright.editor.blocks.hand import KIND, Hand, block_world
from tilewright.editor.document import Document
from tilewright.editor.naming import shortened
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer
from tilewright.editor.tools.path.curve import CurveTool, Settings, Spot
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.tools.path import DEEPEST, lay_path
from tilewright.engine.osrs.tools.paint_patch import Painted
from tilewright.engine.world.area import Area


class BlockPath(CurveTool):
    key = "K"
    kinds = KIND

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings(depth=1, level=False)
        self._ray: Array = np.empty(0)

    def activate(self, app: App) -> None:
        super().activate(app)
        app.state(LastBuilder).tool = self

    def drag(self, app: App, pointer: Pointer) -> None:
        # What is under a cursor that is held still changes with the preview, and the point must not follow that.
        if not np.array_equal(ray := (pointer.origin, pointer.direction), self._ray):
            self._ray = np.array(ray)
            super().drag(app, pointer)

    def spot(self, document: Document, pointer: Pointer) -> Spot | None:
        if (aim := aim_at(document, pointer)) is None:
            return None
        x, _, z = aim.point.tolist()
        return math.floor(x) + 0.5, math.floor(z) + 0.5, aim.struck[1] + 0.5

    def to_view(self, document: Document, spots: Array) -> Array:
        return spots[:, [0, 2, 1]] + (0, 0.5, 0)

    def material(self, document: Document) -> object:
        return repr(document.state(Hand)), workspace(document)

    def build(self, document: Document, points: Array) -> Painted:
        world, hand, settings = block_world(document), document.state(Hand), self.settings
        if not hand.held(world):
            raise TilewrightError("Choose a tile in the Tiles panel.")
        columns = lay_path(
            world,
            points[:, [0, 2, 1]],
            hand.number,
            settings.width,
            level=settings.level,
            depth=settings.depth if settings.river else None,
            rotation=hand.rotation,
            tint=hand.tint,
            within=document.selection.area or Area.of_box(workspace(document)),
        )
        inside = world.bounds.holds_each(np.floor(points[:, [0, 2, 1]])).all()
        return Painted(columns, ("Stops at the edge of the map",) * (not inside))

    def turn(self, app: App, steps: int) -> None:
        hand = app.document.state(Hand)
        hand.rotation = (hand.rotation + steps) % 4

    def options(self, app: App) -> None:
        self.settings.river = bool(widgets.segmented("path", ["Road", "River"], self.settings.river))
        self.shape_options(DEEPEST)
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(shortened(held_name(app)) or "Choose a tile in the Tiles panel.")
