"""Chooses which sections to draw, and in how much detail. No GL."""

import math

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera, Point
from tilewright.engine.world.batch import CLUSTER_TRIANGLES, COARSEST_AREA, GRADES, OPAQUE, Plain

CLUSTER_CORNERS = 3 * CLUSTER_TRIANGLES
GROUND, FAR_GROUND = 2, 3  # after the two passes of clusters
PASSES = 4
PLAIN_OPAQUE, PLAIN_GROUND, SKIPPED = 4, 5, 6  # further rows of counts. The last is what the opaque range starts after
COUNTS = 7
NOWHERE = -1e9
ANY_HEIGHT = 256.0
NEAREST_PLANE = 0.25
EYE_STEP = 0.5  # tiles

# How much of an object's surface may be left out, in pixels. A closed surface covers a quarter of its area
# on average, so this loses about eight pixels of each object.
LOST_PIXELS = 32.0
WORKING_DISTANCE = 72.0  # tiles; nearer than this, where holes would be noticed, that falls with the square
# With nothing nearer than this many tiles, what is far away is what the user is looking at, so less of it is lost.
FOREGROUND = 24.0
LOST_ON_A_CARD = 1 / 4  # a graphics card has the time to keep far fences and bushes


class DrawList(Struct):
    """Ranges of vertices for each pass, nearest section first."""

    firsts: Array  # (passes, sections)
    counts: Array
    plain: Array  # (2, sections): how much of the opaque range is plain, and of the ground's. That part comes first
    unpicked: Array | bool = False  # the sections whose see-through parts picking looks past
    near: float = NEAREST_PLANE


NOTHING = DrawList(np.zeros((PASSES, 0), np.int32), np.zeros((PASSES, 0), np.int32), np.zeros((2, 0), np.int32))


