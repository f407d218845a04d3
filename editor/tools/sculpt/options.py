"""The sculpting tool's part of the tool bar."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tools.brushing import seed_field
from tilewright.editor.tools.progress import edit_in_steps
from tilewright.editor.tools.sculpt import heightmaps
from tilewright.editor.tools.sculpt.ground import Masks, relief_in, tell
from tilewright.engine.world.area import Area
from tilewright.engine.world.tools.brush import Brush, Mode
from tilewright.engine.world.tools.relief import Relief
from tilewright.engine.world.tools.shaping import Shaping, mean_height, over_area

if TYPE_CHECKING:
    from tilewright.editor.tools.sculpt.tool import Sculpt

EDIT_NAMES = {Mode.SET: "Set height", Mode.RAMP: "Ramp", Mode.NOISE: "Add noise", Mode.GENERATED: "Back to generated"}
ICONS = {
    Mode.SET: icons.ICON_FA_ARROWS_UP_TO_LINE,
    Mode.RAMP: icons.ICON_FA_ARROW_TREND_UP,
    Mode.TERRACE: icons.ICON_FA_STAIRS,
    Mode.NOISE: icons.ICON_FA_WATER,
    Mode.GENERATED: icons.ICON_FA_CLOCK_ROTATE_LEFT,
}
AMOUNTS = {Mode.TERRACE: "Step", Mode.NOISE: "Amount"}
MOST_AMOUNT = 8  # tiles


def edit_name(mode: Mode) -> str:
    return EDIT_NAMES.get(mode, f"{mode.value} ground")


def draw(app: App, tool: "Sculpt") -> None:
    brush, relief, masks = tool.brush, relief_in(app.document), app.document.state(Masks)
    for place, mode in enumerate(tool.modes):
        if place:
            imgui.same_line(spacing=2)
        lit = mode is brush.mode
        if (
            widgets.icon_button(ICONS[mode], mode.value, lit=lit)
            if mode in ICONS
            else widgets.button(mode.value, lit=lit)
        ):
            brush.mode = mode
    tool.size_options()
    if brush.mode.gradual:
        brush.strength = widgets.bar_slider("Strength", brush.strength * 100, 1, 100, "%.0f%%") / 100
    elif brush.mode is Mode.SET:
        brush.height = widgets.bar_slider("Height", brush.height, 0, relief.top, "%.0f")
        imgui.same_line(spacing=3)
        if widgets.icon_button(icons.ICON_FA_EYE_DROPPER, "Pick a height", lit=tool.picking == "height"):
            tool.picking = None if tool.picking == "height" else "height"
    elif brush.mode in AMOUNTS:
        brush.amount = widgets.bar_slider(AMOUNTS[brush.mode], brush.amount, 1, MOST_AMOUNT * relief.tile, "%.0f")
        imgui.set_item_tooltip("How far the whole selection is raised or lowered")
    if brush.mode is not Mode.RAMP:
        _apply_button(app, tool, relief, masks)
    masked = masks.in_selection or masks.by_slope or masks.floor is not None
    imgui.same_line()
    label = f"{icons.ICON_FA_SLIDERS}  {'Masked' if masked else 'More'}"
    with widgets.popover("Sculpt options", label, lit=masked) as is_open:
        if is_open:
            _brush(brush, relief)
            _masks(tool, relief, masks)
            imgui.separator_text("Heightmap")
            for name, run in (("Import...", heightmaps.choose_image), ("Export...", heightmaps.offer_export)):
                if widgets.button(name):
                    imgui.close_current_popup()
                    run(app)
                imgui.same_line()


def _apply_button(app: App, tool: "Sculpt", relief: Relief, masks: Masks) -> None:
    def shaping(tiles: Area) -> Shaping:
        brush = tool.brush
        if brush.mode is Mode.FLATTEN:
            brush = replace(brush, height=mean_height(relief, tiles))
        return over_area(relief, brush, replace(masks.mask(app.document, relief), tiles=tiles))

    def steps(tiles: Area) -> Iterator[float]:
        return shaping(tiles).steps()

    if tiles := tool.selection_button(app, relief, (repr(tool.brush), repr(masks)), steps):
        work = shaping(tiles)
        edit_in_steps(app, edit_name(tool.brush.mode), work.steps(), lambda: tell(app, work.result))


def _brush(brush: Brush, relief: Relief) -> None:
    fade = widgets.form_slider("Falloff", brush.fade * 100, 0, 100, "%.0f%%") / 100
    brush.falloff, brush.edge = (fade, brush.edge) if brush.mode.gradual else (brush.falloff, fade)
    if brush.mode is Mode.NOISE:
        brush.scale = widgets.form_slider("Scale", brush.scale, 1, 64, "%.0f")
        brush.seed = seed_field(brush.seed)
    elif brush.mode in (Mode.RAISE, Mode.LOWER):
        brush.amount = widgets.form_slider("Selection by", brush.amount, 1, MOST_AMOUNT * relief.tile, "%.0f")


def _masks(tool: "Sculpt", relief: Relief, masks: Masks) -> None:
    imgui.separator_text("Masks")
    masks.in_selection = imgui.checkbox("Only in the selection", masks.in_selection)[1]
    changed, wanted = imgui.checkbox("Only on one floor", masks.floor is not None or tool.picking == "floor")
    if changed:
        masks.floor, tool.picking = None, "floor" if wanted else None
        if wanted:
            imgui.close_current_popup()
    if masks.floor is not None:
        imgui.same_line()
        widgets.bar_text(widgets.printable(relief.floor_name(masks.floor)), theme.DIM)
    masks.by_slope = imgui.checkbox("Only on some slopes", masks.by_slope)[1]
    if masks.by_slope:
        low = widgets.form_slider("From", masks.slope[0], 0, 90, "%.0f°")
        masks.slope = low, max(widgets.form_slider("To", masks.slope[1], 0, 90, "%.0f°"), low)
