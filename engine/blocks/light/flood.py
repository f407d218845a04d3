"""Spreading light through a block of cells, brightest level first.

A set of cells is a row of bits, so one step of the whole front is a few shifts, however many lamps there are.
Each row holds the block twice, for tile light and then for sky light, so that both take their steps together.
"""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import MOST_LIGHT
from tilewright.engine.blocks.light.dimming import DIMMED

WORD_BITS = 32
_WORD = np.dtype("<u4")
_ONE, _LAST = np.array(1, _WORD), np.array(WORD_BITS - 1, _WORD)
_BITS = [np.array(1 << bit, np.uint8) for bit in range(8)]
_TOP, _BOTTOM, _FRONT, _BACK, _LEFT, _RIGHT = range(6)


def spread(sources: Array, glow: Array, screens: Array | None, closed: Array, dimming: Array, depth: int) -> Array:
    """The light, as `sky << 4 | tile`, that sources in the same form give.

    `glow` also passes its cell's own sides, except `screens`.
    The arrays are padded along z to whole words, and light stays within `depth`.
    """
    front = _Front(closed, dimming, depth)
    levels = _by_level(_planes(sources, 8).reshape(2, 4, -1))
    exits = front.entrances if screens is None else front.exits(screens)
    for level in _values_in(glow):
        front.cells[:] = 0
        front.cells[: glow.size // WORD_BITS] = _bits(glow == level)
        levels[level] |= front.cells
        levels[level - 1] |= front.advance(exits, level, levels)
    # From here a finished row holds every cell that is at least that bright.
    front.cells[:] = levels[MOST_LIGHT]
    for level in range(MOST_LIGHT, 1, -1):
        front.cells |= front.advance(front.passages, level, levels)
        front.cells |= levels[level - 1]
        levels[level - 1] = front.cells
    return _packed(levels).reshape(sources.shape)


class _Front:
    """A set of cells that light is about to leave, and the obstacles in its way."""

    def __init__(self, closed: Array, dimming: Array, depth: int) -> None:
        width, height, row = *closed.shape[:2], closed.shape[2] // WORD_BITS
        wall, words = height * row, 2 * width * height * row
        padded = np.zeros(words + 2 * wall, _WORD)
        self.cells = padded[wall:-wall]
        self._views = [padded[wall + step :][:words] for step in (row, -row, -1, 1, -wall, wall)]
        self._several_words = row > 1
        self._dimmers = [(DIMMED[kind].tolist(), np.tile(_bits(dimming == kind), 2)) for kind in _values_in(dimming)]
        self._clear = np.tile(_bits(dimming == 0), 2) if self._dimmers else None

        sides = ~_planes(closed, 6).reshape(6, width, height, row)
        # Rows lie end to end, so what left the block on one side would come back in on another.
        sides[_BOTTOM, :, 0] = sides[_TOP, :, -1] = sides[_LEFT, 0] = sides[_RIGHT, -1] = 0
        sides[_FRONT, :, :, 0] &= ~_ONE
        sides[_BACK, :, :, -1] &= (1 << (depth - 1) % WORD_BITS) - 1
        self.entrances = list(np.concatenate([sides, sides], 1).reshape(6, words))  # the sides that are not opaque
        self.passages = []  # and those of them that face another such side
        for side, entrance in enumerate(self.entrances):
            self.cells[:] = self.entrances[side ^ 1]
            self.passages.append(entrance & self._beside(side))

    def exits(self, screens: Array) -> list[Array]:
        """The entrances that face no screen."""
        unscreened, exits = np.tile(~_planes(screens, 6), 2), []
        for side, entrance in enumerate(self.entrances):
            self.cells[:] = unscreened[side ^ 1]
            exits.append(entrance & self._beside(side))
        return exits

    def advance(self, ways: list[Array], level: int, levels: Array) -> Array:
        """The clear cells entered by these ways. Translucent ones go straight to the level that is left to them."""
        entered = ways[0] & self._beside(0)
        for side in range(1, 6):
            entered |= ways[side] & self._beside(side)
        if self._clear is not None:
            for dimmed, cells in self._dimmers:
                levels[dimmed[level - 1]] |= entered & cells
            entered &= self._clear
        return entered

    def _beside(self, side: int) -> Array:
        """The cells whose neighbour on this side is in the set."""
        if side == _FRONT:
            return self.cells << _ONE | self._views[side] >> _LAST if self._several_words else self.cells << _ONE
        if side == _BACK:
            return self.cells >> _ONE | self._views[side] << _LAST if self._several_words else self.cells >> _ONE
        return self._views[side]


def _values_in(values: Array) -> list[int]:
    """Other than 0."""
    return np.bincount(values[values != 0]).nonzero()[0].tolist() if np.count_nonzero(values) else []


def _bits(chosen: Array) -> Array:
    return np.packbits(chosen, bitorder="little").view(_WORD)


def _planes(values: Array, count: int) -> Array:
    """For each of the lowest bits, the cells that have it."""
    return np.array([_bits(values & bit) for bit in _BITS[:count]])


def _by_level(planes: Array) -> Array:
    """For each level, the cells that have exactly that one, from the four bits of each kind of light."""
    levels = np.empty((MOST_LIGHT + 1, 2 * planes.shape[2]), _WORD)
    levels[0] = ~_WORD.type(0)
    for bit in range(4):
        without, having = levels[: 1 << bit], levels[1 << bit : 2 << bit]
        np.bitwise_and(without, planes[:, bit].reshape(-1), having)
        without ^= having
    return levels


def _packed(at_least: Array) -> Array:
    """Bit b of a level flips at each multiple of 2^b."""
    planes = [np.bitwise_xor.reduce(at_least[step::step]).astype(_WORD, copy=False) for step in (8, 4, 2, 1)]
    half = at_least.shape[1] // 2
    light = np.zeros(half * WORD_BITS, np.uint8)
    for kind in (np.s_[half:], np.s_[:half]):
        for plane in planes:
            light += light
            light += np.unpackbits(plane[kind].view(np.uint8), bitorder="little")
    return light
