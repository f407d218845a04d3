"""A rectangle of one plane, as the painting tools read and write it. Arrays are by [x, y]."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, all_planes
from tilewright.engine.osrs.heights import ABSENT, LARGEST_STEP, ground_heights, stored_bytes
from tilewright.engine.osrs.regions.files import FILLS
from tilewright.engine.osrs.tools.shapes import BARE, cuts_of, fit_cuts, sample_points
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.chunks import ChunkSource, gather_layer

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

NO_REGION = "Stops where there is no region"
AT_LIMIT = "At the limit of what a map can store"
OUTSIDE = "Stays inside the selection"


@dataclass(frozen=True)
class Painted:
    """How many tiles a tool covered, and what held it back."""

    tiles: int = 0
    notes: tuple[str, ...] = ()

    def __add__(self, other: "Painted") -> "Painted":
        return Painted(self.tiles + other.tiles, tuple(dict.fromkeys(self.notes + other.notes)))


def box_around(line: Array, margin: float, plane: int) -> Box:
    if not 0 <= (plane := whole_number("A plane", plane)) < PLANES:
        raise TilewrightError(f"There is no plane {plane}. Use 0 to {PLANES - 1}.")
    (west, south), (east, north) = np.floor([line.min(0) - margin, line.max(0) + margin + 1]).astype(int).tolist()
    return Box((plane, west, south), (plane + 1, east, north))


class Patch:
    """Writing passes over missing regions, and over tiles that are outside `within` on every plane."""

    def __init__(
        self, world: "OsrsWorld", box: Box, within: Area | None = None, source: ChunkSource | None = None
    ) -> None:
        self.world, self.box = world, box
        self._source = source or world.store.chunk
        self.present = stored_bytes(self._source, box)[0] > ABSENT
        self.allowed = self.present & within.mask_in(all_planes(box)).any(0) if within else self.present
        self.xs, self.ys = (np.arange(box.low[axis], box.high[axis]) for axis in (1, 2))

    @property
    def samples(self) -> tuple[Array, Array]:
        (_, west, south), (_, east, north) = self.box
        return sample_points(west, east), sample_points(south, north)

    def read(self, layer: str) -> Array:
        return gather_layer(layer, self.box, REGION_SHAPE, self._source, FILLS[layer])[0].astype(np.int32)

    def write(self, layer: str, values: Array | int, where: Array) -> None:
        """Refuses a value that a region cannot hold."""
        plane, store = self.box.low[0], self.world.store
        now = self.heights()[0] if layer == "heights" else store.read(layer, self.box, np.int32(0))[0]
        values = np.where(where & self.allowed, values, now)
        if not len(changed := np.argwhere((values != now)[None])):
            return
        box = Box.around(changed).moved(self.box.low)
        for key in filter(store.chunk, box.chunk_keys(REGION_SHAPE)):
            part = box.overlap(Box.of_chunk(key, REGION_SHAPE))
            (_, west, south), (_, east, north) = part
            self.world.layers[layer][plane, west:east, south:north] = values[part.within(self.box)[1:]]

    def heights(self) -> tuple[Array, Array]:
        """Those of this plane now, and the lowest that it could have."""
        heights, plane = ground_heights(self.world.store.chunk, all_planes(self.box)), self.box.low[0]
        return heights[plane], heights[plane - 1] if plane else np.zeros_like(heights[0])

    def write_heights(self, wanted: Array, where: Array) -> Painted:
        lowest = self.heights()[1]
        possible = wanted.clip(lowest, lowest + LARGEST_STEP)
        self.write("heights", np.rint(possible), where)
        return Painted(0, (AT_LIMIT,) * bool((where & self.allowed & (np.abs(wanted - possible) > 1)).any()))

    def cuts(self, present: Array) -> Array:
        return cuts_of(present, self.read("overlay_shapes"), self.read("overlay_rotations"))

    def fit(self, distances: Array, overlay: int) -> tuple[Array, Array]:
        """The overlays and cuts once an area is laid with an overlay, or cleared by -1."""
        overlays = self.read("overlays")
        old = self.cuts(overlays >= 0)
        if overlay < 0:
            new = fit_cuts(distances, old, old == BARE, erase=True)
            return np.where(new == BARE, -1, overlays), new
        # A tile has one overlay. Cutting into another would leave a gap of bare ground between the two.
        foreign = (overlays >= 0) & (overlays != overlay)
        new = fit_cuts(distances, np.where(foreign, BARE, old), foreign)
        return np.where(new == BARE, overlays, overlay), np.where(new == BARE, old, new)

    def write_overlays(self, overlays: Array | int, cuts: Array | int, where: Array) -> None:
        shapes, rotations = np.divmod(np.maximum(cuts, 1) - 1, 4)
        for layer, values in (("overlays", overlays), ("overlay_shapes", shapes), ("overlay_rotations", rotations)):
            self.write(layer, values, where)

    def outcome(self, wanted: Array) -> Painted:
        stops = {NO_REGION: wanted & ~self.present, OUTSIDE: wanted & self.present & ~self.allowed}
        return Painted(int((wanted & self.allowed).sum()), tuple(note for note, where in stops.items() if where.any()))
