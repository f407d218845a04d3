"""Keeps the editor, and the user's edits, alive through an error in any one feature."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from imgui_bundle import imgui

from tilewright.editor.app import App, Panel
from tilewright.editor.plugins import describe
from tilewright.editor.toolbox import Toolbox
from tilewright.engine import TilewrightError


@contextmanager
def guarded(app: App, panel: Panel | None = None) -> Iterator[None]:
    """Reports an error, takes back the edit that it interrupted, and closes any ImGui scopes that it left open."""
    scopes = imgui.internal.ErrorRecoveryState()
    imgui.internal.error_recovery_store_state(scopes)
    try:
        yield
    except Exception as error:
        imgui.internal.error_recovery_try_to_recover_state(scopes)
        report(app, error, panel)


def report(app: App, error: BaseException, panel: Panel | None = None) -> None:
    with suppress(Exception):  # the tool that failed may fail again on release
        app.state(Toolbox).cancel(app)
    while app.world and app.world.store.editing:
        app.world.cancel_edit()
    if system := app.culprit(error):
        app.switch_off(system)
        text = f"The system {type(system).__name__} failed and was switched off. {describe(error)}"
    elif isinstance(error, TilewrightError):
        app.notify(str(error), "error")
        return
    elif panel:
        panel.open = False  # or it would fail in every frame, and cancel every drag
        text = f"The panel {panel.title} failed and was closed. The Window menu opens it again. {describe(error)}"
    else:
        text = f"Something went wrong, and your edits are safe. {describe(error)}"
    if all(notice.text != text for notice in app.notices):
        traceback.print_exception(error)
    app.notify(text, "error")
