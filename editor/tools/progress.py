"""An edit that may take a while. If it does, a dialog shows how far it is and can take it back."""

from collections.abc import Callable, Generator, Iterator
from itertools import count

from tilewright.editor.app import App
from tilewright.editor.shell.waiting import run_behind, run_steps
from tilewright.engine.exchange.jobs import Watcher
from tilewright.engine.world.box import Box
from tilewright.engine.world.world import World

MOST_QUICK_CHUNKS = 36
WRITES_A_CHUNK = 12  # about, in a paste


def edit_in_steps(app: App, name: str, steps: Iterator[float], then: Callable[[], object]) -> None:
    """`steps` does the work, yielding the share that is done. `then` runs unless it was cancelled."""
    world = app.document.world

    def edit() -> Generator[float, None, None]:
        with world.edit(name):
            yield from steps

    run_steps(app, name, edit(), then)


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
