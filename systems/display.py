"""Brings spawned entities and looks onto the GPU. While they do not change, it does nothing."""

import esper
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.look_table import SPAWNED, TILE, cells_of
from tilewright.engine.ecs.looks import Spawned
from tilewright.engine.world.batch import TICKS_PER_SECOND
from tilewright.engine.world.height_map import HIGHEST
from tilewright.systems.view import View, ViewSystem

WIDEST = 16  # tiles: about the radius of the largest object


class _Picks:
    """Names what the hash table was made from, among a view's `seen`."""


class _Members:
    """The same for the sections."""


class DisplaySystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        world, scene = view.world, view.scene
        table = world.display.table
        if scene.ambience != world.display.ambience:
            scene.ambience = world.display.ambience
            scene.version += 1
        scene.version += scene.looks.advance(dt * TICKS_PER_SECOND)
        if not table.version:
            return
        _follow_deletions(view)
        if self.changed(view, (table.version, world.bounds, view.stream.block)):
            _cast(view)
            if view.seen.get(_Picks) != (inputs := (table.roll, world.bounds)):
                view.seen[_Picks] = inputs
                scene.looks.write_picks(_picks(view, table.keys[table.of_map]), table.rows[table.of_map])
            (_, west, south), (_, east, north) = view.stream.block or world.bounds
            scene.looks.write_columns(table.columns, table.used, (west, south, east, north))
            scene.looks.in_use = len(table.keys) > 0
            _make_room(view)
            scene.version += 1


def _follow_deletions(view: View) -> None:
    """`esper.delete_entity` despawns too."""
    table, living = view.world.display.table, esper._components.get(Spawned, set())
    if len(living) < len(keys := table.keys[table.of_map.stop :]):
        table.remove(keys[~np.isin(keys - SPAWNED, list(living))])


def _cast(view: View) -> None:
    """A section for each model and animation."""
    display, scene = view.world.display, view.scene
    if _Members not in view.seen:
        view.seen[_Members] = True
        display.table.recast |= display.figures.keys()
    if not display.table.recast:
        return
    while display.table.recast:
        figure = display.table.recast.pop()
        rows = np.flatnonzero(display.table.columns["figure"][: display.table.used] == figure)
        if len(rows) and (template := display.figures[figure].template):
            scene.add_loose(_section(figure), template.batch(rows))
        else:
            scene.remove([_section(figure)])
    scene.looks.animated = len(scene.animated_in(map(_section, display.figures))) > 0


def _section(figure: int) -> str:
    return f"figure {figure}"


def _picks(view: View, keys: Array) -> Array:
    picks = keys.copy()
    if (tiles := keys >= TILE).any():
        picks[tiles] = view.world.scenery.figures.picks(cells_of(keys[tiles]))
    return picks


def _make_room(view: View) -> None:
    """Keeps what has moved from being culled where it was."""
    display, scene, scenery = view.world.display, view.scene, view.world.scenery
    table, columns = display.table, display.table.columns
    rows, scene.table.slack = table.rows[table.of_map], 0
    if len(rows):
        growth = max(columns["scale"].take(rows).max() - 1, 0) + columns["rotation"].take(rows).any()
        scene.table.slack = float(np.abs(columns["position"].take(rows, 0)).max() + growth * WIDEST)
    shown = {
        section.slot: figure.template.radius
        for number, figure in display.figures.items()
        if figure.template and (section := scene.sections.get(_section(number)))
    }
    if shown:
        rows = table.rows[table.of_map.stop :]
        axes = np.ascontiguousarray(columns["position"].take(rows, 0).T)
        ends = np.array([axes.min(1), axes.max(1)]) @ scenery.figures.axes
        radius = max(shown.values()) * columns["scale"].take(rows).max()
        ground = (0, HIGHEST if scenery.ground else 0, 0)
        scene.table.place(list(shown), ends.min(0) - radius, ends.max(0) + radius + ground)
