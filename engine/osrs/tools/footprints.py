"""The tiles that placed objects cover."""

import numpy as np

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.scene.collision import traits_of
from tilewright.engine.world.box import Box


def reaching(rows: Array, definitions: Definitions, box: Box, tiles: Array) -> Array:
    """Which of the objects in a box cover any of these tiles of it, on whatever plane."""
    traits = traits_of(rows, definitions)
    owner, east, north = grid_cells(traits["width"], traits["length"])
    x, y = rows["x"][owner] + east - box.low[1], rows["y"][owner] + north - box.low[2]
    inside = (x < tiles.shape[0]) & (y < tiles.shape[1])
    return np.isin(np.arange(len(rows)), owner[inside][tiles[x[inside], y[inside]]])
