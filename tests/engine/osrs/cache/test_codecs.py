"""Containers, groups, tables, XTEA and names: known answers, round trips and bad bytes."""

import struct
import tracemalloc
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import WrongKeyError, container, name_hash, region_name_hashes, xtea
from tilewright.engine.osrs.cache.group import GroupFiles, join_files
from tilewright.engine.osrs.cache.reference_table import Listing, ReferenceTable, decode_table, encode_table

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
signed_words, words = st.integers(-(2**31), 2**31 - 1), st.integers(0, 2**32 - 1)
keys = st.tuples(signed_words, signed_words, signed_words, signed_words).filter(any)


def test_xtea_published_vector_leaves_a_partial_block_plain():
    key = (0x00010203, 0x04050607, 0x08090A0B, 0x0C0D0E0F)
    assert xtea.encrypt(b"ABCDEFGHxyz", key) == bytes.fromhex("497df3d072612cb5") + b"xyz"


def test_name_hashes():
    assert name_hash("l40_55") == name_hash("L40_55") == -1153472937
    hashes = region_name_hashes("l")
    assert hashes[40 * 256 + 55] == -1153472937
    for x, y in [(0, 0), (9, 10), (99, 100), (100, 9), (255, 255)]:
        assert hashes[x * 256 + y] == name_hash(f"l{x}_{y}")


@seeded
@given(st.binary(max_size=300), st.sampled_from([0, 1, 2]), st.none() | keys, st.sampled_from([0, 2, 4]))
def test_container_round_trip(data, compression, key, trailer_bytes):
    packed = container.pack(data, compression, key)
    assert packed[0] == (2 if key and compression == 0 else compression)
    assert container.without_trailer(packed + b"\1" * trailer_bytes) == packed
    plain, used = container.decrypted(packed, key)
    assert (container.unpack(plain), used) == (data, key)


@pytest.mark.parametrize("key", [None, (0, 0, 0, 0), (4, 3, 2, 1)])
def test_missing_or_wrong_key(key):
    with pytest.raises(WrongKeyError):
        container.decrypted(container.pack(b"objects", 2, (1, 2, 3, 4)), key)


@pytest.mark.parametrize("claimed", [10, (64 << 20) + 1])
def test_a_bomb_is_refused_before_memory_is_spent(claimed):
    stream = zlib.compress(bytes(16 << 20), 1, 31)
    tracemalloc.start()
    try:
        with pytest.raises(TilewrightError):
            container.unpack(struct.pack(">BII", 2, len(stream), claimed) + stream)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@seeded
@given(st.dictionaries(st.integers(0, 70_000), st.binary(max_size=20), min_size=1))
def test_group_round_trip(files):
    split = GroupFiles(join_files(files), np.array(sorted(files)))
    assert dict(split) == files
    assert -1 not in split
    assert 70_001 not in split


def test_stripes_are_joined_in_order():
    data = b"abCDE" + b"fG" + struct.pack(">4i", 2, 1, 1, 0) + b"\2"
    assert dict(GroupFiles(data, np.array([3, 9]))) == {3: b"abf", 9: b"CDEG"}


def test_a_group_of_empty_files_may_be_one_zero():
    assert dict(GroupFiles(b"\0", np.array([0, 1]))) == {0: b"", 1: b""}


@pytest.mark.parametrize("data", [b"", b"\1", b"ab" + struct.pack(">2iB", 1, 1, 1), struct.pack(">2iB", -1, 2, 1)])
def test_file_sizes_that_do_not_fit(data):
    with pytest.raises(TilewrightError):
        GroupFiles(data, np.array([0, 1]))


def test_a_table_written_out_from_the_format():
    data = bytes.fromhex(
        "07 00000009 0d 0002  0003 80010000  ffffffff 00000002  0000000a 0000000b  0000000c 0000000d"
        "00000001 00000002 00000003 00000004  00000005 00000006  0002 0001  0001 80008000 0007"
        "00000010 00000011 00000012"
    )
    table = decode_table(data)
    assert table.groups["id"].tolist() == [3, 65539]
    assert table.groups["name_hash"].tolist() == [-1, 2]
    assert table.groups[["crc", "plain_crc", "version"]].tolist() == [(10, 12, 5), (11, 13, 6)]
    assert table.groups["lengths"].tolist() == [[1, 2], [3, 4]]
    assert [table.files_of(row).tolist() for row in (0, 1)] == [[(1, 16), (32769, 17)], [(7, 18)]]
    assert encode_table(table) == data


@st.composite
def tables(draw):
    protocol = draw(st.sampled_from([5, 6, 7]))
    ids = st.integers(0, 0xFFFF) | st.integers(0, 2**31 - 1 if protocol == 7 else 9)
    listings = [
        Listing(group, draw(signed_words), draw(words), 1, (2, 3), 4, [(file, 5) for file in sorted(files)])
        for group, files in draw(st.dictionaries(ids, st.sets(ids, max_size=4), max_size=5)).items()
    ]
    flags = draw(st.sampled_from([0, 1, 4, 5, 13]))
    return replace(ReferenceTable.empty(named=False), protocol=protocol, flags=flags).with_groups(listings)


@seeded
@given(tables())
def test_table_round_trip(table):
    decoded = decode_table(encode_table(table))
    for field in ("id", "crc", "version", "file_count"):
        assert decoded.groups[field].tolist() == table.groups[field].tolist()
    assert decoded.files["id"].tolist() == table.files["id"].tolist()
    assert encode_table(decoded) == encode_table(table)


@seeded
@given(tables())
def test_every_cut_of_a_table_is_refused_and_no_changed_byte_crashes(table):
    data = encode_table(table)
    for at in range(len(data)):
        with pytest.raises(TilewrightError):
            decode_table(data[:at])
        with suppress(TilewrightError):
            decode_table(data[:at] + b"\xff" + data[at + 1 :])


@pytest.mark.parametrize("counts", ["ffffffff", "0001 0000 00000000 00000000 ffffffff"])
def test_huge_counts_in_a_table(counts):
    with pytest.raises(TilewrightError, match="too short"):
        decode_table(bytes.fromhex("07 00000001 00" + counts))
