"""Other editors' map files, in and out, by the command line."""

import gzip
import json
import random
import struct

import numpy as np
import pytest

from support.commands import run
from support.real_data import digest, facts, real, writable_copy
from support.tiny_cache import TinyCache
from support.tiny_world import CRATE, EAST, HOME, NORTH, OAK, WALL, rows, state, tiny
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.exchange.piece import put_fitted
from tilewright.engine.exchange.running import run_import
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.exchange import JMAP, LOOSE, PACK

__all__ = ["run", "tiny"]

FAR = 60 << 8 | 60
# Tile (0, 0, 0): overlay 2 in shape 3 and rotation 1, flag 1, underlay 0, height 10. The other tiles are empty.
NARROW = bytes([2 + 3 * 4 + 1, 3, 50, 82, 1, 10]) + bytes(16383)
WIDE = struct.pack(">5HB", 2 + 3 * 4 + 1, 3, 50, 82, 1, 10) + bytes(2 * 16383)
# Object 1 at x 1, y 2 in shape 10 and rotation 3; object 99 at x 0, y 5.
LOCATIONS = bytes([2, 1 * 64 + 2 + 1, 43, 0, 98, 6, 40, 0, 0])


def pack(*regions, count=None):
    records = (struct.pack(f">5i{len(o)}si{len(t)}s", 1, 0, x, y, len(o), o, len(t), t) for x, y, o, t in regions)
    return struct.pack(">i", count or len(regions)) + b"".join(records)


def stored(folder, name):
    cache = Cache(folder)
    data = cache.read(5, cache.find(5, name))
    cache.close()
    return data


def bytes_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def cache(tiny, tmp_path):
    for _ in range(3):
        tiny.overlay(0x123456)
    return tiny.write(tmp_path / "cache")


@pytest.mark.parametrize(("wide", "given", "expected"), [(False, WIDE, NARROW), (True, NARROW, WIDE)], ids="nw")
def test_terrain_takes_the_era_of_the_cache_and_leaves_the_objects(run, tmp_path, wide, given, expected):
    tiny = TinyCache(wide)
    tiny.region(HOME)
    tiny.place(tiny.box_object(), 3201, 3201)
    (tmp_path / "l50_50.gz").write_bytes(gzip.compress(given))  # the name says locations
    cache = tiny.write(tmp_path / "cache")
    assert run("import", "l50_50.gz", cache).status == 0
    assert stored(cache, "m50_50") == expected
    with open_world(cache) as world:
        assert len(world.objects()) == 1


@pytest.mark.parametrize(
    ("flags", "ids", "missing"),
    [((), [99], True), (("--skip-missing",), [], True), (("--replace", f"99={WALL}"), [WALL], False)],
)
def test_ids_that_the_cache_lacks_are_listed_and_remapped(run, cache, tmp_path, flags, ids, missing):
    (tmp_path / "7.dat").write_bytes(LOCATIONS)
    done = run("import", "7.dat", cache, "--at", "3210,3210", "--json", *flags)
    assert json.loads(done.out).get("missing") == ({"object": [99]} if missing else None)
    assert ("lacks object 99" in done.err) == missing
    with open_world(cache) as world:
        expected = [(CRATE, 3201, 3202, 0, 10, 3), *((id_, 3200, 3205, 0, 10, 0) for id_ in ids)]
        assert rows(world.objects(region=HOME)) == expected
        assert world.heights[0, 3200, 3200] == 400


def test_a_pack_replaces_and_creates_regions(run, cache, tmp_path):
    (tmp_path / "two.pack").write_bytes(pack((0, 0, b"\0", NARROW), (1, 0, LOCATIONS, WIDE), count=3))
    done = run("import", "two.pack", cache, "--at", EAST, "--json")
    assert (json.loads(done.out)["created"], "announces 3" in done.err) == ([EAST + 256], True)
    assert [stored(cache, name) for name in ("m51_50", "l51_50", "m52_50", "l52_50")] == [
        NARROW,
        b"\0",
        NARROW,
        LOCATIONS,
    ]


def test_regions_keep_their_shape_when_they_move(run, cache, tmp_path):
    assert run("export", cache, "-o", "all.pack", "--set", "era=wide").status == 0
    assert run("import", "all.pack", cache, "--at", FAR).status == 0
    assert run("export", cache, "-o", "maps", "--format", "maps", "--at", NORTH, "--set", "gzip=yes").status == 0
    assert gzip.decompress((tmp_path / "maps/m50_51.gz").read_bytes()) == stored(cache, "m50_51")
    assert run("import", "maps/m50_51.gz", cache, "--at", FAR + 5, "--set", "partner=yes").status == 0
    with open_world(cache) as world:
        there, here = state(world, (3840, 3840, 3968, 3968)), state(world)
        assert there.pop("objects") == [(id_, x + 640, y + 640, *rest) for id_, x, y, *rest in here.pop("objects")]
        assert there == here
        assert (world.heights[:, 3840:3904, 4160:4224] == world.heights[:, 3200:3264, 3264:3328]).all()
        assert [obj.id for obj in world.objects(region=FAR + 5)] == [WALL]


def test_one_file_is_exported_by_its_name(run, cache, tmp_path):
    for name in ("m51_50", "l51_50"):
        assert run("export", cache, "-o", f"{name}.dat").status == 0
        assert (tmp_path / f"{name}.dat").read_bytes() == stored(cache, name)
    assert "can hold one region" in run("export", cache, "-o", "land.dat").refusal


