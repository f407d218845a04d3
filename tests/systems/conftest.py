import pytest

from support.tiny_cache import TinyCache
from tilewright.engine.osrs.demo import write_demo


@pytest.fixture
def tiny():
    """Region 12850, level at height 0, which begins at tile (3200, 3200)."""
    tiny = TinyCache()
    tiny.region()
    return tiny


@pytest.fixture(scope="session")
def village(tmp_path_factory):
    """Copy it before saving."""
    write_demo(folder := tmp_path_factory.mktemp("village"))
    return folder
