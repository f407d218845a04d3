"""How the cursor and the cells of a world relate: here on a height field, and in a subclass for block maps."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.tool import Pointer, Tool
from tilewright.editor.tools.draping import drape
from tilewright.editor.tools.select.choices import shown_box, with_levels
from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index

Trace: TypeAlias = Callable[[Pointer], Array | None]  # where the cursor is, as a fractional cell


class Footing:
    mover: Tool | None = None  # takes over a drag that begins on the selection, R, and part of the tool bar
    lifts = False  # whether such a drag goes up and down with Shift

    def trace(self, document: Document, start: Pointer) -> Trace:
        return lambda pointer: None if pointer.ground is None else np.array([document.plane, *pointer.ground])

    def in_view(self, document: Document, points: Array) -> Array:
        """Fractional cells in view space."""
        planes, x, y = points.T
        return drape(document, x, y, planes)

    def raised(self, document: Document, base: Box) -> Box:
        """A dragged rectangle with all its floors."""
        return with_levels(base, 0, range(shown_box(document).high[0]))

    def search_box(self, document: Document, cell: Index) -> Box:
        """Where to look for cells like this one."""
        return with_levels(shown_box(document), 0, range(cell[0], cell[0] + 1))

    def whole(self, document: Document, area: Area) -> Area:
        """Cells that were picked by what they show, with all that belongs to them."""
        return area.stretched(0, range(shown_box(document).high[0]))

    def everything(self, document: Document) -> Box | None:
        return shown_box(document)

    def solid_cells(self, document: Document) -> Array:
        """Those that a box on the screen can take."""
        return np.empty((0, 3), np.intp)

    def stretched(self, document: Document, pointer: Pointer) -> Box | None:
        """The selected box after a Shift+click, where that stretches it."""
        return None

    def tightened(self, document: Document, box: Box) -> Box | None:
        """The smallest box around what this one holds. Ground is everywhere, so here that is its objects."""
        rows = document.selected_rows()
        if not len(rows := rows[document.world.inside(rows, box)]):
            return None
        return with_levels(Box.around(document.world.cells_of(rows)), 0, range(box.low[0], box.high[0]))

    def grips(self, document: Document, box: Box) -> Array:
        """The middles of the three low faces, then of the high ones, in view space. NaN where there is no grip."""
        corners = np.array(box, float)
        points = np.where(np.eye(3), corners[:, None], corners.mean(0)).reshape(6, 3)
        points[:, 0] = box.low[0]
        return np.where(np.arange(6)[:, None] % 3 == 0, np.nan, self.in_view(document, points))

    def pull(self, document: Document, start: Pointer, pointer: Pointer, grip: Array, axis: int) -> float | None:
        """How far a grip has been dragged along an axis of the cells."""
        return pointer.ground[axis - 1] - start.ground[axis - 1] if pointer.ground and start.ground else None

    def holds(self, document: Document, pointer: Pointer) -> bool:
        """Whether the selection is what is pointed at."""
        selection = document.selection
        if pointer.handle is not None and pointer.handle in selection.handles:
            return True
        if selection.area is None or pointer.ground is None:
            return False
        return bool(selection.area.holds_each(np.array([(selection.area.box.low[0], *pointer.ground)], int))[0])


class Footings(dict[str, Footing]):
    """By kind of world."""

    def __missing__(self, kind: str) -> Footing:
        return self.setdefault(kind, Footing())


def footing_of(app: App) -> Footing:
    return app.state(Footings)[app.document.world.kind]
