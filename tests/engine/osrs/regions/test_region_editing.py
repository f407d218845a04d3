"""Creating, copying and deleting regions."""

import numpy as np
import pytest

from support.real_data import writable_copy
from support.tiny_cache import TinyCache
from support.tiny_world import CRATE, EAST, HOME, LAYERS, NORTH, OAK, PLACED, SHORE, rows, state
from tilewright.engine import Placement, Tile, TilewrightError
from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.osrs.demo import write_demo
from tilewright.engine.osrs.demo.floors import Paving, Soil, floor_id
from tilewright.engine.osrs.formats.terrain import Terrain, encode_terrain
from tilewright.engine.osrs.regions.editing import meet_neighbours
from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import CHUNKS, ValueChanged

WEST = 12594  # free, at 3136, 3200
WEST_BOX, HOME_BOX = (3136, 3200, 3200, 3264), (3200, 3200, 3264, 3264)
WEST_TILES = np.s_[3136:3200, 3200:3264]
ALL = sorted([HOME, EAST, NORTH, SHORE])


def test_a_new_region_is_level_grass_and_undo_takes_it_away(tiny, opened):
    tiny.underlays.insert(0, tiny.underlays[tiny.underlay(0x2020C0)])  # blue comes first, so grass is 1
    world, heard = opened(tiny), []
    world.store.listeners.append(heard.append)
    with world.edit("New"):
        world.create_region(WEST, height=405)
        world.place(OAK, 3140, 3210)
    assert world.regions == [WEST, *ALL] and world.chunk_keys()[0] == (0, 49, 50)
    assert (world.heights[:, *WEST_TILES] == np.array([408, 648, 888, 1128])[:, None, None]).all()
    assert (world.underlays[0, *WEST_TILES] == 1).all() and (world.underlays[1:, *WEST_TILES] == -1).all()
    assert world.box_of_edit(world.history.last) == Box((0, 3136, 3200), (4, 3200, 3264))
    world.undo()
    assert world.regions == ALL and rows(world.objects()) == sorted(PLACED)
    with pytest.raises(TilewrightError, match="12594 does not exist"):
        world.heights[0, 3140, 3210]
    announced = [(change.name, change.before ^ change.after) for change in heard if isinstance(change, ValueChanged)]
    assert announced == [(CHUNKS, {(0, 49, 50)})] * 2
    world.redo()
    assert rows(world.objects(region=WEST)) == [(OAK, 3140, 3210, 0, 10, 0)]


def test_a_region_slopes_to_meet_its_neighbours_and_leaves_them_alone(world):
    with world.edit("New"):
        world.heights[0, 3200:3264, 3200:3328] = 1200
        world.create_region(WEST, height=240)
        assert "border-cliff" in {problem.kind for problem in world.problems((3200, 3200, 3201, 3264))}
        meet_neighbours(world, WEST)
    assert not world.problems((3200, 3210, 3201, 3264))
    steps = np.diff(across := world.heights[0, 3136:3210, 3200:3264], axis=0)
    assert (across[:50] == 240).all() and (across[64:] == 1200).all() and 0 <= steps.min() <= steps.max() <= 128


def test_an_island_has_level_blocked_water_all_round_and_a_beach(tmp_path, opened):
    write_demo(tmp_path / "demo")
    world, tiles = opened(tmp_path / "demo"), np.s_[0, 640:704, 640:704]
    with world.edit("Island"):
        world.create_region(10 * 256 + 10, height=320, underlay=floor_id(Soil.HEATH), sea=True)
    heights, water = world.heights[tiles], world.overlays[tiles] == floor_id(Paving.WATER)
    assert water[[0, -1]].all() and water[:, [0, -1]].all() and not water[16:48, 16:48].any()
    assert ((world.flags[tiles] == 1) == water).all()
    assert (heights[32, 32], world.underlays[tiles][32, 32]) == (320, floor_id(Soil.HEATH))
    assert (world.underlays[tiles][water] == floor_id(Soil.SAND)).all()
    shapes, padded = world.overlay_shapes[tiles], np.pad(water, 1, "edge")
    ashore = ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])
    assert (shapes[water & ashore] > 0).mean() > 0.5 and len(np.unique(shapes)) > 3, "the shore is not a staircase"
    full = (water & (shapes == 0))[:-1, :-1]
    assert not any(heights[east : east + 63, north : north + 63][full].any() for east, north in np.ndindex(2, 2))
    with world.edit("Plain"):
        world.create_region(11 * 256 + 10)
    assert "GRASS" in (name := list(Soil)[world.underlays[0, 720, 660]].name) or name == "FOREST"


def test_a_copy_has_every_plane_and_object_and_keeps_generated_heights(tiny, opened):
    tiny.terrains[NORTH].overlays[2, 5, 6], tiny.terrains[NORTH].overlay_shapes[2, 5, 6] = 7, 3
    tiny.terrains[NORTH].flags[1, 9, 9] = 2
    tiny.place(999, 3201, 3265, plane=3)  # which the cache does not define
    world = opened(tiny)
    with world.edit("Copy"):
        world.copy_region(NORTH, WEST)
    world.save()
    for each in world, opened(world.path):
        for name in LAYERS:
            assert (each.layers[name][:, *WEST_TILES] == each.layers[name][:, 3200:3264, 3264:3328]).all()
        assert rows(each.objects(region=WEST)) == [(2, 3156, 3206, 0, 0, 1), (999, 3137, 3201, 3, 10, 0)]
    assert len(np.unique(world.heights[0, *WEST_TILES])) > 5


