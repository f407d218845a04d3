"""The markers that are in view, found with arrays, so that a frame costs the same however many there are."""

import numpy as np
from msgspec import Struct

from tilewright.editor.markers.spaces import Space
from tilewright.editor.pointing import cursor_of, size_in_points
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.world.markers.marker import SPAWN, Marker

NEAREST = 0.1
LABEL_REACH = (28, 11)  # points from the middle of a label within which a click takes it


class Placed:
    """Where those that are not hidden stand. The camera does not change this."""

    def __init__(self) -> None:
        self.markers: tuple[Marker, ...] = ()
        self._all = np.empty((0, 7), int)  # for each: its place, its size, and whether it is a spawn
        self._inputs: object = None

    def update(self, space: Space) -> None:
        document = space.document
        if self.markers is not (markers := document.world.markers.all):
            self.markers, self._inputs = markers, None
            self._all = np.array([(*m.at, *m.size, m.kind == SPAWN) for m in markers], int).reshape(-1, 7)
        inputs = document.view.scene.version, document.view.shot.plane_limit, document.block
        if self._inputs != inputs:
            self._inputs = inputs
            self.numbers = np.flatnonzero(space.shown(self._all[:, :3], self._all[:, 3:6]))
            self.table = self._all[self.numbers]
            self.lows, self.highs = space.extents(self.table[:, :3], self.table[:, 3:6])
            self.tops = np.where((False, True, False), self.highs, (self.lows + self.highs) / 2)
            self.large = self.table[:, 3:6].max(1) > 2  # it can be in view though its label is not


class Sighting(Struct):
    """Those that are not hidden, nearest first."""

    markers: tuple[Marker, ...]
    numbers: Array  # their places in `markers`
    table: Array
    lows: Array
    highs: Array
    labels: Array  # on the screen, in points from the viewport's corner
    on_screen: Array  # whether that is in view

    @classmethod
    def of(cls, space: Space) -> "Sighting":
        document = space.document
        placed, eye, size = document.state(Placed), np.array(document.camera.eye), size_in_points(document)
        placed.update(space)
        labels, depths = document.camera.project(placed.tops, size)
        labels[:, 1] -= LABEL_REACH[1]
        x, y = labels.T
        on_screen = (depths > NEAREST) & (x >= 0) & (y >= 0) & (x < size[0]) & (y < size[1])
        gaps = np.maximum(placed.lows - eye, 0) + np.maximum(eye - placed.highs, 0)
        wanted = np.flatnonzero(on_screen | placed.large)
        order = wanted[np.einsum("ij,ij->i", gaps, gaps)[wanted].argsort()]
        arrays = placed.numbers, placed.table, placed.lows, placed.highs, labels, on_screen
        return cls(placed.markers, *(each.take(order, 0) for each in arrays))

    def under(self, space: Space, pointer: Pointer) -> Marker | None:
        """A spawn by its body. Others only by their label or rim, so that things can be put inside them."""
        with np.errstate(divide="ignore", invalid="ignore"):
            ends = (np.array([self.lows, self.highs]) - pointer.origin) / pointer.direction
        is_spawn, at, size = self.table[:, 6] > 0, self.table[:, :3], self.table[:, 3:6]
        struck = is_spawn & (np.minimum(*ends).max(1, initial=0) <= np.maximum(*ends).min(1, initial=np.inf))
        labelled = self.on_screen & (np.abs(self.labels - cursor_of(space.document, pointer)) < LABEL_REACH).all(1)
        rimmed = np.zeros(len(at), bool)
        if (cell := space.cell(pointer)) is not None:
            on_edge = ((cell == at) | (cell == at + size - 1))[:, space.level].any(1)
            rimmed = on_edge & ((cell >= at) & (cell < at + size)).all(1)
        for found in (struck, labelled, rimmed):
            if found.any():
                return self.markers[int(self.numbers[found.argmax()])]
        return None
