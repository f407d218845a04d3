"""Choosing the place from which reach is measured."""

import math

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index
from tilewright.engine.world.checks.starts import START, start_of
from tilewright.engine.world.markers.marker import SPAWN
from tilewright.systems.picking import point_at

SET_START = "Set the start here"
CLEARANCE = 0.05  # from a surface toward the eye


def aimed_point(document: Document) -> Array | None:
    """In view space: what shows under the cursor or, if that is elsewhere, in the middle of the view."""
    view = document.view
    pixel = view.cursor or (view.size[0] // 2, view.size[1] // 2)
    point = point_at(view, pixel)
    return None if point is None else point - view.camera.ray(pixel, view.size) * CLEARANCE


def aimed_place(document: Document) -> Index:
    """The same as a marker's `at`. On a height field it is on the plane being edited, even under a roof."""
    view = document.view
    pixel = view.cursor or (view.size[0] // 2, view.size[1] // 2)
    if ground := document.ground_under(view.camera.ray_origin(pixel, view.size), view.camera.ray(pixel, view.size)):
        return math.floor(ground[0]), math.floor(ground[1]), document.plane
    if document.world.scenery.ground or (point := aimed_point(document)) is None:
        raise TilewrightError("There is no ground there. Point at some, or bring it to the middle of the view.")
    x, y, z = map(math.floor, point.tolist())
    return x, y, z


def set_start(app: App) -> None:
    world, at = app.document.world, aimed_place(app.document)
    with world.edit("Set the start"):
        if start := start_of(world.markers):
            world.markers.change(start, at=at)
        else:
            world.markers.add(SPAWN, at, name=None if START in world.markers else START)
