"""The library's part for OSRS maps. A worker reads each prefab and builds its thumbnail."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.naming import counted, dimensions
from tilewright.editor.palette import osrs_world
from tilewright.editor.prefabs.files import user_folder
from tilewright.editor.prefabs.librarian import Librarian, Look
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.scene.diorama import DioramaJob, osrs_prefab
from tilewright.engine.stamps import Stamp, stamp_of
from tilewright.engine.world.diorama import Diorama
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.world import World

Key = tuple[Path, Stamp]


class Readings(Struct):
    looks: dict[Key, Look] = field(default_factory=dict)  # without their thumbnails
    job: tuple[Key, Future[Any]] | None = None  # one at a time, so that the map's own builds never wait long
    built: dict[Key, Diorama] = field(default_factory=dict)  # until they are drawn or leave the view


class OsrsLibrarian(Librarian):
    def usual_folder(self, world: World) -> Path:
        return user_folder(world)

    def load(self, app: App, path: Path) -> Prefab:
        return osrs_prefab(path)

    def looks(self, app: App, paths: list[Path]) -> list[Look]:
        document, readings = app.document, app.document.state(Readings)
        world, sheet, looks = osrs_world(document), document.view.thumbnails, []
        keys, built = [(path, stamp_of(path)) for path in paths], readings.built | _arrival(readings)
        readings.built = {key: built[key] for key in keys if key in built and key not in sheet}
        for key in keys:
            look = readings.looks.get(key, Look())
            if key in sheet or key in built:
                look = look._replace(thumbnail=sheet.get(key, partial(built.__getitem__, key)))
            elif not look.problem and readings.job is None:
                job = DioramaJob(world.files.cache.folder, world.assets.additions, key[0])
                readings.job = key, document.view.workers.submit(job)
            looks.append(look)
        app.wants_frames |= readings.job is not None
        return looks


def _arrival(readings: Readings) -> dict[Key, Diorama]:
    if readings.job is None or not readings.job[1].done():
        return {}
    (key, future), readings.job = readings.job, None
    readings.looks[key] = Look(problem=f"{key[0]} cannot be shown.")  # so that no failure is tried again each frame
    try:
        diorama, size, objects = future.result()
    except TilewrightError as error:
        readings.looks[key] = Look(problem=str(error))
        return {}
    readings.looks[key] = Look(detail=f"{dimensions(size)} tiles  ·  {counted(objects, 'object')}")
    return {key: diorama}
