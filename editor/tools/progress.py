"""An edit that may take a while. If it does, a dialog shows how far it is and can take it back."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from itertools import count

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.exchange.waiting import run_behind
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.engine.exchange.jobs import Watcher
from tilewright.engine.world.box import Box
from tilewright.engine.world.world import World

UNSEEN, A_FRAME = 0.25, 0.05  # seconds of work before the dialog shows, and then between frames
MOST_QUICK_CHUNKS = 36
WRITES_A_CHUNK = 12  # about, in a paste


@dataclass(eq=False)
class _Progress:
    title: str
    world: World
    steps: Generator[float, None, None]  # closing it takes its edit back
    share: float = 0.0
    width: float = 380

    def advance(self, seconds: float) -> bool:
        """True when it is finished."""
        deadline = time.perf_counter() + seconds
        for share in self.steps:
            self.share = share
            if time.perf_counter() >= deadline:
                return False
        return True

    def draw(self, app: App) -> bool:
        imgui.progress_bar(self.share, (-1, 0))
        if buttons(["Cancel"], enter=False) or not self.world.store.editing:
            self.steps.close()
            return True
        app.wants_frames = True
        return self.advance(A_FRAME)


def edit_in_steps(app: App, name: str, steps: Iterator[float], then: Callable[[], object]) -> None:
    """`steps` does the work, yielding the share that is done. `then` runs unless it was cancelled."""
    world = app.document.world

    def edit() -> Generator[float, None, None]:
        with world.edit(name):
            yield from steps
        then()

    if not (progress := _Progress(name, world, edit())).advance(UNSEEN):
        ask(app, progress)


def is_slow(world: World, box: Box | None) -> bool:
    """Whether changing all of a box would keep the window waiting."""
    return _chunks_in(world, box) > MOST_QUICK_CHUNKS


def _chunks_in(world: World, box: Box | None) -> int:
    return 0 if box is None else len(list(box.chunk_keys(world.store.shape)))


def with_progress(app: App, title: str, box: Box | None, work: Callable[[], object]) -> None:
    """Does work that changes a box and opens its own edit: at once or, if it is slow, behind a dialog."""
    world = app.document.world
    if not is_slow(world, box):
        work()
        return
    expected = WRITES_A_CHUNK * _chunks_in(world, box)

    def watched(watcher: Watcher) -> None:
        writes = count()

        def pause() -> None:
            world.store.before_write = None  # for what the window writes meanwhile, and for what unwinds a cancel
            watcher.progress(min(next(writes) / expected, 0.99), "")
            world.store.before_write = pause

        try:
            world.store.before_write = pause
            work()
        finally:
            world.store.before_write = None

    run_behind(app, title, watched, lambda _: None)
