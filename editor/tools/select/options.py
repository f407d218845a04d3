"""The select tool's part of the tool bar."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.naming import shortened
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tools.select import filter_form
from tilewright.editor.tools.select.choices import Choices, Mode, choose, current, pick, with_levels
from tilewright.editor.tools.select.footing import footing_of
from tilewright.editor.tools.select.words import filter_words
from tilewright.engine.world.tools.select import Picked
from tilewright.engine.world.tools.select_filter import EVERYTHING

MODES = {
    Mode.RECTANGLE: (icons.ICON_FA_VECTOR_SQUARE, "Click selects, drag takes a rectangle at its full height."),
    Mode.BOX: (icons.ICON_FA_CUBE, "Click selects, drag takes a box of the set height."),
    Mode.LASSO: (icons.ICON_FA_DRAW_POLYGON, "Click selects, drag draws around tiles."),
    Mode.SCREEN: (icons.ICON_FA_EXPAND, "Click selects, drag takes what shows in a frame."),
    Mode.CONNECTED: (icons.ICON_FA_WAND_MAGIC_SPARKLES, "Click takes equal tiles or objects that touch."),
    Mode.ALIKE: (icons.ICON_FA_EQUALS, "Click takes all equal tiles or objects."),
}


def hint_of(mode: Mode) -> str:
    return f"{MODES[mode][1]} Shift adds, Ctrl subtracts."


def draw(app: App) -> None:
    document, choices = app.document, app.document.state(Choices)
    for mode, (icon, _) in MODES.items():
        if widgets.icon_button(icon, mode.value, lit=mode is choices.mode):
            choices.mode = mode
        imgui.same_line(spacing=2)
    imgui.same_line(spacing=theme.GAP)
    _filter(document, choices)
    if mover := footing_of(app).mover:
        imgui.same_line(spacing=theme.GAP)
        mover.options(app)
    _height(app, choices)


def _filter(document: Document, choices: Choices) -> None:
    words = ", ".join(filter_words(choices.only))
    label = f"{icons.ICON_FA_FILTER}  {widgets.literal(shortened(words, 20)) or 'Filter'}"
    with widgets.popover("Filter", label, lit=bool(words), tip="Choose what a drag takes") as is_open:
        if is_open:
            _filter_form(document, choices)


def _filter_form(document: Document, choices: Choices) -> None:
    choices.only = filter_form.draw(document.world, choices.only)
    imgui.separator()
    if imgui.button("Take everything"):
        choices.only = EVERYTHING
    imgui.same_line()
    imgui.begin_disabled(not document.selection)
    if imgui.button("Apply to the selection"):
        _narrow(document, choices)
    imgui.end_disabled()


def _narrow(document: Document, choices: Choices) -> None:
    world, only, area = document.world, choices.only, current(document).area
    choose(document, Picked(only.rows(world, document.selected_rows())["handle"], area and only.cells(world, area)))


def _height(app: App, choices: Choices) -> None:
    """Always there, since a bar that grew onto a second line would move the picture in the middle of a drag."""
    document, area, traits = app.document, app.document.selection.area, app.document.world.traits
    box, up = area.box if area and area.is_box else None, traits.up
    imgui.same_line(spacing=theme.GAP)
    imgui.begin_disabled(not box and choices.mode is not Mode.BOX)
    widgets.bar_text("Planes" if document.world.scenery.ground else "Height", theme.DIM)
    imgui.same_line()
    imgui.set_next_item_width(40)
    low, height = (box.low[up], box.shape[up]) if box else (0, choices.height)
    if (wanted := min(max(widgets.number("##Box height", height, 1), 1), traits.bounds.high[up] - low)) != height:
        choices.height = wanted
        if box:
            choose(document, pick(document, with_levels(box, up, range(low, low + wanted))))
    imgui.end_disabled()
    imgui.same_line()
    imgui.begin_disabled(not box)
    if widgets.icon_button(icons.ICON_FA_COMPRESS, "Shrink to fit") and box:
        choose(document, pick(document, footing_of(app).tightened(document, box) or box))
    imgui.end_disabled()
