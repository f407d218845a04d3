"""Roads and rivers along a curve, on the surface of a block map."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arguments import checked_number
from tilewright.engine.blocks.grid import FILLS, TILES, WHITE
from tilewright.engine.blocks.tools import drawing
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.curves import checked_points, curve_through, distances, softened

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

WIDEST, DEEPEST = 32, 8
SEARCH = 16  # cells above and below the curve in which the surface is looked for
EVENNESS = 6  # cells; a bed irons out bumps shorter than this
NEVER = 1 << 20


def lay_path(
    world: "BlockWorld",
    points: ArrayLike,
    tile: int | str,
    width: float = 3,
    *,
    level: bool = False,
    depth: int | None = None,
    rotation: int = 0,
    tint: int = WHITE,
    within: Area | None = None,
) -> int:
    """Swaps the surface nearest to a curve through (x, y, z) points for a tile, and gives the number of columns.

    `level` cuts and fills for an even bed. A `depth` makes it a river: sunk by that many cells, and never rising.
    """
    number, half = world.pieces.checked(tile, 1), checked_number("A path's width", width, 1, WIDEST) / 2
    checked_number("A river's depth", depth or 0, 0, DEEPEST)
    if world.pieces.large([number]):
        raise TilewrightError(f'"{world.name_of(number)}" is larger than a cell. Choose another tile for a path.')
    line = curve_through(checked_points(points, 3)[:, [0, 2, 1]])
    box = Box.around(np.floor(line[:, [0, 2, 1]]).astype(int)).grown((int(half) + 1, SEARCH, int(half) + 1))
    if (box := box.overlap(world.bounds)).empty:
        return 0
    (west, bottom, north), (east, top, south) = box
    gaps, places = distances(line, np.arange(west, east) + 0.5, np.arange(north, south) + 0.5, half + 1)
    x, z = np.nonzero(gaps < max(half, 0.71))  # with less, cells on a slant would touch only by their corners
    if not len(x):
        return 0
    places, levels = np.rint(places[x, z]).astype(int), np.arange(bottom, top)
    solid = world.store.read(TILES, box._replace(high=(east, top + 1, south)), FILLS[TILES])[x, :, z] > 0
    exposed, near = solid[:, :-1] & ~solid[:, 1:], np.floor(line[places, 2]).clip(bottom, top - 1).astype(int)
    surface = np.where(exposed, np.abs(levels - near[:, None]), NEVER).argmin(1) + bottom
    bed = surface = np.where(exposed.any(1), surface, near)
    if level or depth is not None:
        counts = np.bincount(places, minlength=len(line))
        known = np.flatnonzero(counts)
        means = np.bincount(places, surface)[known] / counts[known]
        profile = np.rint(softened(np.interp(np.arange(len(line)), known, means), EVENNESS)).astype(int)
        if depth is not None:
            downstream = slice(None, None, 1 if profile[0] >= profile[-1] else -1)
            profile = np.minimum.accumulate(profile[downstream])[downstream] - depth
        bed = profile[places].clip(bottom, top - 1)
    bed, surface = bed[:, None], surface[:, None]
    laid, dug = (levels == bed) | ((levels > surface) & (levels < bed)), (levels > bed) & (levels <= surface)
    with world.store.all_or_nothing():
        for chosen, look in ((dug, (0, 0, WHITE)), (laid, (number, rotation, tint))):
            column, y = np.nonzero(chosen)
            cells = np.stack([x[column], y, z[column]], 1) + box.low
            cells = drawing.fitting(world, cells[within.holds_each(cells)] if within else cells, number)
            world.put_tiles(cells, *look)
    return len(np.unique(cells[:, ::2], axis=0))
