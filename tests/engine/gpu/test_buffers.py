"""Buffers that grow, and the runs that instances share in them."""

import numpy as np
import pytest
from pyglet import gl

from tilewright.engine import TilewrightError
from tilewright.engine.gpu import buffers
from tilewright.engine.gpu.buffers import Arena
from tilewright.engine.gpu.runs import SharedRuns
from tilewright.engine.world.batch import NO_KEY, Pack

NO_OPEN_TICKET = 1000
pytestmark = pytest.mark.usefixtures("gl_context")


def stored(buffer):
    """The first byte of each four, in the buffer that shaders read through the texture."""
    name, values = gl.GLint(), np.zeros(buffer.nbytes, np.uint8)
    gl.glBindTexture(gl.GL_TEXTURE_BUFFER, buffer.texture)
    gl.glGetIntegerv(gl.GL_TEXTURE_BUFFER_DATA_STORE_BINDING, name)
    gl.glBindBuffer(gl.GL_COPY_READ_BUFFER, name.value)
    gl.glGetBufferSubData(gl.GL_COPY_READ_BUFFER, 0, values.nbytes, values.ctypes.data)
    return values[::4]


def pack(*keys):
    """The run of key n is n records that hold n."""
    return Pack.of("colours", {key: np.full((key, 4), key, np.uint8) for key in keys})


def test_an_arena_keeps_its_contents_as_it_grows():
    arena = Arena(gl.GL_RGBA8)
    assert [arena.add(pack(count).data) for count in (3, 50, 200)] == [1, 4, 54]
    assert stored(arena)[1:254].tolist() == [3] * 3 + [50] * 50 + [200] * 200


def test_an_arena_past_the_drivers_limit_refuses_and_stays_usable(monkeypatch):
    monkeypatch.setattr(buffers, "limit", lambda _: 100)
    arena = Arena(gl.GL_RGBA8)
    with pytest.raises(TilewrightError, match="smaller radius"):
        arena.add(pack(100).data)
    assert arena.add(pack(99).data) == 1


def test_each_run_is_stored_once_whichever_packs_bring_it():
    runs = SharedRuns(gl.GL_RGBA8)
    for keys in [(7, 3), (5, 7, 2, 3), (2,)]:
        runs.add(pack(*keys))
    assert runs.arena.uploaded_bytes == 4 * (2 + 3 + 5 + 7)
    for key, start in zip([7, 2, 5, 3], runs.find(np.array([7, 2, 5, 3]))[0], strict=True):
        assert stored(runs.arena)[start : start + key].tolist() == [key] * key


def test_a_run_is_freed_when_its_last_user_leaves():
    runs = SharedRuns(gl.GL_RGBA8)
    runs.add(pack(3, 7))
    runs.use(slots := runs.find(np.array([3, 7, 7]))[1])
    for user, end in ((1, 11), (2, 4)):
        runs.release(slots[[user]])
        runs.collect(NO_OPEN_TICKET)
        assert runs.arena.ranges.end == end
    assert runs.promise(1).tolist() == [NO_KEY, 3]


def test_a_run_promised_to_a_build_stays_until_that_build_is_settled():
    runs, keys = SharedRuns(gl.GL_RGBA8), np.array([7])
    runs.add(pack(7))
    runs.use(slots := runs.find(keys)[1])
    assert 7 in runs.promise(ticket=4)
    runs.release(slots)
    runs.collect(oldest_open_ticket=4)
    assert runs.arena.ranges.end == 8
    assert 7 not in runs.promise(ticket=5)
    runs.collect(oldest_open_ticket=5)
    assert runs.arena.ranges.end == 1
