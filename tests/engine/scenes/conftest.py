import pytest

from support.block_maps import block_map
from support.commands import run  # noqa: F401
from support.dungeon import write_dungeon
from support.tiny_world import opened, tiny, world  # noqa: F401
from support.village import village, village_folder  # noqa: F401
from tilewright.engine import open_world, workers


@pytest.fixture(autouse=True)
def _without_workers(monkeypatch):
    monkeypatch.setattr(workers, "MOST_WORKERS", 0)


@pytest.fixture(scope="session")
def dungeon_folder(tmp_path_factory):
    write_dungeon(folder := tmp_path_factory.mktemp("dungeon") / "demo")
    return folder


@pytest.fixture
def dungeon(dungeon_folder):
    with open_world(dungeon_folder) as level:
        yield level


@pytest.fixture
def level(tmp_path):
    """A floor of 4 x 4, with something of every sort on it."""
    with block_map(tmp_path / "level") as level:
        with level.edit("Build"):
            level.tiles[:4, 0, :4] = "stone"
            level.tints[1, 0, 0] = 0xFF8000FF
            level.flags[2, 0, 0] = 0
            level.flags[6, 0, 6] = 1
            level.put_tiles([(0, 1, 1)], "bench", rotation=1)
            level.tiles[3, 1, 3] = "lamp"
            level.place("wall", 2, 1, 2, offset=(0.25, 0, 0), rotation=3)
            level.markers.add("spawn", (2, 1, 1), name="Start", rotation=1, properties={"lives": 3})
        level.save()
        yield level
