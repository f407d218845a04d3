"""Every layout opens, saves and survives a kill in the same way."""

import errno
import os
import shutil
from contextlib import closing
from itertools import count

import pytest

from support.cache_layouts import LAYOUTS, READ_ONLY, WORLD_AREAS, WRITABLE, to_archive, write_numbered
from support.kills import Disk, failing, states_during
from support.tiny_world import CRATE, EAST, HOME, KEY, NORTH, OAK, PLACED, SHORE, rows, state
from tilewright.engine import ChangedOnDiskError, TilewrightError
from tilewright.engine.opening import is_world, world_path
from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.regions.files import RegionFiles
from tilewright.engine.paths import cache_folder

NEW = EAST + 256
EACH_STORE = pytest.mark.parametrize(
    "layout", ["flat files", "flat files from 237", "317 store", "disk store from 237"]
)


@pytest.fixture(autouse=True)
def quick_and_apart(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(os, "sync", lambda: None, raising=False)
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))


@pytest.fixture
def path(tiny, tmp_path, layout):
    return LAYOUTS[layout](tiny, tmp_path / "user" / "cache")


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def maps_in(source):
    """By region, what its files unpack to."""
    cache = source if isinstance(source, Cache) else Cache(source)
    files = RegionFiles(cache, {HOME: KEY, NORTH: KEY[::-1]})
    return {region: files.read(region).stored for region in files.ids}


def edit_add_and_delete(world):
    with world.edit("All three"):
        world.heights[0, 3210, 3210] += 64
        world.place(OAK, 3205, 3205)
        world.create_region(NEW, 80, 0)
        world.delete_region(NORTH)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_opening_gives_the_same_world_and_writes_nothing(tiny, tmp_path, opened, layout):
    expected = state(opened(tiny))
    path = LAYOUTS[layout](tiny, tmp_path / "user" / "cache")
    before, world = files_in(path.parent), opened(path)
    assert (world.path, world.regions, world.warnings) == (path, sorted([HOME, EAST, NORTH, SHORE]), [])
    assert state(world) == expected
    assert layout.startswith(world.about()["layout"])
    assert (world.about()["revision"] == "237 or later") == ("237" in layout)
    assert world.scenery.census((0, 50, 50))({}).objects == 4
    assert is_world(path)
    assert files_in(path.parent) == before


@pytest.mark.parametrize("layout", WRITABLE)
def test_saving_changes_adds_and_removes_regions_and_undo_brings_them_back(path, opened):
    world, before = opened(path), maps_in(path)
    prints = {region: world.files.fingerprint(region) for region in world.regions}
    edit_add_and_delete(world)
    world.save()
    again = opened(path)
    assert again.regions == world.files.ids == sorted([HOME, EAST, SHORE, NEW])
    assert (again.heights[0, 3210, 3210], again.heights[0, 3330, 3210]) == (464, 80)
    assert len(again.objects(region=HOME, id=OAK)) == 3
    assert RegionFiles(Cache(path), {}).read(NEW).problem is None
    assert [region for region in prints if again.files.fingerprint(region) == prints[region]] == [EAST, SHORE]
    world.undo()
    world.save()
    assert maps_in(path) == before


@pytest.mark.parametrize("layout", ["disk store"])
def test_a_region_that_comes_back_has_its_key_again(path, opened):
    world = opened(path)
    edit_add_and_delete(world)
    world.save()
    world.undo()
    world.save()
    assert RegionFiles(Cache(path), world.files.keys).read(NORTH).key == KEY[::-1]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_save_as_leaves_the_source_alone_and_goes_on_in_a_writable_copy(path, opened, tmp_path, layout):
    before, world = files_in(path.parent), opened(path)
    edit_add_and_delete(world)
    if layout in READ_ONLY:
        for overwrite in (False, True):
            with pytest.raises(TilewrightError, match=f"{path.name} is .* only read. Use Save as"):
                world.save(overwrite=overwrite)
    world.save_as(tmp_path / "copy")
    with world.edit("Crate"):
        world.place(CRATE, 3201, 3201)
    world.save()
    copy = opened(tmp_path / "copy")
    assert layout.replace("flatcache", "disk store").startswith(copy.about()["layout"])
    assert (rows(copy.objects()), copy.warnings) == (rows(world.objects()), [])
    assert files_in(path.parent) == before