class SectionTable:
    """A column for each section's bounds and draw ranges. Free slots have bounds that no view contains."""

    def __init__(self, most_lost: float = 1) -> None:
        """`most_lost` is the share of the lost pixels that may really go, even with something in the foreground."""
        self._boxes = np.zeros((7, 0), np.float32)  # centre, half size, 1
        self._firsts = np.zeros((PASSES, 0), np.int32)
        self._counts = np.zeros((COUNTS, 0), np.int32)  # GRADES + 1 for each slot: with that many grades kept
        self._free: list[int] = []
        self._inputs: object = None  # for which the last list was made, or None once a section has changed
        self._visible = NOTHING
        self._placed = np.zeros(0, bool)
        self.slack = 0.0  # how far things may be shown from where their sections have them
        self._most_lost = most_lost

    def add(
        self, bounds: Array, first_clusters: Array, cluster_counts: Array, first_triangles: Array, triangles: Array
    ) -> list[int]:
        """Each argument has a row for each section. Gives their slots."""
        while len(self._free) < len(bounds):
            self._grow()
        slots = np.array([self._free.pop() for _ in bounds], np.intp)
        low, high = bounds[:, 0], bounds[:, 1]
        self._boxes[:6, slots], self._placed[slots] = np.concatenate([high + low, high - low], 1).T / 2, False
        counts = np.zeros((COUNTS, len(slots), GRADES + 1), np.int32)
        counts[:GROUND, :, 1:] = cluster_counts.cumsum(2).swapaxes(0, 1) * CLUSTER_CORNERS
        counts[GROUND] = triangles[:, None] * 3
        self._by_grade[:, slots] = counts
        opaque = first_clusters * CLUSTER_CORNERS
        self._firsts[:FAR_GROUND, slots] = opaque, opaque + counts[OPAQUE, :, -1], first_triangles * 3
        self._inputs = None
        return slots.tolist()

    def add_far_ground(self, slot: int, first_vertex: int, vertices: int) -> None:
        self._firsts[FAR_GROUND, slot] = first_vertex
        self._by_grade[FAR_GROUND, slot] = vertices
        self._inputs = None

    def mark_plain(self, slots: list[int], plain: Plain) -> None:
        counts, corners = self._by_grade, plain.clusters.cumsum(1) * CLUSTER_CORNERS
        counts[PLAIN_OPAQUE, slots, 1:], counts[PLAIN_GROUND, slots] = corners, plain.triangles[:, None] * 3
        counts[SKIPPED, slots] = corners[:, -1:] - counts[PLAIN_OPAQUE, slots]
        self._inputs = None

    def remove(self, slots: list[int]) -> None:
        self.unlist(slots)
        self._free += slots

    def unlist(self, slots: list[int]) -> None:
        """Keeps sections out of every view. They can still be drawn by name."""
        self._boxes[3:6, slots], self._inputs = NOWHERE, None

    def place(self, slots: list[int], low: Array, high: Array) -> None:
        self._boxes[:6, slots] = np.concatenate([high + low, high - low])[:, None] / 2
        self._placed[slots], self._inputs = True, None

    def loosen(self, slot: int) -> None:
        """Lets a section's contents rise or sink by any amount, until it is replaced."""
        self._boxes[4, slot], self._inputs = ANY_HEIGHT, None

    def whole(self, slot: int) -> DrawList:
        return self._listed(np.array([slot]), GRADES, NEAREST_PLANE)

    def visible(self, camera: Camera, size: tuple[int, int], draw_distance: float, lost_pixels: float) -> DrawList:
        """It suits any eye within half a step, so the very same list comes back until the camera turns or goes on."""
        x, y, z = camera.eye
        eye = round(x / EYE_STEP) * EYE_STEP, round(y / EYE_STEP) * EYE_STEP, round(z / EYE_STEP) * EYE_STEP
        inputs = eye, camera.yaw, camera.pitch, camera.fov, camera.extent, size, draw_distance, lost_pixels, self.slack
        if inputs != self._inputs:
            camera = Camera(eye, camera.yaw, camera.pitch, camera.fov, camera.extent)
            self._inputs, self._visible = inputs, self._cull(camera, size, draw_distance, lost_pixels)
        return self._visible

    def _cull(self, camera: Camera, size: tuple[int, int], draw_distance: float, lost_pixels: float) -> DrawList:
        margin = self.slack + EYE_STEP / 2
        (slots,) = (np.minimum.reduce(_sides(camera, size[0] / size[1], margin).dot(self._boxes)) >= 0).nonzero()
        squares = _squared_distances(self._boxes.take(slots, 1), camera.eye, margin)
        order = squares.argsort()
        squares = squares.take(order)
        if draw_distance < math.inf:
            order = order[: squares.searchsorted(draw_distance**2)]
        slots, squares = slots.take(order), squares[: len(order)]

        clearance = math.sqrt(squares[0]) if len(squares) else 0
        if camera.extent is None:
            lost_pixels *= min(max((FOREGROUND / (clearance + 1)) ** 1.25, 1 / 64), self._most_lost)
        kept = _grades_kept(camera, size[1], squares, lost_pixels) if lost_pixels else GRADES
        return self._listed(slots, kept, _near_plane(camera, size, clearance))

    def _listed(self, slots: Array, grades: Array | int, near: float) -> DrawList:
        firsts, counts = self._firsts.take(slots, 1), self._counts.take(slots * (GRADES + 1) + grades, 1)
        firsts[OPAQUE] += counts[SKIPPED]
        return DrawList(firsts, counts[:PASSES], counts[PLAIN_OPAQUE:SKIPPED], self._placed.take(slots), near)

    @property
    def _by_grade(self) -> Array:
        return self._counts.reshape(COUNTS, -1, GRADES + 1)

    def _grow(self) -> None:
        old = self._boxes.shape[1]
        more = max(old // 2, 16)
        self._boxes = np.pad(self._boxes, ((0, 0), (0, more)))
        self._boxes[3:6, old:], self._boxes[6] = NOWHERE, 1
        self._placed = np.pad(self._placed, (0, more))
        self._firsts = np.pad(self._firsts, ((0, 0), (0, more)))
        self._counts = np.pad(self._counts, ((0, 0), (0, more * (GRADES + 1))))
        self._free += reversed(range(old, old + more))


_GRADE_AREAS = (COARSEST_AREA / 2.0 ** np.arange(GRADES - 1, 0, -1)).astype(np.float32)


def _squared_distances(boxes: Array, eye: Point, margin: float) -> Array:
    gaps = np.abs(boxes[:3] - np.array(eye, np.float32)[:, None])
    gaps -= boxes[3:6] + margin
    np.maximum(gaps, 0, out=gaps)
    gaps *= gaps
    return np.add.reduce(gaps)


def _grades_kept(camera: Camera, height: int, squares: Array, lost_pixels: float) -> Array | int:
    if camera.extent is not None:  # without perspective, everything is the same size
        return GRADES - int(_GRADE_AREAS.searchsorted(lost_pixels / 4 / camera.magnification(1, height) ** 2))
    # The squared distances beyond which each grade is left out, finest grade first.
    limits = _GRADE_AREAS * (camera.focal_length(height) ** 2 / lost_pixels)
    return GRADES - np.maximum(limits, np.sqrt(limits) * WORKING_DISTANCE).searchsorted(squares)


def _near_plane(camera: Camera, size: tuple[int, int], clearance: float) -> float:
    """Depth is more precise the farther out it lies. Powers of two keep it steady as the eye moves."""
    # What lies in a corner of a wide view is much less deep than it is far.
    slant = math.hypot(1, math.hypot(*size) / 2 / camera.focal_length(size[1]))
    return 2.0 ** math.floor(math.log2(max(clearance / max(slant, 2), NEAREST_PLANE)))


def _sides(camera: Camera, aspect: float, margin: float) -> Array:
    """The four sides of the view. Multiplied by a box, each gives how far its innermost corner lies inside."""
    spread = math.tan(math.radians(camera.fov / 2)) if camera.extent is None else 0
    # For twelve numbers, plain Python is quicker than numpy.
    (right, up, (ahead_x, ahead_y, ahead_z)), (eye_x, eye_y, eye_z) = camera.axes().tolist(), camera.eye
    sides: list[float] = []
    for (a, b, c), lean, room in zip((right, up), (spread * aspect, spread), camera.extent or (0, 0), strict=True):
        for sign in (1, -1):
            x, y, z = sign * a + lean * ahead_x, sign * b + lean * ahead_y, sign * c + lean * ahead_z
            offset = room + margin * (abs(x) + abs(y) + abs(z)) - x * eye_x - y * eye_y - z * eye_z
            sides += x, y, z, abs(x), abs(y), abs(z), offset
    return np.array(sides, np.float32).reshape(4, 7)
