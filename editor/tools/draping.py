"""Lines that lie on the ground of a world that has a height field."""

import math
from copy import deepcopy
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from tilewright.editor.document import Document
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer
from tilewright.engine.arrays import Array

CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 65))  # as x + yj, of radius 1
SQUARE = CIRCLE / np.maximum(np.abs(CIRCLE.real), np.abs(CIRCLE.imag))
MOST_STEPS = 64  # along an edge


class FrozenGround:
    """The ground as a gesture found it. Aimed at ground that it is changing, a resting cursor would creep."""

    def __init__(self, document: Document) -> None:
        self._document, self._heights = document, deepcopy(document.view.scene.height_field.map)

    def under(self, pointer: Pointer) -> tuple[float, float] | None:
        return self._heights.hit(pointer.origin, pointer.direction, self._document.plane, self._document.block)


def drape(document: Document, x: Array, y: Array, plane: Array | int | None = None) -> Array:
    """Points on the ground in view space: on the plane being edited, on another, or each on its own."""
    planes = np.asarray(document.plane if plane is None else plane, np.intp)
    return document.view.scene.height_field.map.drape(planes, x, y)


def rectangle(x: float, y: float, width: float, length: float) -> Array:
    """Its corners, with the first again at the end."""
    return np.array([(0, 0), (width, 0), (width, length), (0, length), (0, 0)]) + np.array([x, y])


def draped_line(document: Document, corners: ArrayLike, plane: int | None = None) -> Array:
    """With a point for about each tile, so that it follows the ground."""
    ends = np.asarray(corners, float)
    legs = [np.linspace(a, b, min(math.ceil(math.dist(a, b)), MOST_STEPS), endpoint=False) for a, b in pairwise(ends)]
    x, y = np.concatenate([*legs, ends[-1:]]).T
    return drape(document, x, y, plane)


def draw_footprint(canvas: Canvas, points: Array, refusal: str, warning: str) -> None:
    """The outline of what a click would put down, which is red if that is refused."""
    canvas.line(points, theme.ERROR if refusal else theme.ACCENT_BRIGHT, 2.0)
    if refusal or warning:
        canvas.label(refusal or warning, theme.ERROR if refusal else theme.WARNING)
