"""Paints floors and tile flags, with a brush or by filling."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arguments import checked_number, whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import REGION_TILES
from tilewright.engine.osrs.tools.floors import checked_floor
from tilewright.engine.osrs.tools.paint_patch import Painted, Patch, box_around
from tilewright.engine.osrs.tools.shapes import BARE, FAR, SAMPLES, SHAPES, WHOLE
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Chunk, gather
from tilewright.engine.world.tools.curves import checked_points, distances, require_short

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

Coat: TypeAlias = Literal["underlays", "overlays", "flags"]
LARGEST_SIZE = 64
SMALLEST_SMOOTH = 2  # a smaller brush paints whole tiles
FILL_REACH = 64  # tiles from the start
TOO_FAR = f"Stops {FILL_REACH} tiles from here"
CONTEXT = 2  # tiles around a step whose shapes it may change
SHEET = (1, REGION_TILES * SAMPLES, REGION_TILES * SAMPLES)


@dataclass(frozen=True)
class Ink:
    """What is put down: a floor's id, or the flags to set. With `erase`, the floor or those flags are taken away."""

    layer: Coat
    value: int = 0
    erase: bool = False
    shape: int | None = None  # of an overlay; None follows the outline
    rotation: int = 0

    def check(self, world: "OsrsWorld") -> None:
        if self.layer not in get_args(Coat):
            raise TilewrightError(f"{self.layer!r:.40} cannot be painted. Use one of: {', '.join(get_args(Coat))}.")
        if self.layer == "flags":
            checked_number("Flags", whole_number("Flags", self.value), 0, world.flags.highest)
        elif not self.erase:
            checked_floor(world, self.layer, self.value)
        checked_number("An overlay's shape", whole_number("A shape", self.shape or 0), 0, SHAPES - 1)
        checked_number("An overlay's rotation", whole_number("A rotation", self.rotation), 0, 3)

    def put(self, patch: Patch, where: Array) -> None:
        floor = -1 if self.erase else self.value
        if self.layer == "flags":
            flags = patch.read("flags")
            patch.write("flags", flags & ~self.value if self.erase else flags | self.value, where)
        elif self.layer == "underlays":
            patch.write("underlays", floor, where)
        else:
            cut = WHOLE if self.shape is None else 1 + 4 * self.shape + self.rotation
            patch.write_overlays(floor, BARE if self.erase else cut, where)


