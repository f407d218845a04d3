"""The codecs against real game data and what independent readers made of it."""

import base64
import gzip
from contextlib import closing

import numpy as np
import pytest

from support.real_data import digest, facts, real
from tilewright.engine.arrays import starts_of
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, name_hash, read_key_file
from tilewright.engine.osrs.cache.container import unpack, without_trailer
from tilewright.engine.osrs.cache.group import GroupFiles
from tilewright.engine.osrs.formats import sequences
from tilewright.engine.osrs.formats.floors import Overlay, Underlay, decode_overlay, decode_underlay
from tilewright.engine.osrs.formats.frames import decode_base, decode_frame, encode_base, frame_base_id
from tilewright.engine.osrs.formats.locations import decode_locations, encode_locations
from tilewright.engine.osrs.formats.noise import generated_heights
from tilewright.engine.osrs.formats.objects import decode_object, has_long_sounds
from tilewright.engine.osrs.formats.opcodes import read_fields
from tilewright.engine.osrs.formats.sprites import decode_sprite
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, decode_terrain, encode_terrain
from tilewright.engine.osrs.formats.textures import decode_texture, encode_texture
from tilewright.engine.osrs.formats.varbits import decode_varbit

FRAMES, BASES, DEFINITIONS, MAPS, SPRITES, TEXTURES = 0, 1, 2, 5, 8, 9
UNDERLAYS, OVERLAYS, OBJECTS, SEQUENCES, VARBITS = 1, 4, 6, 12, 14


