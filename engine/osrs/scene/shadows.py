"""The shadows that objects lay on the ground."""

import numpy as np

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.osrs.scene.placement import Placements
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.osrs.shapes import DIAGONAL_SCENERY, SCENERY, SQUARE_POST, STRAIGHT_WALL, TRIANGLE_POST
from tilewright.engine.world.box import Box

WALL_SHADOW = 50
# A post's corner at each rotation. A straight wall runs to it from the corner of the rotation before.
CORNER_X, CORNER_Y = np.array([0, 1, 1, 0]), np.array([1, 1, 0, 0])


def shadow_map(window: Window, placements: Placements) -> Array:
    """A value for each corner of the window."""
    shadows = np.zeros(window.heights.size, np.int32)
    rows, casts = placements.rows, placements.recipes["shadow"]
    shape, plane, x, y, rotation = (rows[column] for column in ("shape", "plane", "x", "y", "rotation"))

    chosen = np.flatnonzero(((shape == SCENERY) | (shape == DIAGONAL_SCENERY)) & (casts > 0) & placements.kept)
    owner, east, north = grid_cells(placements.recipes["width"][chosen] + 1, placements.recipes["length"][chosen] + 1)
    chosen = chosen[owner]
    np.maximum.at(shadows, window.index(plane[chosen], x[chosen] + east, y[chosen] + north), casts[chosen])

    for shapes, turn in (((STRAIGHT_WALL, TRIANGLE_POST, SQUARE_POST), 0), ((STRAIGHT_WALL,), -1)):
        chosen = np.flatnonzero(np.isin(shape, shapes) & (casts > 0))
        corner = rotation[chosen] + turn
        shadows[window.index(plane[chosen], x[chosen] + CORNER_X[corner], y[chosen] + CORNER_Y[corner])] = WALL_SHADOW
    return shadows.reshape(window.heights.shape)


def softened(shadows: Array, window: Window, box: Box) -> Array:
    """What the shadow map takes from the light of each corner in a box."""
    near = shadows[box.grown((0, 1, 1)).within(window.box)]
    total = (near[:, 1:-1, 1:-1] >> 1) + (near[:, :-2, 1:-1] >> 2) + (near[:, 1:-1, :-2] >> 2)
    return (total + (near[:, 2:, 1:-1] >> 3) + (near[:, 1:-1, 2:] >> 3)).astype(np.uint8)
