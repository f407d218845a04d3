"""Moves the camera. Everything that needs a middle or right button also has a way without one."""

import numpy as np
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.commands import PAN
from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.systems.picking import point_under_cursor

LEFT, RIGHT, MIDDLE = range(3)
LOOK = 0.004  # radians a point
KEY_LOOK = 1.6  # radians a second
ZOOM = 0.85  # of the distance, for each notch
FASTER = 3.0
CLOSEST, FARTHEST = 1.0, 4000.0
NARROWEST, WIDEST = 1.0, 2500.0  # tiles from the middle to the top of a top-down view
KEY_ZOOM = 8.0  # notches a second


class Navigation(Struct):
    motion: str | None = None
    held: set[str] = field(default_factory=set)  # which of `CAMERA_KEYS` are down
    _button: int = LEFT
    _pivot: Array | None = None
    _reach: float = 30.0  # how far away the last thing aimed at was
    _zoomed_on: tuple[int, int] | None = None  # the picture that the last zoom aimed with
    _keys_taken: bool = False

    def press(self, document: Document, button: int) -> bool:
        """Starts a camera drag if this press is one."""
        if button == RIGHT:
            self.motion = "look"
        elif button == MIDDLE or PAN in self.held:
            self.motion = "pan"
        elif imgui.get_io().key_alt:
            self.motion = "orbit"
        else:
            return False
        self._button, self._pivot = button, self._aim(document)
        return True

    def drag(self, document: Document) -> None:
        camera, moved = document.camera, imgui.get_io().mouse_delta
        if self.motion is None or self._pivot is None or imgui.is_mouse_clicked(self._button):
            return
        if camera.extent is not None:
            self.motion = "pan"  # a top-down view does not turn
        if self.motion == "look":
            camera.turn(moved.x * LOOK, moved.y * LOOK)
        elif self.motion == "orbit":
            camera.orbit(self._pivot, moved.x * LOOK * 1.5, moved.y * LOOK * 1.5)
        else:
            right, up, forward = camera.axes()
            view = document.view
            scale = camera.magnification((self._pivot - camera.eye) @ forward, view.size[1] / view.pixel_ratio)
            camera.move((up * moved.y - right * moved.x) / scale)
        if not imgui.is_mouse_down(self._button):
            self.motion = None

    def zoom(self, document: Document, notches: float) -> None:
        if document.camera.extent is not None:
            _zoom_flat(document, notches, document.view.cursor)
            return
        # Until the next picture is drawn its depths belong to the old eye, and would lead through the ground.
        picture = id(document), document.view.frames_drawn
        toward = self._aim(document, fresh=picture != self._zoomed_on) - document.camera.eye
        distance = float(np.linalg.norm(toward))
        self._reach = min(max(distance * ZOOM ** min(max(notches, -8), 8), min(CLOSEST, distance)), FARTHEST)
        if self._reach != distance:
            document.camera.move(toward * (1 - self._reach / distance))
            self._zoomed_on = picture

    def fly(self, document: Document, seconds: float, *, keys_taken: bool) -> None:
        """A key that went to a field or a shortcut, like the S of Ctrl+S, does not fly until it is pressed again."""
        self._keys_taken = (keys_taken or self._keys_taken) and bool(self.held - {PAN})
        if self._keys_taken:
            return
        camera = document.camera
        yaw, pitch = self._axis("Look right", "Look left"), self._axis("Look down", "Look up")
        ahead, aside = self._axis("Fly forward", "Fly back"), self._axis("Fly right", "Fly left")
        upward = self._axis("Fly up", "Fly down")
        pace = FASTER if imgui.get_io().key_shift else 1
        if camera.extent is not None:
            if any(way := (aside + yaw, 0, pitch - ahead)):
                camera.move(np.sign(way) * camera.extent[1] * 1.5 * pace * seconds)
            if upward:
                _zoom_flat(document, -upward * KEY_ZOOM * pace * seconds, None)
            return
        if yaw or pitch:
            camera.turn(yaw * KEY_LOOK * seconds, pitch * KEY_LOOK * seconds)
        if ahead or aside or upward:
            right = camera.axes()[0]
            level_forward = np.array([right[2], 0, -right[0]])
            speed = (6 + abs(camera.eye[1])) * pace
            camera.move((level_forward * ahead + right * aside + (0, upward * 0.7, 0)) * speed * seconds)
            camera.eye = camera.eye[0], min(max(camera.eye[1], -FARTHEST), FARTHEST), camera.eye[2]

    def _axis(self, more: str, less: str) -> int:
        return (more in self.held) - (less in self.held)

    def _aim(self, document: Document, *, fresh: bool = True) -> Array:
        """The point under the cursor or, over the sky, one as far off as the last."""
        view, camera = document.view, document.camera
        point = point_under_cursor(view) if fresh else None
        if point is None:
            return camera.eye + camera.ray(view.cursor or (view.size[0] / 2, view.size[1] / 2), view.size) * self._reach
        self._reach = float(np.linalg.norm(point - camera.eye))
        return point


def _zoom_flat(document: Document, notches: float, pixel: tuple[int, int] | None) -> None:
    """Zooms a top-down view about a pixel, or about its middle."""
    camera, size = document.camera, document.view.size
    assert camera.extent is not None
    about, half = pixel or (size[0] / 2, size[1] / 2), camera.extent[1]
    held = camera.ray_origin(about, size)
    camera.scale_extent(min(max(half * ZOOM ** min(max(notches, -8), 8), NARROWEST), WIDEST) / half)
    camera.move(held - camera.ray_origin(about, size))
