"""Roads and rivers along a curve."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arguments import checked_number
from tilewright.engine.arrays import Array, smoothstep
from tilewright.engine.osrs.grid import BLOCKED, UNDER_ROOF
from tilewright.engine.osrs.masks import corners_of, widened
from tilewright.engine.osrs.shapes import DIAGONAL_WALL
from tilewright.engine.osrs.tools import bridge
from tilewright.engine.osrs.tools.floors import checked_floor
from tilewright.engine.osrs.tools.footprints import reaching
from tilewright.engine.osrs.tools.paint_patch import Painted, Patch, box_around
from tilewright.engine.osrs.tools.shapes import BARE, FAR, SAMPLES, cuts
from tilewright.engine.world.area import Area
from tilewright.engine.world.tools.curves import (
    SPACING,
    checked_points,
    curve_through,
    distances,
    softened,
)

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

WIDEST, DEEPEST = 32, 512
BANK = 3  # tiles over which a bed joins the ground beside it, at the least
BANK_SLOPE = 64  # a river's banks widen by a tile for each such depth
WIDEST_BANK = 8
EVENNESS = 6  # tiles; a bed irons out bumps shorter than this
LANDING = 2  # tiles of a bridge that rest on each bank
BRIDGE_ARCH = 40
BLOCKING_COVER = 0.45  # of a tile
AT_BUILDING = "Stops at buildings"


def lay_road(
    world: "OsrsWorld",
    points: ArrayLike,
    overlay: int,
    width: float = 3,
    *,
    level: bool = True,
    bridges: bool = True,
    clear: bool = False,
    plane: int = 0,
    within: Area | None = None,
) -> Painted:
    """Along a curve through (x, y) points. With `bridges` it spans water, which is any overlay that is blocked."""
    course = _Course(world, points, overlay, width, plane, within)
    patch, flags, overlays = course.patch, course.patch.read("flags"), course.patch.read("overlays")
    water = (overlays >= 0) & (flags & BLOCKED > 0) & (bridges and plane == 0)
    banks = widened(water) & np.isin(overlays, overlays[water])  # with its shallow edges
    roofed = flags & UNDER_ROOF > 0
    roofed &= not course.along(roofed).all()  # a road that is drawn wholly indoors is meant to be there
    walled = widened(roofed)  # walls and eaves stand on the tiles around a house
    wet, paved = course.along(water), course.tiles & ~banks & ~roofed
    with world.store.all_or_nothing():
        patch.write_overlays(course.overlays, course.cuts, paved)
        patch.write("flags", flags & ~BLOCKED, paved & course.mostly_covered)
        done = patch.outcome(course.tiles & ~roofed) + Painted(0, (AT_BUILDING,) * bool((course.tiles & roofed).any()))
        if level and len(dry := np.flatnonzero(~course.along(widened(water)))):
            ground = course.along(patch.heights()[0])
            bed = softened(np.interp(np.arange(len(wet)), dry, ground[dry]), EVENNESS)
            done += course.level(bed, BANK, corners_of(banks | walled))
        landing, last = round(LANDING / SPACING), len(wet) - 1
        for first, end in _runs(wet, 2 * landing + 2):
            ends = course.line[[max(first - landing, 0), min(end + landing, last)]]
            if first > 0 and end <= last and np.ptp(ends, axis=0).max() >= bridge.SHORTEST:
                deck = min(round(width), bridge.WIDEST)
                built = bridge.build_bridge(
                    world, ends[0], ends[1], overlay, deck, BRIDGE_ARCH, straighten=False, within=within
                )
                done += Painted(0, built.notes)
        if clear:
            course.clear_objects(paved, walled)
    return done


def lay_river(
    world: "OsrsWorld",
    points: ArrayLike,
    overlay: int,
    width: float = 4,
    depth: int = 96,
    *,
    clear: bool = False,
    plane: int = 0,
    within: Area | None = None,
) -> Painted:
    """Blocked water, `depth` below the ground, where 128 is a tile. It falls from its higher end, and never rises."""
    checked_number("A river's depth", depth, 0, DEEPEST)
    course = _Course(world, points, overlay, width, plane, within)
    patch = course.patch
    water = patch.read("overlays") == overlay
    ground, wet = course.along(patch.heights()[0]), course.along(water)
    downstream = slice(None, None, 1 if ground[0] >= ground[-1] else -1)
    bed = np.minimum.accumulate((softened(ground, EVENNESS) - depth * ~wet)[downstream])
    if wet[downstream][-1]:  # it must not end up below the water that it runs into
        bed = np.maximum(bed, ground[downstream][-1])
    bed = np.minimum.accumulate(softened(bed, EVENNESS))[downstream]
    bank = min(BANK + float((ground - bed).max()) / BANK_SLOPE, WIDEST_BANK)
    with world.store.all_or_nothing():
        patch.write_overlays(course.overlays, course.cuts, course.tiles)
        patch.write("flags", patch.read("flags") | BLOCKED, course.tiles & course.mostly_covered)
        if clear:
            course.clear_objects(course.tiles)
        return patch.outcome(course.tiles) + course.level(bed, bank, corners_of(water))


class _Course:
    """The curve of a path, and the tiles that it would cover."""

    def __init__(
        self, world: "OsrsWorld", points: ArrayLike, overlay: int, width: float, plane: int, within: Area | None
    ) -> None:
        overlay = checked_floor(world, "overlays", overlay)
        self.half = half = checked_number("A path's width", width, 1, WIDEST) / 2
        self.line = curve_through(checked_points(points))
        self.patch = Patch(world, box_around(self.line, half + WIDEST_BANK + 2, plane), within)
        outline = distances(self.line, *self.patch.samples, half + FAR)[0] - half
        for extra in (0, 0.25):  # smoothing the edges can take all of a short, thin path away
            self.overlays, self.cuts = self.patch.fit(outline - extra, overlay)
            near = outline.reshape(len(self.cuts), SAMPLES, -1, SAMPLES).min((1, 3)) < FAR / 3
            self.tiles = near & (self.overlays == overlay) & (self.cuts != BARE)
            if self.tiles.any():
                break
        self.mostly_covered = cuts().cover.mean(1)[self.cuts] > BLOCKING_COVER

    def along(self, values: Array) -> Array:
        """A value of the tiles under each point of the curve. Across a missing region it is that of the last one."""
        tiles = tuple((np.floor(self.line).astype(int) - self.patch.box.low[1:]).T)
        present = self.patch.present[tiles]
        return values[tiles][np.maximum.accumulate(np.where(present, np.arange(len(present)), present.argmax()))]

    def level(self, bed: Array, bank: float, kept: Array) -> Painted:
        """Gives the path's corners the height of the nearest point of its curve, and eases that into the ground."""
        patch, flat = self.patch, self.half + 1
        gaps, places = distances(self.line, patch.xs, patch.ys, flat + bank)
        share = np.where(corners_of(self.tiles), 1, (1 - (gaps - flat) / bank).clip(0, 1))
        ground, lowest = patch.heights()
        wanted = np.interp(places, np.arange(len(bed)), bed)
        wanted = np.where(share < 1, np.maximum(wanted, lowest), wanted)
        return patch.write_heights(ground + (wanted - ground) * smoothstep(share), (share > 1e-3) & ~kept)

    def clear_objects(self, tiles: Array, walled: Array | None = None) -> None:
        """Walls, doors and their decorations stay on the `walled` tiles."""
        world, box = self.patch.world, self.patch.box
        rows = world.rows_in(box)
        if walled is not None:
            rows = rows[(rows["shape"] > DIAGONAL_WALL) | ~walled[rows["x"] - box.low[1], rows["y"] - box.low[2]]]
        world.remove_rows(rows["handle"][reaching(rows, world.definitions, box, tiles & self.patch.allowed)])


def _runs(wet: Array, least_gap: int) -> Array:
    """The first and end of each stretch of water. Those too near for a bridge each count as one."""
    edges = np.flatnonzero(np.diff(wet, prepend=False, append=False))
    short = 2 * np.flatnonzero(edges[2::2] - edges[1:-1:2] < least_gap)
    return np.delete(edges, np.concatenate([short + 1, short + 2])).reshape(-1, 2)
