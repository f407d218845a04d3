"""Fills an enclosed space, and swaps one piece for another."""

from enum import Enum

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import UP, Aim, index, row_under, tile_rows, workspace
from tilewright.editor.blocks.building.forms import are_walls, fences_of
from tilewright.editor.blocks.building.hand_tool import HandTool, held_name, mode_buttons
from tilewright.editor.blocks.building.laying import lay, outermost, require_shown
from tilewright.editor.blocks.building.plan import Plan
from tilewright.editor.blocks.hand import Hand, block_world
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.tool import Pointer
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import stamping
from tilewright.engine.blocks.cells.access import NO_CELLS
from tilewright.engine.blocks.cells.large_tiles import Tiles
from tilewright.engine.blocks.objects import NO_OBJECTS
from tilewright.engine.blocks.tools import drawing
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.box import Box, Index


class Spread(Enum):
    LAYER = "Layer"
    BASIN = "Basin"
    JOINED = "Joined"
    ALL = "All"


FILL_TIPS = {Spread.LAYER: "One cell thick, along the face", Spread.BASIN: "This level and those below, as water would"}
REPLACE_TIPS = {Spread.JOINED: "Equal tiles that touch, or one object", Spread.ALL: "Every tile and object of its kind"}


class _OneClick(HandTool):
    """It acts on release, so that Esc can still stop it."""

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)

    def finish(self, app: App) -> None:
        self.carry_out(app)


class Fill(_OneClick):
    name = "Fill"
    key = "6"
    icon = icons.ICON_FA_FILL_DRIP
    hint = "Click fills up to tiles and walls, and stays inside a selected box."

    def __init__(self) -> None:
        super().__init__()
        self.spread = Spread.LAYER

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return f"Fill with {held_name(app)}"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        if aim := self.aim(app, pointer):
            target = self.spread, aim.cell, aim.axis, app.document.selection.box
            self.propose(app, target, lambda: self._plan(app.document, aim), Box.of_cell(aim.cell))

    def modes(self, app: App) -> None:
        self.spread = mode_buttons(self.spread, FILL_TIPS)

    def _plan(self, document: Document, aim: Aim) -> Plan:
        require_shown(document, aim.cell)
        low, high = np.array(_limits(document, aim.cell))
        axis = aim.axis if self.spread is Spread.LAYER else UP
        high[axis] = aim.cell[axis] + 1
        if self.spread is Spread.LAYER:
            low[axis] = aim.cell[axis]
        return lay(document, aim, _flood(block_world(document), aim.cell, Box(index(low), index(high))))


class Replace(_OneClick):
    name = "Replace"
    key = "7"
    icon = icons.ICON_FA_RIGHT_LEFT
    hint = "Click what the piece in hand should replace. It stays inside a selected box."

    def __init__(self) -> None:
        super().__init__()
        self.spread = Spread.JOINED

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return f"Replace with {held_name(app)}"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        document = app.document
        world = block_world(document)
        row = row_under(world, pointer) if pointer and held_name(app) else None
        if row is None:
            self.withdraw(app)
            return
        cell = index(world.cells_of(row)[0])
        limits = _limits(document, cell)
        target = self.spread, limits, int(row["id"][0]) if self.spread is Spread.ALL else row.item()
        self.propose(app, target, lambda: self._plan(document, row, limits), Box.of_cell(cell))

    def modes(self, app: App) -> None:
        self.spread = mode_buttons(self.spread, REPLACE_TIPS)

    def looks(self, app: App) -> None:
        """What is replaced keeps its own turn and tint."""

    def _plan(self, document: Document, row: Array, limits: Box) -> Plan:
        world, old, new = block_world(document), int(row["id"][0]), document.state(Hand).number
        if old == new:
            return Plan(caption="This is the piece in hand.")
        if self.spread is Spread.ALL:
            roots, objects = drawing.matching(world, old, limits), world.rows_in(limits)
            objects = objects[objects["id"] == old]
        elif row["handle"][0]:
            roots, objects = NO_CELLS, row.copy()
        else:
            roots, objects = drawing.roots_in(world, _flood(world, index(world.cells_of(row)[0]), limits)), NO_OBJECTS
        if not len(roots) and not len(objects):
            return Plan(caption="This piece lies outside the levels that show.")
        if len(roots) and world.pieces.large([new]):
            tiles = Tiles.at(world.store, roots)._replace(numbers=np.full(len(roots), new))
            if reason := stamping.refusal(world, tiles):
                raise TilewrightError(reason)
        objects = objects.copy()
        ghost = tile_rows(world, outermost(roots))
        ghost["id"] = objects["id"] = new

        def run() -> None:
            drawing.replace(world, roots, new)
            world.put_rows(objects)

        box = Box.around(np.concatenate([roots, world.cells_of(objects)]))
        caption = f"Replaces {counted(len(roots) + len(objects), 'piece')} of {world.name_of(old)}"
        return Plan(run, box, np.concatenate([ghost, objects]), caption=caption)


def _limits(document: Document, cell: Index) -> Box:
    box, shown = document.selection.box, workspace(document)
    return box.overlap(shown) if box and box.holds(cell) else shown


def _flood(world: BlockWorld, cell: Index, limits: Box) -> Array:
    rows = world.rows_in(Box.of_cell(cell).grown((drawing.FLOOD_REACH,) * 3).overlap(limits).grown((1, 0, 1)))
    return drawing.flood(world, cell, limits, fences_of(world, rows[are_walls(world, rows)]))
