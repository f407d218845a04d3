"""The real 317 cache, back-ported definitions and flatcaches, against what other readers found in them."""

import shutil
import zlib

import numpy as np
import pytest

from support.cache_layouts import legacy_maps, write_legacy
from support.real_data import digest, facts, real
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.frames import decode_base, decode_frame
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.legacy.map_index import MapIndex
from tilewright.engine.osrs.revision import revision_of

TUTORIAL_ISLAND = 12336


def tiles(layer, region):
    x, y = region >> 8 << 6, (region & 255) << 6
    return layer[:, x : x + 64, y : y + 64].ravel()


@pytest.mark.parametrize(
    ("name", "revision"),
    [
        ("rev1", "before 202"),
        ("mixed211", "209 to 219"),
        ("legacy", "317 era"),
        ("samples/flatcache", "before 233"),
        ("samples/flatcache-2026", "237 or later"),
    ],
)
def test_revisions(name, revision):
    assert revision_of(Cache(real(name))) == revision


def test_the_317_caches_maps(opened):
    world, expected = opened(real("legacy")), facts("legacy")
    assert len(world.rows_in(world.block(None, 0))) > 100  # it opens on land, though it lacks Lumbridge
    assert len(world.regions) + world.about()["regions_not_stored"] == 598
    assert [region for region in world.regions if not world.files.read(region).problem] == expected["complete_regions"]
    for region, found in expected["regions"].items():
        assert digest(-tiles(world.heights, int(region))[:, None]) == found["heights_digest"]


def test_the_317_caches_definitions_and_models():
    cache, expected = Cache(real("legacy")), facts("legacy")
    found = Definitions(cache)
    groups = found.objects, found.overlays, found.sequences, found.textures
    assert [len(group.files) for group in groups] == [9399, 128, 2662, 50]
    assert all(group[id_].complete for group in (found.objects, found.npcs) for id_ in group.files)
    for id_, fields in expected["objects"].items():
        look = found.objects[int(id_)]
        assert (look.name, [look.width, look.length], look.sequence) == (
            fields["name"],
            fields["size"],
            fields["sequence"],
        )
        assert (list(look.models), list(look.shapes or [])) == (
            np.ravel(fields["models"]).tolist(),
            fields.get("shapes", []),
        )
    for id_, fields in expected["models"].items():
        (model,) = decode_models([cache.read(7, int(id_))])
        assert digest(model.vertices.tolist()) == fields["vertices_digest"]


def test_the_317_caches_frames_are_those_of_revision_1():
    def frames(name):
        cache = Cache(real(name))
        found = Definitions(cache)
        sequence, decoded = found.sequences[found.objects[201].sequence], []  # a lamp
        for group, file in sequence.frames:
            data = cache.files(0, group)[file]
            decoded.append(decode_frame(data, decode_base(cache.read(1, int.from_bytes(data[:2])))).values)
        return sequence.durations[1:], decoded  # later revisions lengthened the first frame

    assert frames("legacy")[1] and frames("legacy") == frames("rev1")


def test_saving_into_the_317_cache(tmp_path, opened):
    folder = shutil.copytree(real("legacy"), tmp_path / "cache", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    regions = facts("legacy")["complete_regions"][-12:]
    before, world = legacy_maps(folder, regions), opened(folder)
    with world.edit("Tree"):
        tree = world.place(1276, 3100, 3100)
    world.save()
    after = legacy_maps(folder, regions)
    assert [region for region in regions if before[region] != after[region]] == [TUTORIAL_ISLAND]
    assert tree in opened(folder).objects(region=TUTORIAL_ISLAND)
    assert (folder / "main_file_cache.dat").read_bytes().startswith(real("legacy/main_file_cache.dat").read_bytes())


def test_servers_back_ported_files(tiny, tmp_path):
    config = {name: real(f"samples/backport/{name}").read_bytes() for name in ("loc.dat", "loc.idx", "flo.dat")}
    found = Definitions(Cache(write_legacy(tiny, tmp_path / "cache", archives={2: config})))
    assert [len(group.files) for group in (found.objects, found.underlays, found.overlays)] == [53219, 150, 227]
    assert all(found.objects[id_].complete for id_ in range(0, 53219, 5))
    assert (found.objects[1276].name, found.objects[1276].width) == ("Tree", 2)
    data = real("samples/backport/map_index").read_bytes()
    index = MapIndex.decode(data)
    assert (len(index.rows), index.encode()) == ((len(data) - 2) // 6, data)


def test_the_maps_of_2026(opened):
    world, expected = opened(real("samples/flatcache-2026")), facts("samples")["flatcache_2026_regions"]
    assert world.regions == sorted(map(int, expected))
    for region, found in zip(world.regions, expected.values(), strict=True):
        assert digest(-tiles(world.heights, region)[:, None]) == found["terrain"]["heights_digest"]
        names = "underlays", "overlays", "overlay_shapes", "overlay_rotations", "flags"
        values = np.column_stack([tiles(world.layers[name], region) for name in names]) + np.array([1, 1, 0, 0, 0])
        assert digest(values.tolist()) == found["terrain"]["tiles_digest"]
        placed = [(o.id, o.plane, o.x % 64, o.y % 64, o.shape, o.rotation) for o in world.objects(region=region)]
        assert digest(placed) == found["locations"]["objects_digest"]
    texture = world.definitions.textures[17]
    assert (texture.sprite, texture.average, texture.direction, texture.speed) == (463, 39640, 1, 2)


def test_the_maps_of_2026_save_as_a_disk_store(opened, tmp_path):
    source = real("samples/flatcache-2026")
    world = opened(source)
    with world.edit("Hill"):
        world.heights[0, 2760, 3780] += 64
    world.save_as(tmp_path / "copy")
    old, new = Cache(source).files(5, 11067), Cache(tmp_path / "copy").files(5, 11067)
    assert [old[file] == new[file] for file in range(5)] == [False, True, True, True, True]
    assert opened(tmp_path / "copy").heights[0, 2760, 3780] == world.heights[0, 2760, 3780]
    header = dict(line.split("=") for line in (source / "9.flatcache").read_text(encoding="utf-8").split()[:5])
    assert zlib.crc32(DiskStore(tmp_path / "copy").read(255, 9)) == int(header["crc"]) % 2**32
