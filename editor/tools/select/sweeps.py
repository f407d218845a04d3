"""The gestures that pick: each follows the cursor, and says what it takes whenever that changes."""

import math

import numpy as np

from tilewright.editor.document import Document
from tilewright.editor.pointing import cursor_of, size_in_points
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer
from tilewright.editor.tools.select.choices import Choices, Mode, pick, shown_box, with_levels
from tilewright.editor.tools.select.footing import Footing
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.select import Picked, lasso

LASSO_STEP = 0.3  # tiles between its points


class Sweep:
    def __init__(self, document: Document, footing: Footing, start: Pointer) -> None:
        self.document, self.footing, self.start = document, footing, start
        self.trace = footing.trace(document, start)
        self.first = self.trace(start)
        self._last: object = None

    def follow(self, pointer: Pointer) -> Picked | None:
        """None if it is as before."""
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        """What the outline of the selection does not show."""

    def _is_new(self, state: object) -> bool:
        last, self._last = self._last, state
        return last != state


class Rectangle(Sweep):
    def follow(self, pointer: Pointer) -> Picked | None:
        document, point, first = self.document, self.trace(pointer), self.first
        if point is None or first is None:
            return None
        box = Box.around(np.floor([first, point]).astype(int)).overlap(shown_box(document))
        if box.empty or not self._is_new(box):
            return None
        choices, up = document.state(Choices), document.world.traits.up
        if choices.mode is Mode.BOX:
            return pick(document, with_levels(box, up, range(box.low[up], box.low[up] + choices.height)))
        return pick(document, self.footing.raised(document, box))


class Lasso(Sweep):
    def __init__(self, document: Document, footing: Footing, start: Pointer) -> None:
        super().__init__(document, footing, start)
        self._points = [] if self.first is None else [self.first]

    def follow(self, pointer: Pointer) -> Picked | None:
        document, point, up = self.document, self.trace(pointer), self.document.world.traits.up
        if point is None or (self._points and math.dist(point, self._points[-1]) < LASSO_STEP):
            return None
        self._points.append(point)
        level = int(self._points[0][up])
        flat = lasso(document.world, np.delete(self._points, up, 1), range(level, level + 1))
        if (flat := flat and flat.cut_to(shown_box(document))) is None:
            return pick(document, None)
        box = self.footing.raised(document, flat.box)
        return pick(document, flat.stretched(up, range(box.low[up], box.high[up])))

    def draw(self, canvas: Canvas) -> None:
        if self._points:
            canvas.line(self.footing.in_view(self.document, np.array([*self._points, self._points[0]])), theme.WHITE)


class ScreenBox(Sweep):
    """It reaches through what is in front."""

    def __init__(self, document: Document, footing: Footing, start: Pointer) -> None:
        super().__init__(document, footing, start)
        world, everything = document.world, pick(document, shown_box(document))
        rows, cells = world.rows_of(everything.handles), footing.solid_cells(document)
        self._handles = rows["handle"]
        self._cells = cells[everything.area.holds_each(cells)] if everything.area else cells[:0]
        self._points = footing.in_view(document, np.concatenate([world.cells_of(rows), self._cells]) + 0.5)
        self._corners = np.array([cursor_of(document, start)] * 2)

    def follow(self, pointer: Pointer) -> Picked | None:
        camera, view = self.document.camera, self.document.view
        self._corners[1] = cursor_of(self.document, pointer)
        if not self._is_new((self._corners.round().tolist(), *vars(camera).values())):
            return None
        (west, top), (east, bottom) = np.sort(self._corners, 0)
        places, depths = camera.project(self._points, size_in_points(self.document))
        x, y = places.T
        inside = (x >= west) & (x <= east) & (y >= top) & (y <= bottom) & (depths > 0) & (depths < view.shot.seen.reach)
        objects, cells = np.split(inside, [len(self._handles)])
        return Picked(self._handles[objects], Area.of_cells(self._cells[cells]))

    def draw(self, canvas: Canvas) -> None:
        camera, size, ((a, b), (c, d)) = self.document.camera, size_in_points(self.document), self._corners.tolist()
        ring = (a, b), (c, b), (c, d), (a, d), (a, b)
        canvas.line(np.array([camera.ray_origin(at, size) + camera.ray(at, size) for at in ring]), theme.WHITE)


class Resize(Sweep):
    def __init__(self, document: Document, footing: Footing, start: Pointer, box: Box, grip: int) -> None:
        super().__init__(document, footing, start)
        self._box, self._grip = box, footing.grips(document, box)[grip]
        self._end, self._axis = divmod(grip, 3)

    def follow(self, pointer: Pointer) -> Picked | None:
        box, end, axis = self._box, self._end, self._axis
        pull = self.footing.pull(self.document, self.start, pointer, self._grip, axis)
        if pull is None or not self._is_new(round(pull)):
            return None
        ends = [box.low[axis], box.high[axis]]
        ends[end] = max(ends[1] + round(pull), ends[0] + 1) if end else min(ends[0] + round(pull), ends[1] - 1)
        return pick(self.document, with_levels(box, axis, range(*ends)))


SWEEPS = {Mode.RECTANGLE: Rectangle, Mode.BOX: Rectangle, Mode.LASSO: Lasso, Mode.SCREEN: ScreenBox}
