"""Tools that first work out what they would do. The preview and the edit come from that one plan."""

from collections.abc import Callable, Hashable

import numpy as np
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.blocks.building.outlines import draw_box, draw_dimensions
from tilewright.editor.blocks.hand import KIND, Hand, block_world
from tilewright.editor.document import Document
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Colour, Tool
from tilewright.editor.tools.progress import with_progress
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.objects import NO_OBJECTS
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.box import Box
from tilewright.systems.view import GHOST

MOST_GHOSTS, MOST_GHOST_TRIANGLES = 6000, 400_000
MOST_MARKS = 64


class Plan(Struct, eq=False):
    run: Callable[[], object] | None = None
    box: Box | None = None  # outlined, with its dimensions
    ghost: Array = field(default_factory=lambda: NO_OBJECTS)
    marks: Array = field(default_factory=lambda: np.empty((0, 2, 3)))  # the corners of what it takes away
    caption: str = ""
    refusal: str | None = None
    colour: Colour = theme.ACCENT_BRIGHT


class PlanningTool(Tool):
    kinds = KIND

    def __init__(self) -> None:
        self.plan = Plan()
        self._inputs: object = None

    def propose(self, app: App, target: Hashable, make: Callable[[], Plan], box: Box | None = None) -> None:
        """Shows a plan, which is made again only if `target`, the hand or the map differs. A refusal shows `box`."""
        document = app.document
        hand, store, limit = document.state(Hand), document.world.store, document.view.shot.plane_limit
        inputs = document, target, repr(hand), limit, store.writes, *store.values.values()
        if inputs != self._inputs:
            try:
                plan = make()
            except TilewrightError as error:
                plan = Plan(box=box, refusal=str(error))
            self._show(document, plan)
            self._inputs = inputs

    def withdraw(self, app: App) -> None:
        self._show(app.document, Plan())
        self._inputs = None

    def carry_out(self, app: App) -> None:
        plan = self.plan
        self.withdraw(app)
        if plan.refusal:
            app.notify(plan.refusal, "error")
        elif run := plan.run:
            world = app.document.world
            name = world.store.require_transaction().name

            def work() -> None:
                with world.edit(name):
                    run()

            with_progress(app, name, plan.box, work)

    def overlay(self, app: App, canvas: Canvas) -> None:
        plan = self.plan
        colour = theme.ERROR if plan.refusal else plan.colour
        for corners in plan.marks[-MOST_MARKS:]:
            draw_box(canvas, corners, theme.WARNING)
        if plan.box:
            draw_box(canvas, np.array(plan.box), colour, 2.0 if plan.refusal else 1.5)
            draw_dimensions(canvas, np.array(plan.box), np.array(app.document.camera.eye), colour)
        if text := plan.refusal or plan.caption:
            canvas.label(text, theme.ERROR if plan.refusal else theme.TEXT)

    def _show(self, document: Document, plan: Plan) -> None:
        if plan.refusal or (len(plan.ghost) and not _light_enough(block_world(document), plan.ghost)):
            plan.ghost = NO_OBJECTS
        if not len(plan.ghost):
            document.view.show_loose(GHOST, None)
        elif not np.array_equal(plan.ghost, self.plan.ghost) or GHOST not in document.view.scene.sections:
            document.view.show_loose(GHOST, plan.ghost)
        self.plan = plan


def _light_enough(world: BlockWorld, rows: Array) -> bool:
    if len(rows) > MOST_GHOSTS:
        return False
    numbers, counts = np.unique(rows["id"], return_counts=True)
    triangles = counts @ [len(world.pieces[number].mesh.triangles) for number in numbers.tolist()]
    return len(rows) == 1 or bool(triangles <= MOST_GHOST_TRIANGLES)
