"""Draws lines and boxes. A box is a dragged rectangle, which then follows the cursor up or down until a click."""

from collections.abc import Callable
from enum import Enum
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import AXES, UP, Aim, index, workspace
from tilewright.editor.blocks.building.hand_tool import HandTool, held_name, holds_wall, mode_buttons
from tilewright.editor.blocks.building.laying import joined_ghost, lay, lay_objects, require_shown
from tilewright.editor.blocks.building.plan import Plan
from tilewright.editor.blocks.building.snapping import run_of, walls_around
from tilewright.editor.blocks.hand import Hand, Snap, block_world
from tilewright.editor.document import Document
from tilewright.editor.pointing import along
from tilewright.editor.shell import theme
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import codes_of
from tilewright.engine.blocks.tools import drawing, joining
from tilewright.engine.world.box import Box, Index


class Shape(Enum):
    LINE = "Line"
    BOX = "Box"
    HOLLOW = "Hollow"
    WALLS = "Walls"


TIPS = {
    Shape.LINE: "Drag from one end to the other",
    Shape.BOX: "A solid box",
    Shape.HOLLOW: "A box with nothing inside",
    Shape.WALLS: "Four walls, with no floor or ceiling",
}
CELLS: dict[Shape, Callable[[Index, Index], Array]] = {
    Shape.LINE: drawing.line,
    Shape.BOX: drawing.box,
    Shape.HOLLOW: drawing.hollow_box,
    Shape.WALLS: partial(drawing.hollow_box, open_axis=UP),
}


class Sketch(Struct):
    document: Document
    aim: Aim
    axis: int  # across the plane in which it is dragged
    carves: bool
    start: Index
    end: Index
    travel: Array = field(default_factory=lambda: np.zeros(3))
    rising: bool = False  # whether the rectangle is done


class DrawShape(HandTool):
    name = "Shape"
    key = "5"
    icon = icons.ICON_FA_CUBES
    hint = "Drag a line or a rectangle. For a box, then move up or down and click. Ctrl carves."

    def __init__(self) -> None:
        super().__init__()
        self.shape = Shape.BOX
        self._sketch: Sketch | None = None

    def activate(self, app: App) -> None:
        super().activate(app)
        self._sketch = None

    def edit_name(self, app: App, pointer: Pointer) -> str:
        carves = self._sketch.carves if self._sketch else pointer.ctrl
        shape = Shape.WALLS if holds_wall(app) and not carves and self.shape is not Shape.LINE else self.shape
        word = "hollow box" if shape is Shape.HOLLOW else shape.value.lower()
        return f"Carve {word}" if carves else f"{word.capitalize()} of {held_name(app)}"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        if self._sketch and (self._sketch.document is not app.document or not held_name(app)):
            self._sketch = None
        if pointer and (sketch := self._sketch):
            rise = along(app.document, pointer, sketch.aim.point + sketch.travel, sketch.axis)
            end = np.where(AXES[sketch.axis], np.add(sketch.start, round(rise)), sketch.end)
            sketch.end = _kept_in(app.document, end)
            self._propose(app, sketch)
        elif sketch := self._begun(app, pointer):
            self._propose(app, sketch)

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)
        if self._sketch or self.plan.refusal:
            self._sketch = None
            self.carry_out(app)
        else:
            self._sketch = self._begun(app, pointer)

    def drag(self, app: App, pointer: Pointer) -> None:
        if (sketch := self._sketch) and (travel := sketch.aim.travel(pointer, sketch.axis)) is not None:
            sketch.end = _kept_in(app.document, sketch.aim.steps(travel) + sketch.start)
            reach = np.subtract(sketch.end, sketch.start)
            sketch.travel = travel.clip(reach - 1, reach + 1)
            self._propose(app, sketch)

    def finish(self, app: App) -> None:
        if self._sketch and self.shape is Shape.LINE:
            self.carry_out(app)
        elif self._sketch:
            self._sketch.rising = True

    def release(self, app: App) -> None:
        if not (self._sketch and self._sketch.rising):
            self.cancel(app)

    def cancel(self, app: App) -> bool:
        sketch, self._sketch = self._sketch, None
        self.withdraw(app)
        return sketch is not None

    def modes(self, app: App) -> None:
        if (shape := mode_buttons(self.shape, TIPS)) is not self.shape:
            self.shape, self._sketch = shape, None

    def _begun(self, app: App, pointer: Pointer | None) -> Sketch | None:
        if not (aim := self.aim(app, pointer)) or not pointer:
            return None
        cell = aim.struck if pointer.ctrl else aim.cell
        return Sketch(
            app.document, aim, UP if holds_wall(app) and not pointer.ctrl else aim.axis, pointer.ctrl, cell, cell
        )

    def _propose(self, app: App, sketch: Sketch) -> None:
        box = Box.around(np.array([sketch.start, sketch.end]))

        def plan() -> Plan:
            require_shown(app.document, sketch.start)
            plan = self._plan(app, sketch, box)
            if self.shape is not Shape.LINE or sketch.carves:
                plan.box = plan.box.union(box) if plan.box else box
            if sketch.rising:
                way = "up or down" if sketch.axis == UP else "in or out"
                plan.caption = f"{plan.caption}\nMove {way}, then click. Esc cancels.".strip()
            return plan

        exact = (sketch.aim.point + sketch.travel).tobytes() if holds_wall(app) and self.shape is Shape.LINE else None
        self.propose(app, (self.shape, sketch.start, sketch.end, sketch.carves, sketch.rising, exact), plan, box)

    def _plan(self, app: App, sketch: Sketch, box: Box) -> Plan:
        document = app.document
        world, hand = block_world(document), document.state(Hand)
        if holds_wall(app) and not sketch.carves:
            if self.shape is Shape.LINE:
                return lay_objects(document, run_of(world, hand, sketch.aim, Snap.EDGE, sketch.travel))
            return lay_objects(document, walls_around(world, hand, box))
        cells = CELLS[self.shape](sketch.start, sketch.end)
        if not sketch.carves:
            return lay(document, sketch.aim, cells)

        def carve() -> None:
            rows = world.rows_in(box)
            world.remove_rows(rows["handle"][np.isin(codes_of(world.cells_of(rows)), codes_of(cells))])
            joining.draw_joined(world, cells, 0)

        marks = cells[:, None] + [[0], [1]] if self.shape is Shape.LINE else Plan().marks
        return Plan(carve, ghost=joined_ghost(world, cells, 0), marks=marks, caption="Carves", colour=theme.WARNING)


def _kept_in(document: Document, cell: Array) -> Index:
    return index(cell.clip(0, np.subtract(workspace(document).high, 1)))
