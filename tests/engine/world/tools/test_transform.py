import numpy as np
import pytest

from support.tiny_world import CRATE, OAK, opened, rows, state, tiny, world  # noqa: F401
from tilewright.engine import TilewrightError, create_world
from tilewright.engine.world.area import Area
from tilewright.engine.world.tools.transform import move_area, move_objects

# ruff: noqa: F811
YARD = (3208, 3208, 3212, 3212)


@pytest.fixture
def level(tmp_path):
    with create_world(tmp_path / "a.map.json", size=(16, 8, 16)) as level:
        with level.edit("Given"):
            level.tiles[2, 0, 2], level.tiles[4, 0, 2] = 1, 2
            level.place(1, 2, 1, 2)
        yield level


def test_objects_move_across_regions_and_planes_and_keep_their_handles(world):
    (crate,) = world.objects(id=CRATE)
    with world.edit("Move"):
        assert move_objects(world, [crate], (60, 1)).tolist() == [crate.handle]
        move_objects(world, [crate], (2, 0, 0))
        move_objects(world, [crate], (0, 5), turns=1, keep=True)
    assert rows(world.objects(id=CRATE)) == [(CRATE, 3270, 3211, 3, 10, 3), (CRATE, 3270, 3216, 3, 10, 0)]


@pytest.mark.parametrize("by", [(-20, 0), (3, 0, 0), (300, 0, 0), (0, 99999), (-4000, 0), (1,), (0.5, 0), None])
def test_a_move_that_cannot_be_stored_changes_nothing(world, by):
    with world.edit("Move"):
        with pytest.raises(TilewrightError):
            move_objects(world, world.objects(id=CRATE), by)
        with pytest.raises(TilewrightError):
            move_area(world, YARD, by)
    assert not world.modified


def test_tiles_move_with_what_is_on_them_and_leave_bare_land(world):
    with world.edit("Move"):
        world.overlays[0, 3208, 3208], world.underlays[1, 3208, 3208] = 3, 0
        moved = move_area(world, YARD, (2, 0))
    assert moved.area.box == world.box_of((3210, 3208, 3214, 3212)) and len(moved.handles) == 2
    assert world.overlays[0, 3208:3211, 3208].tolist() == [-1, -1, 3]
    assert world.underlays[:2, 3208:3211, 3208].tolist() == [[0, 0, 0], [-1, -1, 0]]
    assert [obj.x for obj in world.objects(box=(3200, 3200, 3220, 3220))] == [3212, 3212]


def test_an_object_that_reaches_out_of_the_tiles_comes_round_with_them(tiny, opened):
    tiny.place(tiny.box_object(width=3, length=2), 3211, 3211)
    world = opened(tiny)
    before, area, handles = state(world), YARD, ()
    with world.edit("Turn"):
        for _ in range(4):
            area, handles = move_area(world, area, turns=1, also=handles)
    assert state(world) == before


def test_the_same_functions_serve_block_maps(level):
    with level.edit("Move"):
        move_area(level, (2, 0, 2, 5, 2, 3), (1, 4), mirror=True)
        move_objects(level, level.objects(), (0, 2, 0), keep=True)
    assert np.argwhere(level.tiles[:, :, :]).tolist() == [[3, 0, 6], [5, 0, 6]] and level.tiles[3, 0, 6] == 2
    assert sorted((obj.x, obj.y, obj.z) for obj in level.objects()) == [(5, 1, 6), (5, 3, 6)]


def test_an_area_of_a_block_map_pastes_only_its_own_cells_and_chosen_layers(level):
    stamp = level.copy(Area.of_cells(np.array([(2, 0, 2), (2, 1, 2), (5, 0, 2)])))
    with level.edit("Paste"):
        level.tiles[8:12, 0, 8] = 3
        level.paste(stamp, (8, 0, 8), layers=["tiles"])
    assert level.tiles[8:12, 0, 8].tolist() == [1, 3, 3, 0] and len(level.objects()) == 1


def test_tiles_that_another_map_lacks_can_be_mapped_or_skipped(level, tmp_path):
    (tmp_path / "other.json").write_text('{"tiles": [{"name": "clay", "cube": true}]}', "utf-8")
    stamp, first, second = level.copy((2, 0, 2, 5, 2, 3)), level.name_of(1), level.name_of(2)
    with create_world(tmp_path / "b.map.json", "other.json", size=(8, 8, 8)) as other:
        assert [lack.key for lack in other.lacking(stamp)] == [first, second]
        with other.edit("Paste"):
            other.paste(stamp, (0, 0, 0), replace={first: "clay"}, skip_missing=True)
        assert other.tiles[:3, 0, 0].tolist() == [1, 0, 0] and [obj.name for obj in other.objects()] == ["clay"]
        assert other.warnings == []
