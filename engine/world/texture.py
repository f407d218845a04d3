"""Pictures in the form that the renderer takes."""

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array

TEXTURE_SIZE = 128  # of those that scroll, and the least of a page


class Texture(Struct):
    levels: list[Array]  # RGBA multiplied by alpha: a square whose side is a power of two, halved down to one pixel
    scroll: tuple[float, float] = (0, 0)  # texture widths a tick
    clamp_u: bool = False
    frames: int = 1  # it starts an animation of this many textures, whose ids follow its own
    frame_ticks: float = 1.0
    loops: bool = True


def mipmaps(pixels: Array) -> list[Array]:
    levels, level = [pixels], pixels.astype(np.uint32)
    while len(level) > 1:
        level = level[::2] + level[1::2]
        level = level[:, ::2] + level[:, 1::2]
        levels.append((level >> 2 * len(levels)).astype(np.uint8))
    return levels
