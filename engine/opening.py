"""Opens whatever kind of world a path holds. Each kind is imported when it is first needed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from tilewright.engine.blocks.files import MAP_SUFFIX, PREFAB_SUFFIX
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.world import World

if TYPE_CHECKING:
    from tilewright.engine.blocks.prefab import BlockPrefab
    from tilewright.engine.blocks.world import BlockWorld
    from tilewright.engine.models import Mesh

    class AnyWorld(World, Any):  # type: ignore[misc]
        """To a type checker it is a `World` that also passes for either kind."""


CACHE_FILES = "main_file_cache"


def world_path(path: Path) -> Path:
    """Any of a cache's own files stands for its folder, and a folder with one map for that map."""
    if path.stem == CACHE_FILES:
        return path.parent.absolute()
    maps = [] if _is_cache(path) else _maps_in(path)
    return (maps[0] if len(maps) == 1 else path).absolute()


def is_world(path: Path) -> bool:
    """A quick look, for lists of files. A folder of maps is not one, so that it can be browsed."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a locked folder)
        return _is_cache(path)
    if path.name.lower().endswith((MAP_SUFFIX, PREFAB_SUFFIX)):
        return True
    try:
        with path.open("rb") as file:
            start = file.read(256) if path.suffix.lower() == ".json" else b""
    except OSError:
        return False
    return b"tilewright-map" in start or b"chunkWidth" in start or (b"depth" in start and b"data" in start)


def open_world(path: str | Path, keys: str | Path | None = None) -> "AnyWorld":
    """Opens a cache, a map, a prefab, or the one map in a folder. Nothing is written.

    `keys` names a cache's key file, if that is not in or beside its folder.
    """
    place = world_path(Path(path))
    if os.path.isfile(place) or (place.suffix.lower() == ".json" and not _is_cache(place)):  # noqa: PTH113
        from tilewright.engine.blocks.files.building import open_map

        return cast("AnyWorld", open_map(place))
    if not _is_cache(place) and (maps := _maps_in(place)):
        raise TilewrightError(f"{place} holds {len(maps)} maps. Name one, such as {maps[0]}.")
    from tilewright.engine.osrs.world import OsrsWorld

    return cast("AnyWorld", OsrsWorld(place, None if keys is None else Path(keys).absolute()))


def create_world(
    path: str | Path,
    tileset: str | Path | None = None,
    size: Sequence[int] = (64, 32, 64),
    sky: int = 15,
    ambient: int = 0,
    *,
    light: Literal["unlit", "sky", "full"] = "full",
    chunk: Sequence[int] = (32, 32, 32),
) -> "BlockWorld":
    """Writes an empty block map, and opens it.

    `tileset` is looked for beside the map and then in the working folder. Without one, a starter set is written.
    """
    from tilewright.engine.blocks.files.building import create_map
    from tilewright.engine.blocks.grid import LightSettings, three_numbers

    shapes = three_numbers(size, "A size"), three_numbers(chunk, "A chunk's size")
    return create_map(Path(path).absolute(), tileset, *shapes, LightSettings(light, sky, ambient))


def load_prefab(path: str | Path) -> "BlockPrefab":
    """All of a prefab or a block map, to paste."""
    from tilewright.engine.blocks.files.building import open_map

    with open_map(Path(path).absolute()) as world:
        return world.copy(world.bounds)


def load_model(path: str | Path) -> "Mesh":
    """A model file as one mesh: Y up, with its node transforms applied."""
    from tilewright.engine import models

    return models.load_model(path)


def _is_cache(path: Path) -> bool:
    return os.path.isfile(path / f"{CACHE_FILES}.dat2")  # noqa: PTH113


def _maps_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.name.lower().endswith(MAP_SUFFIX))
    except (OSError, ValueError):
        return []
