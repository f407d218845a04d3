"""The markers of an area, which go with it when it is moved, turned, mirrored or pasted."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np

from tilewright.engine.names import unused_name
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.collection import MARKERS, PLACE_IN_AT, require_inside
from tilewright.engine.world.markers.marker import Marker
from tilewright.engine.world.prefab_world import PrefabWorld

NOWHERE = Box.of_shape((0, 0, 0))


@dataclass(frozen=True)
class Carried:
    markers: tuple[Marker, ...] = ()
    box: Box = NOWHERE  # of the area's prefab, where it was taken from

    @classmethod
    def on(cls, world: PrefabWorld[Any], area: Area) -> "Carried":
        """Those whose floor lies wholly in the area. Among cells, that may be the level that they stand on."""
        depths = (0,) if world.scenery.ground else (0, 1)
        down = -np.eye(3, dtype=int)[world.traits.up]

        def is_on(marker: Marker) -> bool:
            cells = world.markers.cells_of(marker)
            floor = Box.of_shape(tuple(np.where(down, 1, cells.shape).tolist()), cells.low)
            floors = (floor.moved(tuple((down * depth).tolist())) for depth in depths)
            return any(area.box.overlap(each) == each and area.mask_in(each).all() for each in floors)

        west, east = (corner[world.cell_columns.index("x")] for corner in area.box)
        markers = (marker for marker in world.markers if west <= marker.at[0] < east)  # a quick sieve for thousands
        return cls(tuple(filter(is_on, markers)), world.area_of(area).box)

    def remove(self, world: PrefabWorld[Any]) -> None:
        if names := {marker.name for marker in self.markers}:
            world.store.set_value(MARKERS, tuple(marker for marker in world.markers if marker.name not in names))

    def put(self, world: PrefabWorld[Any], low: Index, turns: int = 0, mirror: bool = False) -> None:
        """As `paste` puts their prefab. One whose name is in use gets a number."""
        if not self.markers:
            return
        by_name = {marker.name: marker for marker in world.markers}
        for marker in self.markers:
            at, size = self._turned(world, world.markers.cells_of(marker), low, turns, mirror)
            rotation = ((-marker.rotation if mirror else marker.rotation) + turns) % 4
            name = unused_name(marker.name, by_name)
            by_name[name] = replace(marker, name=name, at=at, size=size, rotation=rotation)
            require_inside(by_name[name], world.markers.room)
        world.store.set_value(MARKERS, tuple(sorted(by_name.values(), key=attrgetter("name"))))

    def _turned(self, world: PrefabWorld[Any], cells: Box, low: Index, turns: int, mirror: bool) -> tuple[Index, Index]:
        """A marker's new `at` and `size`."""
        corners, extent = np.array(cells) - self.box.low, np.array(self.box.shape)
        flipped, (first, second) = world.prefab_type.mirror_axis, world.prefab_type.ground_axes
        if mirror:
            corners[:, flipped] = extent[flipped] - corners[:, flipped]
        for _ in range(turns % 4):
            corners[:, first], corners[:, second] = extent[second] - corners[:, second], corners[:, first].copy()
            extent[[first, second]] = extent[[second, first]]
        axes = np.argsort([PLACE_IN_AT[column] for column in world.cell_columns])
        start, end = np.sort(corners + low, 0)[:, axes]
        return tuple(start.tolist()), tuple((end - start).tolist())
