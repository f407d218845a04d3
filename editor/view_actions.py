"""What is shown, and from where."""

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.shell import command_palette
from tilewright.editor.shell.dialogs import ask
from tilewright.editor.shell.help import ControlsDialog
from tilewright.editor.shell.key_editor import KeyEditor
from tilewright.editor.shell.layout import Layout


def register(app: App) -> None:
    app.add_action(
        "Frame the selection", lambda app: camera_moves.look_at_selection(app.document), keys="F", menu="View"
    )
    app.add_action("Plane up", lambda app: _step_plane(app, 1), keys="PageUp", menu="View", group=1)
    app.add_action("Plane down", lambda app: _step_plane(app, -1), keys="PageDown", menu="View", group=1)
    app.add_action(
        "Show planes above", toggle_above, keys="H", menu="View", group=1, checked=lambda app: app.document.shows_above
    )
    app.add_action(
        "Play animations",
        toggle_playing,
        keys="P",
        menu="View",
        group=2,
        checked=lambda app: app.document.view.playing,
        during_gesture=True,
    )
    app.add_action("Next tab", _next_tab, keys="Ctrl+Tab", menu="Window", group=1)
    app.add_action("Reset layout", lambda app: app.state(Layout).reset(app), menu="Window", group=1)
    app.add_action("Controls", lambda app: ask(app, ControlsDialog()), keys="F1", menu="Help")
    app.add_action(
        command_palette.NAME, lambda app: ask(app, command_palette.CommandPalette(app)), keys="Ctrl+P", menu="Help"
    )
    app.add_action("Change keys...", lambda app: ask(app, KeyEditor()), menu="Help")


def toggle_above(app: App) -> None:
    app.document.set_planes(app.document.plane, show_above=not app.document.shows_above)


def toggle_playing(app: App) -> None:
    app.document.view.playing = not app.document.view.playing


def _next_tab(app: App) -> None:
    following = app.documents[(app.documents.index(app.document) + 1) % len(app.documents)]
    app.later(lambda: setattr(app, "active", following))


def _step_plane(app: App, by: int) -> None:
    app.document.set_planes(app.document.plane + by, show_above=app.document.shows_above)
