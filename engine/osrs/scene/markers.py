"""Finds the objects that are on the map but not in the picture."""

from collections.abc import Hashable

import numpy as np

from tilewright.engine.arrays import Array, mix, spans
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.scene.collision import STEPS, blocking, traits_of
from tilewright.engine.osrs.scene.placement import Placements
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.world.batch import MARKER
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import by_chunk

MAP_ICON, EMPTY_STATE, BLOCKER, OTHER = range(4)  # in the order of MARKER_COLOURS
TOWARD_EDGE = 0.42  # tiles from the middle, for what belongs to an edge or a corner


def find_markers(
    box: Box, section_shape: Index, placements: Placements, window: Window, definitions: Definitions
) -> dict[Hashable, Array]:
    """By section of the box."""
    drawn = np.array([*(mesh.part.surface.clusters.size > 0 for mesh in placements.meshes), False])  # -1 is no mesh
    seen = placements.kept & (drawn[placements.recipes["first"]] | drawn[placements.recipes["second"]])
    chosen = np.flatnonzero(~seen)
    cells = np.stack([placements.rows[axis][chosen].astype(np.intp) for axis in ("plane", "x", "y")], 1)
    own = box.holds_each(cells)
    chosen, cells = chosen[own], cells[own]
    if not len(chosen):
        return {}
    rows = placements.rows.take(chosen)
    post = (rows["shape"] == shapes.TRIANGLE_POST) | (rows["shape"] == shapes.SQUARE_POST)
    leans = STEPS[(2 * rows["rotation"].astype(np.intp) - ~post) % 8] * (rows["shape"] < shapes.DIAGONAL_WALL)[:, None]
    markers = np.zeros(len(rows), MARKER)
    markers["place"] = placements.positions[:, chosen].T / TILE + leans * TOWARD_EDGE
    markers["handle"], markers["plane"], markers["kind"] = rows["handle"], rows["plane"], _kinds(rows, definitions)
    markers["level"] = window.levels(box)[tuple((cells - box.low).T)]
    markers["shift"] = _shifts(np.column_stack([markers["place"], rows["plane"].astype(np.float32)]))
    return {key: markers[places] for key, places in by_chunk(cells, section_shape)}


def _kinds(rows: Array, definitions: Definitions) -> Array:
    found, inverse = definitions.placed_in(rows)
    icon, states = np.array([(max(d.map_icon, d.map_element) >= 0, bool(d.states)) for d in found])[inverse].T
    return np.select(
        [icon, states, blocking(rows, traits_of(rows, definitions))], [MAP_ICON, EMPTY_STATE, BLOCKER], OTHER
    )


def _shifts(places: Array) -> Array:
    """Those in one place stand side by side, so that each can be picked."""
    _, group, counts = np.unique(mix(*places.view(np.int32).T), return_inverse=True, return_counts=True)
    ranks = np.empty(len(places), np.intp)
    ranks[np.argsort(group, kind="stable")] = spans(np.zeros_like(counts), counts)
    return np.clip(2 * ranks + 1 - counts[group], -127, 127)
