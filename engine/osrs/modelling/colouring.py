"""One colour for each face, from a mesh's textures and vertex colours, and the game's nearest to it."""

from itertools import product

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models import Mesh
from tilewright.engine.osrs.scene.colours import GAMMA, palette

MOST_SAMPLES, FINEST_GRID = 100_000, 24
CUT_AWAY_BELOW = 0.25  # of a face that a texture with holes covers
_NEIGHBOURS = np.array(list(product((0, -1, 1), (0, -1, 1), (0, -1, 1, -2, 2)))).T


def face_colours(mesh: Mesh) -> Array:
    """(faces, 4) RGBA of 0 to 255. Only blended materials are partly clear."""
    colours = sum(mesh.colours[corner].astype(np.float32) for corner in mesh.triangles.T) / np.float32(3)
    assert isinstance(colours, np.ndarray)
    weights = _sample_points(int(np.clip(np.sqrt(MOST_SAMPLES / len(colours)), 1, FINEST_GRID)))
    for place, material in enumerate(mesh.materials):
        faces = np.flatnonzero(mesh.triangle_materials == place)
        if not material.blend:
            colours[faces, 3] = 255
        if material.image is not None and len(faces):
            texels = _mean_texels(material.image, weights @ np.nan_to_num(mesh.uvs[mesh.triangles[faces]]))
            if not material.blend:
                texels[:, 3] = texels[:, 3] >= CUT_AWAY_BELOW
            colours[faces] *= texels
    return colours


def nearest_colours(rgb: Array) -> Array:
    """HSL16 for (n, 3) colours as they are to be seen: the best of those around each one's own hue and lightness."""
    plain = (rgb / 256) ** (1 / GAMMA)
    low, high = plain.min(1), plain.max(1)
    spread, strongest, rows = np.maximum(high - low, 1e-9), plain.argmax(1), np.arange(len(rgb))
    sixths = 2 * strongest + (plain[rows, (strongest + 1) % 3] - plain[rows, (strongest + 2) % 3]) / spread
    saturation = spread / np.maximum(1 - np.abs(low + high - 1), 1e-3)
    guess = np.floor([sixths * 64 / 6, np.minimum(saturation * 8, 7), (low + high) * 64 + 0.5]).astype(np.int32)
    hues, saturations, lightnesses = guess[:, :, None] + _NEIGHBOURS[:, None]
    candidates = hues % 64 << 10 | saturations.clip(0, 7) << 7 | lightnesses.clip(2, 126)
    errors = np.square(palette()[candidates, :3] - rgb[:, None].astype(np.float32)).sum(2)
    return candidates[rows, errors.argmin(1)].astype(np.uint16)


def game_colour(rgb: int) -> int:
    """The game's 16-bit colour that is nearest to 0xRRGGBB."""
    if not 0 <= (rgb := whole_number("A colour", rgb)) <= 0xFFFFFF:
        raise TilewrightError(f"A colour cannot be {rgb}. Write it as 0xRRGGBB.")
    return int(nearest_colours(np.array([list(rgb.to_bytes(3))]))[0])


def rgb_of(colour: int) -> int:
    return int.from_bytes(palette()[colour, :3].tobytes())


def _sample_points(steps: int) -> Array:
    """Weights of the corners, at the middles of the steps² equal triangles that make up one."""
    cells = np.indices((steps, steps)).reshape(2, -1).T
    points = np.concatenate([cells[cells.sum(1) < steps] + 1 / 3, cells[cells.sum(1) < steps - 1] + 2 / 3]) / steps
    return np.column_stack([points, 1 - points.sum(1)]).astype(np.float32)


def _mean_texels(image: Array, uvs: Array) -> Array:
    """RGBA of 0 to 1 for each row of samples. What is clear adds nothing to the colour."""
    height, width = image.shape[:2]
    x, y = np.moveaxis((uvs % 1 * (width, height)).astype(np.intp), -1, 0)
    texels = image[np.minimum(y, height - 1), np.minimum(x, width - 1)] / np.float32(255)
    cover = texels[..., 3:]
    rgb = (texels[..., :3] * cover).sum(1) / np.maximum(cover.sum(1), 1e-6)
    return np.concatenate([rgb, cover.mean(1)], 1)
