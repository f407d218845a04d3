"""Lists the edits. A click goes back or forward to one."""

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.undoing import travel


class Scroll:
    position = 0


def draw(app: App) -> None:
    history, scroll = app.document.world.history, app.document.state(Scroll)
    if not history.edits:
        widgets.note("Your edits will be listed here.")
        return
    for step in widgets.visible_rows(len(history.edits) + 1):
        name = history.edits[step - 1].name if step else "Opened"
        colour = theme.TEXT if step <= history.position else theme.FAINT
        detail = "saved" if step and history.edits[step - 1] is history.saved else ""
        if widgets.row(step, name, detail, step == history.position, colour):
            travel(app, step)
            scroll.position = step
    if scroll.position != history.position:
        scroll.position = history.position
        imgui.set_scroll_y(history.position * widgets.row_height() - imgui.get_window_height() / 2)


def register(app: App) -> None:
    app.add_panel("History", draw, dock="right_bottom")
