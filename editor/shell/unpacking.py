"""The wait while an archive is unpacked, which happens in another process so that the window stays alive."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask, buttons
from tilewright.engine.osrs.cache.unpacked import archives_folder, unpacked_cache
from tilewright.engine.osrs.downloads.staging import sweep
from tilewright.engine.osrs.downloads.task import Task


class Unpacking:
    title = "Unpacking"
    width = 460.0

    def __init__(self, archive: Path, then: Callable[[], object]) -> None:
        self._archive, self._then = archive, then
        self._task = Task(partial(unpacked_cache, archive), partial(sweep, archives_folder()))

    def draw(self, app: App) -> bool:
        task, app.wants_frames = self._task, True
        widgets.note(widgets.printable(self._archive.name), theme.TEXT)
        imgui.progress_bar(task.progress.fraction or 0, (-1, 6), "")
        if buttons(["Cancel"], enter=False):
            task.cancel()
            return True
        if not task.done:
            return False
        if task.problem:
            ask(app, Question("Not opened", task.problem, {}))
        else:
            app.later(self._then)
        return True
