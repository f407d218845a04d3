"""What a picture of a scene is asked to be."""

import math
from dataclasses import dataclass, replace

from tilewright.engine.camera import Camera
from tilewright.engine.gpu.culling import LOST_PIXELS
from tilewright.engine.world.batch import HIGHEST_LEVEL
from tilewright.engine.world.sight import PLAIN, Sight

Colour = tuple[float, float, float, float]
FULL_HEIGHT = 720  # in a smaller picture a pixel counts for more, so fewer may be lost


def colour_of(rgba: int) -> Colour:
    return (rgba >> 24) / 255, (rgba >> 16 & 255) / 255, (rgba >> 8 & 255) / 255, (rgba & 255) / 255


@dataclass
class Shot:
    """All that decides a picture, apart from the scene."""

    camera: Camera
    ticks: float | None = None  # None holds everything at its first frame
    plane_limit: int = HIGHEST_LEVEL
    background: Colour = (0, 0, 0, 1)
    sight: Sight = PLAIN
    lost_pixels: float = LOST_PIXELS
    wireframe: bool = False  # only for a section drawn alone
    daylight: float = 1.0  # this and the rest are for worlds lit by cells
    smooth_light: bool = True
    grid_level: int | None = None
    nearest: float = math.inf  # the furthest out that the near plane may lie, for an eye that touches walls

    @property
    def seen(self) -> Sight:
        """Without perspective, nothing is farther away than anything else."""
        if self.camera.extent is None or self.sight.reach == math.inf:
            return self.sight
        return replace(self.sight, draw_distance=math.inf, fog_distance=math.inf)

    @property
    def sky(self) -> Colour:
        sight = self.seen
        return (*sight.fog_colour, 1) if sight.fog_distance < math.inf else self.background

    def lost_pixels_at(self, height: int) -> float:
        """Without perspective nothing is farther away than the rest, so all of it keeps the most detail."""
        share = (height / FULL_HEIGHT) ** 2 if self.camera.extent is None else 0
        return self.lost_pixels * min(max(share, 1 / 8), 1)
