"""The looks of entities, on the GPU. `shaders/looks.glsl` has the layout."""

from collections.abc import Mapping

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.gpu.buffers import TextureBuffer

HEAD, CLOCK = 8, 3
SPREAD = np.uint32(0x9E3779B1)


class LookBuffer(TextureBuffer):
    """Tiles and objects find their rows by pick id, so a look outlasts any rebuilding of their sections."""

    def __init__(self) -> None:
        super().__init__(gl.GL_R32UI)
        self.in_use = False
        self.animated = False  # whether any spawned entity is
        self.ticks = 0.0  # their clock, which runs while the map's is paused
        self._bits = 0

    def advance(self, ticks: float) -> bool:
        """True if that may change a pose."""
        before, self.ticks = self.ticks, (self.ticks + ticks) % (1 << 24)
        if changed := self.animated and int(before) != int(self.ticks):
            self.write(CLOCK, np.array([self.ticks], np.int32))
        return changed

    def write_picks(self, picks: Array, rows: Array) -> None:
        """The columns must be written after this."""
        self._bits = (4 * len(picks)).bit_length()
        self.write(HEAD, _hash_table(picks.astype(np.uint32), rows, self._bits).ravel())

    def write_columns(self, columns: Mapping[str, Array], used: int, shown: tuple[int, int, int, int]) -> None:
        start = HEAD + (2 << self._bits)
        self.reserve(start + 7 * used)
        self.write(0, np.array([used, self._bits, start, self.ticks, *shown], np.int32))
        flags = columns["plane"][:used].astype(np.uint32) << 1 | columns["visible"][:used]
        for column in (*(columns[name][:used].ravel() for name in ("position", "rotation", "scale", "tint")), flags):
            self.write(start, column)
            start += len(column)


def _hash_table(picks: Array, rows: Array, bits: int) -> Array:
    """(pick, row) pairs with open addressing. A row of 0 marks an empty place."""
    table = np.zeros((1 << bits, 2), np.uint32)
    places = (picks * SPREAD >> np.uint32(32 - max(bits, 1))).astype(np.intp)
    while len(picks):
        free = table[places, 1] == 0
        table[places[free], 1] = rows[free]  # where several want one place, one of them gets it
        won = table[places, 1] == rows
        table[places[won], 0] = picks[won]
        picks, rows, places = picks[~won], rows[~won], (places[~won] + 1) % len(table)
    return table
