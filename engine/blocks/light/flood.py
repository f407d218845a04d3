"""Spreading light through a block of cells, brightest level first.

A set of cells is a row of bits, so one step of the whole front is a few shifts, however many lamps there are.
"""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.light.dimming import DIMMED
from tilewright.engine.world.box import Index

WORD_BITS = 32
_WORD = np.dtype("<u4")
_ONE, _LAST = np.array(1, _WORD), np.array(WORD_BITS - 1, _WORD)
_TOP, _BOTTOM, _FRONT, _BACK, _LEFT, _RIGHT = range(6)


class Flood:
    """The obstacles in a block. Its arrays are padded along z to whole words; light stays within `shape`."""

    def __init__(self, closed: Array, dimming: Array, shape: Index) -> None:
        self._shape = closed.shape
        self._row = closed.shape[2] // WORD_BITS
        self._wall = closed.shape[1] * self._row
        self._open = ~_planes(closed, 6)
        self._close_edges(shape[2])
        kinds = np.flatnonzero(np.bincount(dimming[dimming != 0])) if dimming.any() else ()
        self._dimmers = [(DIMMED[kind].tolist(), _bits(dimming == kind)) for kind in kinds]
        self._clear = _bits(dimming == 0) if self._dimmers else None

    def spread(self, sources: Array, glow: Array | None = None) -> Array:
        """The levels that these sources give. Light in `glow` is a source that also passes its cell's own sides."""
        strongest_glow = 0 if glow is None else int(glow.max())
        brightest = max(int(sources.max()), strongest_glow)
        if not brightest:
            return sources
        seeds = _by_level(sources)
        glowing = _by_level(glow) if glow is not None and strongest_glow else None
        if glowing is not None:
            seeds |= glowing
        leaving, arriving = np.empty_like(self._open), np.zeros_like(self._open)
        # Once a level is done, its row holds every cell that is at least that bright.
        for level in range(brightest, 1, -1):
            np.bitwise_and(self._open, seeds[level], leaving)
            if glowing is not None and level <= strongest_glow:
                leaving |= glowing[level]
            offered = self._cross(leaving, arriving)
            if self._clear is not None:
                for dimmed, cells in self._dimmers:
                    seeds[dimmed[level - 1]] |= offered & cells
                offered &= self._clear
            offered |= seeds[level]
            seeds[level - 1] |= offered
        return self._levels(seeds)

    def _cross(self, leaving: Array, arriving: Array) -> Array:
        """The cells entered by what leaves through each side."""
        row, wall = self._row, self._wall
        arriving[_BOTTOM, row:] = leaving[_TOP, :-row]
        arriving[_TOP, :-row] = leaving[_BOTTOM, row:]
        arriving[_LEFT, wall:] = leaving[_RIGHT, :-wall]
        arriving[_RIGHT, :-wall] = leaving[_LEFT, wall:]
        np.left_shift(leaving[_BACK], _ONE, arriving[_FRONT])
        np.right_shift(leaving[_FRONT], _ONE, arriving[_BACK])
        if row > 1:
            arriving[_FRONT, 1:] |= leaving[_BACK, :-1] >> _LAST
            arriving[_BACK, :-1] |= leaving[_FRONT, 1:] << _LAST
        arriving &= self._open
        return np.bitwise_or.reduce(arriving)

    def _close_edges(self, depth: int) -> None:
        """Rows lie end to end, so what leaves the block on one side would come back in on the other."""
        sides = self._open.reshape(6, *self._shape[:2], self._row)
        sides[_BOTTOM, :, 0] = sides[_TOP, :, -1] = 0
        sides[_FRONT, :, :, 0] &= ~_ONE
        sides[_BACK, :, :, -1] &= (1 << (depth - 1) % WORD_BITS) - 1

    def _levels(self, at_least: Array) -> Array:
        """Bit b of a level flips at each multiple of 2^b."""
        levels = np.zeros(self._shape, np.uint8)
        for step in (8, 4, 2, 1):
            plane = np.bitwise_xor.reduce(at_least[step::step]).astype(_WORD, copy=False)
            levels += levels
            levels += np.unpackbits(plane.view(np.uint8), bitorder="little").reshape(self._shape)
        return levels


def _bits(chosen: Array) -> Array:
    return np.packbits(chosen, bitorder="little").view(_WORD)


def _planes(values: Array, count: int) -> Array:
    """For each of the lowest bits, the cells that have it."""
    planes = np.empty((count, values.size // WORD_BITS), _WORD)
    for bit in range(count):
        planes[bit] = _bits(values & (1 << bit))
    return planes


def _by_level(levels: Array) -> Array:
    """For each level from 0 to 15, the cells that have exactly that one."""
    sets = np.empty((16, levels.size // WORD_BITS), _WORD)
    sets[0] = ~_WORD.type(0)
    for bit, plane in enumerate(_planes(levels, 4)):
        without, having = sets[: 1 << bit], sets[1 << bit : 2 << bit]
        np.bitwise_and(without, plane, having)
        without ^= having
    return sets
