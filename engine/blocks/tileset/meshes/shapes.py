"""The meshes that need no file: boxes, and the named collision shapes."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Cube
from tilewright.engine.blocks.sides import (
    DIRECTIONS,
    FACE_CORNERS,
    FACE_TRIANGLES,
    FACE_UVS,
    IMAGE_RIGHT,
    IMAGE_UP,
    SIDE_NAMES,
)
from tilewright.engine.models import Material, Mesh

_CORNERS = DIRECTIONS[:, None] / 2 + FACE_CORNERS  # [side, corner, axis]


def box_mesh(cube: Cube, size: Array) -> Mesh:
    """It starts at -0.5, with a material for each side, whose texture repeats once a cell."""
    sides = np.flatnonzero(cube.faces >> np.arange(6) & 1)
    repeats = np.stack([np.abs(IMAGE_RIGHT[sides]) @ size, np.abs(IMAGE_UP[sides]) @ size], axis=1)
    return Mesh(
        positions=((_CORNERS[sides] + 0.5) * size - 0.5).reshape(-1, 3).astype(np.float32),
        triangles=(FACE_TRIANGLES + 4 * np.arange(len(sides), dtype=np.int32)[:, None, None]).reshape(-1, 3),
        normals=np.repeat(DIRECTIONS[sides], 4, axis=0).astype(np.float32),
        uvs=(FACE_UVS * repeats[:, None]).reshape(-1, 2).astype(np.float32),
        colours=np.tile(np.array(cube.colour, np.uint8), (4 * len(sides), 1)),
        triangle_materials=np.repeat(sides, 2).astype(np.int32),
        materials=[Material(name) for name in SIDE_NAMES],
    )


def collision_shape(name: str) -> Array:
    """(m, 3, 3). A size up to 1 is centred, and a larger one starts at -0.5. Ramps are high at -Z."""
    kind, sizes = name.split("-")
    size = np.array(sizes.split("x"), float)
    triangles = _CORNERS[:, FACE_TRIANGLES].reshape(-1, 3, 3) + 0.5
    if kind == "ramp":
        triangles[..., 1] *= 1 - triangles[..., 2]
        areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        triangles = triangles[areas.any(axis=1)]
    return triangles * size - np.minimum(size, 1) / 2


def without_door(triangles: Array) -> Array:
    """Those of a doorway that reach its sides or its lintel."""
    if not len(triangles):
        return triangles
    low, size = triangles.min((0, 1)), np.ptp(triangles, axis=(0, 1))
    shares = (triangles - low) / np.maximum(size, 1e-9)
    across = shares[..., 0 if size[0] >= size[2] else 2]
    return triangles[~((np.abs(across - 0.5) < 0.35) & (shares[..., 1] < 0.85)).all(1)]
