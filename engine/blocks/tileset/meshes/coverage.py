"""What a measured mesh does to each cell of a box: which sides it walls off, how it shades, and where it is solid."""

from functools import cached_property

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.sides import AXIS_SIDES
from tilewright.engine.blocks.tileset.meshes.rays import ACROSS, Probe
from tilewright.engine.blocks.tileset.schema import LARGEST_FOOTPRINT

OVERHANG = 0.3  # How far, in cells, a piece may reach into a cell without taking it.
# The share of rays that a wall stops; and that is enough if the rest pass through cracks, as between planks.
_WALLED, _WALLED_WITH_CRACKS = 0.94, 0.85
_OPAQUE = 0.98
_FLUSH = 2e-3


def cells_reached(low: Array, high: Array) -> tuple[Array, Array]:
    """The first and last cell on each axis that a box of geometry takes."""
    first, last = np.floor(low + 0.5 + OVERHANG), np.ceil(high - 0.5 - OVERHANG)
    middle = (low + high) / 2
    # A wall that stands on a boundary stays with its own cell, and so does a floor that is sunk into the one below.
    nearest = np.sign(middle) * np.ceil(np.abs(middle) - 0.5 - _FLUSH)
    if nearest[1] == -1 and high[1] > -0.5 - OVERHANG / 3:
        nearest[1] = 0
    first, last = np.where(last < first, nearest, (first, last)).clip(-LARGEST_FOOTPRINT, LARGEST_FOOTPRINT)
    return first.astype(np.intp), last.astype(np.intp)


