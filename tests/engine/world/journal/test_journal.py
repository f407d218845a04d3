"""A journal that is left behind gives a fresh world the state that the first one had."""

import errno
import json
import random
import threading
from dataclasses import make_dataclass

import pytest

from support.block_maps import DEFINITIONS, block_map, contents, write_tileset
from support.tiny_world import CRATE, EAST, HOME, OAK, SHORE, state
from tilewright.engine import Placement, TilewrightError, make_mesh, open_world, saved, tools
from tilewright.engine.blocks.grid import LightSettings
from tilewright.engine.ecs.saving import Declared
from tilewright.engine.merging import merge_onto_disk
from tilewright.engine.osrs.tools.floors import add_underlay
from tilewright.engine.world.journal import writer
from tilewright.engine.world.journal.file import JournalFile
from tilewright.engine.world.journal.leftovers import leftovers
from tilewright.engine.world.journal.recorder import Recorder
from tilewright.engine.world.journal.replay import Replay


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Recovery"


def recovered(folder):
    """The world of the only journal, with its edits made again, and what there is to tell."""
    (leftover,) = leftovers(folder)
    world = open_world(leftover.head.world_path, leftover.head.key_path)
    replay = Replay(world, JournalFile(leftover.path))
    list(replay.steps())
    return world, replay.notes()


def names(world):
    return [edit.name for edit in world.history.edits[: world.history.position]]


def whole_cache(world):
    values = {name: value for name, value in world.store.values.items() if name != "regions"}
    return world.regions, [state(world, (x, y, x + 64, y + 64)) for x, y in corners(world)], values


def corners(world):
    return [((region >> 8) * 64, (region & 255) * 64) for region in world.regions]


def whole_map(world):
    links = [(link.path, link.at, link.turns, link.size, bool(link.stamp)) for link in world.links]
    tiles = [world.name_of(number) for number in range(len(world.pieces))]
    settings = world.light_settings, world.flag_names, world.markers.all, world.store.values["components"]
    return contents(world), links, tiles, world.tileset.contents, settings


def edit_cache(world, rng, number):
    x, y = rng.randrange(3256, 3270), rng.randrange(3200, 3204)
    objects = world.objects(box=(3200, 3200, 3328, 3264))
    match rng.randrange(7):
        case 0:
            world.heights[0, x : x + 9, y : y + 9] += 8
        case 1 | 2:
            for _ in range(rng.randrange(1, 3)):
                world.place(rng.choice([OAK, CRATE]), x & ~3, 3200)
        case 3 if objects:
            world.remove(rng.choice(objects))
        case 4:
            world.markers.add("zone", (x, y, 0), name=f"m{number}", properties={"n": 1.0, "on": True})
        case 5:
            region = rng.choice([SHORE, EAST + 256])
            world.delete_region(region) if region in world.regions else world.copy_region(HOME, region)
        case _:
            world.flags[1, x, y] = rng.randrange(32)


def edit_map(world, rng, number):
    x, y, z = (rng.randrange(6) for _ in range(3))
    tile = rng.choice([name for name in world.tileset.names if world.tileset.piece(name).footprint.volume == 1])
    match rng.randrange(9):
        case 0:
            world.place(tile, x, y, z, offset=(0.25, -0.1, 0))
        case 1 if world.objects():
            world.remove(rng.choice(world.objects()))
        case 2:
            world.resize((rng.randrange(10, 40), 8, 16), (rng.randrange(2), 0, 0))
        case 3:
            world.set_tileset(world.tileset.with_added([{"name": f"new {number}", "cube": True, "light": number % 16}]))
        case 4:
            world.set_tileset(world.tileset.with_name(tile, f"renamed {number}"))
        case 5:
            world.light_settings = LightSettings("sky", x, y)
            world.name_flag(2 << x % 4, f"flag {number}")
        case 6:
            world.link("hut.prefab.json", (x, y, z), turns=x % 4)
        case 7:
            world.markers.add("spawn", (x, y, z), name=f"m{number}")
        case _:
            world.tiles[x : x + 3, y, z:] = tile


@pytest.fixture
def level(tmp_path):
    with block_map(tmp_path / "level", (2, 2, 3), "hut.prefab.json") as hut:
        with hut.edit("Hut"):
            hut.tiles[:, 0, :] = "stone"
            hut.place("lamp", 1, 1, 1)
        hut.save()
    with block_map(tmp_path / "level") as level:
        yield level


