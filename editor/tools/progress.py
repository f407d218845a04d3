"""An edit that may take a while. If it does, a dialog shows how far it is and can take it back."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.engine.world.world import World

UNSEEN, A_FRAME = 0.25, 0.05  # seconds of work before the dialog shows, and then between frames


@dataclass(eq=False)
class _Progress:
    title: str
    world: World
    steps: Iterator[float]
    then: Callable[[], object]
    share: float = 0.0
    width: float = 380

    def advance(self, seconds: float) -> bool:
        """True when it is finished."""
        deadline = time.monotonic() + seconds
        try:
            for self.share in self.steps:  # noqa: B020
                if time.monotonic() >= deadline:
                    return False
        except BaseException:
            self.world.cancel_edit()
            raise
        self.world.finish_edit()
        self.then()
        return True

    def draw(self, app: App) -> bool:
        imgui.progress_bar(self.share, (-1, 0))
        if buttons(["Cancel"], enter=False) or not self.world.store.editing:
            self.world.cancel_edit()
            return True
        app.wants_frames = True
        return self.advance(A_FRAME)


def edit_in_steps(app: App, name: str, steps: Iterator[float], then: Callable[[], object]) -> None:
    """`steps` does the work, yielding the share that is done. `then` runs unless it was cancelled."""
    progress = _Progress(name, app.document.world, steps, then)
    progress.world.begin_edit(name)
    if not progress.advance(UNSEEN):
        ask(app, progress)
