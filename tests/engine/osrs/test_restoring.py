"""Going back to earlier saves and compacting, in every layout that takes saves."""

import json
import os
import struct
import sys

import pytest

from support.block_maps import block_map
from support.cache_layouts import LAYOUTS, WRITABLE
from support.commands import run  # noqa: F401
from support.kills import states_during
from support.real_data import writable_copy
from support.tiny_world import CRATE, EAST, NORTH, OAK, state
from tilewright.engine import ChangedOnDiskError, TilewrightError, open_world
from tilewright.engine.osrs.cache import Cache, GroupWrite, saves

DISK_STORES = [layout for layout in WRITABLE if "store" in layout]


@pytest.fixture(autouse=True)
def _unflushed(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def path(tiny, tmp_path, layout):
    return LAYOUTS[layout](tiny, tmp_path / "user" / "cache")


def seen(path):
    with open_world(path) as world:
        return world.regions, state(world, (3200, 3200, 3328, 3264)), world.markers.all, world.warnings


def save_three(path):
    """The state before each save, and after the last."""
    states = [seen(path)]
    with open_world(path) as world:
        for name, edit in {
            "Oak": lambda: (world.place(OAK, 3205, 3205), world.create_region(EAST + 256, 80, 0)),
            "Bank": lambda: world.markers.add("zone", (3210, 3210, 0)),
            "Sea": lambda: (world.delete_region(NORTH), world.place(CRATE, 3205, 3205), world.markers.remove("Zone")),
        }.items():
            with world.edit(name):
                edit()
            world.save()
            states.append(seen(path))
    return states


def game_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "tilewright-saves")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files if "cache.dat" not in path.name}


def outside_groups(folder):
    """Every chain of a disk store, and how many sectors they take, by a reader of its own."""
    data, groups, sectors = next(folder.glob("main_file_cache.dat*")).read_bytes(), {}, 0
    for index in folder.glob("main_file_cache.idx*"):
        for group, (length, first) in enumerate(struct.iter_unpack("3s3s", index.read_bytes())):
            chain, length, at, head = (
                bytearray(),
                int.from_bytes(length),
                int.from_bytes(first),
                8 + 2 * (group > 65535),
            )
            while at and len(chain) < length:
                sector, sectors = data[at * 520 : at * 520 + 520], sectors + 1
                assert int.from_bytes(sector[: head - 6]) == group
                chain, at = chain + sector[head:], int.from_bytes(sector[head - 4 : head - 1])
            if chain:
                groups[index.name, group] = bytes(chain[:length])
    return groups, sectors


@pytest.mark.parametrize("layout", WRITABLE)
def test_saves_are_taken_back_one_by_one_and_any_can_be_restored(path):
    original, states = game_files(path), save_three(path)
    assert [save.note for save in saves.saves_of(path)[:3]] == ["Sea in 12850, 12851", "Bank", "Oak in 12850, 13362"]
    for number in (2, 1, 0):
        saves.restore(path)
        assert seen(path) == states[number]
        assert [save.number for save in saves.saves_of(path) if save.current] == [number]
    assert game_files(path) == original
    with pytest.raises(TilewrightError, match="has been taken back"):
        saves.restore(path)
    for number in (3, 1, 2):
        saves.restore(path, number)
        assert seen(path) == states[number]

    with open_world(path) as world:
        with world.edit("Another way"):
            world.flags[0, 3201, 3201] = 1
        world.save()
    saves.restore(path)
    assert seen(path) == states[2]


@pytest.mark.parametrize("layout", ["disk store", "flat files"])
def test_a_kill_at_any_moment_of_restoring_leaves_one_state_or_the_other(path):
    states, outcomes = save_three(path), []
    for folder in states_during(lambda: saves.restore(path, 2), path, tear=False):
        outcomes.append([states[3], states[2]].index(seen(folder)))
        saves.restore(folder, 0)
        assert seen(folder) == states[0]
    assert outcomes == sorted(outcomes) and set(outcomes) == {0, 1}


@pytest.mark.parametrize("layout", ["disk store", "flat files"])
def test_another_programs_work_is_never_restored_away(path):
    save_three(path)
    Cache(path).write([GroupWrite(5, 900, {0: b"theirs"}, "theirs")])
    (path / "tilewright-saves" / "000004.json").unlink()  # so it is no save of ours
    before = game_files(path)
    with pytest.raises(TilewrightError, match="Another program has changed"):
        saves.restore(path)
    assert game_files(path) == before