@pytest.fixture
def project(world, tmp_path):
    world.save_as_project(tmp_path / "project")
    return world


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["world", "project", "level"])
def test_any_mix_of_edits_undoing_and_saves_comes_back(request, folder, kind, seed):
    world, rng = request.getfixturevalue(kind), random.Random(seed)
    edit, whole = (edit_cache, whole_cache) if kind != "level" else (edit_map, whole_map)
    recorder = Recorder(world, folder)
    for number in range(100):
        if number > 30 and world.modified:
            break
        if (action := rng.choices([None, world.undo, world.redo, world.save], [14, 7, 3, number < 24])[0]) is None:
            with world.edit(f"Edit {number}"):
                edit(world, rng, number)
        else:
            action()
    recorder.close(keep=True)
    expected = whole(world)
    again, notes = recovered(folder)
    assert (whole(again), notes) == (expected, [])

    world.save()  # as if the kill had come between a save and the emptying of the journal
    twice, _ = recovered(folder)
    with open_world(world.path) as reopened:
        assert whole(twice)[:2] == whole(reopened)[:2]
        assert twice.markers.all == reopened.markers.all
        if kind == "level":
            assert sorted(twice.tileset.names) == sorted(reopened.tileset.names)
    again.close(), twice.close()


def test_each_edit_comes_back_as_its_own_step_and_an_unfinished_one_does_not(world, folder):
    recorder, before = Recorder(world, folder), state(world)
    for name in ("First", "Second", "Undone"):
        with world.edit(name):
            world.underlays[0, 3200, 3200] = add_underlay(world, len(name))
    world.undo()
    expected = state(world), world.new_floors
    world.begin_edit("Drag")
    world.heights[0, 3201, 3201] += 64
    recorder.close(keep=True)
    with recovered(folder)[0] as again:
        assert ((state(again), again.new_floors), names(again)) == (expected, ["First", "Second"])
        again.undo(), again.undo()
        assert (state(again), again.modified) == (before, False)


def test_undo_goes_past_a_save_and_is_journalled(world, folder):
    recorder, before = Recorder(world, folder), state(world)
    with world.edit("Clear"):
        world.remove(world.objects(id=CRATE)[0])
    world.save()
    assert recorder.writer.flush() and not list(folder.iterdir())
    assert world.undo() and world.modified
    recorder.close(keep=True)
    with recovered(folder)[0] as again:
        assert (state(again), names(again)) == (before, ["Undo Clear"])


def test_definitions_come_back_and_so_does_undoing_one_that_was_saved(world, folder):
    recorder = Recorder(world, folder)
    with world.edit("Rename"):
        tools.edit_object(world, OAK, name="Elm")
    world.save()
    world.undo()
    with world.edit("Clone"):
        world.place(clone := tools.clone_object(world, CRATE), 3200, 3200)
    recorder.close(keep=True)
    with recovered(folder)[0] as again:
        again.save()
    with open_world(world.path) as reopened:
        assert (reopened.name_of(OAK), reopened.name_of(clone), state(reopened)) == ("Oak", "Oak crate", state(world))


def test_a_new_object_that_was_saved_and_undone_leaves_the_cache(world, folder):
    recorder = Recorder(world, folder)
    with world.edit("Import"):
        made = tools.import_model(world, make_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]), "Sail")
    world.save()
    world.undo()
    recorder.close(keep=True)
    with recovered(folder)[0] as again:
        for expected in ("null", "Sail"):
            again.save()
            with open_world(world.path) as reopened:
                assert reopened.name_of(made.object) == expected
                assert (made.model in reopened.definitions.model_ids()) == (expected == "Sail")
            again.undo()


def test_a_saved_component_stays_with_its_object(level, folder, monkeypatch):
    monkeypatch.setattr(Declared, "classes", {})
    loot = saved(make_dataclass("Loot", [("gold", int, 0)], frozen=True))
    recorder = Recorder(level, folder)
    with level.edit("Twins"):
        for gold in (1, 2):
            level.place("lamp", 1, 1, 1).entity.add(loot(gold))
    with level.edit("Move"):
        level.objects()[0].entity.get(Placement).x = 5
    recorder.close(keep=True)
    with recovered(folder)[0] as again:
        assert sorted((at.x, held.gold) for _, (at, held) in again.query(Placement, loot)) == [(1, 2), (5, 1)]


