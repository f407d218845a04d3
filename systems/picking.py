"""Finds what is under the cursor."""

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
    return view.cursor is not None and _holds(view, view.cursor)


def _holds(view: View, pixel: tuple[int, int]) -> bool:
    return 0 <= pixel[0] < view.target.size[0] and 0 <= pixel[1] < view.target.size[1]


def pick_now(view: View) -> int:
    """The pick id under the cursor in the picture on screen. It waits for the GPU, so it is for clicks."""
    return view.target.read_pick(view.cursor) if view.cursor and _on_picture(view) else 0


def point_under_cursor(view: View) -> Array | None:
    """The point of the scene under the cursor, in view space. It waits for the GPU."""
    return None if view.cursor is None else point_at(view, view.cursor)


def point_at(view: View, pixel: tuple[int, int]) -> Array | None:
    """The same for any pixel, counted from the top left."""
    if not _holds(view, pixel) or (depth := view.target.read_depth(pixel)) >= 1:
        return None
    near, camera, middle = view.renderer.near, view.camera, (pixel[0] + 0.5, pixel[1] + 0.5)
    direction = camera.ray(middle, view.size)
    distance = near * FAR / (FAR - depth * (FAR - near)) if camera.extent is None else depth * camera.depth
    return camera.ray_origin(middle, view.size) + direction * distance / (direction @ camera.axes()[2])
