"""A region as it is drawn from afar: one section, still, without small faces, and its lowest ground as a picture."""

from weakref import WeakKeyDictionary

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import REGION_TILES, unpack_tile
from tilewright.engine.osrs.scene.builder import Layout, assemble
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.ground import ground_triangles, sunlight
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.placement import relevant
from tilewright.engine.osrs.scene.textures import load_texture
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.world.batch import Batch, Known, far_section
from tilewright.engine.world.box import Box

FINEST_GRADE = 7  # what is finer would be left out anyway beyond about 130 tiles
_MEANS: WeakKeyDictionary[Library, dict[int, Array]] = WeakKeyDictionary()


def build_far(box: Box, window: Window, library: Library, known: Known) -> Batch:
    """`box` is one region."""
    layout = Layout.of(relevant(window.rows(), box, library), window, library, share_light=False)
    ground = ground_triangles(window, library.definitions, box)
    lowest = unpack_tile(ground[:, 0])[0] == 0
    batch = assemble(box, layout, ground[~lowest], window, library, known, box.shape, FINEST_GRADE)
    batch.sections = [far_section(batch.sections[0])]
    batch.shadows = corners, shadows = layout.shadows(box, window)
    light = sunlight(window.heights[corners.grown((0, 1, 1)).within(window.box)][0]) - shadows[0]
    batch.far_ground = box, _colours(ground[lowest], light, library)
    return batch


def _colours(triangles: Array, light: Array, library: Library) -> Array:
    """RGBA by [x, y]: the mean of each tile's triangles."""
    _, x, y = unpack_tile(triangles[:, 0])
    tiles = (x % REGION_TILES * REGION_TILES + y % REGION_TILES).astype(np.intp)
    light = (light[:-1, :-1] + light[1:, :-1] + light[:-1, 1:] + light[1:, 1:] >> 2).take(tiles)
    paint = (triangles[:, 1] >> 12).astype(np.intp)
    textured = paint >= TEXTURED
    lightness = np.clip(np.where(textured, 128, paint & 127) * light >> 7, 2, 126)
    colours = palette().take((paint & 0xFF80) + lightness, 0).astype(float)
    for code in set(paint[textured].tolist()):
        chosen = paint == code
        colours[chosen, :3] = _mean_colour(library, code - TEXTURED) * lightness[chosen, None] / 127.5
    sums = np.stack([np.bincount(tiles, channel, REGION_TILES**2) for channel in colours.T], 1)
    return np.rint(255 * sums / np.maximum(sums[:, 3:], 1)).astype(np.uint8).reshape(REGION_TILES, REGION_TILES, 4)


def _mean_colour(library: Library, texture: int) -> Array:
    means = _MEANS.setdefault(library, {})
    if texture not in means:
        *colour, alpha = load_texture(library.cache, library.definitions.textures[texture]).levels[-1][0, 0].tolist()
        means[texture] = np.array(colour) * 255 / max(alpha, 1)
    return means[texture]