@pytest.fixture(scope="module", params=["rev1", "mixed211"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def cache(name):
    with closing(Cache(real(name))) as opened:
        yield opened


@pytest.fixture(scope="module")
def rev1():
    with closing(Cache(real("rev1"))) as opened:
        yield opened


def map_files(name, cache, regions):
    keys = read_key_file(real(f"{name}/xteas.json")).keys
    regions = list(regions)
    hashes = [[name_hash(f"{kind}{region >> 8}_{region & 255}") for kind in "ml"] for region in regions]
    for region, (terrain, locations) in zip(regions, cache.find_all(MAPS, np.array(hashes)).tolist(), strict=True):
        if terrain >= 0:
            yield region, cache.read(MAPS, terrain), cache.read(MAPS, locations, keys.get(region))


def tiles_digest(terrain):
    layers = terrain.underlays + 1, terrain.overlays + 1, terrain.overlay_shapes, terrain.overlay_rotations
    return digest(np.stack([*layers, terrain.flags]).reshape(5, -1).T.tolist())


def heights_digest(terrain, region):
    defaults = np.full((4, 64, 64), 240 // 8)
    defaults[0] = generated_heights(64 * (region >> 8), 64 * (region & 255), 64, 64)
    stored = terrain.height_bytes
    steps = np.select([stored == DEFAULT_HEIGHT, stored == 1], [defaults, 0], stored)
    return digest((-8 * steps.cumsum(axis=0)).reshape(-1, 1).tolist())


def assert_textures(files, expected):
    for texture_id, fact in expected.items():
        texture = decode_texture(files[int(texture_id)])
        actual = {
            "sprite": texture.sprite,
            "average": texture.average,
            "opaque": texture.opaque,
            "animation": [texture.direction, texture.speed],
        }
        assert {field: actual[field] for field in fact} == fact, texture_id


def test_regions_match_the_facts(name, cache):
    expected = facts(name)["regions"]
    checked = []
    for region, terrain_data, location_data in map_files(name, cache, map(int, expected)):
        terrain, fact = decode_terrain(terrain_data), expected[str(region)]
        assert tiles_digest(terrain) == fact["tiles_digest"], region
        assert heights_digest(terrain, region) == fact["heights_digest"], region
        assert digest(decode_locations(location_data).tolist()) == fact["objects_digest"], region
        checked.append(str(region))
    assert checked == list(expected)


def test_every_region_encodes_back_to_its_bytes(name, cache):
    counts = []
    for region, terrain_data, location_data in map_files(name, cache, range(100 << 8)):
        terrain, rows = decode_terrain(terrain_data), decode_locations(location_data)
        assert terrain.wide == (name == "mixed211"), region
        assert encode_terrain(terrain) == terrain_data, region
        assert encode_terrain(terrain, terrain_data) == terrain_data, region
        assert encode_locations(rows) == location_data, region
        counts.append(len(rows))
    totals = facts(name)["totals"]
    assert (len(counts), sum(counts)) == (totals["regions"], totals["objects"])


def test_generated_heights():
    for x, y, height in facts("rev1")["generated_heights"]:
        assert generated_heights(x, y, 1, 1).item() == height


def test_objects_match_the_facts(name, cache):
    files = cache.files(DEFINITIONS, OBJECTS)
    for object_id, fact in facts(name)["objects"].items():
        definition = decode_object(files[int(object_id)])
        actual = {field: getattr(definition, field) for field in fact if field != "size"}
        actual.update(size=(definition.width, definition.length), states=definition.states or None)
        # The facts list unset actions as null.
        actions = [action for action in fact["actions"] if action is not None]
        np.testing.assert_equal(actual, {**fact, "actions": actions}, err_msg=object_id)


def test_every_object_ends_at_its_last_byte(name, cache):
    files = cache.files(DEFINITIONS, OBJECTS)
    assert not has_long_sounds(files)
    assert sum(decode_object(data).complete for data in files.values()) == facts(name)["config_files"][str(OBJECTS)]


def test_floors_and_varbits(name, cache):
    underlays = {key: decode_underlay(data) for key, data in cache.files(DEFINITIONS, UNDERLAYS).items()}
    overlays = {key: decode_overlay(data) for key, data in cache.files(DEFINITIONS, OVERLAYS).items()}
    varbits = [decode_varbit(data) for data in cache.files(DEFINITIONS, VARBITS).values()]
    for key, rgb in facts(name)["underlays"].items():
        assert underlays[int(key)] == Underlay(int(rgb, 16))
    for key, fact in facts(name)["overlays"].items():
        minimap_rgb = fact["minimap_rgb"] and int(fact["minimap_rgb"], 16)
        assert overlays[int(key)] == Overlay(int(fact["rgb"], 16), fact["texture"], minimap_rgb)
    assert len(varbits) == facts(name)["config_files"][str(VARBITS)]


def test_sprites(rev1):
    sprites = {group: decode_sprite(rev1.read(SPRITES, group)) for group in rev1.group_ids(SPRITES).tolist()}
    for key, fact in facts("rev1")["sprites"].items():
        sprite = sprites[int(key)]
        frame = sprite.frames[0]
        argb = np.where(frame.indexes, sprite.palette[frame.indexes] | 0xFF000000, 0)
        assert fact == {
            "frames": len(sprite.frames),
            "canvas": [sprite.width, sprite.height],
            "frame0": [frame.x, frame.y, *frame.indexes.shape[::-1]],
            "argb_digest": digest(argb.reshape(-1, 1).tolist()),
        }


def test_textures(rev1):
    files = rev1.files(TEXTURES, 0)
    assert_textures(files, facts("rev1")["textures"])
    assert all(encode_texture(decode_texture(data)) == data for data in files.values())


def test_every_sequence_ends_at_its_last_byte_and_names_real_frames(rev1):
    files = rev1.files(DEFINITIONS, SEQUENCES)
    # decode_sequence hides trouble, so the oldest layout is asked directly.
    complete = sum(read_fields(data, sequences._LAYOUTS[0])[1] for data in files.values())
    assert complete == facts("rev1")["config_files"][str(SEQUENCES)]
    stored = {(group, file) for group in rev1.group_ids(FRAMES).tolist() for file in rev1.files(FRAMES, group)}
    named = {frame for data in files.values() for frame in sequences.decode_sequence(data).frames}
    assert named and named <= stored


def test_every_base_and_frame_ends_at_its_last_byte(rev1):
    bases = {}
    for group in rev1.group_ids(BASES).tolist():
        data = rev1.read(BASES, group)
        bases[group] = decode_base(data)
        assert encode_base(bases[group]) == data
    count = 0
    for group in rev1.group_ids(FRAMES).tolist():
        for data in rev1.files(FRAMES, group).values():
            decode_frame(data, bases[frame_base_id(data)])
            count += 1
    assert count == facts("rev1")["indexes"][str(FRAMES)]["files"]


def test_loose_files_decode_only_as_what_they_are():
    for file, fact in facts("samples")["loose"].items():
        data = real(f"samples/loose/{file}").read_bytes()
        data = gzip.decompress(data) if file.endswith(".gz") else data
        if fact["kind"] == "locations":
            assert digest(decode_locations(data).tolist()) == fact["objects_digest"], file
        else:
            terrain = decode_terrain(data)
            assert (terrain.wide, tiles_digest(terrain)) == (fact["kind"] == "wide", fact["tiles_digest"]), file
            assert encode_terrain(terrain, data) == data, file
        with pytest.raises(TilewrightError):
            (decode_terrain if fact["kind"] == "locations" else decode_locations)(data)


def groups_of_2026(index):
    text = real(f"samples/flatcache-2026/{index}.flatcache").read_text(encoding="utf-8")
    for entry in text.split("\nid=")[1:]:
        group, *lines = entry.splitlines()
        (contents,) = (line.removeprefix("contents=") for line in lines if line.startswith("contents="))
        file_ids = np.array([int(line.split("=")[1]) for line in lines if line.startswith("file=")])
        yield group, GroupFiles(unpack(without_trailer(base64.b64decode(contents))), file_ids)


def test_regions_of_2026():
    groups = dict(groups_of_2026(MAPS))
    for region, fact in facts("samples")["flatcache_2026_regions"].items():
        files = groups[region]
        terrain, rows = decode_terrain(files[0]), decode_locations(files[1])
        assert (terrain.wide, terrain.tail) == (True, b"\0")
        assert tiles_digest(terrain) == fact["terrain"]["tiles_digest"]
        assert heights_digest(terrain, int(region)) == fact["terrain"]["heights_digest"]
        assert digest(rows.tolist()) == fact["locations"]["objects_digest"]
        assert (encode_terrain(terrain), encode_locations(rows)) == (files[0], files[1])


def test_textures_of_2026():
    assert_textures(dict(groups_of_2026(TEXTURES))["0"], facts("samples")["flatcache_2026_textures"])


class LineFeedTexts(bytes):
    """A definition whose texts end in a line feed, as in the only real sample of the long sound opcodes."""

    def index(self, terminator, start):
        return super().index(b"\n", start)


def test_objects_of_revision_221_have_long_sounds():
    data = real("samples/backport/loc.dat").read_bytes()
    sizes = np.frombuffer(real("samples/backport/loc.idx").read_bytes(), ">u2")[1:].astype(int)
    files = [LineFeedTexts(data[at : at + size]) for at, size in zip(starts_of(sizes) + 2, sizes, strict=True)]
    assert has_long_sounds(dict(enumerate(files)))
    assert sum(decode_object(file, long_sounds=True).complete for file in files) == 53219
