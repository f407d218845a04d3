"""Tiles and meshes as the models of spawned entities."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Picture
from tilewright.engine.blocks.scene.parts import textured_parts
from tilewright.engine.blocks.scene.textures import Textures
from tilewright.engine.models.mesh import Material, Mesh
from tilewright.engine.world.batch import TILE_PICK
from tilewright.engine.world.figures import Template
from tilewright.engine.world.mesh_parts import animation_named

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class BlockFigures:
    axes = np.eye(3, dtype=int)

    def __init__(self, world: "BlockWorld", textures: Textures) -> None:
        self._world = world
        self._textures = textures

    @property
    def source(self) -> Hashable:
        return self._world.pieces

    def picks(self, cells: Array) -> Array:
        return TILE_PICK | np.ravel_multi_index(tuple(cells.T), self._world.size, mode="clip")

    def template(self, model: Any, animation: Any) -> Template:
        pictures: Sequence[Picture | None]
        if isinstance(model, Mesh):
            mesh, pictures, alpha = model, [_picture(material) for material in model.materials], False
            played = animation_named(mesh, animation)
        else:
            piece = self._world.pieces[self._world.pieces.checked(model, 1)]
            mesh, pictures, alpha = piece.mesh, piece.pictures, piece.alpha
            played = piece.animation if animation is None else animation_named(mesh, animation)
        parts = textured_parts(mesh, played, pictures, self._textures, alpha=alpha)
        return Template.of_parts(parts, dict(enumerate(self._textures.by_id)))


def _picture(material: Material) -> Picture | None:
    if material.image is None:
        return None
    return Picture(material.image_key or f"{hash(material.image.tobytes())}", (material.image,))
