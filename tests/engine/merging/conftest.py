import pytest

from support.commands import run
from support.tiny_world import opened, tiny

__all__ = ["opened", "run", "tiny"]


@pytest.fixture
def base(tiny, tmp_path):
    return tiny.write(tmp_path / "base")
