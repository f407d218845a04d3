"""The colours and textures of a tile's mesh."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import astuple

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Picture
from tilewright.engine.blocks.tileset.atlas import Sheet, picture_of
from tilewright.engine.blocks.tileset.library import Library
from tilewright.engine.blocks.tileset.schema import Colour, MappedMaterial
from tilewright.engine.models import Material, Mesh

# Alpha between these needs blending. Cut-outs have a little of it, along their edges.
_CLEAR, _SOLID = 16, 240
_MOST_SOFT_SHARE = 0.1


def tint_of(colour: Colour | None, alpha: bool) -> Array:
    """RGBA in 0..1. Only a tile with "alpha" is made see-through by it."""
    tint = np.array(astuple(colour or Colour(1, 1, 1)), float)
    return tint if alpha else np.append(tint[:3], 1)


def tinted(mesh: Mesh, tint: Array) -> Mesh:
    return replace(mesh, colours=np.rint(mesh.colours * tint).astype(np.uint8))


def mapped(mesh: Mesh, table: Sequence[MappedMaterial], sheet: Sheet, pictures: dict[Material, Picture]) -> Mesh:
    """Gives the materials that the table names their textures, and notes those in `pictures`."""
    entries = {entry.name: entry for entry in table}
    uvs, colours, materials = mesh.uvs.copy(), mesh.colours.copy(), list(mesh.materials)
    for place, material in enumerate(materials):
        entry = entries.get(material.name)
        if not entry or not (picture := sheet.picture(entry.tile)):
            continue
        materials[place] = replace(material)
        pictures[materials[place]] = picture
        vertices = np.unique(mesh.triangles[mesh.triangle_materials == place])
        low, high = np.array([entry.min_u, entry.min_v]), np.array([entry.max_u, entry.max_v])
        high = np.where(high == low, low + 1, high)
        uvs[vertices] = (mesh.uvs[vertices] - low) / (high - low)
        # One colour all over is the material's own, which the texture replaces. Painted vertices stay.
        if (colours[vertices] == colours[vertices[:1]]).all():
            colours[vertices] = 255
    return replace(mesh, uvs=uvs, colours=colours, materials=materials)


def own_picture(material: Material, library: Library) -> Picture | None:
    if material.image is None or material.image_key is None:
        return None
    return library.pictures.get(material.image_key) or picture_of(library, [material.image])


def dressed(mesh: Mesh, pictures: Sequence[Picture | None], alpha: bool) -> Mesh:
    """Each material gets its picture, and blends only if it may and something of it is really half clear."""
    faint = mesh.colours[mesh.triangles, 3].min(axis=1) < 254
    materials = []
    for place, (material, picture) in enumerate(zip(mesh.materials, pictures, strict=True)):
        blend = (alpha or material.blend) and (
            bool(faint[mesh.triangle_materials == place].any()) or bool(picture and _is_soft(picture))
        )
        image, key = (picture.frames[0], picture.key) if picture else (None, None)
        materials.append(replace(material, image=image, image_key=key, blend=blend))
    return replace(mesh, materials=materials)


def _is_soft(picture: Picture) -> bool:
    alphas = np.stack([frame[..., 3] for frame in picture.frames])
    soft = (alphas > _CLEAR) & (alphas < _SOLID)
    # A soft pixel with soft neighbours all round is inside a pane, and not on the edge of a leaf.
    inner = soft[:, 2:-2, 2:-2] & soft[:, :-4, 2:-2] & soft[:, 4:, 2:-2] & soft[:, 2:-2, :-4] & soft[:, 2:-2, 4:]
    return bool(soft.sum() > _MOST_SOFT_SHARE * (alphas > _CLEAR).sum() or inner.sum() > 0.1 * soft.sum())