class Coverage:
    """Each result has a value for every cell from `first` to `last`, in the order of `cells`."""

    def __init__(self, probe: Probe, offset: Array, first: Array, last: Array) -> None:
        self._probe, self._shift, self._shape = probe, offset + 0.5 - first, last - first + 1
        self.cells = np.indices(tuple(self._shape)).reshape(3, -1).T + first
        self._count, self._rays = len(self.cells), probe.rays_a_cell**2

    def cell_at(self, point: Array) -> int:
        """The place in `cells` of the one nearest to a point of the piece."""
        return int(self._places(point[None] + self._shift)[0])

    def walls(self, *, by_opacity: bool) -> tuple[Array, Array]:
        """The sides that are closed, and those that are covered flush."""
        closed, hides = np.zeros((2, self._count), np.uint8)
        for axis, (low_side, high_side) in enumerate(AXIS_SIDES):
            kept, places, rays, depths = self._located[axis]
            if by_opacity:
                opaque = self._probe.opacities[axis][kept] > _OPAQUE
                kept, places, rays, depths = kept[opaque], places[opaque], rays[opaque], depths[opaque]
            columns, column = np.unique(places * self._rays + rays, return_inverse=True)
            near, far = np.full(len(columns), np.inf), np.full(len(columns), -np.inf)
            np.minimum.at(near, column, depths)
            np.maximum.at(far, column, depths)
            cell = columns // self._rays
            stopped = np.bincount(cell, minlength=self._count)
            walled = self._walled(columns)
            # Something thick closes both sides. Otherwise it is the nearer, and the lower of two equally near.
            thick = np.bincount(cell, (near < -0.25) & (far > 0.25), self._count) > 0.6 * stopped
            higher = np.bincount(cell, near + far, self._count) > 0.02 * stopped
            closed[walled & (thick | ~higher)] |= low_side
            closed[walled & (thick | higher)] |= high_side
            for side, depth in ((low_side, -0.5), (high_side, 0.5)):
                flush = np.abs(depths - depth) < _FLUSH
                hides[self._covered(axis, kept[flush], places[flush], rays[flush])] |= side
        return closed | hides, hides

    def half_walls(self, closed: Array) -> Array:
        """As in `Filling`, along the axes on which a cell has no side in `closed`."""
        found = []
        for axis, along in ((0, 2), (2, 0)):
            kept, places, rays, depths = self._located[axis]
            halves = places * 2 + ((self._probe.hits[axis].points[kept, along] + self._shift[along]) % 1 > 0.5)
            counts = (self._probe.opacities[axis][kept] > _OPAQUE) & (closed[places] & sum(AXIS_SIDES[axis]) == 0)
            halves, rays, depths = halves[counts], rays[counts], depths[counts]
            stopped = np.bincount(np.unique(halves * self._rays + rays) // self._rays)
            walled = np.flatnonzero(stopped >= _WALLED * self._rays / 2)
            middles = self.cells[walled // 2].astype(float)
            middles[:, axis] += np.where(np.bincount(halves, depths)[walled] > 0.01 * stopped[walled], 0.5, -0.5)
            middles[:, along] += walled % 2 / 2 - 0.25
            found.append(middles)
        return np.concatenate(found)

    def shares(self, axis: int, *, by_opacity: bool) -> Array:
        """How much of each cell is blocked, looking along an axis."""
        kept, places, rays, _ = self._located[axis]
        columns, column = np.unique(places * self._rays + rays, return_inverse=True)
        most = np.zeros(len(columns))
        np.maximum.at(most, column, self._probe.opacities[axis][kept] if by_opacity else 1)
        return np.bincount(columns // self._rays, most, self._count) / self._rays

    def solid(self) -> Array:
        """Whether the collision mesh passes through each cell or encloses it."""
        points = self._probe.collision_points + self._shift
        crossed = np.bincount(self._places(points[self._near(points)]), minlength=self._count) > 0
        enclosed = np.ones(self._count, bool)
        for axis, hits in enumerate(self._probe.collision_hits):
            entered = np.bincount(self._places(hits.points + self._shift), hits.entering * 2 - 1, self._count)
            enclosed &= entered.reshape(self._shape).cumsum(axis).ravel() > self._rays / 2
        return crossed | enclosed

    @cached_property
    def _located(self) -> list[tuple[Array, Array, Array, Array]]:
        """For each axis, the hits in the box: their numbers, cells, rays in the cell and depths from its centre."""
        found, side = [], self._probe.rays_a_cell
        for axis, hits in enumerate(self._probe.hits):
            points = hits.points + self._shift
            across = points[:, ACROSS[axis]]
            kept = np.flatnonzero(
                self._near(points) & ((across >= 0) & (across < self._shape[ACROSS[axis]])).all(axis=1)
            )
            along = points[kept, axis]
            depths = along - np.floor(along).clip(0, self._shape[axis] - 1) - 0.5
            found.append((kept, self._places(points[kept]), hits.rays[kept] % side @ (side, 1), depths))
        return found

    def _walled(self, columns: Array) -> Array:
        """For each cell, given the rays that are stopped in all of them."""
        side = self._probe.rays_a_cell
        passing = np.ones((self._count, side, side), bool)
        passing.flat[columns] = False
        holes = passing & np.roll(passing, 1, axis=1)
        holed = (holes & np.roll(holes, 1, axis=2)).any(axis=(1, 2))
        return 1 - passing.mean(axis=(1, 2)) >= np.where(holed, _WALLED, _WALLED_WITH_CRACKS)

    def _covered(self, axis: int, hits: Array, places: Array, rays: Array) -> Array:
        """The cells in which these hits stop every ray, with triangles that reach the very edges."""
        full = np.bincount(np.unique(places * self._rays + rays) // self._rays, minlength=self._count) == self._rays
        if full.any():
            corners = (self._probe.corners[self._probe.hits[axis].triangles[hits]] + self._shift)[..., ACROSS[axis]]
            corners -= (self.cells - self.cells[0])[places][:, None, ACROSS[axis]]
            for reaches in (*(corners.min(axis=1) < _FLUSH).T, *(corners.max(axis=1) > 1 - _FLUSH).T):
                full &= np.bincount(places, reaches, self._count) > 0
        return full

    def _near(self, points: Array) -> Array:
        return ((points > -OVERHANG - _FLUSH) & (points < self._shape + OVERHANG + _FLUSH)).all(axis=1)

    def _places(self, points: Array) -> Array:
        return np.ravel_multi_index(tuple(np.floor(points).astype(np.intp).T), tuple(self._shape), mode="clip")
