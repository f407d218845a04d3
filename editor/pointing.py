"""Measures the cursor against points and axes in view space."""

import numpy as np

from tilewright.editor.document import Document
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array

END_ON = 0.93  # the cosine past which an axis points too nearly at the eye to follow


def along(document: Document, pointer: Pointer, anchor: Array, axis: int) -> float:
    """How far from `anchor` the cursor is along an axis. Seen end on, moving up the screen comes toward the eye."""
    toward, lean = anchor - pointer.origin, pointer.direction[axis]
    distance = float(np.linalg.norm(toward))
    if (abs(toward[axis]) > END_ON * distance) if document.camera.extent is None else (abs(lean) > END_ON):
        return float((pointer.direction * distance - toward) @ document.camera.axes()[1] * -np.sign(toward[axis]))
    return float((lean * (toward @ pointer.direction) - toward[axis]) / max(1 - lean * lean, 1e-3))


def size_in_points(document: Document) -> tuple[float, float]:
    """Of the viewport. A point is one pixel at 100% scaling."""
    view = document.view
    return view.size[0] / view.pixel_ratio, view.size[1] / view.pixel_ratio


def cursor_of(document: Document, pointer: Pointer) -> Array:
    """In points from the viewport's corner."""
    return document.camera.project((pointer.origin + pointer.direction)[None], size_in_points(document))[0][0]


def screen_gaps(document: Document, pointer: Pointer, points: Array) -> Array:
    """How far each point shows from the cursor, in points on the screen."""
    ends = np.vstack([points, pointer.origin + pointer.direction])
    places, depths = document.camera.project(ends, size_in_points(document))
    return np.where(depths > 0, np.linalg.norm(places - places[-1], axis=1), np.inf)[:-1]
