"""Asks what to do with the unsaved edits of an editor that was killed."""

import time
from collections.abc import Generator
from functools import partial
from itertools import groupby
from pathlib import Path

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.recovery.journals import Journals, recovery_folder
from tilewright.editor.settings import Settings
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Dialogs, Question, ask, buttons
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.editor.shell.waiting import run_steps
from tilewright.editor.undoing import show_last_edit
from tilewright.engine import TilewrightError
from tilewright.engine.opening import is_world, world_path
from tilewright.engine.world.journal.leftovers import Leftover, leftovers
from tilewright.engine.world.journal.replay import Replay
from tilewright.engine.world.world import World

MOST_NAMED = 4


class Offers:
    def __init__(self) -> None:
        self._started = False
        self.recovering = False

    def on_opened(self, app: App, world: World) -> None:
        """All are offered at the start. One that was put off is offered again when its world is opened."""
        if not self.recovering:
            for leftover in leftovers(recovery_folder()):
                if not self._started or (leftover.head and leftover.head.world_path == world.path):
                    _offer(app, leftover)
        self._started = True


def offer_all(app: App) -> None:
    for leftover in (found := leftovers(recovery_folder())):
        _offer(app, leftover)
    if not found:
        app.notify("There are no unsaved edits to recover.")


def _offer(app: App, leftover: Leftover) -> None:
    if not any(isinstance(other, Offer) and other.leftover == leftover for other in app.state(Dialogs).waiting):
        ask(app, Offer(leftover))


class Offer:
    title = "Recover unsaved edits"
    width = 500.0

    def __init__(self, leftover: Leftover) -> None:
        self.leftover = leftover
        runs = [(name, len(list(same))) for name, same in groupby(leftover.edits)]
        named = [name + f" ({count:,} times)" * (count > 1) for name, count in runs[-MOST_NAMED:]]
        self._names = widgets.printable(", ".join(named))[:400]
        self._label = "Latest" if len(runs) > MOST_NAMED else "Edits"

    def draw(self, app: App) -> bool:
        leftover, head = self.leftover, self.leftover.head
        if head is None:
            widgets.note(widgets.printable(leftover.problem or ""), theme.TEXT)
            pressed = buttons(["Later", "Discard"], escape="Later")
        else:
            when = time.strftime("%d %b %Y at %H:%M", time.localtime(leftover.time))
            edits = counted(len(leftover.edits), "edit")
            widgets.note(f"Tilewright stopped with {edits} not saved, the last on {when}.", theme.TEXT)
            widgets.label("World", 64)
            widgets.note(widgets.printable(str(head.world_path)), theme.TEXT)
            widgets.label(self._label, 64)
            widgets.note(self._names, theme.TEXT)
            widgets.note("Recovered edits can be undone, and nothing is written to the world until you save.")
            pressed = buttons(["Recover", "Discard", "Later"])
            if pressed == "Recover":
                app.later(partial(_recover, app, leftover, head.world_path, head.key_path))
        if pressed == "Discard":
            leftover.discard()
        return pressed is not None


def _recover(app: App, leftover: Leftover, path: Path, keys: Path | None) -> None:
    try:
        document = _opened(app, path, keys if keys and keys.exists() else None)
    except TilewrightError as error:

        def choose(found: Path) -> None:
            app.later(partial(_recover, app, leftover, world_path(found), keys))

        browser = FileBrowser(f"Where is {widgets.printable(path.name)} now?", "Open", path.parent, choose, is_world)
        dialog = Question("Not recovered", f"{error} The edits are kept.", {"Find it...": partial(ask, app, browser)})
        ask(app, dialog)
        return
    run_steps(app, "Recovering", _replay(app, document.world, leftover), lambda: None, cancellable=False)


def _opened(app: App, path: Path, keys: Path | None) -> Document:
    for document in app.documents:
        if document.world.path.resolve() == path.resolve():
            app.active = document
            return document
    app.state(Offers).recovering = True
    try:
        document = app.open(path, keys)
    finally:
        app.state(Offers).recovering = False
    app.state(Settings).remember(path, keys)
    return document


def _replay(app: App, world: World, leftover: Leftover) -> Generator[float, None, None]:
    start, done, total = world.history.position, 0, len(leftover.edits)
    try:
        with leftover.claimed() as file:
            replay = Replay(world, file)
            for done, _ in enumerate(replay.steps(), 1):
                yield done / total
            # The old journal goes only once the new one holds the same edits.
            if app.state(Journals).recorders[world].writer.flush():
                file.path.unlink()
    except TilewrightError as error:
        part = f"Only the first {done:,} of {total:,} edits were recovered. " if 0 < done < total else ""
        ask(app, Question("Not recovered", f"{part}{error}", {}))
        return
    app.later(partial(_tell, app, world.history.position - start, replay.notes()))


def _tell(app: App, count: int, notes: list[str]) -> None:
    if not count:
        app.notify("Those edits had been saved already.")
        return
    show_last_edit(app)
    text = f"Recovered {counted(count, 'edit')}. Save to keep them."
    if notes:
        ask(app, Question("Recovered", " ".join([text, *notes]), {}))
    else:
        app.notify(text)
