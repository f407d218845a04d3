"""Starts and stops a comparison, and keeps its colours on the picture."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.projects.choosing import choose_world, show_panel
from tilewright.editor.projects.comparison import Comparison
from tilewright.editor.shell.waiting import run_behind
from tilewright.engine import open_world
from tilewright.engine.arrays import Array
from tilewright.engine.exchange.jobs import Watcher
from tilewright.engine.merging import require_alike
from tilewright.engine.world.merging.ledger import Ledger
from tilewright.engine.world.world import World

PANEL = "Differences"


class Comparing:
    """A document's comparison, if it has one."""

    def __init__(self) -> None:
        self.comparison: Comparison | None = None
        self.unseen: Array = np.empty((0, 3), int)
        self._coloured: object = None
        self._saved: object = None

    def begin(self, document: Document, comparison: Comparison) -> None:
        self.end(document)
        self.comparison, self._saved = comparison, document.world.history.saved
        document.closers.add(comparison.close)

    def end(self, document: Document) -> None:
        if self.comparison:
            document.closers.discard(self.comparison.close)
            self.comparison.close()
            document.view.highlighter.mark(np.empty((0, 2), np.uint32))
        self.comparison = self._coloured = None

    def follow(self, document: Document) -> None:
        if not (comparison := self.comparison):
            return
        try:
            if self._saved is not document.world.history.saved and not document.world.store.editing:
                self._saved = document.world.history.saved
                comparison.after_saving()
            comparison.follow()
        except BaseException:
            self.end(document)
            raise
        stream = document.view.stream
        keys = (comparison.places.keys() & stream.shown) - stream.far
        if (inputs := (comparison.version, keys)) != self._coloured:
            self._coloured, self.unseen = inputs, comparison.unseen(keys)
            document.view.highlighter.mark(comparison.marks(keys))


def is_on(app: App) -> bool:
    return app.document.state(Comparing).comparison is not None


def with_baseline(app: App) -> None:
    world = app.document.world
    _start(app, "the base" if getattr(world, "project", None) else "the last save", world.ledger.baseline)


def browse(app: App) -> None:
    def start(path: Path) -> None:
        _start(app, path.name, partial(_ledger_at, path, app.document.world))

    choose_world(app, "Compare with", "Compare", start)


def switch(app: App) -> None:
    if comparison := app.document.state(Comparing).comparison:
        comparison.show(before=not comparison.shows_before)


def stop(app: App) -> None:
    app.document.state(Comparing).end(app.document)


def _start(app: App, title: str, source: Callable[[], AbstractContextManager[Ledger]]) -> None:
    stop(app)
    document = app.document
    comparison = Comparison(document, title, source)

    def work(watcher: Watcher) -> None:
        try:
            comparison.compare_all(watcher.progress)
        except BaseException:
            comparison.close()
            raise

    def done(_: None) -> None:
        document.state(Comparing).begin(document, comparison)
        show_panel(app, PANEL)

    run_behind(app, "Comparing", work, done, "Not compared")


@contextmanager
def _ledger_at(path: Path, like: World) -> Iterator[Ledger]:
    with open_world(path, like.key_path) as other:
        require_alike(like, other)
        yield other.ledger
