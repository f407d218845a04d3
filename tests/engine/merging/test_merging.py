import json
import random
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest

from support.block_maps import DEFINITIONS, block_map, contents
from support.branches import both, branch, conflicts_of, edited, project_on, put
from support.tiny_world import CRATE, FLAG, OAK, PLACED, SHORE, rows, state
from tilewright.engine import ChangedOnDiskError, saved
from tilewright.engine.merging import merge_onto_disk
from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.tools import clone_object
from tilewright.engine.world.merging.settling import settle


@saved
@dataclass(frozen=True)
class Loot:
    coins: int = 0


@pytest.fixture
def merged(run, opened):
    """Merges two edited copies of a world, and gives the exit status and the result."""

    def merge(base, ours, theirs):
        suffix = "".join(base.suffixes)
        sides = branch(base, f"ours{suffix}", ours), branch(base, f"theirs{suffix}", theirs)
        outcome = run("merge", base, *sides, "-o", out := base.with_name(f"out{suffix}"))
        assert outcome.status in (0, 1), outcome
        return outcome.status, opened(out)

    return merge


@pytest.fixture
def keep(tmp_path):
    with block_map(tmp_path, size=(40, 8, 16), name="base.map.json") as world:
        with world.edit("Floor"):
            world.tiles[:, 0, :] = "stone"
            world.place("lamp", 5, 1, 5, offset=(0.1, 0, 0))
        world.save()
    return world.path


def take_theirs(world):
    with world.edit("Settle"):
        settle(world.ledger, world.store.values["conflicts"], "theirs")


def move_flag(x, y, rotation=0):
    def work(world):
        world.remove(world.objects(id=FLAG)[0])
        if x:
            world.place(FLAG, x, y, rotation=rotation)

    return work


def test_diff_counts_what_was_added_removed_and_changed(base, run):
    def work(world):
        world.heights[0, 3201:3204, 3201:3203] += 16
        world.underlays[0, 3201, 3201] = -1
        move_flag(3230, 3230, 1)(world)
        world.remove(world.objects(id=CRATE)[0])
        world.place(clone_object(world, OAK, name="Elm"), 3270, 3201)
        world.markers.add("spawn", (3201, 3201, 0), name="Bob")

    other = branch(base, "other", work)
    outcome = run("diff", base, other, "--json")
    found = json.loads(outcome.out)
    assert (outcome.status, found["same"], found["regions"]) == (1, False, [12850, 13106])
    assert found["tiles"] == {"added": 0, "removed": 0, "changed": 6}
    assert found["objects"] == {"added": 1, "removed": 1, "changed": 1}
    assert found["places"][0]["layers"] == {"height_bytes": 6, "underlays": 1}
    assert "(heights, underlays)" in run("diff", base, other).out
    assert {table: ways["added"] for table, ways in found["entries"].items()} == {
        "definitions": ["4"],
        "markers": ["Bob"],
    }
    assert json.loads(run("diff", base, project_on(base, work=work), "--json").out) == found
    assert "region 13106  objects: 1 added" in run("diff", base, other).out
    assert run("diff", other, other) == (0, "No differences.\n", "")


def test_what_cannot_be_compared_is_said(base, keep, run):
    other = branch(base, "other", lambda world: world.place(OAK, 3201, 3201))
    (other / "xteas.json").unlink()
    (cache := Cache(other)).write([GroupWrite(2, 10, {0: b"an item\0"})])
    cache.close()
    outcome = run("diff", base, other)
    assert outcome.status == 1 and "12850 are locked" in outcome.out and "Index 2" in outcome.out
    assert "12851" not in outcome.out
    outcome = run("merge", base, base, other, "-o", "out")
    assert outcome.status == 1 and "Not taken from theirs" in outcome.out
    assert "different kinds" in run("diff", base, keep).refusal


@pytest.mark.parametrize("form", ["cache", "project"])
def test_edits_to_different_tiles_merge_to_what_making_both_gives(base, merged, opened, form):
    def scribbles(parity):
        def work(world):
            chance = random.Random(parity)
            for _ in range(60):
                x, y = 3240 + 2 * chance.randrange(20) + parity, chance.randrange(3200, 3328)
                layer, value = chance.choice([("heights", 800), ("underlays", -1), ("overlays", 0), ("flags", 1)])
                getattr(world, layer)[0, x, y] = value
                world.place(chance.randrange(4), x, y, rotation=chance.randrange(4))
            world.remove(world.objects(id=(CRATE, FLAG)[parity])[0])
            world.markers.add("spawn", (3200, 3200, 0), name=f"Spawn {parity}")

        return work

    status, world = merged(base if form == "cache" else project_on(base), scribbles(0), scribbles(1))
    expected = opened(branch(base, "expected", both(scribbles(0), scribbles(1))))
    assert status == 0 and state(world) == state(expected) and world.markers.all == expected.markers.all


