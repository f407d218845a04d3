import pytest

from support.driver import drive  # noqa: F401
from support.tiny_world import HOME, opened, tiny, world  # noqa: F401
from tilewright.editor.shell.turns import Turns


@pytest.fixture
def editor(world, drive):  # noqa: F811
    """Looks north at the flag on tile 3230, 3230, in the middle of one level region."""
    return drive(world, at=[HOME])


@pytest.fixture
def a_turn_a_frame(monkeypatch):
    """Long work stops at each report of its progress, whatever the clock says."""

    def one_turn(turns, _):
        if not turns.outcome.done():
            turns._wanted.acquire()
            turns._granted.release()
            turns._returned.acquire()

    monkeypatch.setattr(Turns, "advance", one_turn)
