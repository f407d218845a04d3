"""The collision queries of a block map."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.collision.contacts import ROUNDING, Search
from tilewright.engine.blocks.collision.path import Path
from tilewright.engine.blocks.collision.results import Hit, Overlap
from tilewright.engine.blocks.collision.solids import SolidChunk, Solids, within_a_cell
from tilewright.engine.blocks.objects import PlacedPiece, placed_pieces
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

_FURTHEST = 1e9
_NEGLIGIBLE = 1e-18  # as a share of a direction


class Collision:
    """Positions are in cells: cell (x, y, z) spans x to x + 1 on each axis. Answers follow edits at once."""

    def __init__(self, world: "BlockWorld") -> None:
        self._world = world
        self.solids = Solids(world)

    def box(self, low: ArrayLike, high: ArrayLike) -> Overlap:
        """The solid cells that a box overlaps, and the objects that make any of its cells solid.

        Its upper bounds are excluded, so a box that rests against a cell does not overlap it.
        """
        self._world._require_open()
        start, end = _point("low corner", low), _point("high corner", high)
        if (start > end).any():
            raise TilewrightError(
                f"A box cannot run from {start.tolist()} to {end.tolist()}. Put the low corner first."
            )
        box = Box(*(tuple(corner) for corner in np.array([np.floor(start), np.ceil(end)], int).tolist()))
        box = box.overlap(self._world.bounds)
        cells, handles = [np.empty((0, 3), int)], []
        for chunk in () if box.empty or (start == end).any() else self.solids.near(box):
            if not (part := box.overlap(chunk.box)).empty:
                cells.append(np.argwhere(chunk.solid[part.within(chunk.box)]) + part.low)
            for body in chunk.loose[within_a_cell(chunk.lows, chunk.highs, box) & (chunk.loose["handle"] != 0)]:
                if box.holds_each(self.solids.shapes.solid_cells(body)).any():
                    handles.append(int(body["handle"]))
        found = np.concatenate(cells)
        return Overlap(found[np.lexsort(found.T[::-1])], self._objects(handles))

    def ray_to_cell(self, origin: ArrayLike, direction: ArrayLike, reach: float = math.inf) -> Hit | None:
        """The first solid cell on a ray, taken as a full cube. The cell that the ray starts in counts."""
        bounds = self._world.bounds
        return self._first(_ray(origin, direction, reach), 1, lambda search, chunk: search.for_cells(chunk, bounds))

    def ray_to_mesh(self, origin: ArrayLike, direction: ArrayLike, reach: float = math.inf) -> Hit | None:
        """The first triangle of any collision mesh on a ray."""
        return self._first(_ray(origin, direction, reach), ROUNDING, Search.for_meshes)

    def sweep(self, centre: ArrayLike, radius: float, motion: ArrayLike) -> Hit | None:
        """What first stops a sphere as it moves by `motion`. It may slide along or leave what it starts against."""
        start, step, size = _point("centre", centre), _point("motion", motion), _number(radius)
        if not 0 < size <= _FURTHEST:
            raise TilewrightError(f"The radius cannot be {radius!r:.40}. Use a number of cells above 0.")
        if not step.any():
            return None
        path = Path(start, _heading(step), math.hypot(*step))
        return self._first(path, size, lambda search, chunk: search.for_sphere(chunk, size))

    def _first(self, path: Path, margin: float, look: Callable[[Search, SolidChunk], None]) -> Hit | None:
        self._world._require_open()
        search = Search(path, self.solids.shapes)
        for distance, chunk in self.solids.along(path, margin):
            if distance > search.limit:
                break
            look(search, chunk)
        if search.nearest is None:
            return None
        distance, point, normal, body, cell = search.nearest
        if cell is None:
            cells = self.solids.shapes.solid_cells(body)
            cell = cells[((cells + 0.5 - point + normal * ROUNDING) ** 2).sum(1).argmin()]
        placed = self._objects([int(body["handle"])])[0] if body["handle"] else None
        at, facing, filled, root = (tuple(vector.tolist()) for vector in (point, normal + 0.0, cell, body["root"]))
        return Hit(float(distance), at, facing, filled, root, placed)

    def _objects(self, handles: list[int]) -> list[PlacedPiece]:
        if not handles:
            return []
        rows = self._world.rows_of(np.array(handles, np.uint32))
        return placed_pieces(self._world, rows[rows["handle"].argsort()])


def _ray(origin: ArrayLike, direction: ArrayLike, reach: float) -> Path:
    start, along, length = _point("origin", origin), _point("direction", direction), _number(reach)
    if not along.any():
        raise TilewrightError("A ray's direction cannot be (0, 0, 0). Give it a length.")
    if not length >= 0:
        raise TilewrightError(f"The reach cannot be {reach!r:.40}. Use a number of cells, 0 or more.")
    return Path(start, _heading(along), length)


def _heading(direction: Array) -> Array:
    heading = direction / math.hypot(*direction)
    return np.where(np.abs(heading) < _NEGLIGIBLE, 0, heading)


def _point(name: str, value: ArrayLike) -> Array:
    try:
        point = np.asarray(value, float)
    except (TypeError, ValueError, OverflowError):
        point = np.empty(0)
    if point.shape != (3,) or not (np.abs(point) <= _FURTHEST).all():
        raise TilewrightError(
            f"The {name} cannot be {value!r:.60}. Use three numbers, x, y and z, each within a billion."
        )
    return point


def _number(value: object) -> float:
    """Held to a range, as a whole number may be too large for a float. NaN for what is no number."""
    return (
        float(min(max(value, -1), _FURTHEST * 4))
        if isinstance(value, int | float | np.integer | np.floating)
        else math.nan
    )
