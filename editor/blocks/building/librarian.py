"""The prefab library's part for block maps, whose placements may stay linked to a prefab's file."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.blocks.building import placements, prefab_preview
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.naming import dimensions
from tilewright.editor.prefabs import files
from tilewright.editor.prefabs.librarian import Librarian, Look
from tilewright.editor.shell import widgets
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.files.finding import find_named
from tilewright.engine.blocks.files.opening import open_map
from tilewright.engine.blocks.files.reading import read_contents
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.names import first_few
from tilewright.engine.paths import read_file
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.world import World

READING_SHARE = 0.004  # seconds of a frame, after which no further file is begun
MOST_NAMED = 5


class Page(Struct):
    shows_placed: bool = False


class BlockLibrarian(Librarian):
    def usual_folder(self, world: World) -> Path:
        return files.world_folder(world)

    def load(self, app: App, path: Path) -> Prefab:
        source = block_world(app.document).watcher.source(path)
        if source.prefab is None:
            raise TilewrightError(source.problem)
        return source.prefab

    def looks(self, app: App, paths: list[Path]) -> list[Look]:
        world, spent, looks = block_world(app.document), 0.0, []
        for path in paths:
            started, known = time.perf_counter(), path in world.watcher.sources
            ready = known or spent < READING_SHARE
            looks.append(_look(app, path) if ready else Look())
            spent += 0 if known else time.perf_counter() - started
            app.wants_frames |= not ready
        return looks

    def draw_instead(self, app: App) -> bool:
        page, links = app.document.state(Page), block_world(app.document).links
        if links:
            labels = ["Library", f"Linked here ({len(links):,})"]
            page.shows_placed = bool(widgets.segmented("list", labels, page.shows_placed))
        if shown := bool(links) and page.shows_placed:
            placements.draw(app)
        return shown

    def commands(self, app: App, path: Path) -> Iterable[tuple[str, Callable[[], object]]]:
        return [("Edit in a tab", partial(placements.open_prefab, app, path))]

    def dependants(self, app: App, path: Path) -> str:
        """It looks in the open maps, the maps beside this one, and the library."""
        world = app.document.world
        opened = [each.world for each in app.documents if isinstance(each.world, BlockWorld)]
        users = {each.path for each in opened if any(link.path.resolve() == path.resolve() for link in each.links)}
        maps = files.world_folder(world).parent.glob("*.[mM][aA][pP].[jJ][sS][oO][nN]")
        stored = (world.path, *maps, *(entry.path for entry in files.list_prefabs(world).entries))
        names = sorted({each.name for each in (*users, *(each for each in stored if _links_to(each, path)))})
        return f"It has linked placements in {first_few(names, MOST_NAMED)}." if names else ""

    def saved(self, app: App) -> None:
        block_world(app.document).reload_changed()

    def move(self, source: Path, target: Path) -> None:
        """It names its tile set and its own links from where it lies, so in another folder it is written anew."""
        if source.parent == target.parent:
            files.rename(source, target)
            return
        with open_map(source) as prefab:
            if prefab.saver.foreign:
                raise TilewrightError(f"{source} is not in Tilewright's own format. Stamp it, and save a new prefab.")
            prefab.save_as(target)
        with files.changing(source):
            source.unlink()


def _look(app: App, path: Path) -> Look:
    world = block_world(app.document)
    source = world.watcher.source(path)
    if (prefab := source.prefab) is None:
        return Look(problem=source.problem or "")
    key, sheet, thumbnail = (source, world.pieces), app.document.view.thumbnails, None
    if key in sheet or len(world.lacking(prefab)) < len(prefab.used):
        thumbnail = sheet.get(key, partial(prefab_preview.rows_of, world, prefab))
    uses = sum(link.path == path for link in world.links)
    return Look(thumbnail, dimensions(prefab.size) + f"  ·  {uses} linked" * bool(uses))


def _links_to(file: Path, prefab: Path) -> bool:
    with suppress(TilewrightError):
        names = {link.prefab for link in read_contents(read_file(file), file).links}
        return any(find_named(name, file.parent).resolve() == prefab.resolve() for name in names)
    return False
