"""The ground of a region as vertices, with the height and light that `shaders/ground.vert` gives them."""

from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.export.forms import Outline
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.ground import sunlight
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.scenes.description import indexes
from tilewright.engine.scenes.welding import vertex_normals, weld
from tilewright.engine.world.batch import LAST_TEXTURE
from tilewright.engine.world.box import Box

# For each of a tile's 16 points: the two corners that it takes height and light from, and where it is, in quarters.
_POINTS = np.arange(16)
_CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)], np.int32)
_ENDS = _CORNERS[_POINTS & 3], _CORNERS[np.where((_POINTS >= 4) & (_POINTS < 12), _POINTS + 3, _POINTS) & 3]
_QUARTERS = np.where(_POINTS[:, None] < 8, 2 * (_ENDS[0] + _ENDS[1]), _ENDS[0] + _ENDS[1] + 1)


class Floor(NamedTuple):
    """Measured from the south-west corner of its region."""

    outline: Outline
    positions: Array
    colours: Array
    normals: Array | None


def floor_of(triangles: Array, corners: Box, shadows: Array, window: Window, *, baked: bool) -> Floor:
    """`triangles` are from `ground_triangles`, all of one plane."""
    place, look = triangles.T
    plane, textured, paint = int(place[0]) >> 28 & 3, look >> 28 > 0, (look >> 12 & 0xFFFF).astype(np.int32)
    x, y = (
        (place >> shift & 0x3FFF).astype(np.int32) - low for shift, low in zip((14, 0), corners.low[1:], strict=True)
    )
    points = (look[:, None] >> np.array([0, 4, 8], np.uint32) & 15).astype(np.intp)
    spots = ((x << 16 | y) * 4)[:, None] + (_QUARTERS @ (1 << 16, 1))[points]
    # A texture starts again on each tile, so its corners join only within that.
    looks = np.where(textured[:, None], (look >> 12)[:, None] << 4 | points, paint[:, None]).astype(np.int64)
    samples, vertices = weld(np.zeros(spots.size, np.int8), (looks << 32 | spots).ravel())
    face, point, spot = samples // 3, points.take(samples), spots.take(samples)

    wider = window.heights[corners.grown((0, 1, 1)).within(window.box)][plane]
    ends = [(x[face] + end[point, 0], y[face] + end[point, 1]) for end in _ENDS]
    heights = (wider[1:-1, 1:-1][ends[0]] + wider[1:-1, 1:-1][ends[1]]) / (2 * TILE)
    positions = np.stack([(spot >> 16) / 4, heights, (spot & 0xFFFF) / -4], 1, dtype=np.float32)
    lightness = np.where(textured, 128, paint & 127)[face]
    if baked:
        light = np.maximum(sunlight(wider) - shadows[plane], 0)
        lightness = sum(np.clip(lightness * light[end] >> 7, 2, 126) for end in ends) >> 1
    colours = palette()[np.where(textured, TEXTURED, paint & 0xFF80)[face] + np.minimum(lightness, 127)]

    faces = indexes(vertices.reshape(-1, 3), len(samples))
    codes = np.where(textured, np.minimum(paint, LAST_TEXTURE) + 1 << 1, 0)
    uvs = (_QUARTERS[point] / 4).astype(np.float32) if textured.any() else None
    normals = None if baked else vertex_normals(positions, faces, np.unique(spot, return_inverse=True)[1])
    return Floor(Outline(faces, codes, uvs), positions, colours, normals)
