"""The objects that were found, as thumbnails or as a list."""

from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.panels.objects.favourites import Favourites
from tilewright.editor.panels.objects.search import ANY_SHAPE, Search
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.cards import Cards, badge, picture
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.place import Place
from tilewright.engine.osrs.catalogue import ObjectCatalogue
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.shapes import SHAPE_NAMES

LEAST_WIDTH = 56


def grid(app: App, catalogue: ObjectCatalogue) -> None:
    document, search = app.document, app.document.state(Search)
    cards, definitions = Cards(len(search.found), LEAST_WIDTH, caption_lines=2), osrs_world(document).definitions
    for place in _to_follow(app, catalogue):
        cards.scroll_to(place)
    starred = app.state(Favourites).ids
    for place in cards:
        object_id, name, shape = _described(search, catalogue, place)
        clicked, near, far = cards.card(
            object_id, name or str(object_id), object_id == document.state(Palette).object_id
        )
        rows = partial(np.array, [(0, object_id, 0, 0, 0, shape, 0)], OBJECT)
        shown = definitions.shown_id(object_id)
        key = object_id, shown, shape, definitions.editions.get(object_id), definitions.editions.get(shown)
        picture(document.view.thumbnails.get(key, rows), near, far)
        if object_id in starred:
            badge(icons.ICON_FA_STAR, theme.WARNING, near)
        _respond(app, catalogue, place, clicked)


def listing(app: App, catalogue: ObjectCatalogue) -> None:
    search, in_hand = app.document.state(Search), app.document.state(Palette).object_id
    for place in _to_follow(app, catalogue):
        widgets.scroll_to_row(place)
    for place in widgets.visible_rows(len(search.found)):
        object_id, name, shape = _described(search, catalogue, place)
        detail = f"{icons.ICON_FA_STAR}  " * (object_id in app.state(Favourites).ids) + str(object_id)
        colour = theme.TEXT if name else theme.DIM
        _respond(
            app,
            catalogue,
            place,
            widgets.row(object_id, name or SHAPE_NAMES[shape], detail, object_id == in_hand, colour),
        )


def choose(app: App, catalogue: ObjectCatalogue, place: int) -> None:
    """Keeps the shape in hand if the search allows it."""
    search, palette = app.document.state(Search), app.document.state(Palette)
    object_id, _, shape = _described(search, catalogue, place)
    keeps = search.shape == ANY_SHAPE and search.shapes_of(catalogue, search.found[place]) >> palette.shape & 1
    palette.choose(osrs_world(app.document), object_id, None if keeps else shape)


def _described(search: Search, catalogue: ObjectCatalogue, place: int) -> tuple[int, str, int]:
    """Its id, its name, and the shape asked for or else its first."""
    entry = search.found[place]
    shapes = int(search.shapes_of(catalogue, entry))
    shape = max((shapes & -shapes).bit_length() - 1, 0) if search.shape == ANY_SHAPE else search.shape
    return int(catalogue.ids[entry]), catalogue.names[catalogue.name_numbers[entry]], shape


def _to_follow(app: App, catalogue: ObjectCatalogue) -> list[int]:
    """The place of the object in hand, once each time that it changes."""
    search, in_hand = app.document.state(Search), app.document.state(Palette).object_id
    followed, search.followed = search.followed, in_hand
    return [] if followed == in_hand else np.flatnonzero(catalogue.ids[search.found] == in_hand).tolist()


def _respond(app: App, catalogue: ObjectCatalogue, place: int, clicked: bool) -> None:
    """To the mouse over the last item."""
    if clicked:
        choose(app, catalogue, place)
        app.state(Toolbox).choose_kind(app, Place)
    if not imgui.is_item_hovered():
        return
    object_id, name, shape = _described(app.document.state(Search), catalogue, place)
    if imgui.is_item_clicked(imgui.MouseButton_.right):
        app.later(partial(app.state(Favourites).toggle, object_id))
    if imgui.begin_item_tooltip():
        imgui.text_unformatted(widgets.printable(name or "No name"))
        imgui.text_colored(theme.DIM, f"{object_id}  ·  {SHAPE_NAMES[shape]}")
        imgui.text_colored(theme.DIM, f"Right-click to {'un' * (object_id in app.state(Favourites).ids)}star it")
        imgui.end_tooltip()
