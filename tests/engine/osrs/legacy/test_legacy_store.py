"""The 317 store's own formats, in files built by hand."""

import gzip
import os
import random
import struct

import pytest

from support.cache_layouts import counted, indexed, jag_hash, legacy_file, legacy_maps, unjag, write_legacy
from support.kills import states_during
from support.tiny_world import EAST, HOME, NORTH, OAK, SHORE, rows
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.floors import Overlay, Underlay
from tilewright.engine.osrs.formats.frames import Base, Frame, decode_base, decode_frame
from tilewright.engine.osrs.formats.sequences import Sequence
from tilewright.engine.osrs.formats.sprites import decode_sprite
from tilewright.engine.osrs.formats.varbits import Varbit
from tilewright.engine.osrs.legacy import pictures
from tilewright.engine.osrs.legacy.jag import JagArchive
from tilewright.engine.osrs.legacy.map_index import MapIndex
from tilewright.engine.osrs.revision import revision_of

NEW = EAST + 256
# Frames 700 and 701, of 9 and 0 ticks, on a base that moves labels 0 and 1 and scales label 2.
FRAME_SET = b"".join(
    [
        struct.pack(">HHBHB", 2, 700, 1, 701, 2),
        bytes([5, 0, 2]),
        bytes([64 + 3, 0xC1, 0x2C, 64 - 4]),
        bytes([9, 0]),
        bytes([2, 1, 3, 2, 0, 1, 1, 2]),
        struct.pack(">4H", 6, 3, 4, 2),
    ]
)
SEQUENCES = counted(
    [b"\1\3" + struct.pack(">9H", 700, 0, 0, 701, 0, 0, 700, 0, 4) + b"\2\0\1\x0c\0\0\0\1\0", b"\x63", b"\0"]
)
# A 4 x 3 canvas with two colours, and a frame of 2 x 3 at x = 1 that is stored by columns.
PICTURE_INDEX = b"??" + struct.pack(">HHB", 4, 3, 3) + b"\x90\0\0\xf0\0\0" + struct.pack(">BBHHB", 1, 0, 2, 3, 1)
PICTURE = b"\0\2" + bytes([1, 1, 1, 2, 2, 0])
ARCHIVES = {
    2: {
        **indexed(
            "loc",
            [b"\2Caf\xe9\n\3Nice.\n\x1eOpen\n\x25Ninth\n\x27\x1e\x28\2\0\2\0\x2d\x10\0\x20\0\0", b"\x0e\2\xc8?\0"],
        ),
        **indexed("npc", [b"\1\1\0\7\2Hans\n\3A servant.\n\x5a\0\1\x0d\3\x28\0"]),
        "flo.dat": counted([b"\6grass\n\1\1\2\3\3\0", b"\2\x11\5\7\4\5\6\0"]),
        "varbit.dat": counted([b"\x0aname\n\1\0\5\1\3\2\0"]),
        "seq.dat": SEQUENCES,
    },
    4: {"index.dat": PICTURE_INDEX, "mapscene.dat": PICTURE},
    6: {"index.dat": PICTURE_INDEX, "17.dat": PICTURE, "3.dat": PICTURE[:-1]},
}


