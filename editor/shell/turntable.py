"""A picture of one object that turns by itself, and by dragging."""

import numpy as np
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.document import Document
from tilewright.editor.shell import theme
from tilewright.engine.arrays import Array
from tilewright.systems.view import SPECIMEN

SPIN = 0.6  # radians a second
DRAG = 0.01  # radians a point
LARGE = 500 * 500  # points


class Turntable(Struct):
    shown: object = None
    yaw: float = 0.6
    pitch: float = 0.45
    zoom: float = 1.0
    spins: bool = True  # until it is turned by hand

    def draw(
        self,
        document: Document,
        row: Array,
        room_below: float,
        look: object = None,
        *,
        steady: bool = False,
        caption: float = 0,
    ) -> None:
        """`look` must change when the object's appearance does. A `steady` one keeps its zoom.

        The object keeps above the height of a `caption`, which the caller writes over the foot of the picture.
        """
        view, io = document.view, imgui.get_io()
        if self.shown != (row.tolist(), look):
            self.shown, self.zoom, self.spins = (row.tolist(), look), self.zoom if steady else 1.0, not steady
            view.show_loose(SPECIMEN, row, grounded=False)
        room, corner = imgui.get_content_region_avail(), imgui.get_cursor_screen_pos()
        width, height = max(room.x, 16), max(room.y - room_below, 16)
        imgui.invisible_button("turntable", (width, height))
        camera = view.showcase.shot.camera
        camera.yaw, camera.pitch = self.yaw, self.pitch
        if imgui.is_item_active():
            camera.turn(io.mouse_delta.x * DRAG, io.mouse_delta.y * DRAG)
            self.spins = False
        elif view.playing and self.spins:
            camera.turn(SPIN * io.delta_time, 0)
        if imgui.is_item_hovered():
            self.zoom = min(max(self.zoom * 0.85**io.mouse_wheel, 0.3), 3)
        self.yaw, self.pitch = camera.yaw, camera.pitch

        low, high = view.scene.sections[SPECIMEN].bounds
        radius = max(float(np.linalg.norm(high - low)) / 2, 0.3)
        clear = max(height - caption, 16)
        radius *= self.zoom * height / min(width, clear)
        camera.frame((low + high) / 2 - camera.axes()[1] * radius * (1 - clear / height), radius)
        view.showcase.shot.ticks, view.showcase.shot.background = view.shot.ticks, theme.STAGE
        # Twice the pixels, since jagged edges would hide a small model's shape. Lines would only grow faint.
        density = view.pixel_ratio * (1 if view.showcase.shot.wireframe or width * height > LARGE else 2)
        view.showcase.size = round(density * width), round(density * height)
        if view.showcase.target.size != (0, 0):
            picture, far = imgui.ImTextureRef(view.showcase.target.colour), (corner.x + width, corner.y + height)
            imgui.get_window_draw_list().add_image_rounded(picture, corner, far, (0, 1), (1, 0), 0xFFFFFFFF, 4)
