"""Gives each distinct picture its texture ids."""

import numpy as np
from PIL import Image

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Picture
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.batch import TICKS_PER_SECOND
from tilewright.engine.world.texture import Texture, mipmaps

LARGEST_SIDE = 2048
MOST_TEXTURES = 8190
CUT_OUT_MARGIN = 8  # alphas this near to 0 or 255 count as holes or as solid


class Textures:
    def __init__(self) -> None:
        self.by_id: list[Texture] = []
        self._codes: dict[str, int] = {}

    def code(self, picture: Picture | None) -> int:
        """The id of its first frame plus 1, or 0 for none."""
        if picture is None:
            return 0
        if picture.key not in self._codes:
            if len(self.by_id) + len(picture.frames) > MOST_TEXTURES:
                raise TilewrightError(f"A map can show {MOST_TEXTURES:,} textures. Use fewer, or open it again.")
            self._codes[picture.key] = len(self.by_id) + 1
            timing = len(picture.frames), max(picture.delay * TICKS_PER_SECOND, 1e-3), picture.loop
            self.by_id += [Texture(mipmaps(_squared(frame)), (0, 0), False, *timing) for frame in picture.frames]
        return self._codes[picture.key]


def see_through(picture: Picture | None) -> bool:
    """Whether it needs blending. One that only has holes does not."""
    frames = picture.frames if picture else ()
    return any(((f[..., 3] > CUT_OUT_MARGIN) & (f[..., 3] < 255 - CUT_OUT_MARGIN)).any() for f in frames)


def _squared(pixels: Array) -> Array:
    longer = max(pixels.shape[:2])
    side = min(1 << (longer - 1).bit_length(), LARGEST_SIDE)
    # Stretching by whole pixels keeps pixel art sharp.
    method = Image.Resampling.BOX if side < longer else Image.Resampling.NEAREST
    return np.asarray(Image.fromarray(pixels).convert("RGBa").resize((side, side), method))
