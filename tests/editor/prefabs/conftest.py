import pytest

from support.building_site import Site, new_site
from support.driver import drive  # noqa: F401
from support.tiny_world import HOME, opened, tiny, world  # noqa: F401


def show_prefabs(editor):
    editor.app.panels["Prefabs"].wants_focus = True
    editor.settle()
    return editor


@pytest.fixture
def editor(world, drive):  # noqa: F811
    return show_prefabs(drive(world, at=[HOME], size=(1000, 640)))


@pytest.fixture
def site(drive, tmp_path):  # noqa: F811
    """With a prefab "Hut" beside the map, and one linked placement of it."""
    site = show_prefabs(Site(drive(new_site(tmp_path / "site"), size=(1000, 640))))
    site.put("stone", (1, 0, 1), (2, 0, 1))
    site.keys("Ctrl+A")
    site.fill("Prefab name", "Hut")
    site.click("Hut")
    site.tap((6, 0, 8.5))
    return site
