"""What a world writes, and what it leaves alone: keys, copies and other programs' changes."""

import errno
import json
import os
import re
import shutil
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from support.real_data import writable_copy
from support.tiny_world import CRATE, EAST, HOME, KEY, NORTH, OAK, PLACED, SHORE, rows, state
from tilewright.engine import ChangedOnDiskError, TilewrightError
from tilewright.engine.osrs.cache import Cache, GroupWrite, WrongKeyError
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.demo import write_demo
from tilewright.engine.osrs.formats.terrain import encode_terrain

MAPS = 5


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def containers(folder, *regions):
    """The stored bytes of these regions' groups, by name."""
    names = [f"{kind}{region >> 8}_{region & 255}" for region in regions or (HOME, EAST, NORTH, SHORE) for kind in "ml"]
    with closing(Cache(folder)) as cache, closing(DiskStore(folder)) as store:
        return {name: store.read(MAPS, cache.find(MAPS, name)) for name in names}


def changed(before, after):
    return {name for name in before if before[name] != after[name]}


def put(folder, name, data, key=None):
    with closing(Cache(folder)) as cache:
        cache.write([GroupWrite(MAPS, cache.find(MAPS, name), {0: data}, key=key)])


def hill_and_tree(world):
    with world.edit("Hill and tree"):
        world.heights[0, 3260:3270, 3205:3210] += 64
        world.place(OAK, 3205, 3205, rotation=1)


def test_browsing_and_saving_nothing_write_nothing(world):
    before = files_in(world.path)
    hill_and_tree(world)
    world.undo()
    world.save()
    assert files_in(world.path) == before


def test_only_edited_files_are_written_and_only_once(world, opened):
    before = containers(world.path)
    hill_and_tree(world)
    world.save()
    saved = files_in(world.path)
    world.save()
    assert files_in(world.path) == saved
    assert changed(before, containers(world.path)) == {"m50_50", "m51_50", "l50_50"}
    assert state(opened(world.path)) == state(world)


def test_undo_goes_back_past_a_save(world, opened):
    before = state(world)
    hill_and_tree(world)
    world.save()
    assert not world.modified
    world.undo()
    assert world.modified
    world.save()
    assert state(opened(world.path)) == before


def test_untouched_tiles_keep_bytes_that_we_would_write_otherwise(tiny, tmp_path, opened):
    # An underlay before flags and height byte 0 are both legal. The last tile is left empty.
    unusual = bytes([82, 50, 1, 0]) * (4 * 64 * 64 - 1)
    put(folder := tiny.write(tmp_path / "cache"), "m50_50", unusual + b"\0")
    world = opened(folder)
    with world.edit("Last tile"):
        world.heights[:, 3200:3264, 3200:3264] += 0
        world.flags[3, 3263, 3263] = 2
    world.save()
    assert world.files.cache.read(MAPS, 0) == unusual + bytes([51, 0])


def test_a_file_is_encrypted_if_it_was(tiny, tmp_path, opened):
    folder = tiny.write(tmp_path / "cache")
    (folder / "xteas.json").write_text(json.dumps({HOME: KEY, EAST: KEY}))
    world = opened(folder)
    with world.edit("Two crates"):
        world.place(CRATE, 3201, 3201)
        world.place(CRATE, 3301, 3201)
    world.save()
    with closing(Cache(folder)) as cache:
        assert [cache.working_key(MAPS, cache.find(MAPS, name), KEY) for name in ("l50_50", "l51_50")] == [KEY, None]
        with pytest.raises(WrongKeyError):
            cache.read(MAPS, cache.find(MAPS, "l50_50"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "xteas.json").unlink(), "there is no key"),
        (lambda folder: (folder / "xteas.json").write_text('{"12850": [9, 9, 9, 9]}'), "its key is wrong"),
        (lambda folder: put(folder, "l50_50", b"\x01\x05", KEY), "cannot be read"),
    ],
)
def test_locked_objects_leave_the_terrain_editable_and_keep_their_bytes(tiny, tmp_path, opened, spoil, cause):
    spoil(folder := tiny.write(tmp_path / "cache"))
    before, world = containers(folder), opened(folder)
    assert world.objects(region=HOME) == []
    (warning,) = world.warnings
    assert "12850" in warning
    assert cause in warning
    with world.edit("Hill"):
        world.heights[0, 3210, 3210] = 800
        world.place(CRATE, 3300, 3200)
        with pytest.raises(TilewrightError, match=cause):
            world.place(OAK, 3210, 3211)
    world.save()
    assert changed(before, containers(folder)) == {"m50_50", "l51_50"}
    assert opened(folder).heights[0, 3210, 3210] == 800


