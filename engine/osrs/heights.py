"""Heights are held as stored, a byte for each plane's step. This turns them into absolute heights and back."""

from functools import lru_cache

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.noise import generated_heights
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, REGION_TILES, all_planes
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.layers import Layer, Space
from tilewright.engine.world.storage.chunks import ChunkSource, gather, gather_layer
from tilewright.engine.world.storage.store import Store

STORED = "height_bytes"
UNIT = 8
STOREY = 240
LARGEST_STEP = 255 * UNIT
ABSENT = np.int16(-2)
RIM = 2  # corners carried past the edge of the world: one for the last tiles, one for their light


@lru_cache(maxsize=512)
def _default_steps(key: Index) -> Array:
    steps = np.full(REGION_SHAPE, STOREY // UNIT, np.uint8)
    steps[0] = generated_heights(key[1] * REGION_TILES, key[2] * REGION_TILES, REGION_TILES, REGION_TILES)
    return steps


def stored_bytes(chunk_of: ChunkSource, box: Box) -> Array:
    return gather_layer(STORED, box, REGION_SHAPE, chunk_of, ABSENT)


def steps_of(stored: Array, box: Box) -> Array:
    """How far each corner lies above the plane below. `box` must hold all planes."""
    explicit = np.where(stored > 1, stored, 0)
    steps = np.where(stored == DEFAULT_HEIGHT, gather(box, REGION_SHAPE, _default_steps, np.int16(0)), explicit)
    return steps.astype(np.int32) * UNIT


def _stacked(steps: Array) -> Array:
    for plane in range(1, PLANES):
        steps[plane] += steps[plane - 1]
    return steps


def ground_heights(chunk_of: ChunkSource, box: Box) -> Array:
    """Absolute heights of all planes. The edge of the world is carried outward, so that it does not plunge to 0."""
    stored = stored_bytes(chunk_of, box)
    if stored[0].min() > ABSENT:
        return _stacked(steps_of(stored, box))
    wider = box.grown((0, RIM, RIM))
    stored = stored_bytes(chunk_of, wider)
    heights, known = _stacked(steps_of(stored, wider)), stored[0] > ABSENT
    ahead, behind, whole = slice(1, None), slice(None, -1), slice(None)
    for _ in range(RIM):
        for to, source in [((ahead, whole), (behind, whole)), ((whole, ahead), (whole, behind))]:
            for into, out_of in [(to, source), (source, to)]:
                fill = known[out_of] & ~known[into]
                heights[:, *into][:, fill] = heights[:, *out_of][:, fill]
                known[into] |= fill
    return heights[box.within(wider)]


def snap_step(steps: Array) -> Array:
    """The nearest step that can be stored. There is none between 0 and 16, since byte 1 reads as 0."""
    units = np.floor(steps / UNIT + 0.5)
    return (np.where(units == 1, np.where(steps < UNIT, 0, 2), units) * UNIT).astype(np.int32)


def bytes_for(steps: Array, old_steps: Array, old_bytes: Array) -> Array:
    """A corner whose step stays the same keeps its byte, and so stays generated."""
    return np.where(steps == old_steps, old_bytes, np.maximum(steps // UNIT, 1))


class HeightLayer(Layer):
    """Absolute heights, up being positive. Planes that are not assigned ride on the ones below."""

    def __init__(self, store: Store, space: Space) -> None:
        super().__init__("heights", store, space, 0, PLANES * LARGEST_STEP)

    def _read(self, box: Box) -> Array:
        column = all_planes(box)
        return _stacked(steps_of(stored_bytes(self._store.chunk, column), column))[box.low[0] : box.high[0]]

    def _whole(self, numbers: Array) -> Array:
        return np.floor(numbers)  # rounding here and again in `snap_step` could miss the nearest step

    def _write(self, box: Box, values: Array, assigned: Array) -> None:
        """Writes the assigned corners. Those of absent regions are passed over."""
        column = all_planes(box)
        stored = stored_bytes(self._store.chunk, column)
        steps = steps_of(stored, column)
        slack = np.zeros(steps.shape[1:], np.int32)  # how far snapping has moved the planes below
        for plane, wanted, chosen in zip(range(box.low[0], box.high[0]), values, assigned, strict=True):
            step = np.where(chosen, wanted - steps[:plane].sum(0), steps[plane])
            _check(step, slack, wanted, plane, box)
            snapped = snap_step(step.clip(0, LARGEST_STEP))
            slack = np.where(chosen, snapped - step, slack)
            stored[plane] = bytes_for(snapped, steps[plane], stored[plane])
            steps[plane] = snapped
        self._store.write(STORED, box, stored[box.low[0] : box.high[0]])


def _check(step: Array, slack: Array, wanted: Array, plane: int, box: Box) -> None:
    outside = (step + slack.clip(min=0) < 0) | (step + slack.clip(max=0) > LARGEST_STEP)
    if outside.any():
        x, y = np.argwhere(outside)[0]
        below = wanted[x, y] - step[x, y]
        raise TilewrightError(
            f"heights: {wanted[x, y]} cannot be stored at [{plane}, {box.low[1] + x}, {box.low[2] + y}]. "
            f"Use {below} to {below + LARGEST_STEP} there."
        )