def test_the_same_edit_on_both_sides_is_made_once_and_aspects_of_a_tile_are_apart(base, merged):
    same = both(put("flags", (0, 3201, 3201), 1), move_flag(3231, 3230))
    ours, theirs = put("heights", (0, 3202, 3202), 480), put("underlays", (0, 3202, 3202), -1)
    status, world = merged(base, both(same, ours), both(same, theirs))
    assert status == 0 and rows(world.objects(id=FLAG)) == [(FLAG, 3231, 3230, 0, 10, 0)]
    assert (world.heights[0, 3202, 3202], world.underlays[0, 3202, 3202]) == (480, -1)


CLASHES = {
    "height": (put("heights", (0, 3201, 3201), 480), put("heights", (0, 3201, 3201), 560)),
    "overlay": (put("overlays", (0, 3201, 3201), 0), put("overlay_shapes", (0, 3201, 3201), 3)),
    "one slot": (lambda world: world.place(OAK, 3201, 3201), lambda world: world.place(CRATE, 3201, 3201)),
    "moved apart": (move_flag(3232, 3230), move_flag(3230, 3233)),
    "turned apart": (move_flag(3230, 3230, 1), move_flag(3230, 3230, 2)),
    "deleted and turned": (move_flag(None, None), move_flag(3230, 3230, 2)),
    "moved and deleted": (move_flag(3232, 3230), move_flag(None, None)),
    "marker": tuple(lambda world, x=x: world.markers.add("spawn", (x, 3200, 0), name="Bob") for x in (3201, 3202)),
}


@pytest.mark.parametrize("clash", CLASHES)
def test_a_true_conflict_keeps_ours_until_it_is_settled(base, merged, opened, clash):
    def everything(world):
        return state(world), world.markers.all

    status, world = merged(project_on(base) if len(clash) % 2 else base, *CLASHES[clash])
    assert status == 1 and len(conflicts_of(world)) == 1
    assert everything(world) == everything(opened(base.with_name("ours")))
    take_theirs(world)
    world.save()
    settled = opened(world.path)
    assert everything(settled) == everything(opened(base.with_name("theirs"))) and not conflicts_of(settled)
    world.undo()
    assert len(conflicts_of(world)) == 1


@pytest.mark.parametrize("deleter", [0, 1])
def test_a_region_that_one_deleted_and_the_other_edited_is_kept(base, merged, deleter):
    works = [put("flags", (0, 3300, 3300), 1)] * 2
    works[deleter] = lambda world: world.delete_region(SHORE)
    status, world = merged(base, *works)
    assert status == 1 and conflicts_of(world) == [("region", (3264, 3264, 0))]
    assert world.flags[0, 3300, 3300] == 1 and (world.underlays[0, 3264:3328, 3264:3328] == 0).all()
    with world.edit("Settle"):
        settle(world.ledger, world.store.values["conflicts"], ("ours", "theirs")[deleter])
    assert SHORE not in world.regions


def test_both_sides_new_objects_survive_with_their_components(base, merged):
    def adding(name, x):
        return lambda world: world.place(clone_object(world, OAK, name=name), x, 3201).entity.add(Loot(x))

    status, world = merged(project_on(base), adding("Elm", 3201), adding("Ash", 3202))
    assert status == 0 and len(world.objects()) == len(PLACED) + 2
    found = [(obj.id, obj.name, obj.entity.get(Loot).coins) for obj in world.objects(box=(3201, 3201, 3203, 3202))]
    assert sorted(found) == [(4, "Elm", 3201), (5, "Ash", 3202)]


def give_loot(world):
    world.objects(id=FLAG)[0].entity.add(Loot(7))


