"""Finds objects by name, id, shape or category."""

from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.naming import counted
from tilewright.editor.palette import Palette
from tilewright.editor.panels.objects import results
from tilewright.editor.panels.objects.favourites import Favourites
from tilewright.editor.panels.objects.search import ALL, ANY_SHAPE, FAVOURITES, GROUPS, NEARBY, RECENT, Search
from tilewright.editor.shell import theme, widgets
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.eyedropper import Eyedropper
from tilewright.editor.tools.place import Place
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.catalogue import ObjectCatalogue
from tilewright.engine.osrs.shapes import SHAPE_NAMES

NOTHING = "Nothing matches. Most walls have no name: try a category, such as Walls or Roofs."
EMPTY = {
    FAVOURITES: "No favourites yet. Right-click an object to star it.",
    RECENT: "The objects that you place are listed here.",
    NEARBY: "No objects stand near what the camera looks at.",
}


class Layout(Struct):
    as_list: bool = False


def draw(app: App) -> None:
    document = app.document
    palette, search = document.state(Palette), document.state(Search)
    try:
        catalogue = palette.catalogue(document)
    except TilewrightError as error:
        widgets.note(str(error), theme.ERROR)
        return
    step = _search_line(app, palette, search)
    _filter_line(app, search)
    if catalogue is None:
        widgets.note("Reading the objects...")
        app.wants_frames = True
        return

    fresh = search.answer(app, catalogue)
    if fresh and search.text.strip() and len(search.found):
        results.choose(app, catalogue, 0)
    if (step or search.entered) and len(search.found):
        place = np.flatnonzero(catalogue.ids[search.found] == palette.object_id).max(initial=-1)
        if step or place < 0:
            results.choose(app, catalogue, int(np.clip(place + step, 0, len(search.found) - 1)))
        if search.entered:
            app.state(Toolbox).choose_kind(app, Place)
    search.entered = False
    _results(app, catalogue, search, from_top=fresh)


def _search_line(app: App, palette: Palette, search: Search) -> int:
    """Gives the step that Up or Down asks for."""
    if palette.wants_search:
        palette.wants_search, search.group, search.shape = False, ALL, ANY_SHAPE
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-2 * (imgui.get_frame_height() + imgui.get_style().item_spacing.x))
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Name, id or shape"
    entered, search.text = imgui.input_text_with_hint("##search", hint, search.text, flags)
    search.entered |= entered
    step = imgui.is_item_active() * (
        imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
    )
    imgui.same_line()
    favourites = app.state(Favourites)
    imgui.begin_disabled(palette.object_id is None)
    pressed = widgets.icon_button(
        icons.ICON_FA_STAR, "Star the object in hand", lit=palette.object_id in favourites.ids
    )
    imgui.end_disabled()
    if pressed and palette.object_id is not None:
        app.later(partial(favourites.toggle, palette.object_id))
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_EYE_DROPPER, "Take an object from the world"):
        app.state(Toolbox).choose_kind(app, Eyedropper)
    return step


def _filter_line(app: App, search: Search) -> None:
    spacing, layout = imgui.get_style().item_spacing.x, app.state(Layout)
    room = imgui.get_content_region_avail().x - imgui.get_frame_height() - 2 * spacing
    imgui.set_next_item_width(room * 0.53)
    if (group := widgets.choice("##Category", search.group, GROUPS)) != search.group:
        search.group, search.shape = group, ANY_SHAPE
    imgui.same_line()
    imgui.set_next_item_width(room * 0.47)
    offered = search.shapes | (search.shape != ANY_SHAPE) << max(search.shape, 0)
    shapes = {shape: f"{shape}  {name}" for shape, name in enumerate(SHAPE_NAMES) if offered >> shape & 1}
    search.shape = widgets.choice("##shape", search.shape, {ANY_SHAPE: "Any shape"} | shapes)
    imgui.same_line()
    icon, tip = (
        (icons.ICON_FA_TABLE_CELLS, "Show thumbnails") if layout.as_list else (icons.ICON_FA_LIST, "Show a list")
    )
    if widgets.icon_button(icon, tip):
        layout.as_list, search.followed = not layout.as_list, None


def _results(app: App, catalogue: ObjectCatalogue, search: Search, *, from_top: bool) -> None:
    if from_top:
        imgui.set_next_window_scroll((0, 0))
    imgui.begin_child("found", (0, -imgui.get_text_line_height_with_spacing()))
    if len(search.found):
        (results.listing if app.state(Layout).as_list else results.grid)(app, catalogue)
    elif search.group == FAVOURITES and (problem := app.state(Favourites).problem):
        widgets.note(problem, theme.ERROR)
    elif search.text.strip() and (search.group, search.shape) != (ALL, ANY_SHAPE):
        widgets.note("Nothing here matches.")
        if imgui.button("Search all objects"):
            search.group, search.shape = ALL, ANY_SHAPE
    else:
        widgets.note(EMPTY.get(search.group, NOTHING))
    imgui.end_child()
    total, is_all = counted(len(catalogue.ids), "object"), len(search.found) == len(catalogue.ids)
    imgui.text_colored(theme.FAINT, total if is_all else f"{len(search.found):,} of {total}")


def _find(app: App) -> None:
    app.document.state(Palette).wants_search = True
    app.panels["Objects"].show()


def register(app: App) -> None:
    app.add_panel("Objects", draw, dock="left", kinds=["osrs"])
    app.add_action("Find an object", _find, keys="Ctrl+F", menu="Edit", group=4, kinds=["osrs"])