@EACH_STORE
def test_a_kill_at_any_moment_leaves_the_old_cache_or_the_new(path, opened):
    world, old = opened(path), maps_in(path)
    edit_add_and_delete(world)
    states, outcomes = states_during(world.save, path, tear=False), []
    new = maps_in(path)
    for folder in states:
        before, found = files_in(folder), maps_in(folder)
        assert files_in(folder) == before
        outcomes.append([old, new].index(found))
        survivor = opened(folder)
        with survivor.edit("Crate"):
            survivor.place(CRATE, 3300, 3300)
        survivor.save()
        assert not (folder / "tilewright-saves" / "journal.json").exists()
        assert maps_in(folder) | {SHORE: found[SHORE]} == found
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}


@pytest.mark.parametrize("layout", ["flat files", "317 store"])
def test_a_full_disk_at_any_moment_changes_nothing_and_allows_a_retry(path, opened):
    world, before = opened(path), files_in(path)
    edit_add_and_delete(world)
    for moment in count():
        with pytest.MonkeyPatch.context() as patch:
            Disk(patch, failing(moment, moment, OSError(errno.ENOSPC, "No space left on device")), tear=False)
            try:
                world.save()
                break
            except TilewrightError as error:
                assert "Nothing was lost" in str(error)
        assert {file: data for file, data in files_in(path).items() if file.name != "lock"} == before
    assert moment > 10
    assert NEW in opened(path).regions


@EACH_STORE
def test_a_reader_goes_on_seeing_the_cache_as_it_opened_it(path, opened, monkeypatch):
    world, old, readers = opened(path), maps_in(path), [Cache(path)]
    edit_add_and_delete(world)
    with monkeypatch.context() as patch:
        Disk(patch, lambda: readers.append(Cache(path)), tear=False)
        world.save()
    new = maps_in(path)
    with world.edit("Again"):
        world.heights[0, 3210, 3210] += 64
    world.save()
    assert maps_in(readers[0]) == old
    assert all(maps_in(reader) in (old, new) for reader in readers[::3])


@EACH_STORE
def test_another_programs_save_is_not_overwritten_unasked(path, opened):
    world, other = opened(path), opened(path)
    edit_add_and_delete(world)
    with other.edit("Crate"):
        other.place(CRATE, 3300, 3200)
    other.save()
    with pytest.raises(ChangedOnDiskError):
        world.save()
    world.save(overwrite=True)
    again = opened(path)
    assert (len(again.objects(region=EAST, id=CRATE)), NEW in again.regions) == (1, True)


@pytest.mark.parametrize("layout", ["flat files"])
def test_flat_files_that_were_not_edited_are_not_touched(path, opened):
    before, world = files_in(path), opened(path)
    with world.edit("Hill"):
        world.heights[0, 3210, 3210] += 64
    world.save()
    after = {file: data for file, data in files_in(path).items() if "tilewright-" not in str(file.relative_to(path))}
    assert after.keys() == before.keys()
    assert {file for file in after if after[file] != before[file]} == {path / "5" / "0.dat", path / "255" / "5.dat"}


@pytest.mark.parametrize("layout", ["flat files"])
def test_files_that_a_partial_cache_lacks_cost_only_themselves(path, opened):
    for name in ("5/2.dat", "5/5.dat", "2/1.dat"):  # the terrain of EAST, the objects of NORTH, the underlays
        (path / name).unlink()
    shutil.rmtree(path / "7")
    world = opened(path)
    assert (world.regions, world.about()["regions_not_stored"]) == ([HOME, NORTH, SHORE], 1)
    assert len(world.objects()) == 4
    assert ["12851" in warning and "not stored" in warning for warning in world.warnings] == [True]
    assert world.scenery.minimap(world.block([SHORE], 0), 0).min() > 0


@pytest.mark.parametrize("layout", ["disk store from 237"])
def test_from_237_other_files_are_carried_over_and_lent_to_a_new_region(path, opened):
    world = opened(path)
    edit_add_and_delete(world)
    world.save()
    with closing(Cache(path)) as cache:
        assert cache.read(5, WORLD_AREAS) == b"areas"
        assert list(cache.files(5, HOME).values())[2:] == [b"12850", b"\0\0", b"\0"]
        terrain, *others = cache.files(5, NEW).values()
        assert others == [b"\0", b"%d" % EAST, b"\0\0", b"\0"]
        assert len(terrain) == 2 * 16384 + 3 * 4096 + 1  # wide, with an underlay and a height on plane 0, and a tail
    with pytest.raises(TilewrightError, match="25287"), world.edit("Not a region"):
        world.create_region(WORLD_AREAS)


