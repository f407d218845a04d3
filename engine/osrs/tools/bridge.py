"""Bridges, stored as the game's own are: a deck on plane 1 that meets the ground at both ends, and is flagged."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arguments import checked_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import BLOCKED, BRIDGE
from tilewright.engine.osrs.heights import STOREY, UNIT
from tilewright.engine.osrs.masks import corners_of, widened
from tilewright.engine.osrs.tools.floors import checked_floor
from tilewright.engine.osrs.tools.paint import on_grid
from tilewright.engine.osrs.tools.paint_patch import Painted, Patch, box_around
from tilewright.engine.osrs.tools.shapes import BARE, SAMPLES, fit_cuts
from tilewright.engine.world.area import Area
from tilewright.engine.world.tools.curves import checked_points, require_short

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

WIDEST, HIGHEST_ARCH, SHORTEST = 16, 512, 2
STRAIGHT = math.tan(math.radians(15))  # a bridge this near to an axis is straightened to lie along it
CLEARANCE = 2 * UNIT  # the least step that can be stored


def build_bridge(
    world: "OsrsWorld",
    start: ArrayLike,
    end: ArrayLike,
    overlay: int,
    width: int = 3,
    arch: int = 64,
    *,
    straighten: bool = True,
    within: Area | None = None,
) -> Painted:
    """From one bank to the other, each (x, y). The middle rises by `arch`, where 128 is a tile."""
    overlay = checked_floor(world, "overlays", overlay)
    checked_number("A bridge's arch", arch, 0, HIGHEST_ARCH)
    patch, line, outline = _site(world, start, end, width, straighten, within)
    nothing = np.full(patch.present.shape, BARE)
    deck = fit_cuts(outline, nothing, nothing > 0) > BARE
    ground = patch.heights()[1]
    banks = ground[tuple((np.rint(line).astype(int) - patch.box.low[1:]).T)]
    share = (_seen_from(line, patch.xs, patch.ys).real / math.dist(*line)).clip(0, 1)
    curve = banks[0] + (banks[1] - banks[0]) * share + 4 * arch * share * (1 - share)
    heights = np.where((share > 1e-6) & (share < 1 - 1e-6), np.maximum(curve, ground + CLEARANCE), ground)
    with world.store.all_or_nothing():
        patch.write_overlays(*patch.fit(outline, overlay), deck)
        patch.write("flags", patch.read("flags") & ~BLOCKED | BRIDGE, deck)
        return patch.outcome(deck) + patch.write_heights(heights, corners_of(deck) | _free_around(patch, deck))


def remove_bridge(
    world: "OsrsWorld", start: ArrayLike, end: ArrayLike, width: int = 3, *, within: Area | None = None
) -> Painted:
    """Takes away the bridge tiles that `build_bridge` would cover, and puts plane 1 back a storey above the ground."""
    patch, _, outline = _site(world, start, end, width, True, within)
    flags = patch.read("flags")
    touched = outline.reshape(len(flags), SAMPLES, -1, SAMPLES).min((1, 3)) < 0.1
    deck = touched & (flags & BRIDGE > 0)
    with world.store.all_or_nothing():
        patch.write_overlays(-1, BARE, deck)
        patch.write("flags", flags & ~BRIDGE, deck)
        return patch.outcome(deck) + patch.write_heights(patch.heights()[1] + STOREY, _free_around(patch, deck))


def _free_around(patch: Patch, deck: Array) -> Array:
    """The corners that a deck's light depends on, except those that a floor stands on."""
    return widened(corners_of(deck)) & ~corners_of((patch.read("overlays") >= 0) | (patch.read("underlays") >= 0))


def _site(
    world: "OsrsWorld", start: ArrayLike, end: ArrayLike, width: int, straighten: bool, within: Area | None
) -> tuple[Patch, Array, Array]:
    """Plane 1 around a deck, the line down its middle, and distances to its outline."""
    half = round(checked_number("A bridge's width", width, 1, WIDEST)) / 2
    require_short(line := np.array([checked_points(start)[0], checked_points(end)[0]]))
    spans = np.ptp(line, axis=0)
    if spans.max() < SHORTEST:
        raise TilewrightError(f"A bridge is at least {SHORTEST} tiles long. Drag from one bank to the other.")
    if straight := spans.min() <= max(STRAIGHT * spans.max() * straighten, 0.5):
        line[:, spans.argmin()] = on_grid(line[:, spans.argmin()].mean(), 2 * half)
        line[:, spans.argmax()] = np.rint(line[:, spans.argmax()])
    patch = Patch(world, box_around(line, half + 4, 1), within)
    places, middle = _seen_from(line, *patch.samples), math.dist(*line) / 2
    outline = np.maximum(np.abs(places.real - middle) - middle, np.abs(places.imag) - half)
    if straight:
        outline = np.sign(outline)  # whole tiles, with square corners
    return patch, line, outline.astype(np.float32)


def _seen_from(line: Array, xs: Array, ys: Array) -> Array:
    """Points by [x, y] as complex numbers: along a line from its start, and across it."""
    start, end = line[:, 0] + 1j * line[:, 1]
    return (xs[:, None] + 1j * ys - start) * abs(end - start) / (end - start)
