"""Takes a piece from the map into the hand."""

from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import row_under
from tilewright.editor.blocks.building.brushes import Tint
from tilewright.editor.blocks.building.hand_tool import LastBuilder
from tilewright.editor.blocks.building.place import PlaceTile
from tilewright.editor.blocks.hand import KIND, Hand, block_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer, Tool
from tilewright.editor.toolbox import Toolbox


class PickPiece(Tool):
    name = "Eyedropper"
    key = "I"
    icon = icons.ICON_FA_EYE_DROPPER
    hint = "Click a tile or an object to build with more like it."
    kinds = KIND
    highlights = True

    def press(self, app: App, pointer: Pointer) -> None:
        row = row_under(block_world(app.document), pointer)
        if row is None:
            return
        hand, toolbox, tool = app.document.state(Hand), app.state(Toolbox), app.state(LastBuilder).tool
        if isinstance(tool, Tint):
            tool.colour = int(row["tint"][0])
        else:
            hand.number, hand.rotation, hand.tint = row[["id", "rotation", "tint"]].item()
        app.later(lambda: toolbox.choose(app, tool) if tool else toolbox.choose_kind(app, PlaceTile))

    def options(self, app: App) -> None:
        tints = isinstance(app.state(LastBuilder).tool, Tint)
        widgets.bar_text("Takes a tint to paint with." if tints else "Takes a piece with its turn and tint.", theme.DIM)