def test_unreadable_terrain_costs_one_region(tiny, tmp_path, opened):
    put(folder := tiny.write(tmp_path / "cache"), "m51_51", b"\0" * 99)
    before, world = containers(folder), opened(folder)
    with pytest.raises(TilewrightError, match="Region 13107 cannot be read"):
        world.heights[0, 3300, 3300]
    assert rows(world.objects()) == sorted(PLACED)
    hill_and_tree(world)
    world.save()
    assert changed(before, containers(folder)) == {"m50_50", "m51_50", "l50_50"}


def test_regions_without_a_location_file_get_one(tiny, tmp_path, opened):
    with closing(Cache(folder := tiny.write(tmp_path / "cache"))) as cache:
        cache.write([GroupWrite(MAPS, 8 + x, {0: encode_terrain(tiny.terrains[HOME])}, f"m{x}_0") for x in range(3)])
    world = opened(folder)
    for xs in ([0, 64], [128]):
        with world.edit("Crates"):
            for x in xs:
                world.place(CRATE, x, 1)
        world.save()
    assert rows(opened(folder).objects()) == sorted(PLACED + [(CRATE, x, 1, 0, 10, 0) for x in (0, 64, 128)])


def test_save_as_goes_on_in_the_copy_with_the_keys_in_use(tiny, tmp_path, opened):
    folder, copy = tiny.write(tmp_path / "cache"), tmp_path / "new" / "côpy 1"
    keys = (folder / "xteas.json").rename(tmp_path / "mine.txt")
    (folder / "keys.json").write_text("[]")
    before, world = files_in(folder), opened(folder, keys=str(keys))
    hill_and_tree(world)
    keys.unlink()
    world.save_as(str(copy))
    assert (world.path, world.modified, state(opened(copy))) == (copy, False, state(world))
    world.undo()
    world.save()
    assert rows(opened(copy).objects()) == sorted(PLACED)
    assert files_in(folder) == before


