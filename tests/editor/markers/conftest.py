import pytest

from support.building_site import Site, new_site
from support.driver import drive  # noqa: F401
from support.tiny_cache import TinyCache, box_model
from support.tiny_world import HOME, opened  # noqa: F401

RED = 7 << 7 | 60


@pytest.fixture
def editor(drive, opened):  # noqa: F811
    """NPC 0, Imp, is a red box that hops. As stored, it lies wholly south of its own middle."""
    tiny = TinyCache()
    tiny.region()
    tiny.sequence([(0, 0, 0), (0, -128, 0)], [5, 5])
    model = box_model((64, 64, 64), colour=RED)
    model.vertices[:, 2] -= 128
    imp = f"01 01 {tiny.model(model):04x} 02 496d7000 0d 0000"
    tiny.other_groups[2, 9] = [bytes.fromhex(f"{imp} 00"), bytes.fromhex("01 01 0999 02 4f67726500 0c 02 00")]
    editor = drive(opened(tiny), at=[HOME], size=(1280, 800))
    editor.keys("0")
    return editor


@pytest.fixture
def site(drive, tmp_path):  # noqa: F811
    site = Site(drive(new_site(tmp_path / "site"), size=(1000, 640)))
    site.keys("0")
    return site
