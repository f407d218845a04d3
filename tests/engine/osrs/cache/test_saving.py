"""Creating, saving and copying, checked by a reader that knows the format and nothing of the journal."""

import base64
import bz2
import errno
import gzip
import itertools
import json
import os
import random
import struct
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.kills import Disk, failing, states_during
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.osrs.cache import (
    Cache,
    GroupWrite,
    WrongKeyError,
    container,
    locking,
    name_hash,
)
from tilewright.engine.osrs.cache.disk import transaction
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.cache.reference_table import Listing, ReferenceTable, decode_table, encode_table

KEY = (1, -2, 3, -4)
DATA = "main_file_cache.dat2"
JOURNAL = "tilewright-saves/journal.json"


def noise(seed, length=1500):
    return random.Random(seed).randbytes(length)


ORIGINAL = [
    GroupWrite(2, 6, {0: b"oak", 5: b"yew"}),
    GroupWrite(5, 0, {0: noise(0)}, "m50_50"),
    GroupWrite(5, 1, {0: noise(1)}, "l50_50", KEY),
    GroupWrite(5, 2, {0: noise(2)}, "m50_51"),
    GroupWrite(7, 3, {0: noise(3)}),
]
MAP_EDIT = [
    GroupWrite(5, 0, {0: noise(4)}),
    GroupWrite(5, 1, {0: noise(5)}, key=KEY),
    GroupWrite(5, 3, {0: noise(6)}, "m51_50"),
]
WIDE_EDIT = [*MAP_EDIT, GroupWrite(2, 6, {1: b"elm"}), GroupWrite(7, 9, {0: b"new"}), GroupWrite(9, 0, {0: b"index"})]
LATER_EDIT = [GroupWrite(7, 3, {0: b"later"})]
EDITS = pytest.mark.parametrize("edit", [MAP_EDIT, WIDE_EDIT], ids=["maps", "several indexes"])


def model(*saves):
    groups = {}
    for write in itertools.chain(*saves):
        groups.setdefault((write.index, write.group), {}).update(write.files)
    return groups


def contents(cache):
    return {
        (index, group): dict(cache.files(index, group, KEY))
        for index in (2, 5, 7, 9)
        for group in cache.group_ids(index).tolist()
    }


def store_bytes(folder):
    return {path.name: path.read_bytes() for path in folder.glob("main_file_cache.*")}


