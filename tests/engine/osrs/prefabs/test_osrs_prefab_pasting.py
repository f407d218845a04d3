import json

import numpy as np
import pytest

from support.tiny_cache import TinyCache
from support.tiny_world import CRATE, HOME, OAK, opened, rows, state, tiny, world  # noqa: F401
from tilewright.engine import TilewrightError, create_world, load_prefab, open_world
from tilewright.engine.osrs.heights import STORED
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box

# ruff: noqa: F811
YARD = (3208, 3208, 3212, 3214)  # with an oak, and a crate above it


@pytest.fixture
def yard(world):
    with world.edit("Yard"):
        world.heights[0, 3210, 3210] = 480
        world.heights[0, 3209, 3209] = 320
        world.flags[0, 3209, 3209] = 4
        world.overlays[0, 3209, 3209] = 5
    return world.copy(YARD)


def test_a_paste_replaces_what_was_there_and_is_one_undo_step(world, yard):
    before = state(world)
    with world.edit("Paste"):
        assert world.paste(yard, (3229, 3229)) == Box((0, 3229, 3229), (4, 3233, 3235))
    assert rows(world.objects(box=(3229, 3229, 3233, 3235))) == [
        (OAK, 3231, 3231, 0, 10, 0),
        (CRATE, 3231, 3231, 1, 10, 3),
    ]
    assert (world.heights[0, 3231, 3231], world.flags[0, 3230, 3230], world.overlays[0, 3230, 3230]) == (480, 4, 5)
    world.undo()
    assert state(world) == before


def test_layers_can_be_left_out_and_empty_tiles_skipped(world, yard):
    with world.edit("Paste"):
        world.paste(yard, (3229, 3229), layers=["flags"])
        world.paste(yard, (3240, 3240), layers="objects")
        world.flags[1, 3220, 3220] = 1
        world.paste(yard, (3219, 3219), skip_empty=True)
    assert (world.flags[0, 3230, 3230], world.overlays[0, 3230, 3230], world.heights[0, 3231, 3231]) == (4, -1, 400)
    assert len(world.objects(name="flag")) == 1 and len(world.objects(box=(3240, 3240, 3250, 3250))) == 2
    assert (world.flags[0, 3241, 3241], world.flags[1, 3220, 3220]) == (0, 1)


def test_generated_heights_become_explicit_only_when_they_move(world, opened):
    stamp, wanted = world.copy((3210, 3280, 3220, 3290)), world.heights[:, 3210:3221, 3280:3291]
    with world.edit("Same place"):
        world.paste(stamp, (3210, 3280))
    assert not world.modified
    with world.edit("Elsewhere"):
        box = world.paste(stamp, (3230, 3300))
    assert (world.store.read(STORED, box, np.int16(0))[0] > 0).all()
    world.save()
    assert np.array_equal(opened(world.path).heights[:, 3230:3241, 3300:3311], wanted)


def test_it_sits_on_the_ground_or_blends_its_edge_in(world, yard):
    with world.edit("Paste"):
        world.heights[0, 3230:3262, 3200:3262] = 800
        world.paste(yard, (3240, 3210), heights="ground")
        world.paste(yard, (3240, 3240), heights="blend", lift=200)
    assert world.heights[0, 3239:3244, 3212].tolist() == [800, 800, 800, 880, 800]
    assert world.heights[1, 3242, 3212] == 880 + 240
    slope = world.heights[0, 3235:3243, 3242]
    assert (slope[0], *slope[5:]) == (800, 1000, 1000, 1080) and (np.diff(slope[:6]) > 0).all()


