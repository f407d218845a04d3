import ctypes

import numpy as np
import pyglet.gl as gl
import pytest

from tilewright.engine.gpu.ranges import Ranges


@pytest.fixture
def calls(monkeypatch):
    """The (first, count) of each range of each draw call."""
    made = []

    def record(_, firsts, counts, length):
        columns = (list((gl.GLint * length).from_address(ctypes.addressof(each))) for each in (firsts, counts))
        made.append(list(zip(*columns, strict=True)))

    monkeypatch.setattr(gl, "glMultiDrawArrays", record)
    return made


@pytest.mark.parametrize("pieces", [1, 2, 4, 9])
def test_equal_pieces_draw_every_triangle_once_and_in_order(calls, pieces):
    ranges = Ranges(np.array([0, 10, 20, 30, 900], np.int32), np.array([0, 3, 6, 600, 3], np.int32))
    assert sum(piece.draw() for piece in ranges.split(pieces)) == len(calls) == pieces
    triangles = [[at for first, count in call for at in range(first, first + count, 3)] for call in calls]
    assert [at for call in triangles for at in call] == [10, 20, 23, *range(30, 630, 3), 900]
    assert {len(call) - 204 // pieces for call in triangles} <= {0, 1}
    assert all(count and count % 3 == 0 for call in calls for _, count in call)


def test_empty_ranges_make_no_call(calls):
    ranges = Ranges(np.array([5], np.int32), np.array([0], np.int32))
    assert not ranges and [piece.draw() for piece in ranges.split(4)] == [0] and not calls
