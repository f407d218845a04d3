"""Undo, and the commands that act on the selection or the tool in hand."""

from collections.abc import Callable

from tilewright.editor.app import App
from tilewright.editor.shell.cover import Cover
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.undoing import GO_THERE, LastUndone, go_there, travel


def register(app: App) -> None:
    app.add_action(
        "Undo",
        _undo,
        keys="Ctrl+Z",
        menu="Edit",
        enabled=lambda app: bool(app.document.world.history.last) or app.state(Toolbox).dragging,
        during_gesture=True,
    )
    app.add_action(
        "Redo",
        lambda app: travel(app, app.document.world.history.position + 1),
        keys=("Ctrl+Y", "Ctrl+Shift+Z"),
        menu="Edit",
        enabled=lambda app: bool(app.document.world.history.next),
    )
    app.add_action(
        GO_THERE,
        go_there,
        keys="Shift+F",
        menu="Edit",
        enabled=lambda app: bool(app.document.state(LastUndone).box),
    )
    for name, keys, steps in (("Turn", "R", 1), ("Turn back", "Shift+R", -1)):
        app.add_action(name, _turner(steps), keys=keys, menu="Edit/Turn or mirror", group=2, during_gesture=True)
    app.add_action("Cancel or deselect", _cancel, keys="Escape", menu="Edit", group=3, during_gesture=True)


def _turner(steps: int) -> Callable[[App], None]:
    return lambda app: app.state(Toolbox).tool(app).turn(app, steps)


def _undo(app: App) -> None:
    """In the middle of a drag, the drag is what is taken back."""
    if not app.state(Toolbox).cancel(app):
        travel(app, app.document.world.history.position - 1)


def _cancel(app: App) -> None:
    toolbox, cover = app.state(Toolbox), app.document.state(Cover)
    if cover.draw and cover.cancel:
        cover.cancel(app)
        return
    if toolbox.cancel(app) or toolbox.tool(app).cancel(app):
        return
    if app.document.selection:
        app.document.selection.clear()
    else:
        toolbox.put_down(app)