@pytest.mark.parametrize("as_copy", [False, True])
def test_a_full_disk_at_any_flush_loses_nothing_and_leaves_no_half_copy(tiny, tmp_path, opened, monkeypatch, as_copy):
    world, copy = opened(tiny), tmp_path / "copies" / "copy"
    folder, before = world.path, state(world)
    copy.parent.mkdir()
    hill_and_tree(world)
    edited, flush = state(world), os.fsync
    for failing in count():
        calls = count()

        def fsync(descriptor, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            world.save_as(copy) if as_copy else world.save()
            break
        except TilewrightError as error:
            assert "No space left" in str(error)
        monkeypatch.setattr(os, "fsync", flush)
        assert (world.path, world.modified, state(world)) == (folder, True, edited)
        assert state(opened(folder)) == before
        if copy.exists():  # only the flush of its new name can have failed
            assert state(opened(copy)) == edited
            copy = copy.with_name("retry")
        assert not list(copy.parent.glob(".*"))
    assert failing > 3
    assert state(opened(world.path)) == edited


def test_save_as_refuses_a_folder_in_use(world):
    hill_and_tree(world)
    before = files_in(world.path)
    with pytest.raises(TilewrightError, match="new or empty folder"):
        world.save_as(world.path)
    assert world.modified
    assert files_in(world.path) == before


@pytest.fixture
def raced(world, opened):
    """A world with an unsaved hill in two regions, in one of which another program has since placed a crate."""
    with world.edit("Hill"):
        world.heights[0, 3263:3265, 3210] = 800
    other = opened(world.path)
    with other.edit("Crate"):
        other.place(CRATE, 3300, 3200)
    other.save()
    return world


def test_a_changed_cache_is_not_overwritten_unasked(raced):
    before = containers(raced.path)
    for _ in range(2):
        with pytest.raises(ChangedOnDiskError):
            raced.save()
    assert raced.modified
    assert containers(raced.path) == before


@pytest.mark.parametrize("resolve", ["overwrite", "copy"])
def test_their_changes_to_other_files_survive_every_later_save(raced, opened, tmp_path, resolve):
    raced.save(overwrite=True) if resolve == "overwrite" else raced.save_as(tmp_path / "copy")
    hill_and_tree(raced)
    raced.save()
    again = opened(raced.path)
    assert again.heights[0, 3263:3265, 3210].tolist() == [800, 800]
    assert len(again.objects(region=EAST, id=CRATE)) == 1

    with raced.edit("In the file that holds their crate"):
        raced.place(OAK, 3301, 3200)
    with pytest.raises(ChangedOnDiskError, match="region 13106"):
        raced.save()
    raced.save(overwrite=True)
    assert state(opened(raced.path)) == state(raced)


def test_overwriting_a_cache_that_was_packed_in_another_order(tiny, world, opened, tmp_path):
    state(world)
    hill_and_tree(world)
    tiny.terrains = dict(reversed(tiny.terrains.items()))
    shutil.copytree(tiny.write(tmp_path / "repacked"), world.path, dirs_exist_ok=True)
    world.save(overwrite=True)
    assert state(opened(world.path)) == state(world)


@pytest.mark.parametrize("source", ["demo", "rev1"])
def test_the_script_in_the_manual(source, tmp_path, opened, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "scripts-osrs.md").read_text(encoding="utf-8")
    script, *_ = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    folder = tmp_path / "village"
    write_demo(folder) if source == "demo" else writable_copy(source, folder)
    before = opened(folder)
    monkeypatch.chdir(tmp_path)
    exec(script, {})
    after = opened(folder)
    assert (after.heights[0, 3263:3265, 3204] - before.heights[0, 3263:3265, 3204]).tolist() == [64, 64]
    assert after.objects(box=(3263, 3204, 3264, 3205), name="oak")
    assert len(after.objects(region=HOME, name="oak")) == len(before.objects(region=HOME, name="oak"))


@pytest.mark.parametrize("name", ["rev1", "mixed211"])
def test_the_designs_script_on_a_real_cache(name, tmp_path, opened):
    box, regions = (3136, 3136, 3328, 3328), [x << 8 | y for x in (49, 50, 51) for y in (49, 50, 51)]
    world = opened(writable_copy(name, tmp_path / name))
    before, stored, heights = state(world, box), containers(world.path, *regions), world.heights[:, 3195:3210, 3205]
    with world.edit("Hill and tree"):
        world.heights[0, 3195:3210, 3200:3210] += 64
        world.underlays[0, 3200, 3200] = 47
        tree = world.place(1276, 3205, 3205, plane=0, shape=10, rotation=1)
        oaks = world.objects(region=12850, name="oak")
        for obj in oaks:
            world.remove(obj)
    world.save()

    again = opened(world.path)
    assert oaks
    assert tree.name == "Tree"
    assert np.array_equal(again.heights[:, 3195:3210, 3205], heights + 64)
    assert sorted(rows(again.objects(box=box)) + rows(oaks)) == sorted(before["objects"] + rows([tree]))
    assert state(again, box) == state(world, box)
    assert changed(stored, containers(world.path, *regions)) == {"m49_50", "m50_50", "l50_50"}
    world.undo()
    world.save()
    assert state(opened(world.path), box) == before
