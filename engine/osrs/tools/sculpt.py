"""The ground of one plane, as brushes shape it."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT
from tilewright.engine.osrs.grid import REGION_SHAPE, TILE, WORLD_TILES, all_planes
from tilewright.engine.osrs.heights import ABSENT, LARGEST_STEP, STORED, bytes_for, snap_step, steps_of, stored_bytes
from tilewright.engine.osrs.masks import corners_of
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.paging import PagedStore
from tilewright.engine.world.storage.store import Store
from tilewright.engine.world.tools.brush import Brush, Mode
from tilewright.engine.world.tools.relief import Relief, Spot, Survey, sheet_of
from tilewright.engine.world.tools.stroke import ReliefStroke

__all__ = ["Brush", "Mode", "PlaneRelief", "Stroke"]

OVERLAID = 1 << 16  # added to an overlay's id, to tell it from an underlay's


class PlaneRelief(Relief):
    """The planes above ride along."""

    tile, offset, north, up = TILE, 0, 1, 0
    bounds, span = sheet_of(0, 0, WORLD_TILES, WORLD_TILES), LARGEST_STEP

    def __init__(self, store: Store, plane: int) -> None:
        assert isinstance(store, PagedStore)
        self._store, self._plane, self.top = store, plane, LARGEST_STEP * (plane + 1)

    def survey(self, sheet: Box) -> Survey:
        stored, steps = self._stored(sheet)
        base = steps[: self._plane].sum(0)
        return Survey(base + steps[self._plane], stored[0] > ABSENT, base)

    def snapped(self, rises: Array) -> Array:
        return snap_step(rises)

    def write(self, sheet: Box, heights: Array, chosen: Array) -> None:
        (stored, steps), plane = self._stored(sheet), self._plane
        wanted = np.where(chosen, heights - steps[:plane].sum(0), steps[plane]).astype(np.int32)
        self._store.write(STORED, self._on_plane(sheet), bytes_for(wanted, steps[plane], stored[plane])[None])

    def generated(self, sheet: Box) -> Array:
        stored = stored_bytes(self._store.chunk, all_planes(sheet))
        stored[self._plane] = DEFAULT_HEIGHT
        return steps_of(stored, all_planes(sheet))[: self._plane + 1].sum(0)

    def regenerate(self, sheet: Box, chosen: Array) -> None:
        box = self._on_plane(sheet)
        self._store.write(STORED, box, np.where(chosen, DEFAULT_HEIGHT, stored_bytes(self._store.chunk, box)))

    def floors(self, sheet: Box) -> Array:
        under, over = (
            self._store.read(name, self._on_plane(sheet), np.int32(-1)) for name in ("underlays", "overlays")
        )
        return np.where(over >= 0, over + OVERLAID, under)[0]

    def floor_name(self, floor: int) -> str:
        return f"overlay {floor - OVERLAID}" if floor >= OVERLAID else f"underlay {floor}" if floor >= 0 else "no floor"

    def touching(self, tiles: Array) -> Array:
        return corners_of(tiles)[1:, 1:]

    def exists(self, sheet: Box) -> bool:
        return any(map(self._store.exists, sheet.chunk_keys(REGION_SHAPE)))

    def _on_plane(self, sheet: Box) -> Box:
        return sheet.moved((self._plane, 0, 0))

    def _stored(self, sheet: Box) -> tuple[Array, Array]:
        stored = stored_bytes(self._store.chunk, column := all_planes(sheet))
        return stored, steps_of(stored, column)


class Stroke(ReliefStroke):
    def __init__(self, store: Store, plane: int, start: Spot, limits: Box) -> None:
        super().__init__(PlaneRelief(store, plane), start, limits)
