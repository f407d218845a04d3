"""Finds objects, floors and tiles in the selection or the whole world, lists their uses, and replaces them."""

import math
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field
from msgspec.structs import replace

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.panels import field_widgets
from tilewright.editor.panels.find.results import Results, draw_results
from tilewright.editor.shell import widgets
from tilewright.editor.tools.progress import edit_in_steps
from tilewright.editor.tools.select import filter_form
from tilewright.editor.tools.select.choices import current
from tilewright.engine import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.fields import Field
from tilewright.engine.world.tools.find import Floor, Search
from tilewright.engine.world.tools.select_fields import Tiles
from tilewright.engine.world.tools.select_filter import EVERYTHING, Filter
from tilewright.engine.world.world import OBJECTS

TITLE = "Find"
ROOMY = 520  # points
SCOPES = "Selection", "Whole world"
SHORTEST, LONGEST = 0.012, 0.25  # seconds of searching in a frame


class Query(Struct):
    layer: str = OBJECTS
    only: Filter = EVERYTHING
    floors: dict[str, int] = field(default_factory=dict)  # what to find, by layer
    replacements: dict[str, int] = field(default_factory=dict)
    everywhere: bool = True
    folded: bool = False  # in a low panel the form gives way to the list


def draw(app: App) -> None:
    document, world = app.document, app.document.world
    query, results = document.state(Query), document.state(Results)
    if query.folded:
        query.folded = not imgui.button(f"{icons.ICON_FA_ANGLE_LEFT}  Change the search", (-1, 0))
    else:
        _form(document, query)
        _value(document, query.replacements, query.layer, "Replace by")
        _buttons(app, query, results)
    if (search := results.search) and results.running:
        results.running, app.wants_frames = False, True  # an error ends it
        if not world.store.editing:  # or it would find what is only being tried out
            _advance(search)
        results.running = not search.finished
    draw_results(app, results)


def _steps(search: Search) -> Iterator[float]:
    while not search.finished:
        search.step()
        yield search.done / len(search.keys)


def _advance(search: Search) -> None:
    """Takes half of the time, so that slow frames do not starve it."""
    deadline = time.perf_counter() + min(max(imgui.get_io().delta_time / 2, SHORTEST), LONGEST)
    for _ in _steps(search):
        if time.perf_counter() > deadline:
            return


def _form(document: Document, query: Query) -> None:
    world = document.world
    layers = {OBJECTS: "Objects", **{layer: f"{label}s" for layer, label in world.traits.floors.items()}}
    query.layer = list(layers)[widgets.segmented("what", list(layers.values()), list(layers).index(query.layer))]
    if query.layer == OBJECTS:
        query.only = filter_form.things(world, filter_form.category(world, query.only))
    else:
        _value(document, query.floors, query.layer, world.traits.floors[query.layer])
    widgets.label("Look in")
    query.everywhere = bool(widgets.choice("##scope", query.everywhere, dict(enumerate(SCOPES))))


def _value(document: Document, values: dict[str, int], layer: str, label: str) -> None:
    world = document.world
    if layer == OBJECTS:
        fields, name = world.describer.object_fields(np.zeros(1, world.object_type)[0]), "id"
    else:
        fields, name = world.describer.tile_fields((0, 0, 0)), layer
    model: Field = next(each for each in fields if each.name == name)
    value = values.setdefault(layer, world.traits.bare + 1)
    if (new := field_widgets.one(label, replace(model, label=label), value)) is not None:
        values[layer] = new
    if layer == OBJECTS and not model.choices and (title := world.name_of(values[layer])) != "null":
        widgets.fact("", title)


def _buttons(app: App, query: Query, results: Results) -> None:
    document = app.document
    if widgets.button("Find all", lit=True):
        search, (x, y, z), shape = _search(document, query, None), document.camera.eye, document.world.store.shape
        eye = np.divide((0, x, -z) if document.world.scenery.ground else (x, y, z), shape) - 0.5
        search.keys.sort(key=partial(math.dist, eye.tolist()))  # the nearest uses come first
        results.begin(search, replaced=False)
        query.folded = imgui.get_window_height() < ROOMY
    imgui.same_line(spacing=3)
    if imgui.button("Replace all"):
        search = _search(document, query, query.replacements[query.layer])
        results.search, query.folded = None, imgui.get_window_height() < ROOMY
        edit_in_steps(app, f"Replace {query.layer}", _steps(search), partial(results.begin, search, replaced=True))
    imgui.same_line(spacing=3)
    imgui.begin_disabled(not document.selection)
    if imgui.button("As selected"):
        _follow_selection(document, query)
    imgui.set_item_tooltip("Look for what is selected")
    imgui.end_disabled()


def _search(document: Document, query: Query, by: int | None) -> Search:
    world, selection = document.world, document.selection
    wanted = query.only if query.layer == OBJECTS else Floor(query.layer, query.floors[query.layer])
    if query.everywhere:
        if isinstance(wanted, Filter) and not (wanted.names_things or wanted.categories):
            raise TilewrightError("Say what to look for, such as a name or an id.")
        return Search(world, wanted, by=by)
    if isinstance(wanted, Floor) and (area := current(document).area):
        return Search(world, wanted, area, by=by)
    if isinstance(wanted, Filter) and len(rows := document.selected_rows()):
        return Search(world, wanted, Box.around(world.cells_of(rows)), among=selection.handles, by=by)
    missing = "objects" if query.layer == OBJECTS else "tiles"
    raise TilewrightError(f"No {missing} are selected. Select some, or look in the whole world.")


def _follow_selection(document: Document, query: Query) -> None:
    world, area, rows = document.world, current(document).area, document.selected_rows()
    if len(rows) and (query.layer == OBJECTS or not area):
        query.layer, query.only = OBJECTS, Filter(ids=tuple(np.unique(rows["id"]).tolist()))
    elif area and (tiles := Tiles(world, area, document.plane)).count:
        values = {layer: int(world.layers[layer][tiles.first]) for layer in world.traits.floors}
        query.floors |= values
        if values.get(query.layer, world.traits.bare) == world.traits.bare:
            query.layer = next((layer for layer, value in values.items() if value != world.traits.bare), query.layer)


def register(app: App) -> None:
    app.add_panel(TITLE, draw, open=False)
    app.add_action("Find and replace", lambda app: app.panels[TITLE].show(), keys="Ctrl+Shift+F", menu="Edit", group=4)
