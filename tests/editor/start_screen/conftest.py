import pytest

from support.archive_server import archive, cache  # noqa: F401
from support.commands import run  # noqa: F401
from support.driver import drive  # noqa: F401
from support.tiny_world import opened, tiny, world  # noqa: F401


@pytest.fixture(autouse=True)
def user(tmp_path_factory, monkeypatch):
    """A home folder with no game in it."""
    folder = tmp_path_factory.mktemp("user")
    for name in ("HOME", "USERPROFILE", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(folder))
    return folder