def loots(world):
    return [(obj.x, obj.entity.get(Loot)) for obj in world.objects() if obj.entity.get(Loot)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_component_follows_an_object_that_the_other_side_moved(base, merged, order):
    status, world = merged(base, *[give_loot, move_flag(3232, 3230)][::order])
    assert (status, loots(world)) == (0, [(3232, Loot(7))])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("kind", ["base", "keep"])
def test_deleting_an_object_that_the_other_side_gave_a_component_is_a_conflict(request, merged, opened, kind, order):
    base = request.getfixturevalue(kind)
    first = opened(base).objects()[0]
    works = [lambda world: world.objects()[0].entity.add(Loot(7)), lambda world: world.remove(world.objects()[0])]
    results = [(True, [(first.x, Loot(7))]), (False, [])][::order]
    status, world = merged(base, *works[::order])
    assert status == 1 and [what for what, _ in conflicts_of(world)] == ["objects"]
    assert (first in world.objects(), loots(world)) == results[0]
    take_theirs(world)
    assert (first in world.objects(), loots(world)) == results[1]


def test_my_unsaved_component_keeps_an_object_that_was_deleted_on_disk(base, opened):
    mine, other = opened(base), opened(base)
    with other.edit("Delete"):
        move_flag(0, 0)(other)
    other.save()
    with mine.edit("Loot"):
        give_loot(mine)
    world, outcome = merge_onto_disk(mine)
    with world:
        assert loots(world) == loots(mine) and [each.theirs for each in outcome.conflicts] == ["[]"]


def test_merging_a_region_file_alone_agrees_with_merging_whole_projects(base, run, seeds=range(3)):
    def scribbles(chance):
        def work(world):
            for _ in range(25):
                x, y, objects = chance.randrange(3228, 3233), chance.randrange(3228, 3233), world.objects(region=12850)
                world.flags[0, x, y] = chance.randrange(3)
                if objects and chance.random() < 0.3:
                    world.remove(chance.choice(objects))
                elif chance.random() < 0.4:
                    world.place(chance.randrange(4), x, y, shape=chance.choice((0, 10)))

        return work

    for seed in seeds:
        chance, name = random.Random(seed), "regions/12850.jsonl"
        common = project_on(base, f"common{seed}", scribbles(chance))
        sides = [common, *(branch(common, f"{side}{seed}", scribbles(chance)) for side in ("ours", "theirs"))]
        assert run("merge", *sides, "-o", whole := base.with_name(f"whole{seed}")).status == 1
        assert run("merge", *(side / name for side in sides), "-o", sides[1] / name).status == 1
        assert (sides[1] / name).read_text(encoding="utf-8") == (whole / name).read_text(encoding="utf-8")


def test_block_maps_are_compared_by_tile_name_whatever_their_numbers_and_chunks(keep, run, tmp_path):
    with block_map(tmp_path / "b", size=(40, 8, 16), definitions=DEFINITIONS[::-1], chunk=(8, 8, 8)) as other:
        with other.edit("Floor"):
            other.tiles[:, 0, :] = "stone"
            other.place("lamp", 5, 1, 5, offset=(0.1, 0, 0))
        other.save()
    assert run("diff", keep, other.path).status == 0
    edited(other.path, both(put("tiles", np.s_[35, 0:3, 0], "grass"), put("tiles", (1, 0, 1), 0)))
    assert json.loads(run("diff", keep, other.path, "--json").out)["tiles"] == {"added": 2, "removed": 1, "changed": 1}


def test_block_maps_merge_cells_objects_and_settings(keep, merged, opened):
    def ours(world):
        world.tiles[1, 1, 1] = "grass"
        world.place("glass", 5, 1, 5)
        world.name_flag(2, "Wet")

    def theirs(world):
        world.resize((48, 8, 16))
        world.put_tiles([(44, 1, 4)], "tree")
        world.tiles[2, 0, 1] = 0
        world.remove(world.objects(name="lamp")[0])
        world.light_settings = type(world.light_settings)("sky", 9, 2)

    status, world = merged(keep, ours, theirs)
    assert status == 0 and contents(world) == contents(opened(branch(keep, "both.map.json", both(ours, theirs))))
    assert (world.light_settings.sky, world.flag_names[2]) == (9, "Wet")


def test_a_large_tile_in_conflict_is_never_left_broken(keep, merged, opened):
    status, world = merged(keep, put("tiles", (11, 2, 5), "glass"), lambda w: w.put_tiles([(10, 1, 5)], "tree"))
    assert status == 1 and conflicts_of(world) == [("cell", (11, 2, 5))]
    names = Counter(map(world.name_of, world.tiles[:, 1:, :].ravel().tolist()))
    assert (names["glass"], names["tree"]) == (1, 1)
    take_theirs(world)
    assert contents(world) == contents(opened(keep.with_name("theirs.map.json")))


def test_a_map_does_not_shrink_over_the_other_sides_work(keep, merged):
    status, world = merged(keep, lambda world: world.resize((20, 8, 16)), put("tiles", (30, 2, 2), "grass"))
    assert status == 1 and conflicts_of(world) == [("settings", "size")]
    assert world.size == (31, 8, 16) and world.name_of(world.tiles[30, 2, 2]) == "grass"


def test_edits_to_a_map_are_merged_onto_what_is_on_disk(keep, opened):
    mine = opened(keep)
    with mine.edit("Mine"):
        mine.tiles[1:3, 1, 1] = "grass"
    edited(keep, put("tiles", np.s_[2:4, 1, 1], "glass"))
    with pytest.raises(ChangedOnDiskError):
        mine.save()
    with merge_onto_disk(mine)[0] as world:
        assert [world.name_of(tile) for tile in world.tiles[1:4, 1, 1].tolist()] == ["grass", "grass", "glass"]
        assert conflicts_of(world) == [("cell", (2, 1, 1))]
