"""The light on a vertex, as `shaders/light.glsl` and the two vertex shaders work it out, in full daylight."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.sides import DIRECTIONS
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

SOLID, OCCLUSION, CUT_SHADE = 1 << 14, 0.55, 0.3
_SIDES = np.array([4, 5, 1, 0, 2, 3])  # by axis * 2 + whether it is the positive way


class Shading:
    """For points within `box`."""

    def __init__(self, world: "BlockWorld", box: Box) -> None:
        self._box = box = box.grown((3, 3, 3))
        cells, levels = world.lighting.cells(box), np.arange(256)
        levels = np.maximum(np.maximum(levels >> 4, levels & 15), world.scenery.volume.ambient)
        self._cells, self._strides = cells.ravel(), np.array([box.shape[1] * box.shape[2], box.shape[2], 1])
        self._brightness = np.minimum((levels / 16) ** 1.4 + 0.086, 1).astype(np.float32)[self._cells & 255]
        self._steps = DIRECTIONS @ self._strides

    def of_faces(self, cells: Array, normals: Array, leans: Array, lamps: Array) -> Array:
        """Corners of cubes. `leans` lead to them from the middles of their faces."""
        own = self._index(cells)
        front = own + normals @ self._strides
        light = self._light_in(front, leans, np.abs(normals).argmax(1))
        light = np.where(self._cells[front] & SOLID, np.maximum(light, CUT_SHADE), light)
        return np.maximum(light, lamps * self._brightness[own]) * relief(normals)

    def of_copies(self, origins: Array, points: Array, normals: Array) -> Array:
        """(copies, vertices), for a piece that is already turned."""
        inward = np.clip(-points, -0.06, 0.06)
        probes = points + normals * 0.04 + inward - normals * (inward * normals).sum(1, keepdims=True)
        x, y, z = np.abs(normals).T
        axis = np.where(y >= np.maximum(x, z), 1, np.where(x > z, 0, 2))
        side = _SIDES[axis * 2 + (normals[np.arange(len(axis)), axis] >= 0)]
        home, at = self._index(np.floor(origins))[:, None], self._index(np.floor(origins[:, None] + probes))
        at = np.where(self._cells[at] & SOLID, np.where(at == home, at + self._steps[side], home), at)
        faced = at + self._steps[side]
        brighter = self._brightness[faced] > 1.25 * self._brightness[at]
        at = np.where((axis != 1) & self._open(at, side) & brighter, faced, at).ravel()
        leans = (origins[:, None] - self._box.low - 0.5 + points).reshape(-1, 3)
        leans -= np.transpose(np.unravel_index(at, self._box.shape))
        return self._light_in(at, leans, np.tile(axis, len(origins))).reshape(len(origins), -1) * relief(normals)

    def _index(self, cells: Array) -> Array:
        return (cells - self._box.low).astype(np.intp) @ self._strides

    def _open(self, at: Array, side: Array) -> Array:
        return self._cells[at] >> 8 + side & 1 == 0

    def _light_in(self, at: Array, leans: Array, axis: Array) -> Array:
        axes = (axis + 1) % 3, (axis + 2) % 3
        amounts = [leans.take(np.arange(len(at)) * 3 + each) for each in axes]
        one, other = (_SIDES[each * 2 + (amount >= 0)] for each, amount in zip(axes, amounts, strict=True))
        u, v = (np.minimum(np.abs(amount), 0.5).astype(np.float32) for amount in amounts)
        first, second = at + self._steps[one], at + self._steps[other]
        first_open, second_open = self._open(at, one), self._open(at, other)
        across_open = first_open & self._open(first, other) | second_open & self._open(second, one)
        weights = (1 - u) * (1 - v), u * (1 - v) * first_open, (1 - u) * v * second_open, u * v * across_open
        cells, opening = (at, first, second, first + second - at), np.sum(weights, 0)
        light = sum(weight * self._brightness[cell] for weight, cell in zip(weights, cells, strict=True))
        return light / opening * (1 - OCCLUSION + opening * OCCLUSION)


def relief(normals: Array) -> Array:
    x, y, z = np.square(normals).T
    return 0.74 * x + np.where(normals[:, 1] > 0, 1, 0.62) * y + 0.87 * z