def all_bytes(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def outside_read(folder, index, group):
    entry = (folder / f"main_file_cache.idx{index}").read_bytes()[6 * group : 6 * group + 6]
    length, sector = int.from_bytes(entry[:3]), int.from_bytes(entry[3:])
    data, stored = (folder / DATA).read_bytes(), b""
    id_bytes = 4 if group > 0xFFFF else 2
    for position in range(-(-length // (514 - id_bytes))):
        block = data[520 * sector : 520 * sector + 520]
        assert block.startswith(group.to_bytes(id_bytes) + position.to_bytes(2))
        assert block[id_bytes + 5] == index
        sector = int.from_bytes(block[id_bytes + 2 : id_bytes + 5])
        stored += block[id_bytes + 6 :]
    assert sector == 0
    return stored[:length]


def outside_table(folder, index):
    stored = outside_read(folder, 255, index)
    unpack = {0: lambda: stored[5:], 1: lambda: bz2.decompress(b"BZh1" + stored[9:])}
    return decode_table(unpack.get(stored[0], lambda: gzip.decompress(stored[9:]))())


def outside_maps(folder):
    """Stored maps by name, as a server finds them. Fails if any disagrees with the table."""
    maps = {}
    for group in outside_table(folder, 5).groups:
        stored = outside_read(folder, 5, int(group["id"]))
        assert (zlib.crc32(stored[:-2]), int.from_bytes(stored[-2:])) == (group["crc"], group["version"])
        assert maps.setdefault(group["name_hash"], stored) is stored
    return maps


@pytest.fixture(autouse=True)
def no_flushing(monkeypatch):
    """Thousands of real flushes would take minutes on a slow disk, and nothing here cuts the power."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def cache(tmp_path):
    cache = Cache.create(tmp_path / "cache", ORIGINAL)
    yield cache
    cache.close()


def test_creating_is_deterministic_and_reading_writes_nothing(cache, tmp_path):
    assert store_bytes(Cache.create(tmp_path / "again", ORIGINAL[::-1]).folder) == store_bytes(cache.folder)
    before = all_bytes(cache.folder)
    assert contents(Cache(cache.folder)) == model(ORIGINAL)
    assert all_bytes(cache.folder) == before
    assert (cache.is_named(5), cache.is_named(2), cache.is_named(40)) == (True, False, False)
    assert (cache.find(5, "L50_50"), cache.find(5, "l1_1"), cache.find(2, "")) == (1, None, None)
    with pytest.raises(TilewrightError, match="already holds a cache"):
        Cache.create(cache.folder, ORIGINAL)


def test_working_key(cache):
    assert (cache.working_key(5, 1, KEY), cache.working_key(5, 0, KEY)) == (KEY, None)
    for key in (None, (9, 9, 9, 9)):
        with pytest.raises(WrongKeyError, match="Group 1 of index 5 is encrypted"):
            cache.working_key(5, 1, key)


writes = st.builds(
    GroupWrite,
    st.sampled_from([2, 5, 7, 9]),
    st.integers(0, 8),
    st.dictionaries(st.integers(0, 6), st.builds(noise, st.just(1), st.integers(0, 1100)), min_size=1, max_size=3),
    key=st.just(KEY),
)


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.lists(st.lists(writes, max_size=4, unique_by=lambda write: (write.index, write.group)), max_size=3))
def test_any_saves_read_back(tmp_path_factory, saves):
    cache = Cache.create(tmp_path_factory.mktemp("cache"), ORIGINAL)
    for save in saves:
        cache.write(save)
    assert contents(cache) == contents(Cache(cache.folder)) == model(ORIGINAL, *saves)


def foreign_cache(folder, *, protocol=6, flags=0, compression=2, trailer_bytes=2, version=7, table_bytes=None):
    packed = container.pack(b"old", compression)
    listing = Listing(1, name_hash("a"), zlib.crc32(packed), zlib.crc32(b"old"), (len(packed), 3), version, [(0, 77)])
    table = replace(ReferenceTable.empty(named=False), protocol=protocol, version=40, flags=flags)
    stored_table = container.pack(table_bytes or encode_table(table.with_groups([listing])), compression)
    DiskStore.create(folder, {(5, 1): packed + version.to_bytes(4)[4 - trailer_bytes :], (255, 5): stored_table})
    return Cache(folder)


@pytest.mark.parametrize(
    ("protocol", "flags", "compression", "trailer_bytes", "version", "next_version", "new_group"),
    [
        (5, 0, 0, 2, 7, 8, 4),
        (6, 1, 1, 2, 0xFFFF, 0, 4),
        (6, 1, 2, 0, 7, 8, 0xFFFF),
        (7, 13, 2, 2, 0x6900FFFF, 0x69010000, 4),
        (7, 5, 2, 4, 0x69000000, 0x69000001, 70_000),
    ],
)
def test_a_save_keeps_the_caches_conventions(
    tmp_path, protocol, flags, compression, trailer_bytes, version, next_version, new_group
):
    cache = foreign_cache(
        tmp_path, protocol=protocol, flags=flags, compression=compression, trailer_bytes=trailer_bytes, version=version
    )
    data = noise(7)
    cache.write([GroupWrite(5, 1, {0: data}), GroupWrite(5, new_group, {0: data}, "b")])

    table = outside_table(tmp_path, 5)
    assert (table.protocol, table.flags, table.version) == (protocol, flags, 41 if protocol > 5 else 0)
    assert outside_read(tmp_path, 255, 5)[0] == compression
    expected = [(1, compression, next_version), (new_group, 2, 1)]
    for listed, (group, group_compression, group_version) in zip(table.groups, expected, strict=True):
        stored = outside_read(tmp_path, 5, group)
        length = int.from_bytes(stored[1:5]) + (9 if stored[0] else 5)
        assert (listed["id"], stored[0], listed["version"]) == (group, group_compression, group_version)
        assert stored[length:] == group_version.to_bytes(4)[4 - trailer_bytes :]
        assert listed["crc"] == zlib.crc32(stored[:length])
        assert listed["lengths"].tolist() == ([length, len(data)] if flags & 4 else [0, 0])
        assert listed["plain_crc"] == (zlib.crc32(data) if flags & 8 else 0)
        assert cache.read(5, group) == data
    if flags & 1:
        assert table.groups["name_hash"].tolist() == [ord("a"), ord("b")]
        assert table.files["name_hash"].tolist() == [77, 0]


def test_a_table_with_digests_is_read_but_not_written(tmp_path):
    crc = zlib.crc32(container.pack(b"old", 2))
    table = struct.pack(">BIBHHI64xIHH", 6, 1, 2, 1, 1, crc, 7, 1, 0)
    cache = foreign_cache(tmp_path, table_bytes=table)
    before = store_bytes(tmp_path)
    assert cache.read(5, 1) == b"old"
    with pytest.raises(TilewrightError, match="Whirlpool"):
        cache.write([GroupWrite(5, 1, {0: b"new"})])
    assert store_bytes(tmp_path) == before


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([GroupWrite(255, 0, {0: b""})], "indexes run from"),
        ([GroupWrite(7, 70_000, {0: b""})], "above 65,535"),
        ([GroupWrite(7, 0, {})], "at least one file"),
        (LATER_EDIT * 2, "twice"),
        ([GroupWrite(5, 9, {0: b""}, "m50_50")], "group 0 has that name"),
        ([GroupWrite(5, 0, {0: b""}, "m1_1")], "another name"),
        ([GroupWrite(5, 1, {1: b""})], "encrypted"),
    ],
)
def test_impossible_writes_change_nothing(cache, groups, message):
    before = store_bytes(cache.folder)
    with pytest.raises(TilewrightError, match=message):
        cache.write(groups)
    assert store_bytes(cache.folder) == before


def test_the_records_are_enough_to_take_saves_back(cache):
    states = []
    for edit in (WIDE_EDIT, MAP_EDIT):
        states.append(store_bytes(cache.folder))
        cache.write(edit)
    restored = {name: bytearray(data) for name, data in store_bytes(cache.folder).items()}
    for number in (2, 1):
        record = json.loads((cache.folder / "tilewright-saves" / f"00000{number}.json").read_bytes())
        assert record["version"] == 1
        for index, group, before, _ in reversed(list(itertools.chain(*record["steps"]))):
            restored[f"main_file_cache.idx{index}"][6 * group : 6 * group + 6] = base64.b64decode(before)
        for index, (size, _) in record["index_sizes"].items():
            del restored[f"main_file_cache.idx{index}"][size or 0 :]
        del restored[DATA][record["data_size_before"] :]
        assert {name: data for name, data in restored.items() if data} == states[number - 1]


@EDITS
def test_a_kill_at_any_moment_leaves_the_old_cache_or_the_new(cache, edit):
    outcomes = []
    for state in states_during(lambda: cache.write(edit), cache.folder, tear=True):
        before = all_bytes(state)
        survivor = Cache(state)
        saves = [ORIGINAL] if contents(survivor) == model(ORIGINAL) else [ORIGINAL, edit]
        assert contents(survivor) == model(*saves)
        assert contents(survivor.copy_to(state.with_name(f"{state.name}-copy"))) == model(*saves)
        assert all_bytes(state) == before
        outcomes.append(len(saves))

        survivor.write(LATER_EDIT)
        assert not (state / JOURNAL).exists()
        assert len(list(state.glob("tilewright-saves/0*.json"))) == len(saves)
        assert contents(Cache(state)) == model(*saves, LATER_EDIT)
        outside_maps(state)
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {1, 2}


def test_other_programs_never_see_a_map_disagree_with_its_table(cache):
    old = outside_maps(cache.folder)
    states = states_during(lambda: cache.write(MAP_EDIT), cache.folder, tear=False)
    new = outside_maps(cache.folder)
    assert new[name_hash("m50_51")] == old[name_hash("m50_51")]
    assert outside_table(cache.folder, 5).group_ids.tolist() == [0, 1, 2, 3]
    assert (cache.folder / "main_file_cache.idx5").stat().st_size == 4 * 6
    for state in states:
        expected = old if contents(Cache(state)) == model(ORIGINAL) else new
        assert outside_maps(state) == expected


def test_a_second_kill_while_the_first_is_being_settled(cache):
    states = states_during(lambda: cache.write(MAP_EDIT), cache.folder, tear=False)
    for state in [state for state in states if (state / JOURNAL).exists()][::2]:
        survivor = Cache(state)
        maps, before = outside_maps(state), contents(survivor)
        for second in states_during(lambda survivor=survivor: survivor.write(LATER_EDIT), state, tear=False):
            assert contents(Cache(second)) in (before, before | model(LATER_EDIT))
            assert outside_maps(second) == maps


@EDITS
@pytest.mark.parametrize("lasting", [False, True], ids=["once", "from then on"])
def test_an_error_at_any_moment_leaves_the_cache_whole_and_allows_a_retry(tmp_path, edit, lasting):
    for moment in itertools.count():
        cache = Cache.create(tmp_path / str(moment), ORIGINAL)
        before = store_bytes(cache.folder)
        with pytest.MonkeyPatch.context() as patch:
            error = OSError(errno.ENOSPC, "No space left on device")
            Disk(patch, failing(moment, 999 if lasting else moment, error), tear=True)
            try:
                cache.write(edit)
                break
            except TilewrightError as refusal:
                assert "No space left on device. Nothing was lost" in str(refusal)
        if lasting:
            assert contents(Cache(cache.folder)) in (model(ORIGINAL), model(ORIGINAL, edit))
        else:
            assert store_bytes(cache.folder) == before
            assert not list(cache.folder.glob("tilewright-saves/*json*"))
        cache.write(edit)
        assert contents(Cache(cache.folder)) == model(ORIGINAL, edit)
    assert moment > 20


def test_ctrl_c_undoes_the_save(cache, monkeypatch):
    before = store_bytes(cache.folder)
    Disk(monkeypatch, failing(11, 11, KeyboardInterrupt()), tear=False)
    with pytest.raises(KeyboardInterrupt):
        cache.write(WIDE_EDIT)
    assert store_bytes(cache.folder) == before


@pytest.mark.parametrize("held", [DATA, "main_file_cache.idx5", "main_file_cache.idx255"])
def test_a_file_held_by_a_server(cache, monkeypatch, held):
    def open_unless_held(path, mode, real_open=transaction.FileIO):
        if Path(path).name == held:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real_open(path, mode)

    before = store_bytes(cache.folder)
    with monkeypatch.context() as patch:
        patch.setattr(transaction, "FileIO", open_unless_held)
        with pytest.raises(TilewrightError, match=f"{held}.*Nothing was lost.*stop the server"):
            cache.write(MAP_EDIT)
    assert store_bytes(cache.folder) == before
    cache.write(MAP_EDIT)


def test_a_read_only_folder_opens_refuses_a_save_and_copies_writable(cache, tmp_path):
    for path in cache.folder.iterdir():
        path.chmod(0o444)
    cache.folder.chmod(0o555)
    try:
        reader = Cache(cache.folder)
        copy = reader.copy_to(tmp_path / "copy")
        assert all(path.stat().st_mode & 0o200 for path in [copy.folder, *copy.folder.iterdir()])
        if not os.access(cache.folder / DATA, os.W_OK):  # root may write regardless
            with pytest.raises(TilewrightError, match="Nothing was lost"):
                reader.write(MAP_EDIT)
    finally:
        cache.folder.chmod(0o755)


def test_another_save_is_never_overwritten_unasked(cache):
    Cache(cache.folder).write([GroupWrite(2, 6, {9: b"theirs"})])
    assert contents(cache) == model(ORIGINAL)
    for _ in range(2):
        with pytest.raises(ChangedOnDiskError):
            cache.write(WIDE_EDIT)
    cache.write(WIDE_EDIT, overwrite=True)
    assert contents(cache) == model(ORIGINAL, [GroupWrite(2, 6, {9: b"theirs"})], WIDE_EDIT)


def test_a_change_in_place_is_noticed(tmp_path):
    cache = foreign_cache(tmp_path / "ours", compression=0)
    foreign_cache(tmp_path / "theirs", compression=0, version=8)
    (cache.folder / DATA).write_bytes((tmp_path / "theirs" / DATA).read_bytes())
    with pytest.raises(ChangedOnDiskError):
        cache.write(LATER_EDIT)


def test_readers_opened_at_any_moment_of_a_save_stay_consistent(cache, monkeypatch):
    readers = []
    with monkeypatch.context() as patch:
        Disk(patch, lambda: readers.append(Cache(cache.folder)), tear=True)
        cache.write(WIDE_EDIT)
    cache.write(LATER_EDIT)
    for reader in readers:
        assert contents(reader) in (model(ORIGINAL), model(ORIGINAL, WIDE_EDIT))


def test_two_savers_exclude_each_other(cache, monkeypatch):
    monkeypatch.setattr(locking, "LOCK_WAIT_SECONDS", 0)
    with DiskStore(cache.folder).locked(), pytest.raises(TilewrightError, match="Another program is saving"):
        cache.write(MAP_EDIT)
    cache.write(MAP_EDIT)


def test_a_journal_is_ignored_once_a_backup_is_put_back(cache):
    backup = store_bytes(cache.folder)
    state = states_during(lambda: cache.write(MAP_EDIT), cache.folder, tear=False)[-1]
    assert (state / JOURNAL).exists()
    for name, data in backup.items():
        (state / name).write_bytes(data)
    Cache(state).write(LATER_EDIT)
    assert contents(Cache(state)) == model(ORIGINAL, LATER_EDIT)


@pytest.mark.parametrize(("text", "message"), [('{"version": 2}', "format 2"), ('{"version": 1', "is damaged")])
def test_an_unreadable_journal_is_explained(cache, text, message):
    (cache.folder / JOURNAL).parent.mkdir()
    (cache.folder / JOURNAL).write_text(text)
    with pytest.raises(TilewrightError, match=rf"journal\.json.*{message}"):
        Cache(cache.folder)


def test_copying_takes_the_keys_and_refuses_a_folder_in_use(cache, tmp_path):
    target = tmp_path / "elsewhere" / "copy"
    target.mkdir(parents=True)
    assert store_bytes(cache.copy_to(target, b"[]").folder) == store_bytes(cache.folder)
    assert (target / "xteas.json").read_text() == "[]"
    for used in (target, target / "xteas.json"):
        with pytest.raises(TilewrightError, match="new or empty folder"):
            cache.copy_to(used)


def test_a_failed_copy_leaves_nothing(cache, tmp_path, monkeypatch):
    Disk(monkeypatch, failing(3, 3, OSError(errno.ENOSPC, "No space left on device")), tear=False)
    with pytest.raises(TilewrightError, match="Nothing was lost"):
        cache.copy_to(tmp_path / "copy")
    assert list(tmp_path.iterdir()) == [cache.folder]


def test_folders_that_are_no_cache(tmp_path):
    with pytest.raises(TilewrightError, match="does not exist"):
        Cache(tmp_path / "absent")
    for file, message in [
        ("notes.txt", "not a cache"),
        ("main_file_cache.dat", "idx0 is missing"),
        (DATA, "idx255 is missing"),
    ]:
        (tmp_path / file).touch()
        with pytest.raises(TilewrightError, match=message):
            Cache(tmp_path)


@pytest.mark.parametrize(("file", "size"), [(DATA, 0), (DATA, 3000), ("main_file_cache.idx255", 33)])
def test_a_store_that_is_cut_short(cache, file, size):
    os.truncate(cache.folder / file, size)
    with pytest.raises(TilewrightError, match=f"{file} is cut short.*backup"):
        Cache(cache.folder)


def test_damage_gives_an_error_or_the_right_bytes(cache):
    chance = random.Random(1)
    original = store_bytes(cache.folder)
    refusals = 0
    for _ in range(300):
        name = chance.choice([DATA, *sorted(original)])
        damaged = bytearray(original[name])
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        (cache.folder / name).write_bytes(damaged)
        try:
            assert contents(Cache(cache.folder)).items() <= model(ORIGINAL).items()
        except TilewrightError:
            refusals += 1
        (cache.folder / name).write_bytes(original[name])
    assert refusals > 50
