"""Keeps the blended clusters of each section in order from far to near.

On a grid, a cell can hide only cells that are more steps away from the eye. Within a section that order depends
only on the section's cell nearest to the eye, so most sections need no new order as the camera moves.
"""

from collections.abc import Hashable

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point
from tilewright.engine.gpu.buffers import Arena

UNSORTED = -1e9


class _Run(Struct):
    first: int
    clusters: Array
    centres: Array
    cells: Array
    state: Array  # the lowest cell, the highest, and the one from which it was last sorted


class BlendOrder:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._runs: dict[Hashable, _Run] = {}
        self._listed: list[_Run] = []
        self._states: Array | None = None
        self._eye_cell: Point | None = None

    def add(self, name: Hashable, first: int, clusters: Array, centres: Array) -> None:
        cells = np.floor(centres)
        state = np.array([cells.min(0), cells.max(0), np.full(3, UNSORTED)])
        self._runs[name], self._states = _Run(first, clusters.copy(), centres, cells, state), None

    def remove(self, name: Hashable) -> None:
        if self._runs.pop(name, None):
            self._states = None

    def sort(self, eye: Point) -> None:
        eye_cell = eye[0] // 1, eye[1] // 1, eye[2] // 1
        if not self._runs or (eye_cell == self._eye_cell and self._states is not None):
            return
        if self._states is None:
            self._listed = list(self._runs.values())
            self._states = np.array([run.state for run in self._listed])
        self._eye_cell = eye_cell
        nearest = np.clip(eye_cell, self._states[:, 0], self._states[:, 1])
        for number in np.flatnonzero((nearest != self._states[:, 2]).any(1)).tolist():
            run = self._listed[number]
            run.state[2] = self._states[number, 2] = nearest[number]
            steps = np.abs(run.cells - nearest[number]) @ np.ones(3)
            ties = (run.centres - run.cells - 0.5) @ np.sign(run.cells.mean(0) - eye_cell) / 4
            self._arena.write(run.first, run.clusters.take(np.argsort(-steps - ties), 0))
