"""Chooses, in the inspector, which state a multi-state object shows. That changes the picture and not the map."""

from typing import Any

import numpy as np

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.panels.inspector.panel import ObjectSections
from tilewright.editor.shell import widgets
from tilewright.engine.osrs.describing import state_names
from tilewright.engine.osrs.formats.varbits import Varbit
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.box import Box


def show_value(document: Document, variable: Varbit, value: int) -> None:
    """Sets a variable, and has the sections built again whose objects change with it. Far regions wait until near."""
    world, view = osrs_world(document), document.view
    definitions, keys = world.definitions, (view.stream.shown | view.stream.building.keys()) - view.stream.far
    rows = np.concatenate(
        [np.empty(0, world.object_type), *(world.rows_in(Box.of_chunk(key, world.store.shape)) for key in keys)]
    )
    before = {id_: definitions.shown_id(id_) for id_ in np.unique(rows["id"]).tolist()}
    variable.store(definitions.varps, value)
    changed = rows[np.isin(rows["id"], [id_ for id_, shown in before.items() if definitions.shown_id(id_) != shown])]
    for x, y in set(changed[["x", "y"]].tolist()):
        view.mark_stale(Box.of_cell((0, x, y)))


def _section(app: App, row: Any) -> None:
    if not isinstance(app.world, OsrsWorld):
        return
    definitions = app.world.definitions
    definition = definitions.objects[int(row["id"])]
    if not definition or not definition.states:
        return
    variable, shown = definitions.variable_of(definition), definitions.state_of(definition)
    names = {
        state: name for state, name in state_names(definition, definitions.objects).items() if state <= variable.largest
    }
    widgets.label("Shown state")
    if (state := widgets.choice("##state", shown, names)) != shown:
        show_value(app.document, variable, state)
    source = f"varbit {definition.varbit}" if definition.varbit >= 0 else f"varp {definition.varp}"
    widgets.note(f"Sets {source} for display only.")


def register(app: App) -> None:
    app.state(ObjectSections).draws.append(_section)
