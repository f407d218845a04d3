"""Finds what is under the cursor."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.camera import FAR
from tilewright.systems.view import View, ViewSystem


class PickingSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        if view.cursor is not None and self.changed(view, (view.cursor, view.frames_drawn)):
            if not view.picker.ask(view.target, view.cursor):
                view.seen.pop(type(self))
        answer = view.picker.answer()
        if view.cursor is None:
            view.hovered = 0
            view.seen.pop(type(self), None)
        elif answer is not None:
            view.hovered = answer


def pick_now(view: View) -> int:
    """The pick id under the cursor in the picture on screen. It waits for the GPU, so it is for clicks."""
    return view.target.read_pick(view.cursor) if view.cursor is not None and view.frames_drawn else 0


def point_under_cursor(view: View) -> Array | None:
    """The point of the scene under the cursor, in view space. It waits for the GPU."""
    if view.cursor is None or not view.frames_drawn or (depth := view.target.read_depth(view.cursor)) >= 1:
        return None
    near, camera = view.renderer.near, view.camera
    direction = camera.ray((view.cursor[0] + 0.5, view.cursor[1] + 0.5), view.size)
    distance = near * FAR / (FAR - depth * (FAR - near))
    return np.add(camera.eye, direction * distance / (direction @ camera.axes()[2]))
