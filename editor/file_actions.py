"""Opening, saving and closing. Nothing here drops an edit without asking."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tilewright.editor.app import App
from tilewright.editor.demo import demo_path
from tilewright.editor.document import Document
from tilewright.editor.folders import folder_beside
from tilewright.editor.last_view import resume
from tilewright.editor.settings import Settings
from tilewright.editor.shell.dialogs import Question, ask
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.editor.shell.unpacking import Unpacking
from tilewright.editor.shell.widgets import printable
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.opening import is_world, world_path
from tilewright.engine.osrs.layouts import is_archive
from tilewright.engine.osrs.project import BaseMovedError

Then = Callable[[], object]


def register(app: App) -> None:
    app.add_action("Open...", _browse, keys="Ctrl+O", menu="File")
    app.add_action("Open the demo village", lambda app: open_path(app, demo_path("osrs")), menu="File")
    app.add_action("Open the demo dungeon", lambda app: open_path(app, demo_path("blocks")), menu="File")
    app.add_action("Save", lambda app: save(app, app.document), keys="Ctrl+S", menu="File", group=1)
    app.add_action("Save As...", lambda app: save_as(app, app.document), keys="Ctrl+Shift+S", menu="File", group=1)
    app.add_action(
        "Close",
        lambda app: close(app, app.document),
        keys="Ctrl+W",
        menu="File",
        group=4,
        enabled=lambda app: len(app.documents) > 1,
    )
    app.add_action("Quit", leave, keys="Ctrl+Q", menu="File", group=4)


def title(app: App, document: Document) -> str:
    """Its name, with its folder's if another tab has the same: most caches are called "cache"."""
    path = document.world.path
    shared = any(other.world.path.name == path.name for other in app.documents if other is not document)
    return printable(f"{path.parent.name}/{path.name}" if shared else path.name)


def open_path(app: App, path: Path, keys: Path | None = None) -> None:
    opening = partial(_open_now, app, world_path(path), keys)
    if is_archive(path):
        ask(app, Unpacking(path.absolute(), opening))
    else:
        app.later(opening)


def take_drop(app: App, paths: list[Path]) -> None:
    """What no feature takes is opened as a world."""
    app.complete()
    for take in app.drop_takers:
        paths = take(app, paths)
    for path in paths:
        open_path(app, path)


def save(app: App, document: Document, then: Then | None = None, *, overwrite: bool = False) -> None:
    elsewhere = partial(save_as, app, document, then)
    changed, path = document.world.modified, document.world.path
    try:
        document.world.save(overwrite=overwrite)
    except ChangedOnDiskError as error:
        anyway = partial(save, app, document, then, overwrite=True)
        from tilewright.editor.projects.merging import onto_disk

        merge = partial(app.later, partial(onto_disk, app, document, then))
        text = f"{error}\n\nMerge keeps both: it puts your edits onto what is there now, and lists any conflicts."
        ask(app, Question("Changed on disk", text, {"Merge": merge, "Save as...": elsewhere, "Overwrite": anyway}))
    except TilewrightError as error:
        again = partial(save, app, document, then, overwrite=overwrite)
        ask(app, Question("Not saved", str(error), {"Retry": again, "Save as...": elsewhere}))
    else:
        if document.world.path != path:
            app.state(Settings).remember(document.world.path, None)
            app.notify(f"Saved as {document.world.path.name}, in Tilewright's format. {path.name} is unchanged.")
        else:
            app.notify(f"Saved. {document.world.after_saving}".strip() if changed else "There is nothing new to save.")
        if then:
            then()


def save_as(app: App, document: Document, then: Then | None = None) -> None:
    def write(path: Path) -> None:
        document.world.save_as(path)
        app.state(Settings).remember(document.world.path, None)
        app.notify(f"Saved a copy as {path}. You are now working in the copy.")
        if then:
            then()

    path = document.world.path
    stem, dot, suffixes = printable(path.name).partition(".") if path.is_file() else (printable(path.name), "", "")
    if is_archive(path):  # its copy is a folder
        dot = suffixes = ""
    ask(
        app,
        FileBrowser("Save as", "Save", folder_beside(path), write, is_world, new_name=f"{stem} copy{dot}{suffixes}"),
    )


def close(app: App, document: Document) -> None:
    _when_safe(app, document, lambda: app.later(partial(app.close, document)))


def leave(app: App, settled: tuple[Document, ...] = ()) -> None:
    """Quits, once the user has said what to do with each unsaved world."""
    for document in app.documents:
        if document not in settled:
            _when_safe(app, document, partial(leave, app, (*settled, document)))
            return
    app.running = False


def _when_safe(app: App, document: Document, then: Then) -> None:
    if not document.world.modified:
        then()
        return
    app.later(partial(setattr, app, "active", document))
    answers: dict[str, Then] = {"Save": partial(save, app, document, then), "Don't save": then}
    ask(app, Question("Unsaved edits", f"Save the edits to {title(app, document)} before closing it?", answers))


def _browse(app: App) -> None:
    def choose(path: Path) -> None:
        if not is_world(world_path(path)) and not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise TilewrightError(f"{path} is not a world. Choose a map, a project, or a cache's folder.")
        open_path(app, path)

    ask(app, FileBrowser("Open", "Open", app.document.world.path.parent, choose, is_world))


def _open_now(app: App, path: Path, keys: Path | None) -> None:
    for document in app.documents:
        if document.world.path.resolve() == path.resolve():
            app.active = document
            return
    try:
        resume(app, app.open(path, keys))
    except BaseMovedError as error:
        from tilewright.editor.projects.commands import ask_for_base

        ask_for_base(app, error, keys)
    except TilewrightError as error:
        ask(app, Question("Not opened", str(error), {}))
    else:
        app.state(Settings).remember(path, keys)
