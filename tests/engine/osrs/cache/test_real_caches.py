"""Real caches and OpenRS2's fixtures against what other readers found in them."""

import hashlib
import zlib

import pytest

from support.real_data import facts, real, writable_copy
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, GroupWrite, WrongKeyError, container, read_key_file, region_name_hashes
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.cache.reference_table import decode_table, encode_table

CACHES = pytest.mark.parametrize("name", ["rev1", "mixed211"])
FIXTURE_KEY = (0x00112233, 0x44556677, 0x8899AABB, 0xCCDDEEFF)
LUMBRIDGE = 12850


@CACHES
def test_tables_match_the_facts_and_encode_to_the_same_bytes(name):
    cache, store = Cache(real(name)), DiskStore(real(name))
    for index, expected in facts(name)["indexes"].items():
        index = int(index)
        assert len(cache.group_ids(index)) == expected["groups"]
        if not expected["groups"]:
            continue
        stored = store.read(255, index)
        data = container.unpack(stored)
        table = decode_table(data)
        assert expected == {
            "protocol": table.protocol,
            "version": table.version,
            "named": cache.is_named(index),
            "table_crc": zlib.crc32(stored),
            "groups": len(table.groups),
            "files": len(table.files),
            "stored": sum(store.read(index, group) is not None for group in table.group_ids.tolist()),
        }
        assert encode_table(table) == data


@CACHES
def test_definition_groups_have_their_files(name):
    cache = Cache(real(name))
    assert {str(group): len(cache.files(2, group)) for group in cache.group_ids(2)} == facts(name)["config_files"]


@CACHES
def test_regions_are_found_by_name_and_unpack(name):
    cache, keys = Cache(real(name)), read_key_file(real(name) / "xteas.json").keys
    groups = {"terrain": region_name_hashes("m"), "locations": region_name_hashes("l")}
    for part, hashes in groups.items():
        found = cache.find_all(5, hashes)
        assert (found >= 0).sum() == {"rev1": 926, "mixed211": 2122}[name]
        for region, expected in facts(name)["regions"].items():
            group = found[int(region)]
            assert group == expected[f"{part}_group"]
            data = cache.read(5, group, keys.get(int(region)))
            assert hashlib.sha256(data).hexdigest() == expected[f"{part}_sha256"]


@pytest.mark.parametrize("file", ["runelite.json", "mixed-fields.json", "mapsquare-key.json"])
def test_other_servers_key_files(file):
    expected = facts("samples")["keys"][file]
    keys, right = read_key_file(real(f"samples/keys/{file}")).keys, read_key_file(real("rev1/xteas.json")).keys
    assert len(right) == 781
    assert sum(keys.get(region) == key for region, key in right.items()) == expected["opens_in_rev1"]
    cache = Cache(real("rev1"))
    groups = cache.find_all(5, region_name_hashes("l"))
    for region in [region for region in right if keys.get(region, right[region]) != right[region]][:20]:
        with pytest.raises(WrongKeyError):
            cache.read(5, groups[region], keys[region])


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "lzma"])
def test_openrs2_containers(compression):
    plain = real(f"samples/openrs2/compression/{compression}.dat").read_bytes()
    encrypted = real(f"samples/openrs2/compression/{compression}-encrypted.dat").read_bytes()
    assert container.unpack(plain) == b"OpenRS2"
    assert container.decrypted(encrypted, FIXTURE_KEY) == (plain, FIXTURE_KEY)
    assert container.decrypted(plain, FIXTURE_KEY) == (plain, None)


@pytest.mark.parametrize(("file", "compression"), [("none", 0), ("bzip2", 1), ("gzip", 2)])
def test_packing_gives_openrs2s_bytes(file, compression):
    expected = bytearray(real(f"samples/openrs2/compression/{file}.dat").read_bytes())
    if file == "gzip":
        expected[13:19] = bytes(6)  # the fixture has a time and system in its gzip header; the game's containers do not
    assert container.pack(b"OpenRS2", compression) == expected


def test_encrypting_gives_openrs2s_bytes():
    expected = real("samples/openrs2/compression/bzip2-encrypted.dat").read_bytes()
    assert container.pack(b"OpenRS2", 1, FIXTURE_KEY) == expected


@pytest.mark.parametrize(("folder", "group"), [("two-blocks-extended", 65536), ("fragmented", 0), ("fragmented", 1)])
def test_openrs2_sector_chains(folder, group):
    assert DiskStore(real(f"samples/openrs2/{folder}")).read(255, group) == b"OpenRS2" * 100


def test_a_listed_group_that_was_never_downloaded():
    cache = Cache(real("rev1"))
    with pytest.raises(TilewrightError, match="listed but not stored"):
        cache.read(3, cache.group_ids(3)[0])


def test_a_real_cache_cut_in_half_is_refused_at_opening(tmp_path):
    folder = writable_copy("rev1", tmp_path / "cache")
    with (folder / "main_file_cache.dat2").open("r+b") as file:
        file.truncate(17_000_000)
    with pytest.raises(TilewrightError, match=r"main_file_cache\.dat2 is cut short.*backup"):
        Cache(folder)


def test_saving_a_real_region_changes_two_entries_and_only_appends(tmp_path):
    source = real("rev1")
    cache = Cache(source).copy_to(tmp_path / "cache")
    key = read_key_file(source / "xteas.json").keys[LUMBRIDGE]
    group = cache.find(5, "l50_50")
    cache.write([GroupWrite(5, group, {0: b"\0"}, key=key)])

    assert Cache(cache.folder).read(5, group, key) == b"\0"
    for path in source.glob("main_file_cache.*"):
        old, new = path.read_bytes(), (cache.folder / path.name).read_bytes()
        if path.suffix == ".dat2":
            assert new.startswith(old)
        else:
            changed = {at // 6 for at, pair in enumerate(zip(old, new, strict=True)) if pair[0] != pair[1]}
            assert changed == {".idx5": {group}, ".idx255": {5}}.get(path.suffix, set())
