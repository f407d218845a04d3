"""The fields of one marker. Each change is one undo step."""

from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.markers import npcs
from tilewright.editor.markers.marking import FACINGS, Marking, delete_chosen
from tilewright.editor.markers.spaces import space_of
from tilewright.editor.shell import widgets
from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import unused_name
from tilewright.engine.world.markers.marker import KINDS, SPAWN, Colour, Marker, Value

LABELS = 56
TYPES: dict[str, Value] = {
    "Text": "",
    "Whole number": 0,
    "Number": 0.0,
    "Yes or no": False,
    "Colour": Colour("#ffffff"),
}


def draw(app: App, marker: Marker) -> None:
    document, values = app.document, dict(vars(marker))
    space = space_of(document)
    widgets.label("Name", LABELS)
    values["name"] = _name_field("##name", marker.name)
    widgets.label("Kind", LABELS)
    imgui.set_next_item_width(imgui.get_content_region_avail().x / 2 - 2)
    values["kind"] = KINDS[widgets.choice("##kind", KINDS.index(marker.kind), dict(enumerate(map(str.title, KINDS))))]
    imgui.same_line(spacing=4)
    imgui.set_next_item_width(-1)
    values["rotation"] = widgets.choice("##faces", marker.rotation, dict(enumerate(FACINGS)))
    imgui.set_item_tooltip("The way it faces")
    for label, name in (("At", "at"), ("Size", "size")):
        widgets.label(label, LABELS)
        values[name] = tuple(widgets.settled(f"##{name}", list(values[name]), imgui.input_int3))
        imgui.set_item_tooltip(", ".join(space.axes))
    if values["kind"] != SPAWN:
        values["npc"] = None
    elif npcs.has_npcs(document):
        widgets.label("NPC", LABELS)
        if (npc := npcs.npc_choice(app, marker.npc)) != marker.npc:
            values |= npcs.fitted_to(document, npc)
    try:
        values["properties"] = _properties(marker)
        if (changed := Marker.checked(**values)) != marker:
            document.state(Marking).change(document, "Edit", **vars(changed))
    except TilewrightError as error:
        app.notify(str(error), "error")
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_LOCATION_CROSSHAIRS, "Go to the marker"):
        space.go_to(document.world.markers.cells_of(marker))
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_TRASH, "Delete the marker"):
        delete_chosen(document)


def _properties(marker: Marker) -> dict[str, Value]:
    kept: list[tuple[str, Value]] = []
    for name, value in marker.properties.items():
        imgui.push_id(name)
        spare = imgui.get_content_region_avail().x - imgui.get_frame_height() - 6
        imgui.set_next_item_width(spare * 0.45)
        renamed = _name_field("##Property name", name)
        imgui.same_line(spacing=3)
        imgui.set_next_item_width(spare * 0.55)
        value = value_field("##Property value", value)
        imgui.same_line(spare + 6)
        if not widgets.icon_button(icons.ICON_FA_XMARK, "Remove the property"):
            kept.append((renamed, value))
        imgui.pop_id()
    imgui.set_next_item_width(-2 * imgui.get_frame_height_with_spacing())
    if imgui.begin_combo("##Add a property", "Add a property"):
        for label, value in TYPES.items():
            if imgui.selectable(label, False)[0]:
                kept.append((unused_name(label.lower(), marker.properties), value))
        imgui.end_combo()
    if len(dict(kept)) < len(kept):
        raise TilewrightError(f"{marker.name} already has a property of that name. Choose another.")
    return dict(kept)


def _name_field(label: str, name: str) -> str:
    typed = widgets.settled(label, name, imgui.input_text)
    return name if typed == name else typed.strip() or name


def value_field(name: str, value: Value) -> Value:
    if isinstance(value, bool):
        return imgui.checkbox(name, value)[1]
    if isinstance(value, Colour):
        return Colour(f"#{widgets.settled(name, value.rgba, widgets.colour_edit):08x}")
    if isinstance(value, str):
        return widgets.settled(name, value, imgui.input_text)
    # Typed as text, since ImGui's own number fields would round a large whole number or a precise fraction.
    text = widgets.settled(name, str(value), imgui.input_text)
    kind: Any = type(value)
    try:
        return kind(text)
    except ValueError:
        return value
