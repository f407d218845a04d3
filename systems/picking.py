"""Finds what is under the cursor."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.camera import FAR
from tilewright.systems.view import View, ViewSystem


class PickingSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        answer = view.picker.answer()
        if not _on_picture(view):
            view.hovered = 0
        elif answer is not None:
            view.hovered = answer
        if view.picker.has_room and self.changed(view, (view.cursor, view.frames_drawn)) and _on_picture(view):
            assert view.cursor
            view.picker.ask(view.target, view.cursor)


def _on_picture(view: View) -> bool:
    return view.cursor is not None and all(
        0 <= at < side for at, side in zip(view.cursor, view.target.size, strict=True)
    )


def pick_now(view: View) -> int:
    """The pick id under the cursor in the picture on screen. It waits for the GPU, so it is for clicks."""
    return view.target.read_pick(view.cursor) if view.cursor and _on_picture(view) else 0


def point_under_cursor(view: View) -> Array | None:
    """The point of the scene under the cursor, in view space. It waits for the GPU."""
    if view.cursor is None or not _on_picture(view) or (depth := view.target.read_depth(view.cursor)) >= 1:
        return None
    near, camera = view.renderer.drawn.near, view.camera
    direction = camera.ray((view.cursor[0] + 0.5, view.cursor[1] + 0.5), view.size)
    distance = near * FAR / (FAR - depth * (FAR - near))
    return np.add(camera.eye, direction * distance / (direction @ camera.axes()[2]))
