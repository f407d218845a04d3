import numpy as np
import pytest

from support.block_maps import block_map
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.tools.path import lay_path

STONE, GRASS, GLASS = 1, 2, 3
TOPS = np.repeat([8, 7, 7, 10, 6, 5, 5, 4], 5)  # along x: downhill, with a ridge
LINE = [(0.5, 8, 10.5), (39.5, 4, 10.5)]


@pytest.fixture
def hill(tmp_path):
    with block_map(tmp_path, (40, 24, 20)) as world:
        with world.edit("Hill"):
            world.tiles[:, :, :] = (GRASS * (np.arange(24) <= TOPS[:, None]))[:, :, None]
            world.tiles[:, 20, :] = GRASS  # a ceiling, which is no concern of a path beneath it
        yield world


def test_a_road_swaps_the_surface_and_nothing_else(hill):
    expected = hill.tiles[:, :, :]
    expected[np.arange(40), TOPS, 9:12] = STONE
    with hill.edit("Road"):
        assert lay_path(hill, LINE, "stone", 3) == 120
    assert (hill.tiles[:, :, :] == expected).all()


def test_a_levelled_road_has_no_step_above_one_and_no_hollow_under_it(hill):
    with hill.edit("Road"):
        lay_path(hill, LINE, STONE, 3, level=True)
    column = hill.tiles[:, :20, 10]
    tops = (column > 0).sum(1) - 1
    assert np.abs(np.diff(tops)).max() == 1 and (column[np.arange(40), tops] == STONE).all()


@pytest.mark.parametrize("step", [1, -1])
def test_a_river_is_sunk_open_to_the_air_and_never_rises(hill, step):
    with hill.edit("River"):
        lay_path(hill, LINE[::step], GLASS, 3, depth=2)
    column = hill.tiles[:, :20, 10]
    bed = (column == GLASS).argmax(1)
    assert (np.diff(bed) <= 0).all() and (bed < TOPS).all() and ((column > 0).sum(1) == bed + 1).all()


def test_a_path_stops_at_the_edge_and_refuses_a_large_tile(hill):
    with hill.edit("Road"):
        assert lay_path(hill, [(30.5, 5, 10.5), (90, 5, 10.5)], STONE, 1) == 10
        assert lay_path(hill, [(100, 5, 10), (120, 5, 10)], STONE) == 0
        with pytest.raises(TilewrightError, match="larger than a cell"):
            lay_path(hill, LINE, "tree")