@pytest.mark.parametrize("layout", ["disk store"])
def test_markers_that_were_edited_by_hand_are_left_as_they_are(path):
    states, file = save_three(path), path / "tilewright-markers.json"
    file.write_bytes(theirs := file.read_bytes() + b"\n")
    saves.restore(path, 0)
    assert (seen(path), file.read_bytes()) == (states[0], theirs)


@pytest.mark.parametrize("layout", ["disk store"])
@pytest.mark.parametrize("change", [saves.restore, saves.compact])
def test_an_editor_that_is_open_meanwhile_goes_on_reading_and_overwrites_nothing(path, opened, change):
    if change is saves.compact and sys.platform == "win32":
        pytest.skip("Windows refuses to compact a cache that is open")
    states, world = save_three(path), opened(path)
    change(path)
    assert state(world, (3200, 3200, 3328, 3264)) == states[3][1]
    with world.edit("Late"):
        world.place(OAK, 3201, 3201)
    with pytest.raises(ChangedOnDiskError):
        world.save()


@pytest.mark.parametrize("layout", DISK_STORES)
def test_compacting_keeps_every_group_at_any_moment_and_leaves_no_spare_sector(path):
    states = save_three(path)
    groups, sectors = outside_groups(path)
    for folder in [*states_during(lambda: saves.compact(path), path, tear=True), path]:
        assert outside_groups(folder)[0] == groups
        saves.compact(folder)
        assert next(folder.glob("main_file_cache.dat*")).stat().st_size == 520 * (sectors + 1)
        assert outside_groups(folder)[0] == groups
    assert (seen(path), saves.saves_of(path)) == (states[3], [])


def test_a_real_cache_is_restored_and_compacted(tmp_path):
    path = writable_copy("rev1", tmp_path / "cache")
    original = game_files(path)
    with open_world(path) as world:
        for x in range(2):
            with world.edit("Tree"):
                world.place(1276, 3205 + x, 3205)
            world.save()
    saves.restore(path, 0)
    assert game_files(path) == original
    saves.restore(path, 2)
    groups, sectors = outside_groups(path)
    assert saves.compact(path) > 0
    assert (outside_groups(path)[0], (path / "main_file_cache.dat2").stat().st_size) == (groups, 520 * (sectors + 1))


@pytest.mark.parametrize("layout", ["disk store"])
def test_the_commands(path, run):  # noqa: F811
    assert "nothing to restore" in run("restore", path).refusal
    assert not (path / "tilewright-saves").exists()
    states = save_three(path)
    assert "--to 3" in run("restore", path).out and seen(path) == states[2]
    assert [line[:6] for line in run("restore", path, "--list").out.splitlines()] == [
        "     3",
        "*    2",
        "     1",
        "     0",
    ]
    assert "no record of a save 4" in run("restore", path, "--to", 4).refusal
    listed = json.loads(run("restore", path, "--to", 0, "--json").out)["saves"]
    assert [save["current"] for save in listed] == [False, False, False, True] and seen(path) == states[0]
    assert json.loads(run("compact", path, "--json").out)["freed_bytes"] > 0 and seen(path) == states[0]
    assert "does not exist" in run("compact", "nowhere").refusal


def test_a_block_map_is_restored_and_what_another_program_wrote_is_kept(tmp_path, run):  # noqa: F811
    with block_map(tmp_path / "level") as level:
        path, states = level.path, [level.path.read_bytes()]
        assert "nothing to restore" in run("restore", path).refusal
        for tile in (1, 2, 1):
            with level.edit(f"Tile {tile}"):
                level.tiles[0, 0, 0] = tile
            level.save()
            states.append(path.read_bytes())
    for number in (2, 1, 0):
        assert f"--to {number + 1}" in run("restore", path.parent).out and path.read_bytes() == states[number]
    assert "has been taken back" in run("restore", path).refusal
    path.write_bytes(theirs := states[2] + b"\n")
    assert "--to 4" in run("restore", path, "--to", 1).out and path.read_bytes() == states[1]
    assert run("restore", path, "--to", 4).status == 0 and path.read_bytes() == theirs
    assert sorted(file.name for file in path.parent.iterdir()) == ["test.map.json", "tiles.json"]
