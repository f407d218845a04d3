import pytest

from support.driver import drive  # noqa: F401
from support.tiny_world import HOME, opened, tiny, world  # noqa: F401


@pytest.fixture
def editor(world, drive):  # noqa: F811
    """Looks north at the flag on tile 3230, 3230, in the middle of one level region."""
    return drive(world, at=[HOME])
