import pytest

from support.building_site import Site, new_site
from support.driver import drive  # noqa: F401


@pytest.fixture
def site(drive, tmp_path):  # noqa: F811
    return Site(drive(new_site(tmp_path / "site"), size=(1000, 560)))
