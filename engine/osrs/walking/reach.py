"""The tiles that can be reached from one, as something to show."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, TILE
from tilewright.engine.osrs.heights import ground_heights
from tilewright.engine.osrs.walking.district import on_bridge, survey
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.running import Work
from tilewright.engine.world.flood import UNSEEN
from tilewright.engine.world.patches import Anchor, Patches

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

CORNERS = np.array([(1, 0), (1, 1), (0, 1), (0, 0)])  # cut along the same diagonal as a plain tile
LIFT = 0.06


def reach_patches(world: "OsrsWorld", at: Index, highest: int) -> Work[Patches]:
    """A patch for each region and stored plane, of the planes walked on up to `highest`."""
    district = yield from survey(world, cell := (at[2], at[0], at[1]))
    routes, patches = district.routes, {}
    if (start := routes.free_near(cell)) is None:
        raise TilewrightError("All the tiles around there are blocked. Point at open ground.")
    yield from district.flood(seen := routes.unseen(), np.array([routes.number_of(start)]))
    reached = (seen != UNSEEN).reshape(routes.box.shape)[: highest + 1]
    for key in world.chunk_keys_in(routes.box.grown((0, -1, -1))):
        region = Box.of_chunk(key, REGION_SHAPE)
        if len(cells := np.argwhere(reached[region.within(routes.box)])):
            heights = ground_heights(world.store.chunk, Box.of_shape((PLANES, 65, 65), region.low)) / TILE
            stored = np.minimum(cells[:, 0] + on_bridge(world, cells + region.low), PLANES - 1)
            for plane in np.unique(stored).tolist():
                x, y = (cells[stored == plane, None, 1:] + CORNERS).transpose(2, 0, 1)
                corners = np.stack([x, heights[plane, x, y] - heights[plane, 0, 0], -y], -1)
                patches[Anchor((region.low[1], region.low[2], LIFT), plane)] = corners
            yield
    return patches
