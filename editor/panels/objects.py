"""Finds objects by name, id or shape."""

from dataclasses import dataclass

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.eyedropper import Eyedropper
from tilewright.editor.tools.place import Place
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.catalogue import Catalogue
from tilewright.engine.osrs.shapes import SHAPE_NAMES

ANY_SHAPE = -1
SHAPES = {ANY_SHAPE: "Any shape"} | {shape: f"{shape}  {name}" for shape, name in enumerate(SHAPE_NAMES)}


@dataclass
class Search:
    text: str = ""
    shape: int = ANY_SHAPE
    answered: tuple[str, int] | None = None
    found: Array | None = None
    followed: int | None = None  # the object that the list last scrolled to


def draw(app: App) -> None:
    document = app.document
    palette, search = document.state(Palette), document.state(Search)
    try:
        catalogue = palette.catalogue(document)
    except TilewrightError as error:
        widgets.note(str(error), theme.ERROR)
        return
    if palette.wants_search:
        palette.wants_search = False
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-imgui.get_frame_height() - imgui.get_style().item_spacing.x)
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Name, id or shape"
    entered, search.text = imgui.input_text_with_hint("##search", hint, search.text, flags)
    step = imgui.is_item_active() * (
        imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
    )
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_EYE_DROPPER, "Take an object from the world (I)"):
        app.state(Toolbox).choose_kind(app, Eyedropper)
    imgui.set_next_item_width(-1)
    search.shape = widgets.choice("##shape", search.shape, SHAPES)
    if catalogue is None:
        widgets.note("Reading the objects...")
        return

    if search.found is None or search.answered != (search.text, search.shape):
        search.found = catalogue.search(search.text, None if search.shape == ANY_SHAPE else search.shape)
        search.answered = search.text, search.shape
        if len(search.found) and search.text.strip():
            _choose(app, int(catalogue.ids[search.found[0]]))
    ids = catalogue.ids[search.found] if step or search.followed != palette.object_id else None
    if step and ids is not None and len(ids):
        place = np.flatnonzero(ids == palette.object_id).max(initial=-1)
        _choose(app, int(ids[np.clip(place + step, 0, len(ids) - 1)]))
    if entered and len(search.found) and palette.object_id is not None:
        app.state(Toolbox).choose_kind(app, Place)
    _list(app, catalogue, search.found)


def _list(app: App, catalogue: Catalogue, found: Array) -> None:
    palette, search = app.document.state(Palette), app.document.state(Search)
    imgui.begin_child("found", (0, -imgui.get_text_line_height_with_spacing()))
    if not len(found):
        widgets.note("Nothing matches. Most walls have no name: try a shape, such as wall or roof.")
    if search.followed != palette.object_id:
        search.followed = palette.object_id
        for place in np.flatnonzero(catalogue.ids[found] == palette.object_id).tolist():
            widgets.scroll_to_row(place)
    for place in widgets.visible_rows(len(found)):
        entry = found[place]
        object_id, name = int(catalogue.ids[entry]), catalogue.names[catalogue.name_numbers[entry]]
        shapes = int(catalogue.shapes[entry])
        first_shape = SHAPE_NAMES[max((shapes & -shapes).bit_length() - 1, 0)]
        colour = theme.TEXT if name else theme.DIM
        if widgets.row(object_id, name or first_shape, str(object_id), object_id == palette.object_id, colour):
            _choose(app, object_id)
            app.state(Toolbox).choose_kind(app, Place)
    imgui.end_child()
    imgui.text_colored(theme.FAINT, f"{len(found):,} of {len(catalogue.ids):,} objects")


def _choose(app: App, object_id: int) -> None:
    shape = app.document.state(Search).shape
    app.document.state(Palette).choose(osrs_world(app.document), object_id, None if shape == ANY_SHAPE else shape)


def _find(app: App) -> None:
    app.document.state(Palette).wants_search = app.panels["Objects"].open = app.panels["Objects"].wants_focus = True


def register(app: App) -> None:
    app.add_panel("Objects", draw, dock="left", kinds=["osrs"])
    app.add_action("Find an object", _find, keys="Ctrl+F", menu="Edit", group=3, kinds=["osrs"])
