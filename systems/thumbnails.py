"""Draws the small pictures that panels have asked for, a few each frame."""

import time
from functools import partial

import numpy as np

from tilewright.engine.camera import Camera
from tilewright.engine.gpu.shot import Shot
from tilewright.engine.world.diorama import Diorama
from tilewright.systems.view import View, ViewSystem

SITTER = "sitter"
SHARE = 0.02  # seconds of a frame


class ThumbnailSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        sheet, started = view.thumbnails, time.perf_counter()
        while sheet.wanted and time.perf_counter() - started < SHARE:
            key = next(iter(sheet.wanted))
            if isinstance(sitter := sheet.wanted.pop(key)(), Diorama):
                view.scene.add_loose(SITTER, sitter.batch)
            else:
                view.show_loose(SITTER, sitter, grounded=False)
            low, high = view.scene.sections[SITTER].bounds
            camera = Camera(yaw=-0.65, pitch=0.5, fov=24)
            camera.frame((low + high) / 2, max(float(np.linalg.norm(high - low)) / 2, 0.05) * 0.95)
            view.renderer.draw_alone(sheet.easel(), Shot(camera, background=sheet.background, lost_pixels=0), SITTER)
            if isinstance(sitter, Diorama):
                sheet.retouch(partial(sitter.paint_floor, camera=camera))
            sheet.keep(key)
            view.show_loose(SITTER, None)
        sheet.wanted.clear()  # what is still in view is asked for again
