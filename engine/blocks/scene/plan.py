"""A block map seen from above."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import parts_in
from tilewright.engine.blocks.grid import TILES, TINTS
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.scene.assembly import channels
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

PIXELS_A_CELL, LARGEST_SIDE = 4, 4096
SLOPE_SHADE = 0.12


def draw_plan(world: "BlockWorld", box: Box, level: int) -> Array:
    """RGB rows, north first: the colour of the highest tile up to a level, shaded where the height steps."""
    width, _, depth = box.shape
    colours, heights = np.zeros((width, depth, 3), np.uint8), np.zeros((width, depth), np.int16)
    colour_of = cache(lambda number: _colour_from_above(world.pieces[number]))
    shown = box.overlap(Box(box.low, (box.high[0], level + 1, box.high[2])))
    for part, (tiles, tints) in sorted(parts_in(world, shown, TILES, TINTS), key=lambda each: each[0].low[1]):
        x, z = np.nonzero(tiles.any(1))
        y = tiles.shape[1] - 1 - (tiles[x, ::-1, z] != 0).argmax(1)
        numbers, places = np.unique(tiles[x, y, z], return_inverse=True)
        own = np.array([colour_of(number) for number in numbers.tolist()]).reshape(-1, 3)[places]
        at = x + part.low[0] - box.low[0], z + part.low[2] - box.low[2]
        colours[at], heights[at] = own * channels(tints[x, y, z])[:, :3] / 255 + 0.5, y + part.low[1]
    rise = np.sign(np.diff(heights, axis=1, prepend=heights[:, :1]))[..., None].astype(np.float32)
    picture = np.minimum(colours * (1 + SLOPE_SHADE * rise), 255).astype(np.uint8).transpose(1, 0, 2)
    repeats = max(min(PIXELS_A_CELL, LARGEST_SIDE // max(width, depth)), 1)
    return picture.repeat(repeats, 0).repeat(repeats, 1)


def _colour_from_above(piece: Piece) -> Array:
    mesh = piece.mesh
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    weights = np.maximum(np.cross(b - a, c - a)[:, 1], 1e-9)
    colours = mesh.colours[mesh.triangles, :3].mean(1)
    for number, picture in enumerate(piece.pictures):
        if picture is not None and (chosen := mesh.triangle_materials == number).any():
            pixels = picture.frames[0]
            if piece.cube:
                texels = np.average(pixels[..., :3].reshape(-1, 3), 0, pixels[..., 3].ravel() + 1e-9)
            else:
                u, v = (mesh.uvs[mesh.triangles[chosen]].mean(1) % 1 * 0.9999 * pixels.shape[1::-1]).astype(int).T
                texels = pixels[v, u, :3]
            colours[chosen] *= texels / 255
    return np.average(colours, 0, weights) if len(colours) else np.zeros(3)
