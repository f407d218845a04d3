"""Making and building projects, and saying where a base is."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.editor import file_actions
from tilewright.editor.app import App
from tilewright.editor.folders import folder_beside
from tilewright.editor.palette import osrs_world
from tilewright.editor.projects.choosing import choose_world
from tilewright.editor.replacing import replace_world
from tilewright.editor.settings import Settings
from tilewright.editor.shell.dialogs import Question, ask
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.editor.shell.widgets import printable
from tilewright.engine import open_world
from tilewright.engine.opening import is_world
from tilewright.engine.osrs.project import BaseMovedError

if TYPE_CHECKING:
    from tilewright.engine.osrs.project.project import Project
    from tilewright.engine.world.merging.conflicts import Conflict


def is_project(app: App) -> bool:
    return osrs_world(app.document).project is not None


def save_as_project(app: App) -> None:
    world = osrs_world(app.document)

    def write(path: Path) -> None:
        world.save_as_project(path)
        app.state(Settings).remember(world.path, None)
        app.notify(f"You are now working in the project {path}. Saving leaves {world.files.cache.path.name} untouched.")

    name = f"{printable(world.path.name)} project"
    about = "A project is a small folder that holds only your edits. The cache stays as it is, and is still needed."
    ask(app, FileBrowser("Save as project", "Save", folder_beside(world.path), write, is_world, name, about))


def build(app: App) -> None:
    from tilewright.editor.shell.waiting import run_behind
    from tilewright.engine.exchange.jobs import Watcher
    from tilewright.engine.files import unused_name
    from tilewright.engine.osrs.project.opening import build_project

    world = osrs_world(app.document)

    def start(out: Path) -> None:
        def work(watcher: Watcher) -> "tuple[Project, tuple[Conflict, ...]]":
            with watcher.aside():
                return build_project(world.path, out, world.key_path)

        def done(built: "tuple[Project, tuple[Conflict, ...]]") -> None:
            unsettled = f" Unsettled conflicts, built as ours: {len(built[1]):,}." if built[1] else ""
            app.notify(f"Built {out}.{unsettled}", "warning" if unsettled else "info")

        run_behind(app, "Building", work, done, "Not built", cancellable=False)

    name = printable(unused_name(world.path.with_name(f"{world.path.name} built")).name)
    about = "Writes a whole new cache: the base with your edits in it."
    browser = FileBrowser("Build a cache", "Build", world.path.parent, start, is_world, name, about)
    _when_saved(app, partial(ask, app, browser))


def change_base(app: App) -> None:
    from tilewright.engine.osrs.project import opening
    from tilewright.engine.osrs.project.manifest import Base

    document = app.document

    def change(base: Path) -> None:
        opening.change_base(document.world.path, Base(base))
        app.later(lambda: replace_world(app, document, open_world(document.world.path)))

    _when_saved(app, partial(choose_world, app, "Carry the edits over to another cache", "Choose", change))


def ask_for_base(app: App, error: BaseMovedError, keys: Path | None) -> None:
    from tilewright.engine.osrs.project.manifest import Base
    from tilewright.engine.osrs.project.opening import locate_base

    def found(base: Path) -> None:
        locate_base(error.project, Base(base, keys and keys.absolute()))
        file_actions.open_path(app, error.project, keys)

    browse = partial(choose_world, app, f"The base of {printable(error.project.name)}", "Choose", found, error.project)
    text = f"The project {error.project.name} holds edits to a cache that is no longer at {error.base}."
    ask(app, Question("Where is the base cache?", text, {"Find it...": browse}))


def _when_saved(app: App, then: Callable[[], object]) -> None:
    if not app.document.world.modified:
        then()
        return
    save = partial(file_actions.save, app, app.document, then)
    ask(app, Question("Unsaved edits", "This works on the project's files. Save your edits first?", {"Save": save}))
