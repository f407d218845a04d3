"""Draws lines and labels on a finished picture, where there is no window to do it."""

import numpy as np
from PIL import Image, ImageDraw

from tilewright.editor.tool import Colour
from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera

NEAREST = 0.1
FONT_SIZE, PLATE = 14, (20, 22, 26, 200)
FARTHEST_PIXEL = 1 << 14


class PicturePen:
    def __init__(self, picture: Image.Image, camera: Camera) -> None:
        self._draw = ImageDraw.Draw(picture, "RGBA")
        self._camera, self._size = camera, picture.size

    def line(self, points: Array, colour: Colour, width: float = 1.5) -> None:
        places, depths = self._camera.project(points, self._size)
        usable = (depths >= NEAREST) & (np.abs(places) < FARTHEST_PIXEL).all(1)
        for run in np.split(np.arange(len(points)), np.flatnonzero(~usable)):
            if len(path := places[run[usable[run]]]) > 1:
                self._draw.line(path.ravel().tolist(), _ink(colour), max(round(width), 1))

    def text(self, point: Array, text: str, colour: Colour) -> None:
        ((x, y),), _ = self._camera.project(point[None], self._size)
        left, _, right, _ = self._draw.textbbox((x, y), text, anchor="mm", font_size=FONT_SIZE)
        self._draw.rounded_rectangle((left - 4, y - 9, right + 4, y + 9), 4, PLATE)
        self._draw.text((x, y), text, _ink(colour), anchor="mm", font_size=FONT_SIZE)


def _ink(colour: Colour) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colour)
