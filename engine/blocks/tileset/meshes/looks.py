"""Builds the meshes that a definition describes: the one that is seen and the one that is collided with."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Cube, Picture
from tilewright.engine.blocks.sides import side_bits
from tilewright.engine.blocks.tileset.atlas import Sheet
from tilewright.engine.blocks.tileset.library import Reader
from tilewright.engine.blocks.tileset.meshes.rays import Probe
from tilewright.engine.blocks.tileset.meshes.shapes import box_mesh, collision_shape, without_door
from tilewright.engine.blocks.tileset.meshes.surfaces import dressed, mapped, own_picture, tint_of, tinted
from tilewright.engine.blocks.tileset.meshes.two_sides import with_backs
from tilewright.engine.blocks.tileset.schema import (
    Atlas,
    Cell,
    Definition,
    Kit,
    MappedMaterial,
    Part,
    Size,
    Vector,
    textures_by_side,
)
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models import Material, Mesh, join_meshes
from tilewright.engine.stamps import Seen

_FARTHEST = 1e6


class Recipe(NamedTuple):
    """Everything but the files that a piece depends on."""

    tile: Definition
    folder: Path
    kit: Kit | None = None
    atlas: str | Atlas | None = None
    materials: tuple[MappedMaterial, ...] = ()


@dataclass(eq=False)
class Look:
    mesh: Mesh
    pictures: tuple[Picture | None, ...]
    cube: Cube | None
    collision: Array
    seen: Seen
    warnings: tuple[str, ...]

    @cached_property
    def probe(self) -> Probe:
        return Probe(self.mesh, self.collision)


def build_look(recipe: Recipe, reader: Reader) -> Look:
    tile = recipe.tile
    if tile.tilemesh:
        path = reader.find(tile.tilemesh, recipe.folder)
        raise TilewrightError(f"{path} was not there when the tile set was read. Open the tile set again.")
    sheet = Sheet(recipe.atlas, recipe.folder, reader)
    cube = None
    if tile.cube:
        cube = _cube(tile, sheet)
        size = np.array(astuple(tile.footprint if isinstance(tile.footprint, Size) else Size()))
        mesh, pictures = box_mesh(cube, size).transformed(1, -np.array(astuple(tile.root or Cell()))), cube.pictures
        cube, shift = cube if size.max() == 1 else None, _vector(tile.collision_position_offset)
    else:
        mesh, pictures, scale = _model(recipe, sheet, reader)
        # An offset for the collision mesh of a single model takes the place of the visible one's.
        shift = _vector(tile.collision_position_offset)
        shift = (
            shift - _vector(tile.position_offset if tile.model and tile.collision_position_offset else None)
        ) * scale
    collision = _own_collision(recipe, reader)
    if collision is None:
        collision = mesh.positions[mesh.triangles] + shift
        collision = without_door(collision) if tile.open_door else collision
    if not max(np.abs(mesh.positions).max(initial=0), np.abs(collision).max(initial=0)) < _FARTHEST:
        raise TilewrightError("It is over a million cells across. Lower its scale or offset.")
    mesh = with_backs(dressed(mesh, pictures, tile.alpha), for_sheets=recipe.kit is not None and not tile.cube)
    return Look(mesh, pictures, cube, collision.astype(np.float32), frozenset(reader.seen), tuple(reader.warnings))


def _cube(tile: Definition, sheet: Sheet) -> Cube:
    faces, pictures = side_bits(tile.faces), dict[int | str | None, Picture | None]()
    textures = textures_by_side(tile)
    for side, texture in enumerate(textures):
        if isinstance(texture, int) and texture < 0:
            faces &= ~(1 << side)
        elif faces >> side & 1 and texture not in pictures:
            pictures[texture] = sheet.picture(texture)
    red, green, blue, alpha = np.rint(tint_of(tile.color, tile.alpha) * 255).astype(int).tolist()
    return Cube(faces, tuple(map(pictures.get, textures)), (red, green, blue, alpha))


def _model(recipe: Recipe, sheet: Sheet, reader: Reader) -> tuple[Mesh, tuple[Picture | None, ...], Array]:
    """Also by how much the whole was scaled after its offset."""
    tile, chosen, parts = recipe.tile, dict[Material, Picture](), []
    table = (*recipe.materials, *_atlas_materials(sheet, reader))
    for part in [Part(tile.model)] if tile.model else tile.models:
        mesh = mapped(_read(part.submodel, recipe, reader), table, sheet, chosen)
        scale = _stretch(np.ptp(mesh.positions, axis=0), part.scale_to_size)
        parts.append(
            tinted(mesh, tint_of(part.color, tile.alpha)).transformed(scale, _vector(part.position_offset) * scale)
        )
    largest = np.max([np.ptp(part.positions, axis=0) for part in parts], axis=0)
    scale = _stretch(largest, tile.scale_to_size) * tile.scale
    whole = parts[0] if len(parts) == 1 else join_meshes(parts)
    whole = whole.transformed(scale, _vector(tile.position_offset) * scale + _floor(recipe))
    pictures = tuple(chosen.get(each) or own_picture(each, reader.library) for each in whole.materials)
    return tinted(replace(whole, warnings=[]), tint_of(tile.color, tile.alpha)), pictures, scale


def _atlas_materials(sheet: Sheet, reader: Reader) -> tuple[MappedMaterial, ...]:
    """A model can do without a broken atlas."""
    try:
        return sheet.atlas.material_mapping
    except TilewrightError as error:
        reader.warnings.append(str(error))
        return ()


def _own_collision(recipe: Recipe, reader: Reader) -> Array | None:
    tile = recipe.tile
    if tile.collision_shape:
        triangles, scale, floor = collision_shape(tile.collision_shape), 1.0, np.zeros(3)
    elif tile.collision_model:
        mesh = _read(tile.collision_model, recipe, reader)
        triangles, scale, floor = mesh.positions[mesh.triangles], tile.scale, _floor(recipe)
    else:
        return None
    stretch = _stretch(np.ptp(triangles, axis=(0, 1)), tile.scale_to_size) * scale
    triangles = (triangles + _vector(tile.collision_position_offset)) * stretch + floor
    return triangles[:, ::-1] if stretch.prod() < 0 else triangles


def _read(name: str, recipe: Recipe, reader: Reader) -> Mesh:
    """In cells, if it belongs to a kit."""
    mesh, kit = reader.model(reader.find(name, recipe.folder)), recipe.kit
    return mesh.transformed(1 / kit.cell_size, -_vector(kit.origin) / kit.cell_size) if kit else mesh


def _floor(recipe: Recipe) -> Array:
    return np.array([0, -0.5 if recipe.kit else 0, 0])


def _stretch(size: Array, wanted: Vector | None) -> Array:
    """An axis that is flat, or that has no wanted size, is left as it is."""
    return np.divide(_vector(wanted), size, out=np.ones(3), where=(size > 1e-6 * size.max()) & (_vector(wanted) != 0))


def _vector(vector: Vector | None) -> Array:
    return np.array(astuple(vector or Vector()), float)
