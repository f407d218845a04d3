"""Shows the object in hand, turning and playing its animation."""

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.turntable import Turntable


def draw(app: App) -> None:
    document = app.document
    palette = document.state(Palette)
    if palette.object_id is None:
        widgets.note("The object that you choose is shown here.")
        return
    row = palette.row(0, 0, 0)
    document.state(Turntable).draw(document, row, imgui.get_text_line_height_with_spacing() * 2)
    imgui.text_unformatted(document.title_of(row))
    if definition := osrs_world(document).definitions.objects[palette.object_id]:
        animated = "  ·  animated" if definition.sequence >= 0 else ""
        imgui.text_colored(theme.DIM, f"id {palette.object_id}  ·  {definition.width} x {definition.length}{animated}")


def register(app: App) -> None:
    app.add_panel("Model", draw, dock="left_bottom", kinds=["osrs"])
