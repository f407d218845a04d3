"""Outlines over the viewport, around the nearest of some cells."""

import numpy as np

from tilewright.editor.document import Document
from tilewright.editor.markers.spaces import space_of
from tilewright.editor.tool import Canvas, Colour
from tilewright.engine.arrays import Array

MOST_OUTLINES, MOST_DOTS, MOST_WEIGHED = 40, 300, 20_000


def outline_cells(document: Document, canvas: Canvas, ats: Array, colour: Colour, width: float = 1.5) -> None:
    """`ats` is (n, 3), along the axes of a marker. Those behind the nearest get a dot."""
    space, ats = space_of(document), ats[:: len(ats) // MOST_WEIGHED + 1]
    if not len(ats := ats[space.shown(ats, np.ones_like(ats))]):
        return
    middles = ats.astype(float)
    middles[:, space.level] += 0.5
    middles = space.to_view(middles)
    order = np.argsort(np.square(middles - document.camera.eye).sum(1))
    paths = ats[order[:MOST_OUTLINES], None] + np.array(space.edges, float)
    for path in space.to_view(paths.reshape(-1, 3)).reshape(paths.shape):
        canvas.line(path, colour, width)
    canvas.dots(middles[order[MOST_OUTLINES:MOST_DOTS]], colour, 2.5)
