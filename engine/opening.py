"""Opens whatever kind of world a path holds. Each kind is imported when it is first needed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from tilewright.engine.blocks.files import MAP_SUFFIX, PREFAB_SUFFIX
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import layouts
from tilewright.engine.osrs.project import MANIFEST, is_project

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld
    from tilewright.engine.models import Mesh
    from tilewright.engine.world.any_world import AnyWorld
    from tilewright.engine.world.prefab import Prefab

    class AnyPrefab(Prefab, Any):  # type: ignore[misc]
        """The same, for a `Prefab`."""


def world_path(path: Path) -> Path:
    """Any of a cache's own files stands for its folder, and a folder with one map or one cache for that."""
    path = path.absolute()
    if layouts.layout_of(path) or is_project(path):
        return path
    if path.name == MANIFEST:
        return path.parent
    found = _maps_in(path) or layouts.caches_under(path)
    return found[0] if len(found) == 1 else layouts.cache_holding(path) or path


def is_world(path: Path) -> bool:
    """A quick look, for lists of files. So that they can be browsed, a folder of maps is not one, nor is a folder of
    caches unless one of them is called "cache".
    """
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a locked folder)
        return bool(layouts.layout_of(path) or layouts.layout_of(path / "cache") or is_project(path))
    if layouts.is_archive(path) or path.name in (f"{layouts.STORE_STEM}.dat", f"{layouts.STORE_STEM}.dat2"):
        return True
    if path.name.lower().endswith((MAP_SUFFIX, PREFAB_SUFFIX)):
        return True
    try:
        with path.open("rb") as file:
            start = file.read(256) if path.suffix.lower() == ".json" else b""
    except OSError:
        return False
    return b"tilewright-map" in start or b"chunkWidth" in start or (b"depth" in start and b"data" in start)


def open_world(path: str | Path, keys: str | Path | None = None) -> "AnyWorld":
    """Opens a cache, an archive of one, a project, a map, a prefab, or the one in a folder. It writes nothing.

    `keys` names a cache's key file, if that is not in or beside its folder.
    """
    place = world_path(Path(path))
    if is_project(place):
        from tilewright.engine.osrs.project.opening import open_project

        return cast("AnyWorld", open_project(place, None if keys is None else Path(keys).absolute()))
    if not layouts.layout_of(place) and not layouts.is_archive(place):
        if os.path.isfile(place) or place.suffix.lower() == ".json":  # noqa: PTH113
            from tilewright.engine.blocks.files.opening import open_map
            from tilewright.engine.osrs.prefabs.file import read_prefab

            if place.name.lower().endswith(PREFAB_SUFFIX) and read_prefab(place):
                raise TilewrightError(f"{place} is an OSRS prefab. Open a cache, and paste it there.")
            return cast("AnyWorld", open_map(place))
        for kind, found in (("maps", _maps_in(place)), ("caches", layouts.caches_under(place))):
            if found:
                raise TilewrightError(f"{place} holds {len(found)} {kind}. Name one, such as {found[0]}.")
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
    from tilewright.engine.blocks.files.opening import create_map
    from tilewright.engine.blocks.grid import LightSettings, three_numbers

    shapes = three_numbers(size, "A size"), three_numbers(chunk, "A chunk's size")
    return create_map(Path(path).absolute(), tileset, *shapes, LightSettings(light, sky, ambient))


def load_prefab(path: str | Path) -> "AnyPrefab":
    """All of a prefab of either kind, or of a block map, to paste."""
    from tilewright.engine.blocks.files.opening import open_map
    from tilewright.engine.osrs.prefabs.file import read_prefab

    if stamp := read_prefab(file := Path(path).absolute()):
        return cast("AnyPrefab", stamp)
    with open_map(file) as world:
        return cast("AnyPrefab", world.copy(world.bounds))


def load_model(path: str | Path) -> "Mesh":
    """A model file as one mesh: Y up, with its node transforms applied."""
    from tilewright.engine import models

    return models.load_model(path)


def _maps_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.glob("[!.]*") if path.name.lower().endswith(MAP_SUFFIX))
    except (OSError, ValueError):
        return []
