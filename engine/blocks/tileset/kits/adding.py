"""Makes tiles from a kit's folder, or from single models and images. All of it may run on any thread."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from tilewright.engine.blocks.tileset.atlas import read_atlas
from tilewright.engine.blocks.tileset.identity import file_stem
from tilewright.engine.blocks.tileset.kits.files import copied, files_in, kit_name, one_format
from tilewright.engine.blocks.tileset.kits.guesses import (
    centring_offset,
    fitting_scale,
    guess_kit,
    is_way_through,
    suggested_light,
)
from tilewright.engine.blocks.tileset.kits.joins import with_joins
from tilewright.engine.blocks.tileset.schema import Definition, Kit
from tilewright.engine.blocks.tileset.tile_set import TileSet
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models import MODEL_SUFFIXES, Mesh
from tilewright.engine.names import unused_name
from tilewright.engine.paths import absolute, is_image, relative

# Told how many files are done, of how many. It may raise to cancel.
Progress: TypeAlias = Callable[[int, int], object]


def add_kit(
    tileset: TileSet, folder: Path | str, *, copy_to: Path | str | None = None, progress: Progress | None = None
) -> TileSet:
    """A tile for each model in or below the folder, or if it has none, a cube for each image.

    The new tiles come last, and those that are there already are not added again. A bad file becomes a placeholder.
    With `copy_to`, the files are first copied into a folder of the kit's name in there.
    """
    folder = absolute(Path(folder))
    files = files_in(folder)
    chosen = one_format(files) or [path for path in files if is_image(path.name)]
    if not chosen:
        raise TilewrightError(f"{folder} holds no models or images. Tilewright reads {', '.join(MODEL_SUFFIXES)}.")
    return _add(tileset, chosen, kit_name(folder), copy_to, progress)


def add_files(
    tileset: TileSet,
    paths: Iterable[Path | str],
    *,
    copy_to: Path | str | None = None,
    progress: Progress | None = None,
) -> TileSet:
    """As `add_kit`, for chosen models and images. A model from the folder of a kit's models joins that kit."""
    files = list(dict.fromkeys(absolute(Path(path)) for path in paths))
    for path in files:
        if not path.is_file() or not (is_image(path.name) or path.suffix.lower() in MODEL_SUFFIXES):
            raise TilewrightError(f"{path} is not an image or a model. Tilewright reads {', '.join(MODEL_SUFFIXES)}.")
    for folder in dict.fromkeys(path.parent for path in files):
        tileset = _add(tileset, [path for path in files if path.parent == folder], kit_name(folder), copy_to, progress)
    return tileset


def _add(
    tileset: TileSet, files: Sequence[Path], name: str, copy_to: Path | str | None, progress: Progress | None
) -> TileSet:
    reader, meshes, opaque = tileset.reader(), dict[Path, Mesh](), set[Path]()
    for done, path in enumerate(files):
        if progress:
            progress(done, len(files))
        with suppress(TilewrightError):  # Its piece will say why.
            if not is_image(path.name):
                meshes[path] = reader.model(path)
            elif reader.image(path)[..., 3].min() == 255:
                opaque.add(path)
    sheets = {path: regions for path in files if is_image(path.name) and (regions := _sheet_regions(path))}
    needs = {path: meshes[path].files if path in meshes else [] for path in files}
    needs |= {path.with_suffix(".xml"): [] for path in sheets}
    places = copied(needs, absolute(Path(copy_to)) / name) if copy_to else {path: path for path in needs}
    written = {path: relative(place, tileset.path.parent) for path, place in places.items()}

    existing = [tileset.definition(each) for each in tileset.names]
    present = {tile.model or tile.texture_atlas or tile.texture for tile in existing}
    models = [path for path in files if not is_image(path.name) and written[path] not in present]
    tiles = []
    if models:
        tileset, kit = _with_kit(tileset, name, [written[path] for path in models], list(meshes.values()))
        tiles += [_model_tile(written[path], meshes.get(path), kit, tileset.kits) for path in models]
    for path in files:
        if path in sheets:
            if (sheet := written[path.with_suffix(".xml")]) not in present:
                pictures = tileset.with_atlas(sheet)
                tiles += [_cube_tile(each, each, _is_opaque(pictures, each), sheet) for each in sheets[path]]
        elif is_image(path.name) and written[path] not in present:
            tiles.append(_cube_tile(file_stem(path.name), written[path], path in opaque))
    if progress:
        progress(len(files), len(files))
    grown = tileset.with_added(tiles)
    return with_joins(grown, grown.names[len(tileset.names) :][: len(models)])


def _with_kit(tileset: TileSet, name: str, models: list[str], meshes: list[Mesh]) -> tuple[TileSet, str | None]:
    """Also the name of the kit that these models belong to."""
    folders = {Path(model).parent for model in models}
    for tile in map(tileset.definition, tileset.names):
        if tile.kit and tile.model and Path(tile.model).parent in folders:
            return tileset, tile.kit
    if not meshes:
        return tileset, None
    name = unused_name(name, tileset.kits)
    return tileset.with_kit(name, guess_kit(meshes)), name


def _model_tile(model: str, mesh: Mesh | None, kit: str | None, kits: Mapping[str, Kit]) -> Definition:
    name = file_stem(model)
    light = suggested_light(name, bool(mesh and any(material.emissive for material in mesh.materials)))
    scale = fitting_scale(mesh, kits[kit]) if mesh and kit else 1.0
    return Definition(
        name=name,
        model=model,
        kit=kit,
        scale=scale,
        position_offset=centring_offset(mesh, kits[kit]) if mesh and kit and scale == 1 else None,
        footprint="auto",
        opaque_sides=() if is_way_through(name) else "auto",
        open_door=is_way_through(name),
        light=light,
        light_suggested=light > 0,
    )


def _cube_tile(name: str, texture: str, opaque: bool, atlas: str | None = None) -> Definition:
    light = suggested_light(name, glows=False)
    return Definition(
        name=name,
        cube=True,
        texture=texture,
        texture_atlas=atlas,
        alpha=not opaque,
        opaque_sides=("ALL",) if opaque else (),
        light=light,
        light_suggested=light > 0,
    )


def _sheet_regions(image: Path) -> list[str]:
    """The names in the XML file beside a sprite sheet, if it is one."""
    try:
        return [region.name for region in read_atlas(image.with_suffix(".xml")).tiles]
    except TilewrightError:
        return []


def _is_opaque(tileset: TileSet, texture: str) -> bool:
    try:
        picture = tileset.picture(texture)
    except TilewrightError:
        return False
    return picture is not None and picture.frames[0][..., 3].min() == 255
