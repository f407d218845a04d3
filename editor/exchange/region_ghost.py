"""Imported regions, shown in place until the user agrees. The ghost is the import itself, as a preview."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.naming import counted, shortened
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Dialogs, ask
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.draping import draped_line, rectangle
from tilewright.editor.tools.transform.lacking import LackingDialog
from tilewright.editor.world_map.travel import looked_at
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.exchange.region_piece import RegionPiece
from tilewright.engine.osrs.grid import REGION_TILES, region_at, region_box, region_key
from tilewright.engine.osrs.regions.map_groups import REGION_COUNT
from tilewright.engine.world.box import Box
from tilewright.engine.world.prefab import Prefab

STEPS = {
    "West": (icons.ICON_FA_ARROW_LEFT, -256),
    "North": (icons.ICON_FA_ARROW_UP, 1),
    "South": (icons.ICON_FA_ARROW_DOWN, -1),
    "East": (icons.ICON_FA_ARROW_RIGHT, 256),
}


def take_up(app: App, name: str, piece: RegionPiece) -> None:
    def hold(stamp: Prefab) -> None:
        file = widgets.printable(name), replace(piece, stamp=stamp)
        if isinstance(ghost := app.state(Toolbox).tool(app), RegionGhost):  # several files were dropped
            ghost.following.append(file)
        else:
            RegionGhost(app, *file)

    if lacks := osrs_world(app.document).lacking(piece.stamp):  # type: ignore[arg-type]
        ask(app, LackingDialog(piece.stamp, lacks, hold, keeping="Keep ids"))
    else:
        hold(piece.stamp)


class RegionGhost(Tool):
    """It is in the tool bar only while it is in hand."""

    name = "Place regions"
    icon = icons.ICON_FA_FILE_IMPORT
    hint = "Click moves it to a region. Enter imports. Esc cancels."
    kinds = ("osrs",)

    def __init__(self, app: App, file: str, piece: RegionPiece) -> None:
        self._document, self._file, self._piece = app.document, file, piece
        self._world = osrs_world(app.document)
        self._corner = region_at(*looked_at(app.document)) if piece.home is None else piece.home
        self._shown: int | None = None
        self._regions: list[int] = []
        self._effect = self._refusal = ""
        self._travels = True  # whether the camera is to go there
        self.following: list[tuple[str, RegionPiece]] = []
        with app.ledger.owned_by(self):
            app.add_tool(self)
            app.add_overlay(self._watch)
        app.state(Toolbox).choose(app, self)

    def press(self, app: App, pointer: Pointer) -> None:
        origin, direction = pointer.origin, pointer.direction
        if pointer.ground:
            x, y = pointer.ground
        elif origin[1] * direction[1] < 0:  # where there is no region yet, at the level of the sea
            x, y = (origin - direction * origin[1] / direction[1])[::2] * (1, -1)
        else:
            return
        self._corner = region_at(int(x), int(y)) % REGION_COUNT

    def cancel(self, app: App) -> bool:
        self._end(app)
        return True

    def options(self, app: App) -> None:
        widgets.bar_text("South-west region", theme.DIM)
        imgui.same_line()
        imgui.set_next_item_width(64)
        corner = widgets.number("##South-west region", self._corner, 0)
        typing = imgui.is_item_active() or imgui.is_item_deactivated()
        for way, (icon, step) in STEPS.items():
            imgui.same_line(spacing=3)
            corner += step * widgets.icon_button(icon, way)
        if corner != self._corner:
            self._corner, self._travels = min(max(corner, 0), REGION_COUNT - 1), True
        free = app.document is self._document and not (app.state(Dialogs).waiting or app.state(Toolbox).dragging)
        if free and (self._shown != self._corner or not (self._world.previewing or self._refusal)):
            self._show()
        imgui.same_line(spacing=theme.GAP)
        entered = imgui.is_key_pressed(imgui.Key.enter, False) and not (typing or imgui.get_io().want_text_input)
        if (widgets.button("Import", lit=True) or entered) and free:
            self._put_down(app)
        imgui.same_line()
        if widgets.button("Cancel"):
            self._end(app)
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(shortened(self._file))
        imgui.same_line()
        widgets.bar_text(*(("cannot go there", theme.ERROR) if self._refusal else (self._effect, theme.DIM)))
        if self._refusal:
            app.notify(self._refusal, "error")

    def overlay(self, app: App, canvas: Canvas) -> None:
        side = REGION_TILES - 0.01  # the next region's heights may not be known
        for region in self._regions:
            _, x, y = region_box(region).low
            points = draped_line(self._document, rectangle(x, y, side, side), plane=0)
            canvas.line(points, theme.ERROR if self._refusal else theme.ACCENT_BRIGHT, 2.0)

    def _show(self) -> None:
        world, piece, self._shown, self._refusal, self._regions = self._world, self._piece, self._corner, "", []
        world.drop_preview()
        try:
            self._regions = piece.regions_at(self._corner)
            old = sum(world.store.exists(region_key(region)) for region in self._regions)
            world.preview(partial(piece.put, world, [self._corner]))
        except TilewrightError as error:
            self._refusal = str(error)
            return
        part = (
            "" if piece.has_objects == piece.has_terrain else "the objects of " if piece.has_objects else "the land of "
        )
        effects = [f"replaces {part}{counted(old, 'region')}"] * bool(old)
        effects += [f"creates {counted(len(self._regions) - old, 'region')}"] * (old < len(self._regions))
        self._effect = ", ".join(effects)
        if self._travels:
            self._travels = False
            self._look_at(reduce(Box.union, map(region_box, self._regions)))

    def _look_at(self, box: Box) -> None:
        document = self._document
        if not document.follows_camera and document.block.overlap(box) != box:
            document.show_box(box.grown((0, 1, 1)))
        camera_moves.go_to(document, (np.add(*box)[1:] // 2).tolist())
        camera_moves.look_at_box(document, box)

    def _put_down(self, app: App) -> None:
        with self._world.edit(f"Import {self._file}"):
            self._piece.put(self._world, [self._corner])
        app.notify(f"Imported {self._file} at region {self._corner}. Undo takes it back.")
        self._end(app)

    def _end(self, app: App) -> None:
        toolbox = app.state(Toolbox)
        toolbox.put_down(app)
        if self.following:
            RegionGhost(app, *self.following[0]).following = self.following[1:]

    def _watch(self, app: App, canvas: Canvas) -> None:
        """Choosing another tool or tab cancels it."""
        if app.document is not self._document:
            self._world.drop_preview()
        if app.document is not self._document or app.state(Toolbox).tool(app) is not self:
            app.later(partial(app.ledger.withdraw, self))
