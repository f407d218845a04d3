"""An object's colours, each of which opens a picker."""

from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import widgets
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.modelling.colouring import game_colour, rgb_of
from tilewright.engine.osrs.modelling.recolouring import Pairs, colours_of, pairs_for

FEW, PICKER_WIDTH = 18, 190
PICKER = imgui.ColorEditFlags_.display_hex | imgui.ColorEditFlags_.no_side_preview | imgui.ColorEditFlags_.no_options


class Swatches(Struct):
    source: object = None
    colours: dict[int, int] = field(default_factory=dict)
    all_shown: bool = False


def draw(document: Document, look: ObjectDefinition, label_width: float) -> Pairs | None:
    """The object's new list of replacements, once the user has settled on a colour."""
    swatches, definitions = document.state(Swatches), osrs_world(document).definitions
    if swatches.source != (source := (look.models, look.recolour, definitions.added_models)):
        swatches.source, swatches.colours = source, colours_of(definitions, look)
    if not swatches.colours:
        return None
    widgets.label("Colours", label_width)
    across = max(int((imgui.get_content_region_avail().x + 2) // (imgui.get_frame_height() + 2)), 1)
    colours = dict(swatches.colours)
    imgui.begin_group()
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (2, 2))
    for place, own in enumerate(list(colours)[: None if swatches.all_shown else FEW]):
        if place % across:
            imgui.same_line()
        colours[own] = _swatch(f"##Colour {place + 1}", colours[own])
    imgui.pop_style_var()
    if len(colours) > FEW and imgui.small_button("Fewer" if swatches.all_shown else f"All {len(colours):,}"):
        swatches.all_shown = not swatches.all_shown
    if any(own != shown for own, shown in swatches.colours.items()) and imgui.small_button("Use the model's own"):
        colours = {own: own for own in colours}
    imgui.end_group()
    return None if colours == swatches.colours else pairs_for(colours, look.recolour)


def _swatch(name: str, colour: int) -> int:
    """Its picker is small, so that the object stays in view."""
    red, green, blue = parts = [part / 255 for part in rgb_of(colour).to_bytes(3)]
    if imgui.color_button(name, (red, green, blue, 1), imgui.ColorEditFlags_.no_tooltip):
        imgui.open_popup(name)
    if imgui.begin_popup(name):
        imgui.set_next_item_width(PICKER_WIDTH)
        picked = widgets.settled("##Picker", parts, lambda name, value: imgui.color_picker3(name, value, PICKER))
        if picked != parts:
            colour = game_colour(int.from_bytes(round(min(max(part, 0), 1) * 255) for part in picked))
        imgui.end_popup()
    return colour
