"""The paint tool's settings, and its part of the tool bar."""

from enum import Enum

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tools.paint.held_floors import HeldFloors, Use, show_floors
from tilewright.editor.tools.paint.swatches import swatch
from tilewright.engine.osrs.tools import bridge
from tilewright.engine.osrs.tools.floors import floors_of
from tilewright.engine.osrs.tools.paint import LARGEST_SIZE

USES = [Use.UNDERLAY, Use.OVERLAY, Use.FLAGS, Use.BRIDGE]


class Way(Enum):
    ROUND = icons.ICON_FA_CIRCLE, "Round brush"
    SQUARE = icons.ICON_FA_SQUARE, "Square brush"
    FILL = icons.ICON_FA_FILL_DRIP, "Fill"
    PICK = icons.ICON_FA_EYE_DROPPER, "Take from the ground (hold Shift)"


class Settings(Struct):
    use: Use = Use.UNDERLAY
    way: Way = Way.ROUND
    erases: bool = False
    size: int = 6
    bridge_width: int = 3
    arch: int = 64


def draw_bar(app: App, settings: Settings) -> None:
    floors, labels = app.document.state(HeldFloors), [use.value for use in USES]
    if (use := USES[widgets.segmented("use", labels, USES.index(settings.use))]) is not settings.use:
        show_floors(app, use)
    settings.use = floors.use = use
    held_swatch(app, use)
    for place, way in enumerate(() if use is Use.BRIDGE else Way):
        imgui.same_line(spacing=2 if place else theme.GAP)
        if widgets.icon_button(*way.value, lit=way is settings.way):
            settings.way = way
    imgui.same_line()
    settings.erases ^= widgets.icon_button(icons.ICON_FA_ERASER, "Erase (hold Ctrl)", lit=settings.erases)
    if use is Use.BRIDGE:
        settings.bridge_width = round(widgets.bar_slider("Width", settings.bridge_width, 1, bridge.WIDEST, "%.0f"))
        settings.arch = round(widgets.bar_slider("Arch", settings.arch, 0, bridge.HIGHEST_ARCH, "%.0f"))
        return
    if settings.way in (Way.ROUND, Way.SQUARE):
        settings.size = round(widgets.bar_slider("Size", settings.size, 1, LARGEST_SIZE, "%.0f"))
    if use is Use.OVERLAY:
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_SHAPES, "Choose the shape by hand", lit=floors.shape is not None):
            floors.shape = 1 if floors.shape is None else None
            show_floors(app, use)


def held_swatch(app: App, use: Use) -> None:
    world = osrs_world(app.document)
    held = app.document.state(HeldFloors).held(world, use)
    if use is not Use.FLAGS and (floor := floors_of(world, use.layer)[held]):
        imgui.same_line()
        if swatch(app.document, "Floor in hand", floor, side=imgui.get_frame_height()):
            show_floors(app, use)
        imgui.set_item_tooltip(f"{use.layer[:-1].capitalize()} {held}. Choose another in the Floors panel.")
