import pytest

from support.building_site import new_site
from support.tiny_cache import box_model
from support.tiny_world import CRATE, HOME, NORTH, OAK, WALL, rows, state
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.grid import region_key
from tilewright.engine.world.tools.find import Floor, find, replace
from tilewright.engine.world.tools.select_filter import Filter


def test_objects_are_replaced_in_place_across_regions_as_one_step(world):
    before, oaks = state(world), rows(world.objects(id=OAK))
    assert find(world, Filter(ids=OAK)).count == 3 and find(world, Filter(ids=OAK), (3264, 3200, 3300, 3300)).count == 1
    with world.edit("Swap"):
        assert replace(world, Filter(ids=OAK), WALL).count == 3
    assert not world.objects(id=OAK) and {(WALL, *oak[1:]) for oak in oaks} < set(rows(world.objects(id=WALL)))
    world.undo()
    assert state(world) == before


def test_a_replacement_that_lacks_a_shape_is_reported(tiny, opened):
    rock = tiny.object(models=(tiny.model(box_model()),))
    world = opened(tiny)
    with world.edit("Swap"):
        found = replace(world, Filter(ids=[WALL, CRATE]), rock)
    assert found.count == len(world.objects(id=rock)) == len(world.objects(id=WALL)) == 1
    assert world.traits.misfit_reason(found.misfits[0]) == "no model as Wall"


def test_a_missing_key_skips_objects_but_not_floors(tiny, opened, tmp_path):
    world = opened(tiny.write(tmp_path / "locked", key_file=False))
    with world.edit("Swap"):
        objects, floors = replace(world, Filter(ids=OAK), WALL), replace(world, Floor("underlays", 0), 3)
    assert objects.count == 1 and list(objects.locked) == [region_key(HOME), region_key(NORTH)]
    assert floors.count == 4 * 64 * 64 and not floors.locked and (world.underlays[0, 3200:3328, 3200:3328] == 3).all()


@pytest.mark.parametrize(
    ("wanted", "by"),
    [(Filter(ids=OAK), by) for by in (999, -1, 2**40, "oak")]
    + [(Floor("underlays", 0), 2**33), (Floor("heights", 0), 1), ("oak", 1)],
)
def test_what_cannot_be_stored_changes_nothing(world, wanted, by):
    with world.edit("Swap"), pytest.raises(TilewrightError):
        replace(world, wanted, by)
    assert not world.modified


def test_block_tiles_keep_their_turn_and_a_large_one_counts_once(tmp_path):
    with new_site(tmp_path) as site:
        with site.edit("Given"):
            site.put_tiles([(0, 0, 0), (11, 5, 11)], "stone", 3)
            site.put_tiles([(5, 0, 5)], "tree")
        assert find(site, Floor("tiles", site.pieces.number_of("tree"))).count == 1
        with site.edit("Swap"):
            assert replace(site, Floor("tiles", 1), 2, (0, 0, 0, 6, 6, 6)).count == 1
        assert (site.tiles[0, 0, 0], site.rotations[0, 0, 0], site.tiles[11, 5, 11]) == (2, 3, 1)
