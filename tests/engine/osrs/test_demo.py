"""The generated village: how it is written, and that it holds one of everything."""

import json
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from tilewright.engine import TilewrightError, open_world
from tilewright.engine.osrs.cache import Cache, WrongKeyError, read_key_file
from tilewright.engine.osrs.definitions import BASES, MODELS, SPRITES
from tilewright.engine.osrs.demo import write_demo
from tilewright.engine.osrs.formats.frames import decode_base
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.sprites import decode_sprite
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, decode_terrain
from tilewright.engine.osrs.shapes import MOST_SCENERY_ON_A_TILE, SCENERY_SLOT, SLOTS, models_for, shapes_of
from tilewright.engine.workers import Workers

MAPS = 5
REGIONS = [x << 8 | y for x in (49, 50, 51) for y in (49, 50, 51)]
VILLAGE, PLAIN, WILD = 12850, 13105, 12593
BLOCKED, BRIDGE, UNDER_ROOF = 1, 2, 4
FADE = 5


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "absent" / "village"
    write_demo(path)
    return path


@pytest.fixture(scope="module")
def world(folder):
    with open_world(folder) as opened:
        yield opened


@pytest.fixture(scope="module")
def cache(folder):
    opened = Cache(folder)
    yield opened
    opened.close()


@pytest.fixture(scope="module")
def placed(world):
    return world.objects()


@pytest.fixture(scope="module")
def used(world, placed):
    """The definitions that are on the map."""
    return [world.definitions.objects[id_] for id_ in {obj.id for obj in placed}]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def group_of(cache, kind, region):
    return cache.find(MAPS, f"{kind}{region >> 8}_{region & 255}")


def terrain_of(cache, region):
    return decode_terrain(cache.read(MAPS, group_of(cache, "m", region)))


def everything_in(group):
    return [group[id_] for id_ in group.files]


def test_an_empty_folder_gets_the_same_bytes(folder, tmp_path):
    write_demo(tmp_path)
    assert contents(tmp_path) == contents(folder)


@pytest.mark.parametrize("target", [".", "notes.txt", "notes.txt/village"])
def test_refuses_a_place_that_is_in_use(tmp_path, target):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    with pytest.raises(TilewrightError, match="Choose a") as refusal:
        write_demo(tmp_path / target)
    assert str(tmp_path / target) in str(refusal.value)
    assert contents(tmp_path) == {"notes.txt": b"mine"}


