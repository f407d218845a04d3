"""The view from straight above, without perspective."""

import math

import numpy as np
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.systems.picking import point_at

HEADROOM = 64.0  # tiles that are seen above and below the world's own
FLATTEST = math.radians(20)  # a view that comes back flatter than this would lie in the ground
USUAL_DISTANCE = 36.0


class _Perspective(Struct):
    """What switching back returns to."""

    yaw: float = 0.0
    pitch: float = math.pi / 5


def is_on(app: App) -> bool:
    return app.document.camera.extent is not None


def toggle(app: App) -> None:
    """The middle of the picture stays in the middle, at the same size."""
    document = app.document
    camera, before, middle = document.camera, document.state(_Perspective), _middle(document)
    spread = math.tan(math.radians(camera.fov / 2))
    if camera.extent is None:
        before.yaw, before.pitch = camera.yaw, max(camera.pitch, FLATTEST)
        half = max(math.dist(camera.eye, middle), 2) * spread
        camera.yaw, camera.pitch, camera.extent = 0, math.pi / 2, (half, half)
        camera.move(middle - camera.eye)
        keep_fitted(document)
    else:
        distance = camera.extent[1] / spread
        camera.yaw, camera.pitch, camera.extent = before.yaw, before.pitch, None
        camera.move(middle - camera.axes()[2] * distance - camera.eye)


def keep_fitted(document: Document) -> None:
    """Keeps tiles square, and all heights in view, as the window and the world change size."""
    camera, (width, height) = document.camera, document.view.size
    if camera.extent is not None:
        (_, bottom, _), (_, top, _) = document.world.scenery.corners(document.block)
        camera.extent = camera.extent[1] * width / height, camera.extent[1]
        camera.eye, camera.depth = (camera.eye[0], top + HEADROOM, camera.eye[2]), top - bottom + 2 * HEADROOM


def _middle(document: Document) -> Array:
    """What shows in the middle of the picture or, where nothing does, a point at the level being edited."""
    view, camera = document.view, document.camera
    middle = view.size[0] // 2, view.size[1] // 2
    eye, forward = np.array(camera.eye), camera.axes()[2]
    if (seen := point_at(view, middle)) is not None:
        return eye + forward * ((seen - eye) @ forward)
    drop = eye[1] - (document.plane if document.world.scenery.volume else 0)
    meets = drop > 0 and camera.pitch >= FLATTEST / 2
    return eye + forward * (drop / -forward[1] if meets else USUAL_DISTANCE)


def register(app: App) -> None:
    app.add_action("Top-down view", toggle, keys="T", menu="View", checked=is_on)