@pytest.mark.parametrize(
    ("at", "options", "words"),
    [
        ((3280, 3280), {"heights": "ground"}, "below 0. Lift it by 80"),
        ((3220, 3220), {"lift": 1600}, "above 2040. Sink it by 40"),
        ((3198, 3220), {}, "Region 12594 does not exist"),
        ((-5, 3220), {}, "off the map"),
        ((10**30, 3220), {}, "off the map"),
        ((3220,), {}, r"A place is \(x, y\)"),
        ((3220, 3220), {"turns": 0.5}, "whole number"),
        ((3220, 3220), {"lift": "up"}, "whole number"),
        ((3220, 3220), {"heights": "float"}, "'absolute', 'ground', 'blend'"),
        ((3220, 3220), {"layers": ["roofs"]}, "Choose among: heights"),
        ((3220, 3220), {"layers": 3}, "Choose among"),
        ((3220, 3220), {"replace": {OAK: 99}}, "no object 99"),
        ((3220, 3220), {"replace": [OAK]}, "replace maps"),
    ],
)
def test_a_paste_that_cannot_be_stored_is_refused_whole(world, yard, at, options, words):
    before = state(world)
    with world.edit("Paste"), pytest.raises(TilewrightError, match=words):
        world.paste(yard, at, **options)
    assert state(world) == before


def test_a_floor_that_an_old_region_cannot_hold_is_refused(world, opened):
    wide = TinyCache(wide=True)
    wide.region(underlay=300)
    with world.edit("Paste"), pytest.raises(TilewrightError, match="300 is out of range"):
        world.paste(opened(wide).copy(YARD), (3220, 3220))
    assert not world.modified


def test_a_missing_key_locks_only_the_objects(tiny, opened, tmp_path, yard):
    locked = opened(tiny.write(tmp_path / "locked", key_file=False))
    with locked.edit("Paste"):
        with pytest.raises(TilewrightError, match="paste without the objects"):
            locked.paste(yard, (3220, 3220))
        assert locked.flags[0, 3221, 3221] == 0
        locked.paste(yard, (3220, 3220), layers=["heights", "flags"])
    assert locked.flags[0, 3221, 3221] == 4


def test_what_another_world_lacks_is_listed_and_can_be_mapped_or_skipped(tiny, opened):
    tiny.terrains[HOME].underlays[0, 9, 9] = tiny.underlay(0x112233)
    stamp, bare = opened(tiny).copy(YARD), TinyCache()
    bare.region()
    bare.box_object(name="Oak")
    other = opened(bare)
    assert [(lack.key, lack.name) for lack in other.lacking(stamp)] == [
        (1, "Oak crate (1)"),
        (("underlay", 1), "#112233 (1)"),
    ]
    with other.edit("Paste"):
        with pytest.raises(TilewrightError, match=r"lacks object Oak crate \(1\), underlay #112233 \(1\)\. Map them"):
            other.paste(stamp, (3210, 3210))
        other.paste(stamp, (3210, 3210), replace={CRATE: OAK, ("underlay", 1): 0})
        other.paste(stamp, (3220, 3220), skip_missing=True)
    assert [(obj.id, obj.x, obj.plane) for obj in other.objects()] == [(OAK, 3212, 0), (OAK, 3212, 1), (OAK, 3222, 0)]
    assert (other.underlays[0, 3211, 3211], other.underlays[0, 3221, 3221]) == (0, -1)


def test_objects_that_their_own_cache_lacks_are_pasted_as_they_are(tiny, opened):
    tiny.place(77, 3209, 3209)
    world = opened(tiny)
    with world.edit("Paste"):
        world.paste(world.copy(YARD), (3240, 3240), turns=2)
    assert sorted((obj.x, obj.y) for obj in world.objects(id=77)) == [(3209, 3209), (3242, 3244)]


def test_an_area_of_any_shape_changes_only_its_own_tiles(world, yard):
    stamp = world.copy(Area.of_cells(np.array([(0, 3209, 3209), (0, 3210, 3210)])))
    with world.edit("Paste"):
        world.flags[:, 3229:3231, 3229:3231] = 1
        world.paste(stamp, (3229, 3229), turns=1)
    assert world.flags[:2, 3229:3231, 3229:3231].tolist() == [[[1, 4], [0, 1]], [[1, 1], [1, 1]]]
    assert [(obj.name, obj.y) for obj in world.objects(box=(3229, 3229, 3231, 3231))] == [("Flag", 3230), ("Oak", 3229)]


