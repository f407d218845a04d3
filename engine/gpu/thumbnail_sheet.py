"""Small pictures side by side in one texture. When it is full, the one unseen for longest makes way."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.gpu.target import Target
from tilewright.engine.world.diorama import Diorama

SIDE, ACROSS = 96, 20


class Thumbnail(NamedTuple):
    texture: int
    top_left: tuple[float, float]
    bottom_right: tuple[float, float]


class ThumbnailSheet:
    def __init__(self) -> None:
        self.background = (0.0, 0.0, 0.0, 1.0)
        self.wanted: dict[Hashable, Callable[[], Array | Diorama]] = {}
        self._sheet, self._easel = Target(for_scene=False), Target()
        self._slots: dict[Hashable, int] = {}

    @property
    def nbytes(self) -> int:
        return self._sheet.nbytes + self._easel.nbytes

    def __contains__(self, key: Hashable) -> bool:
        return key in self._slots

    def get(self, key: Hashable, rows: Callable[[], Array | Diorama]) -> Thumbnail | None:
        """None until it has been drawn. `key` must change when the look of the objects in `rows` does."""
        if key not in self._slots:
            self.wanted[key] = rows
            return None
        self._slots[key] = slot = self._slots.pop(key)
        y, x = divmod(slot, ACROSS)
        return Thumbnail(self._sheet.colour, (x / ACROSS, (y + 1) / ACROSS), ((x + 1) / ACROSS, y / ACROSS))

    def easel(self) -> Target:
        """Twice the size, so that edges come out smooth."""
        self._easel.resize((2 * SIDE, 2 * SIDE))
        return self._easel

    def retouch(self, paint: Callable[[Array], None]) -> None:
        """`paint` changes what is on the easel, as RGB rows from the top down."""
        paint(picture := self._easel.read_colours())
        pixels = np.ascontiguousarray(picture[::-1])
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._easel.colour)
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, 0, 0, *self._easel.size, gl.GL_RGB, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data
        )

    def keep(self, key: Hashable) -> None:
        """Takes what is on the easel."""
        full = len(self._slots) == ACROSS**2
        self._slots[key] = slot = self._slots.pop(next(iter(self._slots))) if full else len(self._slots)
        y, x = (place * SIDE for place in divmod(slot, ACROSS))
        self._sheet.resize((SIDE * ACROSS, SIDE * ACROSS))
        self._easel.blit(self._sheet.framebuffer, (x, y, x + SIDE, y + SIDE))

    def delete(self) -> None:
        self._sheet.delete()
        self._easel.delete()
