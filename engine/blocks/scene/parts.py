"""A piece's mesh as the renderer's streams, with its textures."""

from collections.abc import Sequence

import numpy as np

from tilewright.engine.blocks.piece import Picture, Piece
from tilewright.engine.blocks.scene.textures import Textures, see_through
from tilewright.engine.blocks.sides import DIRECTIONS
from tilewright.engine.models import Animation, Mesh
from tilewright.engine.world.mesh_parts import GLOWS, Part, split_mesh


def parts_of(piece: Piece, textures: Textures) -> list[Part]:
    cube = piece.cube is not None
    return textured_parts(piece.mesh, piece.animation, piece.pictures, textures, alpha=piece.alpha, cube=cube)


def textured_parts(
    mesh: Mesh,
    animation: Animation | None,
    pictures: Sequence[Picture | None],
    textures: Textures,
    *,
    alpha: bool,
    cube: bool = False,
) -> list[Part]:
    looks = list(zip(mesh.materials, pictures, strict=True))
    blends = np.array([m.blend or (alpha and see_through(p)) for m, p in looks], bool)[mesh.triangle_materials]
    blends |= alpha & (mesh.colours[mesh.triangles, 3] < 255).any(1)
    codes = [textures.code(picture) | GLOWS * material.emissive for material, picture in looks]
    return split_mesh(mesh, animation, codes, blends, DIRECTIONS if cube else None)