def test_browsing_writes_nothing_and_a_live_journal_is_not_offered(world, folder):
    recorder = Recorder(world, folder)
    assert recorder.writer.flush() and not folder.exists()
    with world.edit("Oak"):
        world.place(OAK, 3200, 3200)
    assert recorder.writer.flush() and list(folder.glob("*.journal")) and not leftovers(folder)
    recorder.close(keep=False)
    assert not list(folder.iterdir())


def test_a_full_disk_delays_the_journal_and_never_the_edit(world, folder, monkeypatch):
    recorder, write, threads = Recorder(world, folder), writer.write_at, set()

    def half(file, offset, data):
        threads.add(threading.current_thread())
        write(file, offset, data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    for x, writing in enumerate([write, half, half, write]):
        monkeypatch.setattr(writer, "write_at", writing)
        with world.edit(f"Oak {x}"):
            world.place(OAK, 3200 + x, 3200)
        assert recorder.writer.flush() == (writing is write)
    recorder.close(keep=True)
    assert threads and threading.current_thread() not in threads
    with recovered(folder)[0] as again:
        assert state(again) == state(world)


def test_a_journal_cut_anywhere_gives_whole_edits(world, folder):
    recorder = Recorder(world, folder)
    for x in range(3):
        with world.edit(str(x)):
            world.place(OAK, 3200 + x, 3200)
    recorder.close(keep=True)
    (path,) = folder.glob("*.journal")
    data, seen = path.read_bytes(), []
    for length in range(len(data) + 1):
        path.write_bytes(data[:length])
        seen.append("".join(name for leftover in leftovers(folder) for name in leftover.problem or leftover.edits))
    assert list(dict.fromkeys(seen)) == ["", "0", "01", "012"]
    path.write_bytes(data.replace(b"journal 1", b"journal 2"))
    assert "format 2" in leftovers(folder)[0].problem and path.exists()


def test_edits_go_on_top_of_later_saves_and_clashes_are_told(world, opened, folder):
    recorder = Recorder(world, folder)
    with world.edit("Ours"):
        world.flags[0, 3200:3204, 3200] = 1
        world.place(OAK, 3200, 3200)
    recorder.close(keep=True)
    with (other := opened(world.path)).edit("Theirs"):
        other.flags[0, 3202:3206, 3200] = 4
        other.place(CRATE, 3200, 3200)
    other.save()
    again, notes = recovered(folder)
    assert again.flags[0, 3200:3206, 3200].tolist() == [1, 1, 1, 1, 4, 4]
    assert sorted(obj.id for obj in again.objects(box=(3200, 3200, 3201, 3201))) == [OAK, CRATE]
    assert "2 tiles" in notes[0]
    again.close()


def test_edits_that_were_merged_onto_a_changed_disk_are_journalled_from_the_start(world, opened, folder):
    for each, x in ((world, 3200), (other := opened(world.path), 3201)):
        with each.edit("Oak"):
            each.place(OAK, x, 3200)
    other.save()
    with merge_onto_disk(world)[0] as merged:
        Recorder(merged, folder).close(keep=True)
        with recovered(folder)[0] as again:
            assert state(again) == state(merged) and len(again.objects(box=(3200, 3200, 3202, 3201))) == 2


def test_objects_are_not_recovered_into_a_region_that_is_locked(world, folder):
    recorder = Recorder(world, folder)
    with world.edit("Oak"):
        world.place(OAK, 3200, 3200)
    recorder.close(keep=True)
    (world.path / "xteas.json").unlink()
    with pytest.raises(TilewrightError, match="locked"):
        recovered(folder)


def test_a_tile_set_keeps_both_the_recovered_change_and_one_made_to_its_file(level, folder):
    recorder = Recorder(level, folder)
    with level.edit("Glow"):
        level.set_tileset(level.tileset.with_properties(["grass"], light=7))
    recorder.close(keep=True)
    write_tileset(level.path.parent, [*DEFINITIONS, {"name": "ice", "cube": True}])
    with recovered(folder)[0] as again:
        again.save()
    tiles = {tile["name"]: tile for tile in json.loads(level.tileset.path.read_text())["tiles"]}
    assert tiles["grass"]["light"] == 7 and "ice" in tiles