def test_a_selection_from_rspsi_changes_only_its_tiles(run, cache, tmp_path):
    tiles = [
        {"x": 1, "y": 0, "z": 0, "overlayId": 3, "overlayType": 2, "overlayOrientation": 1, "tileHeight": -80},
        {"x": 0, "y": 1, "z": 0, "overlayId": 0, "tileHeight": -160, "wallId": WALL, "wallConfig": 2},
        {"x": 0, "y": 1, "z": 1, "tileHeight": -360, "gameObjectIds": [OAK], "gameObjectConfigs": [41], "tileFlag": 4},
    ]
    (tmp_path / "bit.jmap").write_bytes(json.dumps(tiles, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    assert run("import", "bit.jmap", cache, "--at", "3240,3240").status == 0
    with open_world(cache) as world:
        assert rows(world.objects(box=(3240, 3240, 3243, 3243))) == [
            (OAK, 3240, 3241, 1, 10, 1),
            (WALL, 3240, 3241, 0, 0, 2),
        ]
        assert world.heights[0, 3240:3242, 3240].tolist() == [400, 80]
        assert world.heights[:2, 3240, 3241].tolist() == [160, 360]
        assert [layer[0, 3241, 3240] for layer in (world.overlays, world.overlay_shapes, world.underlays)] == [2, 2, 0]
        assert world.flags[1, 3240, 3241] == 4


BAD = {
    "empty.pack": (b"", "is empty"),
    "empty.gz": (gzip.compress(b""), "is empty"),
    "short.dat": (NARROW[:-9], "cut short"),
    "short.gz": (gzip.compress(NARROW)[:-9], "cut short"),
    "huge.gz": (gzip.compress(bytes(1 << 24), 1), "another kind"),
    "short.pack": (pack((0, 0, LOCATIONS, NARROW), (0, 1, LOCATIONS, NARROW))[:-9], "cut short"),
    "swapped.pack": (pack((0, 0, NARROW, LOCATIONS)), "not a whole RSPSi pack"),
    "far.pack": (pack((9999, 0, LOCATIONS, NARROW)), "offset"),
    "git.pack": (b"PACK\0\0\0\2" + bytes(40), "count"),
    "short.jmap": (b'[{"x": 0, "y"', "line 1"),
    "other.jmap": (b'{"tiles": []}', "not an RSPSi selection"),
    "none.jmap": (b"[]", "no tiles"),
    "odd.jmap": (b'[{"x": 0, "y": 0, "z": 0, "gameObjectIds": [1]}]', "differ in length"),
    "notes.txt": (b"hello", "not a kind of file"),
}


def test_bad_files_are_named_and_change_nothing(run, cache, tmp_path):
    before = bytes_of(cache)
    for name, (data, reason) in BAD.items():
        (tmp_path / name).write_bytes(data)
        refusal = run("import", name, cache, "--at", HOME).refusal
        assert name in refusal and reason in refusal, refusal
    (tmp_path / "late.pack").write_bytes(pack((0, 0, b"\0", NARROW), (0, 1, b"\0", b"\0\2\1\x2d" + bytes(32768))))
    assert "cannot store overlay 300" in run("import", "late.pack", cache, "--at", HOME).refusal
    assert "--at" in run("import", "late.pack", cache).refusal
    assert "off the map" in run("import", "late.pack", cache, "--at", 255).refusal
    assert bytes_of(cache) == before


def test_mutated_files_are_imported_or_refused(cache, tmp_path):
    tile = {"x": 1, "y": 2, "z": 1, "tileHeight": -80, "overlayId": 2, "wallId": 2, "wallConfig": 3}
    samples = [(PACK, pack((0, 1, LOCATIONS, NARROW))), (LOOSE, LOCATIONS), (JMAP, json.dumps([tile]).encode())]
    dice, path, outcomes = random.Random(7), tmp_path / "sample", set()
    with open_world(cache) as world:
        before = state(world)
        for format, data in samples * 40:
            mutated = bytearray(data)
            mutated[dice.randrange(min(len(data), 90))] = dice.choice([*b"0189-", 0, 1, 3, 127, 255])
            path.write_bytes(mutated)
            try:
                put_fitted(world, run_import(world, format, path).piece, [HOME], {}, True)
                outcomes.add(world.undo())
            except TilewrightError:
                outcomes.add(None)
        assert state(world) == before and outcomes >= {True, None}


def digests(world, region):
    west, south = region >> 8 << 6, (region & 255) << 6
    names = "underlays", "overlays", "overlay_shapes", "overlay_rotations", "flags"
    tiles = np.stack([getattr(world, name)[:, west : west + 64, south : south + 64].ravel() for name in names], 1)
    objects = [(o.id, o.plane, o.x - west, o.y - south, o.shape, o.rotation) for o in world.objects(region=region)]
    return digest(np.add(tiles, (1, 1, 0, 0, 0)).tolist()), digest(sorted(objects, key=lambda row: row[:4]))


def test_real_files_arrive_as_runelite_reads_them(run, tmp_path):
    cache, expected = writable_copy("mixed211", tmp_path / "cache"), {}
    for number, (name, records) in enumerate(facts("samples")["packs"].items()):
        corner = 80 + 3 * number << 8 | 20
        done = run("import", real(f"samples/packs/{name}"), cache, "--at", corner)
        assert done.status == 0
        for record in records:
            east, north = record["offset"]
            expected[corner + east * 256 + north] = (
                record["terrain"]["tiles_digest"],
                record["locations"]["objects_digest"],
            )
    loose = facts("samples")["loose"]
    for region, terrain, locations in ((12342, "l48_54.gz", "m48_54.gz"), (FAR, "gamble_0.dat", "gameble_1.dat.dat")):
        for name in (locations, terrain):
            assert run("import", real(f"samples/loose/{name}"), cache, "--at", region).status == 0
        expected[region] = loose[terrain]["tiles_digest"], loose[locations]["objects_digest"]
    with open_world(cache) as world:
        assert {region: digests(world, region) for region in expected} == expected