def test_objects_alone_leave_the_tiles_and_other_objects(world, yard):
    before = state(world)
    with world.edit("Paste"):
        stamp = world.copy_objects(world.objects(id=CRATE))
        for _ in range(2):
            world.paste(stamp, (3230, 3230), turns=1)
    assert state(world) == {**before, "objects": sorted([*before["objects"], (CRATE, 3230, 3230, 1, 10, 0)])}
    for nothing in ([], 5, ["oak"]):
        with pytest.raises(TilewrightError, match=r"objects\(\)"):
            world.copy_objects(nothing)


def test_a_prefab_of_the_other_kind_is_refused(world, yard, tmp_path):
    with create_world(tmp_path / "a.map.json", size=(8, 8, 8)) as level:
        with level.edit("Paste"), pytest.raises(TilewrightError, match="for osrs worlds"):
            level.paste(yard, (0, 0, 0))
        with world.edit("Paste"), pytest.raises(TilewrightError, match="for blocks worlds"):
            world.paste(level.copy((0, 0, 0, 2, 2, 2)), (3220, 3220))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_prefab_pastes_the_same(world, yard, tmp_path, encoding):
    stamp = world.copy(Area.of_box(world.box_of(YARD)).minus(Area.of_box(Box.of_cell((0, 3208, 3208))))).turned(1, True)
    stamp.save(path := tmp_path / "new folder" / "yärd.prefab.json")
    text = path.read_text("utf-8")
    assert json.loads(text)["names"] == {
        "object": {"0": "Oak", "1": "Oak crate"},
        "underlay": {"0": "#408020"},
        "overlay": {},
    }
    path.write_text(f"// mine\n{text}", encoding, newline="\r\n")
    states = []
    for each in (stamp, load_prefab(path)):
        with world.edit("Paste"):
            world.paste(each, (3280, 3280), 1, True)
        states.append(state(world))
        world.undo()
    assert states[0] == states[1] != state(world)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"version": 2}, "Update Tilewright"),
        ({"version": 0}, "no version"),
        ({"size": [16000, 16000]}, "over the limit"),
        ({"size": [5, 5]}, "4 planes of 5 by 5"),
        ({"layers": {"flags": [0, 0, 0]}}, '"flags" must have 4 planes'),
        ({"layers": {"overlay_shapes": [12, 0, 0, 0]}}, "from 0 to 11"),
        ({"layers": {"flags": [[[1], [1, 2]], 0, 0, 0]}}, '"flags"'),
        ({"layers": {"flags": [10**30, 0, 0, 0]}}, '"flags"'),
        ({"objects": [[0, 0, 0, 9, 10, 0]]}, r"objects\[0\]\[3\]"),
        ({"outlines": []}, "Object 0 in shape 10"),
    ],
)
def test_a_damaged_file_is_refused_by_name(yard, tmp_path, keys, words):
    yard.save(path := tmp_path / "yard.prefab.json")
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | keys), "utf-8")
    with pytest.raises(TilewrightError, match=f"yard.prefab.json: .*{words}"):
        load_prefab(path)


def test_saving_replaces_only_a_prefab(yard, tmp_path):
    yard.save(path := tmp_path / "yard.prefab.json")
    yard.turned(1).save(path)
    assert load_prefab(path).size == (4, 6, 4)
    with pytest.raises(TilewrightError, match="Open a cache, and paste it there"):
        open_world(path)
    path.write_text("my notes", "utf-8")
    with pytest.raises(TilewrightError, match="already exists"):
        yard.save(path)
    assert path.read_text("utf-8") == "my notes"
