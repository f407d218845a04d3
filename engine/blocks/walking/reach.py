"""The floors that can be reached from a cell, as something to show."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.blocks.walking.build import Build
from tilewright.engine.blocks.walking.floors import around, footing, survey
from tilewright.engine.blocks.walking.spans import ACROSS
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.running import Work
from tilewright.engine.world.flood import UNSEEN
from tilewright.engine.world.patches import Anchor, Patches

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

BAND = 4  # cells along x in a patch
LIFT = 0.04
CORNERS = np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)]) / 2 / ACROSS


def reach_patches(world: "BlockWorld", at: Index, highest: int) -> Work[Patches]:
    """Only floors that show while the levels above `highest` are cut away."""
    if (feet := footing(world, at, build := Build.of(world))) is None:
        raise TilewrightError("There is nowhere to stand there. Point at a floor with room above it.")
    floors = yield from survey(world, box := around(world, at), build)
    start = floors.real(floors.open_to(Box.around(np.floor(feet[None]).astype(int)), middles=True))
    yield from floors.flood(seen := floors.unseen(), start)
    patches = {}
    for west in range(box.low[0], box.high[0], BAND):
        first, end = floors.between(west, west + BAND)
        points = floors.points(np.flatnonzero(seen[first:end] != UNSEEN) + first)
        if len(points := points[points[:, 1] <= highest + 1]):
            points = points[np.lexsort(points.T[[2, 1, 0]])] - (west, 0, box.low[2])
            # Neighbours along z at one height make one strip.
            ends = np.flatnonzero(~np.isclose(np.diff(points, axis=0), (0, 0, 1 / ACROSS)).all(1))
            firsts, lasts = points[np.append(0, ends + 1)], points[np.append(ends, -1)]
            patches[Anchor((west, LIFT, box.low[2]), 0)] = np.stack([firsts, lasts, lasts, firsts], 1) + CORNERS
        yield
    return patches
