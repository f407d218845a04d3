"""The heights of a prefab: taking them, seating them on other ground, and easing that ground up to them."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import heights
from tilewright.engine.osrs.heights import ABSENT, LARGEST_STEP, STORED, UNIT
from tilewright.engine.osrs.masks import corners_of, eased_outward, widened
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import Store

Seating: TypeAlias = Literal["absolute", "ground", "blend"]
SEATINGS: tuple[Seating, ...] = get_args(Seating)
BLEND_TILES = 4


class HeightLimitError(TilewrightError):
    """`lift` is how much higher the paste must go to fit."""

    def __init__(self, message: str, lift: int) -> None:
        super().__init__(message)
        self.lift = lift


def corner_box(box: Box) -> Box:
    planes, east, north = box.high
    return Box(box.low, (planes, east + 1, north + 1))


def steps_in(store: Store, box: Box) -> Array:
    """Generated heights are worked out here, as they would be others anywhere else."""
    return (np.diff(heights.ground_heights(store.chunk, corner_box(box)), axis=0, prepend=0) // UNIT).astype(np.uint8)


def paste(store: Store, box: Box, steps: Array, tiles: Array, seating: Seating, lift: int) -> None:
    """Corners in regions that do not exist are passed over."""
    if seating not in SEATINGS:
        raise TilewrightError(f"heights cannot be {seating!r:.40}. Use {', '.join(map(repr, SEATINGS))}.")
    lift, margin = whole_number("lift", lift), BLEND_TILES * (seating == "blend")
    inner = corner_box(box)
    outer = inner.grown((0, margin, margin))
    stored = heights.stored_bytes(store.chunk, outer)
    old, there = heights.steps_of(stored, outer), stored[0] > ABSENT
    new, chosen = old.copy(), np.zeros(outer.shape, bool)
    chosen[inner.within(outer)] = corners_of(np.pad(tiles, ((0, 0), (0, 1), (0, 1))))
    new[inner.within(outer)] = steps.astype(np.int32) * UNIT
    new, ground = np.where(chosen, new, old), chosen[0] & there
    if ground.any():
        if seating != "absolute":
            rim = ground & widened(np.pad(~ground, 1, constant_values=True))[1:-1, 1:-1]
            lift += UNIT * round(float(np.median((old[0] - new[0])[rim])) / UNIT)
        _require_storable(int(new[0][ground].min()) + lift, int(new[0][ground].max()) + lift)
        new[0][ground] += lift
        eased = old[0] + eased_outward(new[0] - old[0], ground, margin)
        new[0] = heights.snap_step(eased.clip(0, LARGEST_STEP))
    values = heights.bytes_for(new, old, stored)
    if (new[0] != old[0]).any():
        values[0] = np.where(ground, np.maximum(new[0] // UNIT, 1), values[0])
    store.write(STORED, outer, values)


def _require_storable(lowest: int, highest: int) -> None:
    if lowest < 0:
        raise HeightLimitError(
            f"Its lowest ground would be at {lowest}, and none can be stored below 0. "
            f"Lift it by {-lowest}, raise the land first, or keep its own heights.",
            -lowest,
        )
    if (excess := highest - LARGEST_STEP) > 0:
        raise HeightLimitError(
            f"Its highest ground would be at {highest}, and none can be stored above {LARGEST_STEP}. "
            f"Sink it by {excess}, lower the land first, or keep its own heights.",
            -excess,
        )
