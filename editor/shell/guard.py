"""Keeps the editor, and the user's edits, alive through an error in any one feature."""

import traceback
from contextlib import suppress
from operator import attrgetter

import esper
from imgui_bundle import imgui

from tilewright.editor.app import App, Panel
from tilewright.editor.error_log import log_error
from tilewright.editor.plugins.faults import describe
from tilewright.editor.plugins.manager import Plugins
from tilewright.editor.plugins.plugin import Plugin
from tilewright.editor.shell.blank import Scopes, scopes_now
from tilewright.editor.toolbox import Toolbox
from tilewright.engine import TilewrightError

DEPTHS = attrgetter(*(name for name in dir(Scopes) if name.startswith("size_of_")))
STUCK = 3  # refusals in as many frames running, which no user sets off by hand


class UnbalancedError(Exception):
    pass


class Refusals:
    def __init__(self) -> None:
        self._runs: dict[Plugin, tuple[int, int]] = {}

    def keep_coming(self, plugin: Plugin) -> bool:
        frame, (last, count) = imgui.get_frame_count(), self._runs.get(plugin, (0, 0))
        self._runs[plugin] = frame, count + 1 if frame - last <= 1 else 1
        return self._runs[plugin][1] >= STUCK


class guarded:  # a class, since it is entered dozens of times a frame
    """Reports an error, takes back the edit that it interrupted, and closes any ImGui scopes that it left open.

    `suspect` is the panel, tool or overlay that is drawing, which must also end all that it begins.
    """

    def __init__(self, app: App, suspect: object = None) -> None:
        self._app, self._suspect = app, suspect

    def __enter__(self) -> None:
        self._scopes = scopes_now()

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if error is None and self._suspect and DEPTHS(scopes_now()) != DEPTHS(self._scopes):
            error = UnbalancedError("Each ImGui begin needs exactly one end, and each push one pop.")
        if error is None or not isinstance(error, Exception | SystemExit):
            return False
        recover(self._app, self._scopes, error, self._suspect)
        return True


def recover(app: App, scopes: Scopes, error: BaseException, suspect: object) -> None:
    imgui.internal.error_recovery_try_to_recover_state(scopes)
    report(app, error, suspect)


def report(app: App, error: BaseException, suspect: object = None) -> None:
    with suppress(Exception):  # the tool that failed may fail again on release
        app.state(Toolbox).cancel(app)
    for document in app.documents:
        while document.world.store.editing:
            document.world.cancel_edit()
    plugin, refused = app.state(Plugins).blame(app, error, suspect), isinstance(error, TilewrightError)
    system = suspect if isinstance(suspect, esper.Processor) and suspect in app.plugin_systems else None
    if plugin and (system or not refused or app.state(Refusals).keep_coming(plugin)):
        app.state(Plugins).switch_off(app, plugin, error)
        text = f"The plugin {plugin.name} failed and was switched off. Your edits are safe. {describe(error)}"
    elif system:
        app.pause(system, True)
        text = f"The system {type(system).__name__} failed and was paused. {describe(error)}"
    elif refused:
        app.notify(str(error), "error")
        return
    elif isinstance(suspect, Panel):
        suspect.open = False  # or it would fail in every frame, and cancel every drag
        text = f"The panel {suspect.title} failed and was closed. The Window menu opens it again. {describe(error)}"
    elif any(suspect is overlay for overlay in app.overlays):
        app.ledger.strike(app.ledger.entry_of(suspect))  # likewise
        text = f"An overlay failed and was removed. {describe(error)}"
    else:
        text = f"Something went wrong, and your edits are safe. {describe(error)}"
    text += " Help > Error log has the details."
    if all(notice.text != text for notice in app.notices):
        traceback.print_exception(error)
        log_error(error)
    app.notify(text, "error")
