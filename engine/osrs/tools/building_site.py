"""Readies the ground for a house: clears it, levels it and lays its floors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.grid import BLOCKED, PLANES, UNDER_ROOF
from tilewright.engine.osrs.heights import ABSENT, LARGEST_STEP, STORED, bytes_for, snap_step, steps_of, stored_bytes
from tilewright.engine.osrs.masks import corners_of, widened
from tilewright.engine.osrs.regions.files import FILLS
from tilewright.engine.osrs.tools.building_plan import WHOLE, GroundPlan
from tilewright.engine.osrs.tools.footprints import reaching
from tilewright.engine.osrs.tools.walls import Part
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

HALF_TILE = 1  # the overlay shape; unturned, it covers the south-west half


class Site:
    """`tiles` is a mask over `box`. The tiles around them are the house's too, unless another roof covers them."""

    def __init__(self, world: "OsrsWorld", box: Box, tiles: Array, plane: int) -> None:
        self._world, self._box, self._tiles, self._plane = world, box, tiles, plane
        self._covered = world.store.read("flags", box, np.uint8(0))[plane] & UNDER_ROOF > 0
        self._neighbours = self._covered & ~tiles
        self._plot = widened(tiles) & ~self._neighbours

    def clear(self, walls: Sequence[Part], wall: int) -> None:
        """Fences that only reach the house stay."""
        world, (_, west, south) = self._world, self._box.low
        rows = world.rows_in(self._box)
        rows = rows[rows["plane"] >= self._plane]
        x, y, shape = rows["x"] - west, rows["y"] - south, rows["shape"]
        taken = np.zeros_like(self._tiles)
        taken[[part.x - west for part in walls], [part.y - south for part in walls]] = True
        loose = np.isin(shape, (shapes.SCENERY, shapes.DIAGONAL_SCENERY, shapes.GROUND_DECORATION))
        of_a_house = (rows["plane"] > self._plane) | (rows["id"] == wall)
        built = (self._tiles | taken)[x, y] | self._plot[x, y] & of_a_house
        wild = (self._tiles | taken | self._plot & ~widened(self._covered)) & ~self._covered  # no tree bars the door
        gone = np.where(loose, reaching(rows, world.definitions, self._box, wild), built)
        world.remove_rows(rows["handle"][gone])
        for plane in range(self._plane, PLANES):
            cells = self._cells(plane, self._tiles)
            flags = world.store.read_cells("flags", cells, np.uint8(0))
            world.store.write_cells("flags", cells, flags & ~np.uint8(BLOCKED | UNDER_ROOF))
            if plane > self._plane:
                for layer in ("underlays", "overlays", "overlay_shapes", "overlay_rotations"):
                    world.store.write_cells(layer, cells, FILLS[layer])

    def level(self, storeys: Sequence[int]) -> None:
        """The ground of other buildings stays as it is, and one that touches this sets its height."""
        store, plane = self._world.store, self._plane
        stored = stored_bytes(store.chunk, self._box)
        steps = steps_of(stored, self._box)
        wanted, fixed, flat = steps.copy(), corners_of(self._neighbours), corners_of(self._plot)
        if not plane:  # higher up, it stands on what is there
            guides = (flat & corners_of(self._covered), corners_of(self._tiles))
            height = np.median(steps[0][next(each for each in guides if each.any()) & (stored[0] > ABSENT)])
            wanted[0] = np.select([flat, widened(flat)], [height, (steps[0] + height) / 2], steps[0])
        for above, rise in enumerate(storeys, plane + 1):
            wanted[above][flat] = rise
        wanted = np.where(fixed, steps, snap_step(wanted.clip(0, LARGEST_STEP)))
        store.write(STORED, self._box, bytes_for(wanted, steps, stored))

    def pave(self, plan: GroundPlan, plane: int, overlay: int, *, covered: bool) -> None:
        """With no overlay, the ground stays bare and an upper floor is of the same ground."""
        world, (_, west, south), (_, east, north) = self._world, *Box.around(self._cells(plane, plan.tiles))
        area, part = (plane, slice(west, east), slice(south, north)), Box((0, west, south), (1, east, north))
        tiles, cuts = (each[part.within(self._box)[1:]] for each in (plan.tiles, plan.cuts))
        halves = (cuts != WHOLE) & (overlay >= 0)
        for layer, values in (
            (world.overlays, overlay),
            (world.overlay_shapes, HALF_TILE * halves),
            (world.overlay_rotations, (cuts + 3) % 4 * halves),
            (world.flags, world.flags[area] | UNDER_ROOF * covered),
        ):
            layer[area] = np.where(tiles, values, layer[area])
        if overlay < 0 and plane:
            world.underlays[area] = np.where(tiles, world.underlays[0, *area[1:]], world.underlays[area])

    def _cells(self, plane: int, mask: Array) -> Array:
        return np.argwhere(mask[None]) + np.array([plane, *self._box.low[1:]])
