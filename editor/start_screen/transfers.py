"""The download or copy in progress, and what came of it. It goes on when the start screen is closed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor import file_actions
from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.start_screen.parts import beside_button, card, floating, large_text
from tilewright.editor.toolbox import Toolbox
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.downloads.progress import Report
from tilewright.engine.osrs.downloads.staging import sweep
from tilewright.engine.osrs.downloads.task import Task

BUTTON_WIDTH = 84.0
CORNER_WIDTH = 380.0
Work = Callable[[Report], list[str]]  # gives warnings


class Transfer(Struct):
    title: str
    folder: Path
    work: Work
    task: Task[list[str]]
    replaces: Document | None
    settled: bool = False  # whether its end has been noticed


class Transfers:
    def __init__(self) -> None:
        self.current: Transfer | None = None

    def start(self, app: App, title: str, folder: Path, work: Work, replaces: Document | None = None) -> None:
        if self.current and not self.current.task.done:
            raise TilewrightError(f"Wait for {self.current.title}, or cancel it.")
        self.current = Transfer(title, folder, work, Task(work, partial(sweep, folder.parent)), replaces)

    def forget_finished(self) -> None:
        if self.current and self.current.settled:
            self.current = None

    def follow(self, app: App, *, watched: bool) -> None:
        """A finished cache opens by itself only for someone who is waiting for it."""
        transfer = self.current
        if not transfer or transfer.settled or not transfer.task.done:
            return
        transfer.settled = True
        busy = app.state(Toolbox).dragging or app.state(Dialogs).waiting
        if transfer.task.cancelled:
            self.current = None
        elif not transfer.task.problem and not busy and (watched or transfer.replaces is app.active):
            self._open(app, transfer)

    def draw_card(self, app: App) -> bool:
        """False if there is nothing to show."""
        if transfer := self.current:
            with card("transfer"):
                self._draw(app, transfer)
        return transfer is not None

    def draw_in_corner(self, app: App) -> None:
        if transfer := self.current:
            (left, top), (width, height) = app.state(Viewport).corner, app.state(Viewport).size
            imgui.set_next_window_pos((left + width - 12, top + height - 12), pivot=(1, 1))
            imgui.set_next_window_size((CORNER_WIDTH, 0))
            with floating("Transfer", (14, 12)):
                self._draw(app, transfer)

    def _draw(self, app: App, transfer: Transfer) -> None:
        task = transfer.task
        if not transfer.settled:
            self._progress(transfer)
            return
        large_text(transfer.title)
        if task.problem:
            widgets.note(task.problem, theme.ERROR)
            widgets.note("Nothing of it was kept.")
        else:
            widgets.note(f"Ready, in {transfer.folder}")
        if widgets.button("Retry" if task.problem else "Open it", (BUTTON_WIDTH, 0), lit=True):
            if task.problem:
                self.start(app, transfer.title, transfer.folder, transfer.work, transfer.replaces)
            else:
                self._open(app, transfer)
        imgui.same_line()
        if widgets.button("Dismiss", (BUTTON_WIDTH, 0)):
            self.current = None

    def _progress(self, transfer: Transfer) -> None:
        step, fraction, detail = transfer.task.progress
        with beside_button(BUTTON_WIDTH):
            large_text(transfer.title)
            widgets.note("Cancelling" if transfer.task.cancelled else f"{step}: {detail}" if detail else step)
        if widgets.button("Cancel", (BUTTON_WIDTH, 0)):
            transfer.task.cancel()
        # A negative fraction makes a bar that only shows that something is happening.
        imgui.progress_bar(-0.3 * imgui.get_time() if fraction is None else fraction, (-1, 6), "")

    def _open(self, app: App, transfer: Transfer) -> None:
        self.current = None
        file_actions.open_path(app, transfer.folder)
        app.later(partial(_close_original, app, transfer))
        app.notify(f"{transfer.title} is in {transfer.folder}.")
        for warning in transfer.task.result or ():
            app.notify(warning, "warning")


def _close_original(app: App, transfer: Transfer) -> None:
    original = transfer.replaces
    if original and original in app.documents and original is not app.active and not original.world.modified:
        app.close(original)
