"""Rewrites the paths in definitions for a file in another folder."""

from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from msgspec.structs import astuple, replace

from tilewright.engine.blocks.tileset.library import located
from tilewright.engine.blocks.tileset.schema import Atlas, Definition, MappedMaterial, Textures
from tilewright.engine.errors import TilewrightError
from tilewright.engine.paths import is_image, relative

T = TypeVar("T")


def rebased_tile(tile: Definition, old: Path, new: Path) -> Definition:
    def move(name: str) -> str:
        return rebased_path(name, old, new)

    paths = ("tilemesh", "texture_atlas", "model", "collision_model")
    return replace(
        tile,
        **{key: move(name) for key in paths if (name := getattr(tile, key))},
        models=tuple(replace(part, submodel=move(part.submodel)) for part in tile.models),
        texture=_texture(tile.texture, move),
        textures=tile.textures and Textures(*(_texture(each, move) for each in astuple(tile.textures))),
    )


def rebased_atlas(atlas: str | Atlas | None, old: Path, new: Path) -> str | Atlas | None:
    if not isinstance(atlas, Atlas):
        return atlas and rebased_path(atlas, old, new)
    paths = {key: rebased_path(name, old, new) for key in ("texture", "folder") if (name := getattr(atlas, key))}
    return replace(atlas, **paths, material_mapping=rebased_materials(atlas.material_mapping, old, new))


def rebased_materials(materials: tuple[MappedMaterial, ...], old: Path, new: Path) -> tuple[MappedMaterial, ...]:
    return tuple(
        replace(each, tile=_texture(each.tile, lambda name: rebased_path(name, old, new))) for each in materials
    )


def rebased_path(name: str, old: Path, new: Path) -> str:
    """A missing file keeps pointing to where it was expected."""
    try:
        return relative(located(name, old), new)
    except TilewrightError:
        written = PureWindowsPath(name)
        return name if written.anchor or "\0" in name else relative(old / written.as_posix(), new)


def _texture(texture: T, move: Callable[[str], str]) -> T | str:
    return move(texture) if isinstance(texture, str) and is_image(texture) else texture
