"""Runs a replacement over several frames. It is one open edit, so a dialog keeps everything else out meanwhile."""

import time
from dataclasses import dataclass

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.panels.find_results import Results, progress
from tilewright.editor.shell.dialogs import buttons
from tilewright.engine.world.tools.find import Search

SHORTEST, LONGEST = 0.012, 0.25  # seconds of work in a frame


def advance(search: Search) -> None:
    """Takes half of the time, so that slow frames do not starve it."""
    deadline = time.perf_counter() + min(max(imgui.get_io().delta_time / 2, SHORTEST), LONGEST)
    while not search.finished:
        search.step()
        if time.perf_counter() > deadline:
            return


@dataclass(eq=False)
class Replacing:
    document: Document
    search: Search
    title: str
    width: float = 380
    _begun: bool = False

    def draw(self, app: App) -> bool:
        world, app.wants_frames = self.document.world, True
        if not self._begun:
            self._begun = True
            world.begin_edit(self.title)
        world.drop_preview()
        if not world.store.editing:  # an error elsewhere has taken it back
            return True
        progress(self.search)
        if buttons(["Cancel"], enter=False):
            world.cancel_edit()
            app.notify("Cancelled. Nothing was replaced.")
            return True
        advance(self.search)
        if self.search.finished:
            world.finish_edit()
            self.document.state(Results).begin(self.search, replaced=True)
        return self.search.finished
