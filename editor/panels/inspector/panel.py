"""Shows and edits what is selected, through its entity's components."""

from collections.abc import Callable
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.panels import field_widgets
from tilewright.editor.panels.inspector import components, many
from tilewright.editor.shell import widgets
from tilewright.engine import Placement, Tile
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index


class ObjectSections:
    """What other features add below the fields of one selected object. Each is given its row."""

    def __init__(self) -> None:
        self.draws: list[Callable[[App, Any], object]] = []


def draw(app: App) -> None:
    document = app.document
    rows = document.selected_rows()
    if document.selection.tile is not None:
        _tile(app, document.selection.tile)
    elif document.selection.area or len(rows) > 1:
        many.draw(app)
    elif len(rows):
        _object(app, rows)
    else:
        widgets.note(spelled(app, "Nothing is selected. Press {Select}, then click an object or a tile."))
    if len(rows) and imgui.button(f"{icons.ICON_FA_TRASH_CAN}  Delete"):
        app.actions["Delete"].run(app)


def _tile(app: App, index: Index) -> None:
    world = app.document.world
    entity = world.entities.of_tile(index)
    tile = entity.get(Tile)
    assert tile is not None
    widgets.heading(world.describer.tile_title(index), world.describer.tile_details(index))
    for field in world.describer.tile_fields(index):
        if (value := field_widgets.one(f"{index}", field, tile[field.name])) is not None:
            with world.edit(f"Set {field.label.lower()}"):
                tile[field.name] = value
    components.draw(app, entity)


def _object(app: App, rows: Array) -> None:
    world = app.document.world
    entity = world.entities.of_object(int(rows["handle"][0]))
    placement = entity.get(Placement)
    assert placement is not None
    widgets.heading(world.describer.object_title(rows[0]), "")
    for field in world.describer.object_fields(rows[0]):
        if (value := field_widgets.one(f"{placement.handle}", field, rows[0][field.name].item())) is not None:
            with world.edit(f"Change {app.document.title_of(rows)}"):
                setattr(placement, field.name, value)
    for draw_section in app.state(ObjectSections).draws:
        draw_section(app, rows[0])
    components.draw(app, entity)
    imgui.spacing()
    for label, text in world.describer.object_facts(rows[0]).items():
        widgets.fact(label, text)
    imgui.spacing()


def register(app: App) -> None:
    app.add_panel("Inspector", draw, dock="right")
