"""Ranges of vertices, made ready once for any number of frames."""

from typing import NamedTuple

import numpy as np
from pyglet import gl

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.gpu.culling import FAR_GROUND, GROUND, DrawList
from tilewright.engine.world.batch import BLENDED, OPAQUE


class Ranges:
    """False if there are none."""

    def __init__(self, firsts: Array, counts: Array) -> None:
        (filled,) = counts.nonzero()  # Mesa draws nothing at all when the first range is empty
        self._length = len(filled)
        if self._length:
            self._firsts, self._counts = firsts.take(filled), counts.take(filled)
            self._pointers = gl.GLint.from_buffer(self._firsts.data), gl.GLint.from_buffer(self._counts.data)

    def __bool__(self) -> bool:
        return self._length > 0

    def draw(self) -> int:
        """As triangles. Gives the number of calls that it took, which is one or none."""
        if not self._length:
            return 0
        gl.glMultiDrawArrays(gl.GL_TRIANGLES, *self._pointers, self._length)
        return 1

    def split(self, pieces: int) -> list["Ranges"]:
        """Into runs of as many triangles each."""
        if pieces == 1 or not self:
            return [self]
        cuts = np.arange(pieces + 1)[:, None] * int(self._counts.sum() // 3) // pieces * 3
        done = (cuts - starts_of(self._counts)).clip(0, self._counts).astype(np.int32)  # of each range, at each cut
        return [*map(Ranges, self._firsts + done[:-1], np.diff(done, axis=0))]


class Passes(NamedTuple):
    """A draw list as the calls that draw it. Blended ranges go from far to near."""

    plain_ground: Ranges
    ground: Ranges
    far_ground: Ranges
    opaque: Ranges
    plain_opaque: list[Ranges]
    blended: Ranges
    unpicked: Ranges  # blended too, but picking looks past them

    @classmethod
    def of(cls, drawn: DrawList, plain_pieces: int = 1) -> "Passes":
        firsts, counts, (plain_opaque, plain_ground) = drawn.firsts, drawn.counts, drawn.plain
        unpicked = counts[BLENDED] * drawn.unpicked
        return cls(
            Ranges(firsts[GROUND], plain_ground),
            Ranges(firsts[GROUND] + plain_ground, counts[GROUND] - plain_ground),
            Ranges(firsts[FAR_GROUND], counts[FAR_GROUND]),
            Ranges(firsts[OPAQUE] + plain_opaque, counts[OPAQUE] - plain_opaque),
            Ranges(firsts[OPAQUE], plain_opaque).split(plain_pieces),
            Ranges(firsts[BLENDED, ::-1], (counts[BLENDED] - unpicked)[::-1]),
            Ranges(firsts[BLENDED, ::-1], unpicked[::-1]),
        )
