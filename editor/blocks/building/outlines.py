"""Boxes drawn over the viewport."""

import numpy as np

from tilewright.editor.tool import Canvas, Colour
from tilewright.engine.arrays import Array

RING = np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1), (0, 0, 0)])
LIFT = np.array([0, 1, 0])
MOST_JOINTS = 16


def draw_box(canvas: Canvas, corners: Array, colour: Colour, width: float = 1.5) -> None:
    """`corners` are the low one and the high one."""
    low, size = corners[0], corners[1] - corners[0]
    # The canvas drops a stretch that ends behind the eye, so long edges are drawn in parts.
    joints = min(int(size.max()) // 2 + 2, MOST_JOINTS)
    paths = [RING, RING + LIFT, *(np.array([corner, corner + LIFT]) for corner in RING[:4])] if size[1] else [RING]
    for path in paths:
        points = np.linspace(path[:-1], path[1:], joints, axis=1)[:, :-1].reshape(-1, 3)
        canvas.line(low + np.concatenate([points, path[-1:]]) * size, colour, width)


def draw_dimensions(canvas: Canvas, corners: Array, eye: Array, colour: Colour) -> None:
    """Writes each length beside an edge that is near the eye."""
    middle = corners.mean(0)
    near, far = np.where(eye > middle, corners[1], corners[0]), np.where(eye > middle, corners[0], corners[1])
    # Off the middle of each edge, where a handle would cover it in a low box.
    floor, third = corners[0, 1], middle + (far - middle) / 3
    places = (third[0], floor, near[2]), (far[0], middle[1], near[2]), (near[0], floor, third[2])
    for place, length in zip(places, (corners[1] - corners[0]).tolist(), strict=True):
        if length > 1:
            canvas.text(np.array(place), f"{length:g}", colour)
