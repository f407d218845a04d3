"""Chooses which sections to draw, and in how much detail. No GL."""

import math
from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.world.batch import CLUSTER_TRIANGLES, COARSEST_AREA, GRADES, OPAQUE

CLUSTER_CORNERS = 3 * CLUSTER_TRIANGLES
GROUND, FAR_GROUND = 2, 3  # after the two passes of clusters
PASSES = 4
NOWHERE = -1e9
ANY_HEIGHT = 256.0
NEAREST_PLANE = 0.25

# How much of an object's surface may be left out, in pixels. A closed surface covers a quarter of its area
# on average, so this loses about eight pixels of each object.
LOST_PIXELS = 32.0
WORKING_DISTANCE = 72.0  # tiles; nearer than this, where holes would be noticed, that falls with the square
# With nothing nearer than this many tiles, what is far away is what the user is looking at, so less of it is lost.
FOREGROUND = 24.0


@dataclass
class DrawList:
    """Ranges of vertices for each pass, nearest section first."""

    firsts: Array  # (passes, sections)
    counts: Array
    near: float
    unpicked: Array | bool = False  # the sections whose see-through parts picking looks past


class SectionTable:
    """A column for each section's bounds and draw ranges. Free slots have bounds that no view contains."""

    def __init__(self) -> None:
        self._boxes = np.zeros((7, 0), np.float32)  # centre, half size, 1
        self._firsts = np.zeros((PASSES, 0), np.int32)
        self._counts = np.zeros((PASSES, 0), np.int32)  # GRADES + 1 for each slot: with that many grades kept
        self._free: list[int] = []
        self._placed = np.zeros(0, bool)
        self.slack = 0.0  # how far things may be shown from where their sections have them

    def add(
        self, bounds: Array, first_clusters: Array, cluster_counts: Array, first_triangles: Array, triangles: Array
    ) -> list[int]:
        """Each argument has a row for each section. Gives their slots."""
        while len(self._free) < len(bounds):
            self._grow()
        slots = np.array([self._free.pop() for _ in bounds], np.intp)
        low, high = bounds[:, 0], bounds[:, 1]
        self._boxes[:6, slots], self._placed[slots] = np.concatenate([high + low, high - low], 1).T / 2, False
        counts = np.zeros((PASSES, len(slots), GRADES + 1), np.int32)
        counts[:GROUND, :, 1:] = cluster_counts.cumsum(2).swapaxes(0, 1) * CLUSTER_CORNERS
        counts[GROUND] = triangles[:, None] * 3
        self._counts.reshape(PASSES, -1, GRADES + 1)[:, slots] = counts
        opaque = first_clusters * CLUSTER_CORNERS
        self._firsts[:FAR_GROUND, slots] = opaque, opaque + counts[OPAQUE, :, -1], first_triangles * 3
        return slots.tolist()

    def add_far_ground(self, slot: int, first_vertex: int, vertices: int) -> None:
        self._firsts[FAR_GROUND, slot] = first_vertex
        self._counts.reshape(PASSES, -1, GRADES + 1)[FAR_GROUND, slot] = vertices

    def remove(self, slots: list[int]) -> None:
        self.unlist(slots)
        self._free += slots

    def unlist(self, slots: list[int]) -> None:
        """Keeps sections out of every view. They can still be drawn by name."""
        self._boxes[3:6, slots] = NOWHERE

    def place(self, slots: list[int], low: Array, high: Array) -> None:
        self._boxes[:6, slots] = np.concatenate([high + low, high - low])[:, None] / 2
        self._placed[slots] = True

    def loosen(self, slot: int) -> None:
        """Lets a section's contents rise or sink by any amount, until it is replaced."""
        self._boxes[4, slot] = ANY_HEIGHT

    def whole(self, slot: int, near: float) -> DrawList:
        last = slot * (GRADES + 1) + GRADES
        return DrawList(self._firsts[:, [slot]], self._counts[:, [last]], near)

    def visible(self, camera: Camera, size: tuple[int, int], draw_distance: float, lost_pixels: float) -> DrawList:
        boxes = self._boxes + _HALF_SIZES * self.slack if self.slack else self._boxes
        (slots,) = (np.minimum.reduce(_sides(camera, size[0] / size[1]).dot(boxes)) >= 0).nonzero()
        boxes = boxes.take(slots, 1)
        gaps = np.abs(boxes[:3] - np.array(camera.eye, np.float32)[:, None])
        gaps -= boxes[3:6]
        np.maximum(gaps, 0, out=gaps)
        gaps *= gaps
        squares = np.add.reduce(gaps)
        order = squares.argsort()
        squares = squares.take(order)
        if draw_distance < math.inf:
            order = order[: squares.searchsorted(draw_distance**2)]
        slots, squares = slots.take(order), squares[: len(order)]

        clearance = math.sqrt(squares[0]) if len(squares) else 0
        focal_length = camera.focal_length(size[1])
        kept: Array | np.integer | int = GRADES
        if lost_pixels and camera.extent is None:
            lost_pixels *= min(max((FOREGROUND / (clearance + 1)) ** 1.25, 1 / 64), 1)
            # The squared distances beyond which each grade is left out, finest grade first.
            limits = _GRADE_AREAS * (focal_length**2 / lost_pixels)
            kept = GRADES - np.maximum(limits, np.sqrt(limits) * WORKING_DISTANCE).searchsorted(squares)
        elif lost_pixels:  # without perspective, everything is the same size
            kept = GRADES - int(_GRADE_AREAS.searchsorted(lost_pixels / 4 / camera.magnification(1, size[1]) ** 2))
        # Depth is more precise the farther out the near plane lies. Powers of two keep it steady as the eye moves.
        # What lies in a corner of a wide view is much less deep than it is far.
        slant = math.hypot(1, math.hypot(*size) / 2 / focal_length)
        near = 2.0 ** math.floor(math.log2(max(clearance / max(slant, 2), NEAREST_PLANE)))
        counts = self._counts.take(slots * (GRADES + 1) + kept, 1)
        return DrawList(self._firsts.take(slots, 1), counts, near, self._placed.take(slots))

    def _grow(self) -> None:
        old = self._boxes.shape[1]
        more = max(old // 2, 16)
        self._boxes = np.pad(self._boxes, ((0, 0), (0, more)))
        self._boxes[3:6, old:], self._boxes[6] = NOWHERE, 1
        self._placed = np.pad(self._placed, (0, more))
        self._firsts = np.pad(self._firsts, ((0, 0), (0, more)))
        self._counts = np.pad(self._counts, ((0, 0), (0, more * (GRADES + 1))))
        self._free += reversed(range(old, old + more))


_HALF_SIZES = np.array([0, 0, 0, 1, 1, 1, 0], np.float32)[:, None]
_GRADE_AREAS = (COARSEST_AREA / 2.0 ** np.arange(GRADES - 1, 0, -1)).astype(np.float32)


def _sides(camera: Camera, aspect: float) -> Array:
    """The four sides of the view. Multiplied by a box, each gives how far its innermost corner lies inside."""
    spread = math.tan(math.radians(camera.fov / 2)) if camera.extent is None else 0
    # For twelve numbers, plain Python is quicker than numpy.
    (right, up, (ahead_x, ahead_y, ahead_z)), (eye_x, eye_y, eye_z) = camera.axes().tolist(), camera.eye
    sides: list[float] = []
    for (a, b, c), lean, room in zip((right, up), (spread * aspect, spread), camera.extent or (0, 0), strict=True):
        for sign in (1, -1):
            x, y, z = sign * a + lean * ahead_x, sign * b + lean * ahead_y, sign * c + lean * ahead_z
            sides += x, y, z, abs(x), abs(y), abs(z), room - x * eye_x - y * eye_y - z * eye_z
    return np.array(sides, np.float32).reshape(4, 7)