@pytest.fixture(autouse=True)
def no_flushing(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def cache(tiny, tmp_path):
    return Cache(write_legacy(tiny, tmp_path / "cache", archives=ARCHIVES, frame_sets=[b"another layout", FRAME_SET]))


def test_the_eras_definitions(cache):
    found = Definitions(cache)
    cafe, unknown = found.objects[0], found.objects[1]
    assert (cafe.name, cafe.actions, cafe.contrast, cafe.complete) == ("Café", ("Open",), 30 * 5, True)
    assert (cafe.recolour, cafe.retexture) == (((2, 45), (4096, 8192)), ((2, 45),))
    assert (unknown.width, unknown.complete, found.objects[2]) == (2, False, None)
    assert (found.npcs[0].name, found.npcs[0].models, found.npcs[0].idle) == ("Hans", (7,), 808)
    assert (found.underlays[0], found.overlays[1]) == (Underlay(0x010203), Overlay(0, 17, 0x040506))
    assert found.varbits[0] == Varbit(5, 1, 3)
    assert revision_of(cache) == "317 era"


def test_sequences_find_their_frames_in_any_set(cache):
    assert Definitions(cache).sequences[0] == Sequence(((1, 700), (1, 701), (1, 700)), (9, 1, 4), 1)
    base = decode_base(cache.read(1, 1))
    assert base == Base((1, 3), ((0, 1), (2,)))
    frames = [decode_frame(data, base) for data in cache.files(0, 1).values()]
    assert frames == [Frame(1, (0,), ((3, 0, 300),)), Frame(1, (1,), ((128, -4, 128),))]


def test_sprites_and_textures(cache):
    textures = Definitions(cache).textures
    assert list(textures.files) == [17]
    assert (textures[17].opaque, textures[17].direction, textures[17].speed) == (False, 1, 2)
    assert textures[17].average == 7 << 7 | 32  # the palette's mean is 0x800000
    for group in (textures[17].sprite, cache.find(8, "mapscene")):
        assert decode_sprite(cache.read(8, group)).canvas(0).tolist() == [[0, 1, 2, 0], [0, 1, 2, 0], [0, 1, 0, 0]]
    assert cache.find(8, "mapfunction") is None


@pytest.mark.parametrize("retain", [b"", b"\x63"], ids=["before 220", "from 220"])
def test_back_ported_definitions(tiny, tmp_path, retain):
    bank = b"\x4e\0\1\2" + retain + b"\x27\2\x29\1\0\1\0\2\xf9\1\1\0\0\x0atext\n\2Bank\n\x52\0\5\0"
    floors = counted([b"\1\0\0\1\0"]) + counted([b"\1\0\0\2\0", b"\1\0\0\3\x09\1\0"])
    cache = Cache(write_legacy(tiny, tmp_path / "cache", archives={2: {**indexed("loc", [bank]), "flo.dat": floors}}))
    found = Definitions(cache)
    bank = found.objects[0]
    assert (bank.name, bank.contrast, bank.retexture, bank.complete) == ("Bank", 2 * 25, ((1, 2),), True)
    assert (list(found.underlays.files), found.underlays[0].rgb, found.overlays[1].rgb) == ([0], 1, 3)
    assert revision_of(cache) == "317 era, with Old School definitions"


def test_damaged_definitions_and_pictures_raise_nothing_but_our_error(tiny, tmp_path):
    chance = random.Random(1)

    def damaged(data):
        at = chance.randrange(len(data))
        return data[:at] + chance.randbytes(1) + data[at + 1 :] if chance.random() < 0.8 else data[:at]

    outcomes = set()
    tiny.terrains.clear()
    for attempt in range(40):
        archives = {id_: {name: damaged(data) for name, data in entries.items()} for id_, entries in ARCHIVES.items()}
        cache = Cache(write_legacy(tiny, tmp_path / str(attempt), archives=archives, frame_sets=[damaged(FRAME_SET)]))
        for index in (0, 1, 2, 8, 9):
            for group in cache.group_ids(index):
                try:
                    outcomes.add(type(dict(cache.files(index, group))))
                except TilewrightError:
                    outcomes.add(TilewrightError)
    assert outcomes == {dict, TilewrightError}


@pytest.mark.parametrize(
    "data", [b"", b"\0\0\x09\0\0\3abc", b"\0\0\2\0\0\2\0\1", bytes([0, 0, 12] * 2) + b"\0\1" + b"\1" * 10]
)
def test_a_broken_archive(data):
    with pytest.raises(TilewrightError):
        JagArchive(data)


@pytest.mark.parametrize(("whole", "flagged"), [(False, True), (True, False)])
def test_a_client_sees_the_old_maps_or_the_new_throughout_a_save(tiny, tmp_path, opened, whole, flagged):
    folder = write_legacy(tiny, tmp_path / "cache", whole=whole, flagged=flagged)
    old, world = legacy_maps(folder), opened(folder)
    with world.edit("All three"):
        world.place(OAK, 3205, 3205)
        world.create_region(NEW, 80, 0)
        world.delete_region(NORTH)
    states = states_during(world.save, folder, tear=False)
    new = legacy_maps(folder)
    assert all(legacy_maps(state) in (old, new) for state in states)
    assert list(new) == [HOME, EAST, SHORE, NEW]
    assert (new[HOME][0], new[EAST], new[SHORE]) == (old[HOME][0], old[EAST], old[SHORE])
    assert (legacy_file(folder, 4, 1)[-2:], gzip.decompress(new[NEW][1][:-2])) == (b"\0\x08", b"\0")
    archive = legacy_file(folder, 0, 5)
    entries = unjag(archive)
    assert (archive[:3] != archive[3:6], entries[jag_hash("model_version")]) == (whole, b"kept")
    index = entries[jag_hash("map_index")]
    assert index[6::7] == b"\1\1\1\0" if flagged else index[:2] == b"\0\4"


def test_regions_that_share_files_part_when_one_is_edited_or_deleted(tiny, tmp_path, opened):
    folder = write_legacy(tiny, tmp_path / "cache", shared={NEW: HOME, NEW + 1: HOME})
    old, world = legacy_maps(folder), opened(folder)
    with world.edit("Tree"):
        world.place(OAK, 3205, 3205)
        world.delete_region(NEW + 1)
    world.save()
    assert legacy_maps(folder)[NEW] == old[NEW]
    assert rows(opened(folder).objects()) == rows(world.objects())


@pytest.mark.parametrize("listed", range(1, 9))
def test_a_map_index_with_an_uncounted_row_is_read_as_the_client_does_whatever_its_length(listed):
    files = {HOME + number: [2 * number, 2 * number + 1] for number in range(listed + 1)}
    data = listed.to_bytes(2) + b"".join(struct.pack(">3H", region, *ids) for region, ids in files.items())
    del files[HOME + listed]
    assert MapIndex.decode(data).files_by_region() == files


def test_a_sprite_that_claims_a_huge_canvas_is_refused():
    with pytest.raises(TilewrightError, match="too large"):
        pictures.decode_sprite(bytes(2), struct.pack(">HHB", 65535, 65535, 1))