def test_a_full_disk_leaves_nothing_behind(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(TilewrightError, match="village: No space left on device"):
        write_demo(tmp_path / "village")
    assert contents(tmp_path) == {}


def test_opens_without_warnings_and_stays_light(world):
    with closing(Workers(0)) as workers:
        counts = [workers.submit(world.scenery.census(key)).result() for key in world.chunk_keys()]
    assert world.regions == REGIONS
    assert not any(count.warning for count in counts)
    assert sum(count.triangles for count in counts) <= 250_000


def test_every_region_but_one_needs_its_key(folder, cache):
    keys = read_key_file(folder / "xteas.json").keys
    assert set(REGIONS) - set(keys) == {PLAIN}
    assert cache.read(MAPS, group_of(cache, "l", PLAIN))
    for entry in json.loads((folder / "xteas.json").read_text()):
        assert entry["group"] == group_of(cache, "l", entry["mapsquare"])
        with pytest.raises(WrongKeyError):
            cache.read(MAPS, entry["group"])


def test_terrain_is_narrow_and_leaves_room_to_dig(cache):
    assert not any(terrain_of(cache, region).wide for region in REGIONS)
    assert terrain_of(cache, VILLAGE).height_bytes[0].min() * 8 >= 160
    assert (terrain_of(cache, WILD).height_bytes[0] == DEFAULT_HEIGHT).sum() > 1000
    assert len(np.unique(terrain_of(cache, VILLAGE).overlay_shapes)) >= 9


def test_water_is_blocked_and_bridged(world, cache):
    terrain, definitions = terrain_of(cache, VILLAGE), world.definitions
    textures = [overlay.texture for overlay in everything_in(definitions.overlays)]
    scrolling = [id_ for id_, texture in enumerate(textures) if texture >= 0 and definitions.textures[texture].speed]
    water, bridge = np.isin(terrain.overlays[0], scrolling), terrain.flags[1] & BRIDGE != 0
    assert (terrain.flags[0][water] & BLOCKED).all()
    assert (water & bridge).any()
    assert (terrain.overlays[1][bridge] >= 0).all()
    assert (terrain.height_bytes[1][bridge] != DEFAULT_HEIGHT).all()


def test_ground_under_roofs_is_flagged(world, placed):
    roofs = [obj for obj in placed if 12 <= obj.shape <= 17]
    assert {obj.plane for obj in roofs} == {1, 2}
    assert all(world.flags[0, obj.x, obj.y] & UNDER_ROOF for obj in roofs)


def test_the_meadow_is_flat_and_empty(world, placed):
    assert np.ptp(world.heights[0, 3268:3285, 3192:3209]) == 0
    assert not [obj for obj in placed if 3268 <= obj.x < 3284 and 3192 <= obj.y < 3208]


def test_every_placed_object_has_a_model_for_its_shape(world, placed):
    assert [obj for obj in placed if not models_for(world.definitions.shown(obj.id), obj.shape)] == []


def test_no_object_pushes_another_out_of_its_slot(placed):
    spots, counts = np.unique([(o.plane, o.x, o.y, SLOTS[o.shape]) for o in placed], axis=0, return_counts=True)
    assert spots[counts > np.where(spots[:, 3] == SCENERY_SLOT, MOST_SCENERY_ON_A_TILE, 1)].tolist() == []


def test_the_palette_is_complete(world):
    objects = everything_in(world.definitions.objects)
    assert {shape for definition in objects for shape in shapes_of(definition)} == set(range(23))
    assert [definition.name for definition in objects].count("Tree") == 1
    assert any(definition.name == "null" and {0, 1, 2, 3, 9} <= set(shapes_of(definition)) for definition in objects)
    assert len(set(everything_in(world.definitions.underlays))) >= 12
    assert len(set(everything_in(world.definitions.overlays))) >= 12


@pytest.mark.parametrize("name", ["Tree", "Oak", "Fence", "Campfire", "Flag", "Windmill", "Door"])
def test_the_village_has_a(world, name):
    assert world.objects(region=VILLAGE, name=name)


FEATURES = {
    "mirroring": lambda d: d.mirror,
    "recolouring": lambda d: d.recolour,
    "retexturing": lambda d: d.retexture,
    "resizing": lambda d: d.scale != (128, 128, 128),
    "following the ground": lambda d: d.follow_ground == 0,
    "partly following the ground": lambda d: d.follow_ground > 0,
    "shared lighting": lambda d: d.shares_light,
    "states": lambda d: d.states and d.varbit >= 0,
    "oblong footprints": lambda d: d.width != d.length,
    "random starts": lambda d: d.sequence >= 0 and d.random_start,
    "actions": lambda d: d.actions,
}


@pytest.mark.parametrize("feature", FEATURES)
def test_the_map_uses(used, feature):
    assert any(map(FEATURES[feature], used))


def test_the_map_uses_diagonal_scenery(world):
    assert world.objects(region=VILLAGE, shape=11)


def test_models_use_transparency_priorities_and_a_texture_with_holes(world, cache, used):
    models = decode_models([cache.read(MODELS, id_) for id_ in {id_ for d in used for id_ in d.models}])
    assert any(model.alphas.any() for model in models)
    assert any(np.ptp(model.priorities) for model in models)
    textures = [world.definitions.textures[id_] for id_ in {int(t) for m in models for t in m.textures} - {-1}]
    (holed,) = (texture for texture in textures if not texture.opaque)
    assert not decode_sprite(cache.read(SPRITES, holed.sprite)).canvas(0).all()


def test_sequences_loop_and_one_fades(world, cache):
    assert all(0 < s.loop_length == len(s.frames) for s in everything_in(world.definitions.sequences))
    assert any(FADE in decode_base(cache.read(BASES, int(id_))).types for id_ in cache.group_ids(BASES))


def test_the_checks_find_nothing_in_it(world):
    assert world.problems() == []


def test_the_working_folder_is_filled_and_not_replaced(tmp_path, monkeypatch, folder):
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    write_demo(Path())
    assert contents(Path()) == contents(folder) and list(tmp_path.iterdir()) == [here]