@pytest.mark.parametrize("wide", [False, True])
def test_saves_follow_undo_and_redo(tiny, opened, wide):
    for terrain in tiny.terrains.values():
        terrain.wide = wide
    world = opened(tiny)
    home, crate = state(world, HOME_BOX), world.objects(id=CRATE)[0].entity
    with world.edit("Move"):
        world.copy_region(HOME, WEST)
        world.delete_region(HOME)
    west = state(world, WEST_BOX)
    assert crate.get(Placement) is None
    for _ in range(2):
        world.save()
        saved = opened(world.path)
        assert saved.regions == world.regions == [WEST, NORTH, EAST, SHORE]
        assert state(saved, WEST_BOX) == west and saved.read_regions[WEST].wide == wide
        world.undo()
        world.save()
        saved = opened(world.path)
        assert saved.regions == world.regions == ALL
        assert state(saved, HOME_BOX) == state(world, HOME_BOX) == home and not saved.warnings
        assert crate.get(Placement).x == 3210
        world.redo()


def test_a_region_with_nothing_in_it_can_be_deleted_and_brought_back(opened):
    tiny = TinyCache()
    tiny.region(HOME, None, underlay=-1)
    tiny.region(EAST)
    world = opened(tiny)
    with world.edit("Delete"):
        world.delete_region(HOME)
    world.save()
    assert opened(world.path).regions == [EAST]
    with pytest.raises(TilewrightError, match="only one"), world.edit("Delete"):
        world.delete_region(EAST)
    world.undo()
    world.save()
    assert opened(world.path).regions == [HOME, EAST]


def test_a_region_made_where_one_was_deleted_keeps_nothing_of_it(world, opened, tmp_path):
    with world.edit("Replace"):
        world.flags[2, 3201, 3201] = 4
        world.delete_region(HOME)
        world.create_region(HOME, height=16, underlay=-1)
    world.save_as(tmp_path / "copy")
    saved = opened(tmp_path / "copy")
    assert saved.objects(region=HOME) == [] and saved.flags[2, 3201, 3201] == 0
    assert (saved.heights[0, 3200:3264, 3200:3264] == 16).all() and saved.underlays[0, 3200, 3200] == -1


def test_queries_leave_out_the_tiles_of_a_deleted_region(world):
    assert len(world.query(Tile, box=(3263, 3200, 3265, 3201))) == 8
    with world.edit("Delete"):
        world.delete_region(HOME)
    assert [tile.index[1] for _, (tile,) in world.query(Tile, box=(3263, 3200, 3265, 3201))] == [3264] * 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda w: w.create_region(EAST), "exists already. Choose a free one, or delete it"),
        (lambda w: w.create_region(65536), "0 to 65535"),
        (lambda w: w.create_region("12594"), "whole number"),
        (lambda w: w.create_region(WEST, height=2048), "0 to 2040"),
        (lambda w: w.create_region(WEST, underlay=174), "-1 to 173"),
        (lambda w: w.create_region(WEST, sea=True), "no overlay"),
        (lambda w: w.copy_region(EAST, SHORE), "exists already"),
        (lambda w: w.copy_region(WEST, 1), "does not exist"),
        (lambda w: w.copy_region(HOME, WEST), "locked.*xteas.json"),
        (lambda w: w.delete_region(HOME), "locked.*xteas.json"),
        (lambda w: w.delete_region(WEST), "does not exist"),
    ],
)
def test_a_refusal_changes_nothing(tiny, opened, tmp_path, change, message):
    world = opened(tiny.write(tmp_path / "cache", key_file=False))
    with pytest.raises(TilewrightError, match="inside an edit"):
        change(world)
    with world.edit("Try"), pytest.raises(TilewrightError, match=message):
        change(world)
    assert world.regions == ALL and not world.modified


def test_scene_jobs_see_regions_that_are_not_on_disk_and_not_those_that_were_deleted(world):
    def built(key):
        return world.scenery.accept(world.scenery.job(key, Box.of_chunk(key, (4, 64, 64)), Known())({}))

    with world.edit("Move"):
        world.copy_region(HOME, WEST)
        world.delete_region(HOME)
    copied, deleted = built((0, 49, 50)), built((0, 50, 50))
    assert set(copied.instances["handle"].tolist()) == {obj.handle for obj in world.objects(region=WEST)}
    assert (len(copied.ground), len(deleted.ground), len(deleted.instances)) == (64 * 64 * 2, 0, 0)


def test_the_real_cache_gets_the_games_own_grass_and_water(tmp_path, opened):
    world = opened(writable_copy("rev1", tmp_path))
    with world.edit("Island"):
        world.create_region(10 * 256 + 10, height=160, sea=True)
    world.save()
    saved = opened(world.path)
    assert (saved.underlays[0, 672, 672], saved.overlays[0, 640, 640], len(saved.regions)) == (47, 5, 927)


def test_maps_stored_by_region_id_keep_their_world_areas(opened, tmp_path):
    files = {0: encode_terrain(Terrain.empty(wide=True)), 1: b"\0"}
    Cache.create(tmp_path / "cache", [GroupWrite(5, HOME, files), GroupWrite(5, 25287, {0: b"areas"})]).close()
    world = opened(tmp_path / "cache")
    with world.edit("Move"):
        world.copy_region(HOME, WEST)
        world.delete_region(HOME)
        with pytest.raises(TilewrightError, match="world areas"):
            world.create_region(25287)
    world.save()
    assert opened(world.path).regions == [WEST]
    world.undo()
    world.save()
    assert opened(world.path).regions == [HOME]
