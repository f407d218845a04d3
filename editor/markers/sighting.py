"""The markers that are in view, found with arrays, so that a frame costs the same however many there are."""

from dataclasses import dataclass

import numpy as np

from tilewright.editor.document import Document
from tilewright.editor.markers.spaces import Space
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.world.marker import SPAWN, Marker

NEAREST = 0.1
LABEL_REACH = (28, 11)  # points from the middle of a label within which a click takes it


class Columns:
    def __init__(self) -> None:
        self.markers: tuple[Marker, ...] = ()
        self._table = np.empty((0, 7), int)

    def table(self, document: Document) -> Array:
        """For each of `markers`: its place, its size, and whether it is a spawn."""
        if self.markers is not (markers := document.world.markers.all):
            self.markers = markers
            self._table = np.array([(*m.at, *m.size, m.kind == SPAWN) for m in markers], int).reshape(-1, 7)
        return self._table


@dataclass
class Sighting:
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
        table = document.state(Columns).table(document)
        numbers = np.flatnonzero(space.shown(table[:, :3], table[:, 3:6]))
        table = table[numbers]
        lows, highs = space.extents(table[:, :3], table[:, 3:6])
        tops, eye, size = (lows + highs) / 2, np.array(document.camera.eye), size_in_points(document)
        tops[:, 1] = highs[:, 1]
        labels, depths = document.camera.project(tops, size)
        labels[:, 1] -= LABEL_REACH[1]
        on_screen = (depths > NEAREST) & (labels >= 0).all(1) & (labels < size).all(1)
        # A large zone can be in view though its label is not.
        wanted = np.flatnonzero(on_screen | (table[:, 3:6].max(1) > 2))
        order = wanted[np.square(np.clip(eye, lows[wanted], highs[wanted]) - eye).sum(1).argsort(kind="stable")]
        arrays = numbers, table, lows, highs, labels, on_screen
        return cls(document.world.markers.all, *(each[order] for each in arrays))

    def under(self, space: Space, pointer: Pointer) -> Marker | None:
        """A spawn by its body. Others only by their label or rim, so that things can be put inside them."""
        with np.errstate(divide="ignore", invalid="ignore"):
            ends = (np.array([self.lows, self.highs]) - pointer.origin) / pointer.direction
        is_spawn, at, size = self.table[:, 6] > 0, self.table[:, :3], self.table[:, 3:6]
        struck = is_spawn & (ends.min(0).max(1, initial=0) <= ends.max(0).min(1, initial=np.inf))
        labelled = self.on_screen & (np.abs(self.labels - cursor_of(space.document, pointer)) < LABEL_REACH).all(1)
        rimmed = np.zeros(len(at), bool)
        if (cell := space.cell(pointer)) is not None:
            on_edge = ((cell == at) | (cell == at + size - 1))[:, space.level].any(1)
            rimmed = on_edge & ((cell >= at) & (cell < at + size)).all(1)
        for found in (struck, labelled, rimmed):
            if found.any():
                return self.markers[int(self.numbers[found.argmax()])]
        return None


def size_in_points(document: Document) -> tuple[float, float]:
    view = document.view
    return view.size[0] / view.pixel_ratio, view.size[1] / view.pixel_ratio


def cursor_of(document: Document, pointer: Pointer) -> Array:
    return document.camera.project((pointer.origin + pointer.direction)[None], size_in_points(document))[0][0]
