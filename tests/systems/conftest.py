import pytest

from support.tiny_cache import TinyCache
from support.village import village_folder  # noqa: F401


@pytest.fixture
def tiny():
    """Region 12850, level at height 0, which begins at tile (3200, 3200)."""
    tiny = TinyCache()
    tiny.region()
    return tiny


@pytest.fixture(scope="session")
def village(village_folder):  # noqa: F811
    """Copy it before saving."""
    return village_folder