class PaintStroke:
    """One drag of a brush `size` tiles across, within an edit. Its outline is shaped as a whole, not dab by dab."""

    def __init__(
        self, world: "OsrsWorld", ink: Ink, size: float, square: bool, plane: int, within: Area | None
    ) -> None:
        ink.check(world)
        self._world, self._ink, self._square, self._plane, self._within = world, ink, square, plane, within
        self._radius = checked_number("A brush's size", size, 1, LARGEST_SIZE) / 2
        self._smooth = is_smooth(ink, size, square)
        self._at: Array | None = None
        self._before: dict[Index, Chunk | None] = {}
        self._distances: dict[Index, Array] = {}

    def step(self, to: ArrayLike) -> Painted:
        end = np.asarray(to, float) if self._smooth else on_grid(to, 2 * self._radius)
        line, self._at = np.array([end if self._at is None else self._at, end]), end
        box = box_around(line, self._radius + 2 * CONTEXT * self._smooth, self._plane)
        if not self._smooth:
            patch = Patch(self._world, box, self._within)
            self._ink.put(patch, covered := self._covered(patch, line))
            return patch.outcome(covered)
        patch = Patch(self._world, box, self._within, self._chunk_before)
        reach = distances(line, *patch.samples, self._radius + FAR)[0] - self._radius
        overlays, cuts = patch.fit(self._joined(box, reach), -1 if self._ink.erase else self._ink.value)
        inner = np.zeros(cuts.shape, bool)
        inner[CONTEXT:-CONTEXT, CONTEXT:-CONTEXT] = True
        patch.write_overlays(overlays, cuts, inner)
        return patch.outcome(reach[SAMPLES // 2 :: SAMPLES, SAMPLES // 2 :: SAMPLES] < 0)

    def lift(self) -> None:
        """The next step draws no line from the last."""
        self._at = None

    def _covered(self, patch: Patch, line: Array) -> Array:
        xs, ys, radius = patch.xs + 0.5, patch.ys + 0.5, self._radius + 1e-3
        if not self._square:
            return distances(line, xs, ys, radius + 1)[0] < radius
        dabs = np.linspace(line[0], line[1], int(np.ptp(line, axis=0).max()) + 1)
        across, along = (np.abs(at[:, None] - dabs[:, axis]) < radius for axis, at in enumerate((xs, ys)))
        return across.astype(np.float32) @ along.T > 0

    def _chunk_before(self, key: Index) -> Chunk | None:
        if key not in self._before:
            self._before[key] = (chunk := self._world.store.chunk(key)) and chunk.copy()
        return self._before[key]

    def _joined(self, box: Box, reach: Array) -> Array:
        """Distances to the whole stroke so far."""
        (_, west, south), (_, east, north) = box
        fine = Box((0, west * SAMPLES, south * SAMPLES), (1, east * SAMPLES, north * SAMPLES))
        joined = np.minimum(gather(fine, SHEET, self._distances.get, np.float32(FAR)), reach)
        for key, in_sheet, in_box in fine.parts(SHEET):
            if key not in self._distances:
                self._distances[key] = np.full(SHEET, FAR, np.float32)
            self._distances[key][in_sheet] = joined[in_box]
        return joined[0]


def is_smooth(ink: Ink, size: float, square: bool) -> bool:
    return ink.layer == "overlays" and ink.shape is None and size >= SMALLEST_SMOOTH and not square


def on_grid(point: ArrayLike, size: float) -> Array:
    """Where a brush of whole tiles lands: on the middle of a tile if its size is odd, and on a corner if even."""
    offset = round(size) % 2 / 2
    return np.floor(np.asarray(point, float) + 0.5 - offset) + offset


def paint(
    world: "OsrsWorld",
    ink: Ink,
    points: ArrayLike,
    size: float = 1,
    *,
    square: bool = False,
    plane: int = 0,
    within: Area | None = None,
) -> Painted:
    """Drags a brush `size` tiles across through (x, y) points. Gives what its last step covered, and all notes."""
    require_short(line := checked_points(points))
    stroke = PaintStroke(world, ink, size, square, plane, within)
    with world.store.all_or_nothing():
        steps = [stroke.step(point) for point in line]
    return Painted(steps[-1].tiles, sum(steps, Painted()).notes)


def fill_floor(world: "OsrsWorld", ink: Ink, at: ArrayLike, *, plane: int = 0, within: Area | None = None) -> Painted:
    """Paints the tiles that are joined to one by their sides and hold the same. Flags follow the overlay too."""
    ink.check(world)
    patch = Patch(world, box_around(checked_points(at)[:1], FILL_REACH + 1, plane), within)
    start = FILL_REACH + 1, FILL_REACH + 1
    alike = patch.allowed.copy()
    for layer in {ink.layer, "overlays"} if ink.layer == "flags" else {ink.layer}:
        values = patch.read(layer)
        alike &= values == values[start]
    joined = Area(patch.box, alike[None]).joined_to(patch.box.moved((0, *start)).low)
    reached = joined.mask_in(patch.box)[0] if joined else np.zeros_like(alike)
    filled = np.pad(reached[1:-1, 1:-1], 1)
    with world.store.all_or_nothing():
        if ink.layer == "overlays" and not ink.erase and patch.read("overlays")[start] >= 0:
            patch.write("overlays", ink.value, filled)  # its shaped edges stay
        else:
            ink.put(patch, filled)
    notes = (TOO_FAR,) * bool((reached != filled).any())
    filled[start] = True
    return patch.outcome(filled) + Painted(0, notes)
