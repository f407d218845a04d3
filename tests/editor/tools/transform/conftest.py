import pytest

from support.building_site import Site, new_site


@pytest.fixture
def site(drive, tmp_path):
    return Site(drive(new_site(tmp_path / "site"), size=(1000, 560)))
