"""Takes an object from the world into the hand."""

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer, Tool
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.place import Place


class Eyedropper(Tool):
    name = "Eyedropper"
    key = "I"
    icon = icons.ICON_FA_EYE_DROPPER
    hint = "Click an object to place more like it."
    kinds = ("osrs",)
    highlights = True

    def press(self, app: App, pointer: Pointer) -> None:
        document = app.document
        for row in document.world.rows_of(np.array([pointer.handle or 0])):
            palette = document.state(Palette)
            palette.choose(osrs_world(document), int(row["id"]), int(row["shape"]))
            palette.rotation = int(row["rotation"])
            app.later(lambda: app.state(Toolbox).choose_kind(app, Place))

    def options(self, app: App) -> None:
        widgets.bar_text("Takes an object with its shape and rotation.", theme.DIM)


def register(app: App) -> None:
    app.add_tool(Eyedropper())
