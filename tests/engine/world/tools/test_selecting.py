from itertools import product

import numpy as np
import pytest

from support.building_site import new_site
from support.tiny_world import CRATE, FLAG, OAK, WALL
from tilewright.engine import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.sight import Category, Sight
from tilewright.engine.world.tools.select import alike, connected, lasso, select
from tilewright.engine.world.tools.select_fields import Tiles
from tilewright.engine.world.tools.select_filter import Filter

ALL = (3200, 3200, 3328, 3328)


def cells(area):
    return set(map(tuple, area.cells().tolist())) if area else set()


def ids(world, picked):
    return sorted(world.rows_of(picked.handles)["id"].tolist())


@pytest.mark.parametrize("seed", range(8))
def test_areas_add_subtract_and_cut_as_sets_do(seed):
    random = np.random.default_rng(seed)
    one, other = ({*map(tuple, random.integers(low, 5, (40, 3)).tolist())} for low in (0, 2))
    a, b = (Area.of_cells(np.array(list(each))) for each in (one, other))
    assert cells(a.plus(b)) == one | other and cells(a.minus(b)) == one - other and a.minus(a) is None
    assert cells(a.cut_to(Box((1, 1, 1), (3, 9, 9)))) == {c for c in one if min(c) > 0 and c[0] < 3}
    assert a.count == len(one)


def test_the_creases_of_a_box_are_its_twelve_edges():
    edges = Area.of_box(Box((1, 2, 3), (3, 5, 7))).creases()
    assert np.bincount(edges[:, 3]).tolist() == [4 * 2, 4 * 3, 4 * 4]
    assert set(map(tuple, edges[edges[:, 3] == 0, :3].tolist())) == set(product((1, 2), (2, 5), (3, 7)))


def test_a_vast_box_costs_nothing_but_cannot_be_cut_into():
    vast = Area.of_box(Box((0, 0, 0), (4096, 16, 4096)))
    assert vast.count == 2**28
    with pytest.raises(TilewrightError, match="Select a box"):
        vast.minus(Area.of_box(Box.of_cell((1, 1, 1))))


@pytest.mark.parametrize("seed", range(6))
def test_a_lasso_takes_the_tiles_whose_middles_a_ray_finds_inside(world, seed):
    ring = np.random.default_rng(seed).uniform(3255, 3275, (7, 2))

    def inside(x, y):
        sides = zip(ring, np.roll(ring, 1, 0), strict=True)
        return sum((b > y) != (d > y) and x < a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in sides) % 2

    expected = {(1, x, y) for x, y in product(range(3250, 3280), repeat=2) if inside(x + 0.5, y + 0.5)}
    assert cells(lasso(world, ring, range(1, 2))) == expected


@pytest.mark.parametrize(
    ("only", "expected", "planes"),
    [
        (Filter(), [OAK, OAK, OAK, CRATE, WALL, FLAG], 4),
        (Filter("trees"), [OAK] * 3, 0),
        (Filter(["Walls", "ground"]), [WALL], 4),
        (Filter(name=" OAK"), [OAK, OAK, OAK, CRATE], 0),
        (Filter(ids=[FLAG, 10**12]), [FLAG], 0),
        (Filter(planes=[1, 3]), [CRATE], 2),
        (Filter(objects=False), [], 4),
        (Filter(tiles=False, planes=1), [CRATE], 0),
    ],
)
def test_filters(world, only, expected, planes):
    picked = select(world, ALL, only)
    assert ids(world, picked) == expected and (picked.area.count if picked.area else 0) == planes * 128 * 128


def test_actions_filter_and_make_trees(tiny, opened):
    tiny.place(stump := tiny.box_object(name="Stump", actions=("Chop down",)), 3201, 3201)
    world = opened(tiny)
    assert ids(world, select(world, ALL, Filter(action="chop"))) == [stump]
    assert stump in ids(world, select(world, ALL, Filter("trees")))
    with pytest.raises(TilewrightError, match="no category 'shrubs'"):
        Filter("shrubs")


def test_what_is_hidden_is_not_selected(world):
    sight = Sight(frozenset({1}), frozenset({Category.TREES}))
    picked = select(world, ALL, sight=sight, highest=2)
    assert ids(world, picked) == [WALL, FLAG] and {cell[0] for cell in cells(picked.area)} == {0, 2}
    assert CRATE not in ids(world, select(world, ALL, highest=0))


def test_an_area_stops_at_missing_regions(world):
    assert select(world, (3190, 3190, 3205, 3202)).area.box == Box((0, 3200, 3200), (4, 3205, 3202))
    assert select(world, (10, 10, 20, 20)).area is None


def test_connected_crosses_regions_but_not_corners_and_goes_by_the_floor_on_top(world):
    with world.edit("Given"):
        world.overlays[0, 3260:3268, 3210] = world.overlays[0, 3268, 3211] = 0
        world.underlays[0, 3261, 3210] = 5
    box, road = Box((0, 3200, 3200), (1, 3328, 3328)), {(0, x, 3210) for x in range(3260, 3268)}
    assert cells(connected(world, (0, 3260, 3210), box)) == road
    assert cells(alike(world, (0, 3260, 3210), box)) == road | {(0, 3268, 3211)}
    assert connected(world, (0, 3200, 3200), box).count == 128 * 128 - 9


def test_block_tiles_are_filtered_by_name_and_only_filled_cells_are_edited(tmp_path):
    with new_site(tmp_path) as site:
        with site.edit("Given"):
            site.tiles[0:3, 0, 0] = ["stone", "wood", "stone"]
            site.place("pot", 1, 1, 0)
        picked = select(site, site.bounds, Filter(name="sto"))
        assert cells(picked.area) == {(0, 0, 0), (2, 0, 0)} and not len(picked.handles)
        with site.edit("Wood"):
            Tiles(site, Area.of_box(site.bounds), 0).change("tiles", lambda _: 2)
        assert np.argwhere(site.tiles[:, :, :] == 2).tolist() == [[0, 0, 0], [1, 0, 0], [2, 0, 0]]
