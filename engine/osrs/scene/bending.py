"""Objects that follow the ground. The GPU bends what is drawn; shared lighting needs the same bend here."""

import numpy as np

from tilewright.engine.arrays import Array, divide, grid_cells
from tilewright.engine.osrs.scene.placement import Models, Placements
from tilewright.engine.osrs.scene.window import Window

WHOLE = 1e9  # the bend of a model that follows the ground all the way up


def bends(placements: Placements, models: Models, window: Window) -> tuple[Array, Array]:
    """For each model, the height in model units up to which it bends, and whether the ground under it is uneven."""
    meshes = placements.meshes
    table = np.array([(mesh.look.follow_ground, mesh.radius, *mesh.bounds) for mesh in meshes], int).reshape(-1, 8)
    (follow, radius), bounds = np.split(table[models.mesh].T, [2])
    reach = np.where(follow < 0, 0, np.where(follow == 0, WHOLE, np.maximum(-bounds[1], 1) * follow / 256))

    chosen = np.flatnonzero(follow >= 0)
    placement, radius, bounds = models.placement[chosen], radius[chosen], bounds[:, chosen]
    boxed = placements.recipes["shares"][placement] > 0
    centres, height, plane = (
        placements.centres[:, placement],
        placements.heights[placement],
        placements.rows["plane"][placement],
    )
    west, south = (centres + np.where(boxed, bounds[[0, 2]], -radius)) >> 7
    east, north = (centres + np.where(boxed, bounds[[3, 5]], radius) + 127) >> 7
    level_corners = np.all([window.corner(plane, x, y) == height for x in (west, east) for y in (south, north)], 0)

    level = np.flatnonzero(level_corners)
    side = window.heights.shape[1]
    owner, x, y = grid_cells(np.minimum(east - west + 1, side)[level], np.minimum(north - south + 1, side)[level])
    owner = level[owner]
    bumps = window.corner(plane[owner], west[owner] + x, south[owner] + y) != height[owner]
    # The client leaves a model rigid when those four corners are level, whatever lies between. On ground that is
    # level throughout it makes no difference, and there the model stays flexible so that it follows a brush.
    reach[chosen[owner[bumps]]] = 0
    uneven = np.zeros(len(reach), bool)
    uneven[chosen] = ~level_corners
    return reach, uneven


def drops(vertices: Array, placement: Array, reach: Array, placements: Placements, window: Window) -> Array:
    """What following the ground adds to the y of vertices, each given with its placement and its bend."""
    x, z = placements.centres[:, placement]
    ground = window.surface(placements.rows["plane"][placement], x + vertices[0], z + vertices[2])
    gaps = placements.heights[placement] - ground
    if len(partial := np.flatnonzero(reach < WHOLE)):
        gaps[partial] = divide(gaps[partial] * np.maximum(reach[partial] + vertices[1, partial], 0), reach[partial])
    return gaps
