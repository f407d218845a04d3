"""Any entity's components, as they are now. It changes nothing."""

import reprlib
from collections.abc import Callable
from functools import partial

import esper
import numpy as np
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.engine import Placement, Tile
from tilewright.engine.world.world import World

TITLE = "Entities"
SELECTED = "The selection"
ROWS, MOST_FIELDS = 5, 40
SHORT = reprlib.Repr()
SHORT.maxother = SHORT.maxstring = 80


class Browsing(Struct):
    kind: type | None = None  # of component; None follows the selection
    entity: int = 0
    kinds: list[type] = field(default_factory=list)


def draw(app: App) -> None:
    browsing, world = app.document.state(Browsing), app.document.world
    _choose_kind(app, browsing)
    entity = _from_list(world, browsing, browsing.kind) if browsing.kind else _selected(app)
    if entity is None:
        widgets.note("No entity has this component now." if browsing.kind else "Select an object or a tile.")
        return
    imgui.spacing()
    widgets.heading(f"Entity {int(entity)}", "")
    part: object
    for part in esper.components_for_entity(entity):
        imgui.push_style_color(imgui.Col_.header, theme.CONTROL)
        shown = imgui.collapsing_header(widgets.literal(type(part).__name__), imgui.TreeNodeFlags_.default_open)
        imgui.pop_style_color()
        if shown:
            for name, value in list(_fields(world, part).items())[:MOST_FIELDS]:
                _field(name, _text(value))


def _choose_kind(app: App, browsing: Browsing) -> None:
    widgets.label("Show")
    if not imgui.begin_combo("##Show", browsing.kind.__name__ if browsing.kind else SELECTED):
        return
    if imgui.is_window_appearing():  # it looks at every entity
        used = {type(part) for entity in esper.get_entities() for part in _parts(entity)}
        browsing.kinds = sorted(used | set(app.components), key=lambda kind: kind.__name__)
    for number, kind in enumerate([None, *browsing.kinds]):
        if imgui.selectable(f"{kind.__name__ if kind else SELECTED}##{number}", kind is browsing.kind)[0]:
            browsing.kind = kind
    imgui.end_combo()


def _selected(app: App) -> int | None:
    entities, tile, rows = app.document.world.entities, app.document.selection.tile, app.document.selected_rows()
    if tile is not None:
        return entities.of_tile(tile)
    return entities.of_object(int(rows["handle"][0])) if len(rows) else None


def _from_list(world: World, browsing: Browsing, kind: type) -> int | None:
    found: list[tuple[int, object]] = esper.get_component(kind)
    if not found:
        return None
    if not (esper.entity_exists(browsing.entity) and esper.has_component(browsing.entity, kind)):
        browsing.entity = found[0][0]
    imgui.begin_child("entities", (0, min(len(found), ROWS) * widgets.row_height()))
    for place in widgets.visible_rows(len(found)):
        entity = found[place][0]
        if widgets.row(entity, _title(world, entity), str(entity), entity == browsing.entity):
            browsing.entity = entity
    imgui.end_child()
    return browsing.entity


def _parts(entity: int) -> tuple[object, ...]:
    return esper.components_for_entity(entity)


def _title(world: World, entity: int) -> str:
    if (placement := esper.try_component(entity, Placement)) is not None:
        return placement.name
    if (tile := esper.try_component(entity, Tile)) is not None:
        return world.describer.tile_title(tile.index)
    return ", ".join(type(part).__name__ for part in _parts(entity))


def _fields(world: World, part: object) -> dict[str, object]:
    if isinstance(part, Tile):
        return {"index": part.index} | {name: _read(part.__getitem__, name) for name in world.layers}
    if isinstance(part, int | float | str | list | dict | set):
        return {"value": part}
    columns = [name for name in world.object_type.names or () if name != "handle"] * isinstance(part, Placement)
    names = dict.fromkeys([*columns, *getattr(part, "__dict__", ()), *dir(part)])
    values = {name: _read(partial(getattr, part), name) for name in names if not name.startswith("_")}
    return {name: value for name, value in values.items() if not callable(value)}


def _read(get: Callable[[str], object], name: str) -> object:
    """A property that raises is worth seeing, and no reason to switch its plugin off."""
    try:
        return get(name)
    except Exception as error:
        return error


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    if isinstance(value, np.ndarray) and value.size > 6:
        return f"{' x '.join(map(str, value.shape))} of {value.dtype.name}"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list) and 0 < len(value) <= 6 and all(np.isscalar(each) for each in value):
        return ", ".join(map(_text, value))
    return value[: SHORT.maxstring] if isinstance(value, str) else SHORT.repr(value)


def _field(name: str, text: str) -> None:
    imgui.text_colored(theme.DIM, name)
    imgui.same_line(max(imgui.get_window_width() * 0.46, imgui.calc_text_size(name).x + theme.GAP + 4))
    widgets.note(text, theme.TEXT)


def register(app: App) -> None:
    app.add_panel(TITLE, draw, open=False)
