"""The layers of floor ids, whose range depends on the era of each region's terrain file."""

from collections.abc import Callable, Mapping

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import REGION_SHAPE, region_id
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.layers import Layer, Space
from tilewright.engine.world.storage.store import Store


class FloorLayer(Layer):
    def __init__(
        self, name: str, store: Store, space: Space, highest: Mapping[bool, int], is_wide: Callable[[Index], bool]
    ) -> None:
        super().__init__(name, store, space, -1, highest[True])
        self._narrow_highest = highest[False]
        self._is_wide = is_wide

    def _write(self, box: Box, values: Array, assigned: Array) -> None:
        for key in box.chunk_keys(REGION_SHAPE):
            largest = values[box.overlap(Box.of_chunk(key, REGION_SHAPE)).within(box)].max()
            if largest > self._narrow_highest and not self._is_wide(key):
                raise TilewrightError(
                    f"{self.name}: {largest} is out of range for region {region_id(key)}, whose terrain is stored as "
                    f"before revision 209. Use -1 to {self._narrow_highest}."
                )
        super()._write(box, values, assigned)


class OverlayLayer(FloorLayer):
    """Taking an overlay away also takes its shape and rotation, which are stored with it."""

    def _write(self, box: Box, values: Array, assigned: Array) -> None:
        cleared = (values < 0) & (self._read(box) >= 0)
        super()._write(box, values, assigned)
        if cleared.any():
            for layer in ("overlay_shapes", "overlay_rotations"):
                self._store.write(layer, box, np.where(cleared, 0, self._store.read(layer, box, np.uint8(0))))
