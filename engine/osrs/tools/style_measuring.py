"""What the models of walls and roofs say about how they fit together."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.heights import UNIT
from tilewright.engine.osrs.scene.meshes.library import Library, MeshRequest
from tilewright.engine.osrs.tools.roofs import Roof
from tilewright.engine.osrs.tools.style import offered

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

SLACK = 12  # model units by which two pieces may miss each other
KIN = 8  # the tiers of a roof are looked for among this many ids that follow it


class Ruler:
    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world
        self._library = Library(world.files.cache, world.definitions)

    def height(self, wall: int) -> int:
        """As a step between planes."""
        return max(int(self._points(wall, shapes.STRAIGHT_WALL)[1].max(initial=0)) // UNIT * UNIT, 2 * UNIT)

    def roof(self, used: Sequence[int], eaves: Sequence[int]) -> Roof | None:
        """`used` and `eaves` have the likeliest object first. None unless they can close a roof."""
        slopes = [each for each in used if {shapes.SLOPE, shapes.OUTER_CORNER} <= set(offered(self._world, each))]
        if not slopes:
            return None
        first = min(slopes, key=lambda each: (min(self._ends(each)) // SLACK, -len(offered(self._world, each))))
        kin = [each for each in range(first + 1, first + 1 + KIN) if self._colours(each) == self._colours(first)]
        flats = [each for each in (*used, *kin) if shapes.FLAT in offered(self._world, each)]
        slopes += [each for each in kin if shapes.OUTER_CORNER in offered(self._world, each)]
        tiers: list[int] = []
        tops: list[int] = []
        tier: int | None = first
        while tier is not None and tier not in tiers:
            ridge = max(self._ends(tier))
            top = next((each for each in (tier, *flats) if abs(self._level(each) - ridge) <= SLACK), None)
            if top is None:
                break
            tiers.append(tier)
            tops.append(top)
            tier = next((each for each in slopes if abs(min(self._ends(each)) - ridge) <= SLACK), None)
        west, east = self._ends(first)
        straight = [each for each in (*eaves, first) if shapes.EAVE in offered(self._world, each)]
        eave = max(
            straight, key=lambda each: sum(shape > shapes.FLAT for shape in offered(self._world, each)), default=None
        )
        return Roof(tuple(tiers), tuple(tops), eave, east > west) if tiers else None

    def _colours(self, object_id: int) -> object:
        look = self._world.definitions.objects[object_id]
        return look and (look.models, look.recolour, look.retexture, look.scale)

    def _ends(self, slope: int) -> tuple[int, int]:
        """Its height in the west and in the east."""
        x, up = self._points(slope, shapes.SLOPE)
        west, east = up[x <= x.min(initial=0) + SLACK], up[x >= x.max(initial=0) - SLACK]
        return int(west.max(initial=0)), int(east.max(initial=0))

    def _level(self, flat: int) -> float:
        up = self._points(flat, shapes.FLAT)[1]
        return float(up.max()) if len(up) else np.inf

    def _points(self, object_id: int, shape: int) -> Array:
        """East and up, without the vertices that only hold a texture in place."""
        request = MeshRequest(self._world.definitions.shown_id(object_id), shape, 0, -1)
        self._library.load([request])
        if (mesh := self._library.meshes[request]) is None:
            return np.empty((2, 0), int)
        return mesh.vertices[:2, np.unique(mesh.part.surface.model.faces)] * [[1], [-1]]
