"""A chunk's cubes as one shape, measured from its low corner."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.export.shading import Shading
from tilewright.engine.blocks.export.shapes import Shapes
from tilewright.engine.blocks.grid import COLLIDABLE, FILLS, FLAGS, TILES
from tilewright.engine.blocks.sides import (
    DIRECTIONS,
    FACE_CORNERS,
    FACE_TRIANGLES,
    FACE_UVS,
    TURNS,
)
from tilewright.engine.scenes.description import Material, Shape, indexes
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

_INSET = 1 / 2048  # of a texture, so that its far edge does not wrap into view


def cube_faces(
    name: str, world: "BlockWorld", box: Box, records: Array, shapes: Shapes, light: Shading | None
) -> Shape:
    """`records` are the mesher's."""
    place, rest, words, _ = records.reshape(-1, 4).T.astype(np.int64)
    cells = np.stack([place & 4095, rest & 4095, place >> 12 & 4095], 1)
    sides, turns = place >> 24 & 7, place >> 27 & 3
    normals = (DIRECTIONS @ TURNS)[turns, sides].repeat(4, 0)
    leans, corners = (FACE_CORNERS @ TURNS[:, None])[turns, sides].reshape(-1, 3), cells.repeat(4, 0)
    positions = ((corners - box.low + 0.5 + normals / 2 + leans) * shapes.metres).astype(np.float32)
    colours = words.astype("<u4").repeat(4).view(np.uint8).reshape(-1, 4)
    colours[:, 3] = 255
    if light:
        colours[:, :3] = (
            colours[:, :3] * light.of_faces(corners, normals, leans, (place >> 29 & 1).repeat(4))[:, None] + 0.5
        )

    numbers = world.store.read(TILES, box, FILLS[TILES])[tuple((cells - box.low).T)]
    looks, look = np.unique(numbers.astype(np.intp) * 6 + sides, return_inverse=True)
    materials: dict[Material, int] = {}
    cubes = ((world.pieces[each // 6].cube, each % 6) for each in looks.tolist())
    own = [
        materials.setdefault(shapes.material(cube.pictures[side] if cube else None), len(materials))
        for cube, side in cubes
    ]
    owner, quads = np.array(own)[look], np.arange(0, len(positions), 4)[:, None, None] + FACE_TRIANGLES
    faces = [(each, indexes(quads[owner == n].reshape(-1, 3), len(positions))) for each, n in materials.items()]
    uvs = (
        np.tile(FACE_UVS * (1 - 2 * _INSET) + _INSET, (len(cells), 1))
        if any(each.image for each in materials)
        else None
    )
    return Shape(name, positions, faces, colours, uvs, None if light else normals.astype(np.float32))


def solid_faces(world: "BlockWorld", box: Box, whole: Array) -> Array:
    """(n, 3, 3) triangles around the cells that collide as cubes. `whole` says which tile numbers do."""
    around = box.grown((1, 1, 1))
    tiles, flags = (world.store.read(name, around, FILLS[name]) for name in (TILES, FLAGS))
    solid, found = (flags & COLLIDABLE != 0) & whole[tiles], []
    for direction, leans in zip(DIRECTIONS.tolist(), FACE_CORNERS, strict=True):
        cells = np.argwhere(solid[box.within(around)] & ~solid[box.moved(direction).within(around)])
        found.append(cells[:, None, None] + (leans[FACE_TRIANGLES] + 0.5 + np.divide(direction, 2)))
    return np.concatenate(found).reshape(-1, 3, 3)
