"""The select tool, for every kind of world."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.edit_actions import delete_selection
from tilewright.editor.shell import widgets
from tilewright.editor.tool import Tool
from tilewright.editor.tools.select import actions
from tilewright.editor.tools.select.footing import Footings
from tilewright.editor.tools.select.tool import Select


class _TurnAndDelete(Tool):
    def turn(self, app: App, steps: int) -> None:
        world, rows = app.document.world, app.document.selected_rows()
        if len(rows):
            with world.edit(f"Turn {app.document.title_of(rows)}"):
                world.put_rows(world.turned_rows(rows, steps))

    def options(self, app: App) -> None:
        imgui.begin_disabled(not len(app.document.selected_rows()))
        if widgets.icon_button(icons.ICON_FA_ROTATE_RIGHT, "Turn (R)"):
            self.turn(app, 1)
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_TRASH_CAN, "Delete (Delete)"):
            delete_selection(app)
        imgui.end_disabled()


def register(app: App) -> None:
    app.add_tool(Select())
    actions.register(app)
    app.state(Footings)["osrs"].mover = _TurnAndDelete()