def test_from_237_a_stray_key_file_is_not_even_read(tiny, tmp_path, opened):
    (write_numbered(tiny, tmp_path / "cache") / "xteas.json").write_text("<html>")
    assert rows(opened(tmp_path / "cache").objects()) == sorted(PLACED)


def test_a_flatcache_becomes_the_disk_store_that_it_was_made_from(tiny, tmp_path):
    original = DiskStore(tiny.write(tmp_path / "original"))
    Cache(LAYOUTS["flatcache"](tiny, tmp_path / "flat")).copy_to(tmp_path / "copy")
    copy = DiskStore(tmp_path / "copy")
    for index in (0, 1, 2, 5, 7, 255):
        assert all(copy.read(index, id_) == original.read(index, id_) for id_ in original.stored_groups(index).tolist())


@pytest.mark.parametrize("layout", ["flatcache"])
@pytest.mark.parametrize("text", ["", "protocol=6\nid=3\n", "protocol=six\nnamed=true\nrevision=1\ncrc=0", "file=1"])
def test_a_broken_flatcache_file_is_named(path, opened, text):
    (path / "5.flatcache").write_text(text)
    with pytest.raises(TilewrightError, match=r"5\.flatcache is not a whole flatcache file"):
        opened(path)


@pytest.mark.parametrize(
    ("layout", "file"),
    [
        ("disk store", "main_file_cache.dat2"),
        ("317 store", "main_file_cache.dat"),
        ("flat files", "5/0.dat"),
        ("flatcache", "5.flatcache"),
    ],
)
def test_a_file_of_the_cache_and_its_parent_folder_stand_for_it(path, opened, file):
    assert opened(path / file).path == opened(path.parent).path == path
    assert is_world(path.parent)
    renamed = path.rename(path.with_name("My câche 2"))
    assert world_path(path.parent) == renamed
    shutil.copytree(renamed, path.with_name("other"))
    with pytest.raises(TilewrightError, match=r"holds 2 caches. Name one"):
        opened(path.parent)


@pytest.mark.parametrize("layout", ["disk store in a zip"])
def test_an_archive_is_unpacked_once_by_content_and_again_when_files_were_deleted(path, opened):
    folder = opened(path).files.cache.folder
    assert folder.is_relative_to(cache_folder())
    stamp = (folder / "main_file_cache.idx5").stat().st_mtime_ns
    assert opened(shutil.copy(path, path.with_name("Same.ZIP"))).files.cache.folder == folder
    assert (folder / "main_file_cache.idx5").stat().st_mtime_ns == stamp
    (folder / "main_file_cache.idx5").unlink()
    assert rows(opened(path).objects()) == sorted(PLACED)
    with pytest.raises(TilewrightError, match="Save as"):
        Cache(folder).write([GroupWrite(7, 0, {0: b""})])


def test_keys_beside_an_archive_are_those_named_like_it(tiny, tmp_path, opened):
    folder = tiny.write(tmp_path / "cache-b210-openrs2#1155")
    (folder / "xteas.json").rename(tmp_path / "keys-b210-openrs2#1155.json")
    for other in ("keys-b180-openrs2#400.json", "keys-b221-openrs2#1790.json"):
        (tmp_path / other).write_text("[]")
    assert rows(opened(to_archive(folder, ".zip")).objects()) == sorted(PLACED)


def test_an_archive_without_a_cache_is_refused_and_not_kept(tmp_path, opened):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos" / "cat.png").touch()
    with pytest.raises(TilewrightError, match=r"photos\.zip holds no cache"):
        opened(to_archive(tmp_path / "photos", ".zip"))
    assert not list((cache_folder() / "archives").iterdir())


@pytest.mark.parametrize("layout", ["disk store from 237", "flat files from 237"])
def test_from_237_a_region_that_comes_back_has_its_own_other_files(path, opened):
    with closing(Cache(path)) as cache:
        before = dict(cache.files(5, NORTH))
    world = opened(path)
    edit_add_and_delete(world)
    world.save()
    world.undo()
    world.save()
    with closing(Cache(path)) as cache:
        assert dict(cache.files(5, NORTH)) == before and before[2] == b"%d" % NORTH
