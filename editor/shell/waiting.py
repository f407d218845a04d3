"""Long work on the active world, behind a dialog that shows how far it is and can cancel it."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, TypeVar

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell import widgets
from tilewright.editor.shell.dialogs import Dialogs, Question, ask, buttons
from tilewright.editor.shell.turns import Turns
from tilewright.engine import TilewrightError
from tilewright.engine.exchange.jobs import Cancelled, Watcher

T = TypeVar("T")
SHORTEST_TURN, LONGEST_TURN = 0.04, 0.2  # seconds
UNSEEN = 0.25  # seconds of work in steps before the dialog shows


def run_behind(
    app: App,
    title: str,
    work: Callable[[Watcher], T],
    then: Callable[[T], object],
    failure: str = "Not done",
    *,
    cancellable: bool = True,
) -> None:
    """`then` runs between frames, unless the work is cancelled or fails. A dialog titled `failure` says why it did."""
    ask(app, Waiting(app, title, work, then, failure, cancellable))


def run_steps(
    app: App, title: str, steps: Generator[float, None, None], then: Callable[[], object], *, cancellable: bool = True
) -> None:
    """`steps` yields the share that is done, and is closed by a cancel. Quick work shows no dialog."""

    def rest(watcher: Watcher) -> None:
        with closing(steps):
            watcher.progress(None, "")  # it may have been cancelled already
            for share in steps:
                watcher.progress(share, "")

    deadline = time.perf_counter() + UNSEEN
    if all(time.perf_counter() < deadline for _ in steps):
        then()
    else:  # before any other dialog, since the work is half done
        dialog = Waiting(app, title, rest, lambda _: then(), "Not done", cancellable)
        dialog.note_edit()
        app.state(Dialogs).waiting.insert(0, dialog)


class Waiting:
    width = 420.0

    def __init__(
        self,
        app: App,
        title: str,
        work: Callable[[Watcher], Any],
        then: Callable[[Any], object],
        failure: str,
        cancellable: bool,
    ) -> None:
        self.title, self._work, self._then, self._failure = title, work, then, failure
        self._cancellable = cancellable
        self._app, self._document = app, app.document
        self._turns: Turns | None = None
        self._playing, self._finished, self._rested_since = False, False, time.monotonic()
        self._left_edit_open = False

    def note_edit(self) -> None:
        """When the work pauses."""
        self._left_edit_open = self._in_edit()

    def draw(self, app: App) -> bool:
        turns = self._turns or self._start()
        widgets.note("Cancelling..." if turns.cancelled else turns.step or "Working...")
        imgui.progress_bar(-imgui.get_time() if turns.share is None else turns.share, (-1, 6), "")
        if self._cancellable and buttons(["Cancel"], enter=False):
            turns.cancelled = True
        return self._finished

    def _in_edit(self) -> bool:
        return self._document.world.store.editing and not self._document.world.previewing

    def _start(self) -> Turns:
        document = self._document
        document.world.drop_preview()
        self._turns = Turns(self._work)
        document.closers.add(self._turns.abandon)
        self._playing, document.view.playing = document.view.playing, False  # drawing would take the work's time
        self._app.later(self._advance)
        return self._turns

    def _advance(self) -> None:
        app, document, turns = self._app, self._document, self._turns
        assert turns
        if self._left_edit_open and not self._in_edit():  # an error elsewhere has taken the first part back
            turns.cancelled = True
        if self not in app.state(Dialogs).waiting:  # the window is being closed
            turns.abandon()
        # Where frames are slow, turns are longer, so that the work still gets most of the time.
        turns.advance(min(max(3 * (time.monotonic() - self._rested_since), SHORTEST_TURN), LONGEST_TURN))
        self._rested_since = time.monotonic()
        self.note_edit()
        if not turns.outcome.done():
            app.later(self._advance)
            return
        self._finished, document.view.playing = True, self._playing
        document.closers.discard(turns.abandon)
        try:
            result = turns.outcome.result()
        except Cancelled:
            if self._cancellable:
                app.notify("Cancelled. Nothing was changed.")
        except TilewrightError as error:
            ask(app, Question(self._failure, str(error), {}))
        else:
            if document in app.documents:
                app.active = document
                self._then(result)
