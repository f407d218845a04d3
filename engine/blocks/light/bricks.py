"""A byte for every cell, held in bricks that cost nothing while they are uniform."""

from functools import cache

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index, Slices

SIDE = 32
BRICK = (SIDE, SIDE, SIDE)


class Marks:
    """Where something has changed, as at most one box in each brick, so that distant changes stay apart."""

    def __init__(self) -> None:
        self.boxes: dict[Index, Box] = {}

    def add(self, box: Box) -> None:
        for key in box.chunk_keys(BRICK):
            self.add_within(key, box.overlap(Box.of_chunk(key, BRICK)))

    def add_within(self, key: Index, box: Box) -> None:
        known = self.boxes.get(key)
        self.boxes[key] = known.union(box) if known else box

    def take(self) -> list[Box]:
        boxes, self.boxes = list(self.boxes.values()), {}
        return boxes


class Bricks:
    """Cells that were never written hold `default`. Each of `watchers` is told exactly where a write changed any."""

    def __init__(self, default: int, *watchers: Marks) -> None:
        self.default = default
        self.held: dict[Index, Array] = {}
        self._watchers = watchers

    def read(self, box: Box) -> Array:
        values = np.full(box.shape, self.default, np.uint8)
        if self.held:
            for key, in_brick, in_box in box.parts(BRICK):
                if (brick := self.held.get(key)) is not None:
                    values[in_box] = brick[in_brick]
        return values

    def write(self, box: Box, values: Array) -> None:
        for key, in_brick, in_box in box.parts(BRICK):
            brick, part = self.held.get(key, _uniform(self.default)), values[in_box]
            if part.shape == BRICK:
                part = part.copy()  # one long row compares far faster than a thousand short ones
            (i, j, k), (x, y, z) = key, in_brick
            changed = extent(brick[in_brick] != part, (i * SIDE + x.start, j * SIDE + y.start, k * SIDE + z.start))
            if changed:
                self._store(key, brick, in_brick, part)
                for watcher in self._watchers:
                    watcher.add_within(key, changed)

    def _store(self, key: Index, brick: Array, in_brick: Slices, part: Array) -> None:
        if part.shape == BRICK:
            brick = part
        else:
            brick = brick if brick.flags.writeable else brick.copy()
            brick[in_brick] = part
        first = int(brick[0, 0, 0])
        if first != brick[-1, -1, -1] or brick.min() != brick.max():
            self.held[key] = brick
        elif first != self.default:
            self.held[key] = _uniform(first)
        else:
            del self.held[key]


def extent(chosen: Array, low: Index) -> Box | None:
    """The box around the chosen cells of a block whose first cell is `low`."""
    cells = chosen.tobytes()
    if (first := cells.find(1)) < 0:
        return None
    (x, y, z), (_, height, depth) = low, chosen.shape
    left, right = first // (height * depth), cells.rfind(1) // (height * depth) + 1
    wall = np.logical_or.reduce(chosen[left:right])
    rows, row = wall.tobytes(), np.logical_or.reduce(wall).tobytes()
    return Box(
        (x + left, y + rows.find(1) // depth, z + row.find(1)),
        (x + right, y + rows.rfind(1) // depth + 1, z + row.rfind(1) + 1),
    )


@cache
def _uniform(value: int) -> Array:
    brick = np.full(BRICK, value, np.uint8)
    brick.flags.writeable = False
    return brick
