"""Places the piece in hand. A drag paints tiles along the plane where it began, or lays a run of objects."""

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import UP, Aim, index, workspace
from tilewright.editor.blocks.building.forms import Form, form_of
from tilewright.editor.blocks.building.hand_tool import HandTool, holds_wall, mode_buttons
from tilewright.editor.blocks.building.laying import footprint, lay_objects, lay_tiles
from tilewright.editor.blocks.building.plan import Plan
from tilewright.editor.blocks.building.snapping import run_of, snap_for
from tilewright.editor.blocks.hand import Hand, Snap, block_world
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import read
from tilewright.engine.blocks.grid import TILES
from tilewright.engine.blocks.tools import drawing, joining
from tilewright.engine.world.box import Box, Index

TIPS = {
    Snap.CELL: "A tile, which takes the cell for itself",
    Snap.FACE: "An object in the middle of the face that you point at",
    Snap.EDGE: "An object along the nearest edge",
    Snap.CORNER: "An object in the nearest corner",
    Snap.SURFACE: "An object on the very spot that you point at",
}


class PlaceTile(HandTool):
    name = "Place"
    key = "4"
    icon = icons.ICON_FA_CUBE
    hint = "Click places, drag lays a run. Ctrl+click swaps a tile. {Turn} turns."

    def __init__(self) -> None:
        super().__init__()
        self._start: Aim | None = None
        self._snap = Snap.CELL
        self._first = self._last = (0, 0, 0)
        self._covers = 0  # the tile that a drag may paint over

    def hover(self, app: App, pointer: Pointer | None) -> None:
        if pointer and (aim := self.aim(app, pointer)):
            self._look(app, aim, pointer)
        else:
            self.withdraw(app)

    def press(self, app: App, pointer: Pointer) -> None:
        self._start = self.aim(app, pointer)
        if self._start:
            self._look(app, self._start, pointer)
            if self._snap is Snap.CELL:
                world = block_world(app.document)
                self._covers = world.tiles[self._first] if world.bounds.holds(self._first) else 0
                self.carry_out(app)

    def drag(self, app: App, pointer: Pointer) -> None:
        start = self._start
        if not start or (travel := start.travel(pointer, UP if holds_wall(app) else None)) is None:
            return
        if self._snap is Snap.CELL:
            self._paint(app, index(start.steps(travel) + self._first))
        else:
            self._propose_run(app, start, travel)

    def finish(self, app: App) -> None:
        if self._snap is not Snap.CELL:
            self.carry_out(app)

    def release(self, app: App) -> None:
        self._start = None
        self.withdraw(app)

    def modes(self, app: App) -> None:
        hand = app.document.state(Hand)
        usual = snap_for(block_world(app.document), Hand(hand.number), None)
        tips = {Snap.AUTO: f"By the shape of the piece. For this one: {usual.value}"} | TIPS
        if (snap := mode_buttons(hand.snap, tips)) is not hand.snap:
            hand.snaps[hand.number] = snap

    def _look(self, app: App, aim: Aim, pointer: Pointer) -> None:
        document = app.document
        swaps = pointer.ctrl and aim.on_tile
        self._snap = Snap.CELL if swaps else snap_for(block_world(document), document.state(Hand), aim)
        if self._snap is Snap.CELL:
            self._first = self._last = cell = aim.struck if swaps else aim.cell
            box = footprint(document, Box.of_cell(cell))
            self.propose(app, cell, lambda: lay_tiles(document, np.array([cell])), box)
        else:
            self._propose_run(app, aim, np.zeros(3))

    def _propose_run(self, app: App, aim: Aim, travel: Array) -> None:
        document = app.document
        world, hand = block_world(document), document.state(Hand)

        def plan() -> Plan:
            # A second click lands on the piece that the first one placed. Only props pile up, and only on top.
            same = aim.row is not None and not aim.on_tile and aim.row["id"][0] == hand.number
            piles = aim.faces_up and form_of(world.pieces[hand.number]) is not Form.FIXTURE
            if same and not piles and self._snap is Snap.SURFACE:
                return Plan(caption="There is one here already.")
            return lay_objects(document, run_of(world, hand, aim, self._snap, travel))

        self.propose(app, (aim.point.tobytes(), travel.tobytes()), plan, Box.of_cell(aim.cell))

    def _paint(self, app: App, cell: Index) -> None:
        world, hand = block_world(app.document), app.document.state(Hand)
        if cell != self._last:
            cells, self._last = drawing.line(self._last, cell)[1:], cell
            cells = cells[workspace(app.document).holds_each(cells)]
            cells = cells[np.isin(read(world.store, TILES, cells), (0, self._covers))]
            joining.draw_joined(world, cells, hand.number, hand.rotation, hand.tint)
