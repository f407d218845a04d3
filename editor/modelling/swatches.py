"""An object's colours, each of which opens a picker."""

from dataclasses import dataclass, field

from imgui_bundle import imgui

from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import widgets
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.modelling.colouring import game_colour, rgb_of
from tilewright.engine.osrs.modelling.recolouring import Pairs, colours_of, pairs_for

FEW = 18
FLAGS = imgui.ColorEditFlags_.no_inputs | imgui.ColorEditFlags_.no_alpha | imgui.ColorEditFlags_.no_options


@dataclass
class Swatches:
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
        rgba = rgb_of(colours[own]) << 8 | 255
        picked = widgets.settled(f"##Colour {place + 1}", rgba, lambda name, v: widgets.colour_edit(name, v, FLAGS))
        if picked != rgba:
            colours[own] = game_colour(picked >> 8)
    imgui.pop_style_var()
    if len(colours) > FEW and imgui.small_button("Fewer" if swatches.all_shown else f"All {len(colours):,}"):
        swatches.all_shown = not swatches.all_shown
    if any(own != shown for own, shown in swatches.colours.items()) and imgui.small_button("Use the model's own"):
        colours = {own: own for own in colours}
    imgui.end_group()
    return None if colours == swatches.colours else pairs_for(colours, look.recolour)
