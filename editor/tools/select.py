"""Selects objects and tiles."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.edit_actions import delete_selection
from tilewright.editor.shell import widgets
from tilewright.editor.tool import Pointer, Tool


class Select(Tool):
    name = "Select"
    key = "1"
    icon = icons.ICON_FA_ARROW_POINTER
    hint = "Click selects. Shift+click adds. R turns, Delete removes."
    kinds = ("osrs",)
    highlights = True

    def press(self, app: App, pointer: Pointer) -> None:
        selection = app.document.selection
        if pointer.shift or pointer.ctrl:
            if pointer.handle is not None:
                selection.toggle(pointer.handle)
        else:
            selection.set([] if pointer.handle is None else [pointer.handle], pointer.tile)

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
