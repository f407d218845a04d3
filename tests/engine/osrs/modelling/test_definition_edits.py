import gzip
import os
import zlib

import numpy as np
import pytest

from support.cache_layouts import LAYOUTS, READ_ONLY, indexed, jag_hash, legacy_file, legacy_maps, unjag, write_legacy
from support.game_models import box_obj, read_model
from support.real_data import real
from support.rendering import aim, app, difference, gl_context, hidden_window, picture, show  # noqa: F401
from support.tiny_cache import RED, box_model
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.formats.object_edits import Opcodes, with_model_ids
from tilewright.engine.osrs.modelling.recolouring import pairs_for
from tilewright.engine.tools import clone_object, edit_object, game_colour, import_model

# In no order, with a repeat, a sound, parameters and a letter that has no meaning.
SOUND, PARAMS = b"\x4e\x00\x05\x03", b"\xf9\x01\x01\x00\x00\x07text\0"
ODD = SOUND + b"\x1fHidden\0\x02Old\0\x0e\x02\x05\x01\x00\x00\x20B\x81d\0\x02Last\0" + PARAMS + b"\x0f\x01\0"


@pytest.fixture
def odd(tiny, opened):
    tiny.objects[0] = ODD
    return opened(tiny)


def stored(folder, id_):
    cache = Cache(folder)
    data = cache.files(2, 6).get(id_)
    cache.close()
    return data


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"name": "Né"}, b"\x02Last\0", b"\x02N\xe9\0"),
        ({"size": (3, 1)}, b"\x0e\x02", b"\x0e\x03"),
        ({"size": (1, 1)}, b"\x0e\x02", b""),
        ({"actions": ["Go", None, "B\ufffdd"]}, b"\x0f\x01\0", b"\x0f\x01\x1eGo\0\0"),
        ({"collision": "none"}, b"\x0f\x01\0", b"\x0f\x01\x11\0"),
        ({"collision": "walking"}, b"\x0f\x01\0", b"\x0f\x01\x12\0"),
        ({"animation": 0}, b"\x0f\x01\0", b"\x0f\x01\x18\0\0\0"),
        ({"recolour": {258: 772}}, b"\x0f\x01\0", b"\x0f\x01\x28\x01\x01\x02\x03\x04\0"),
    ],
)
def test_only_the_changed_opcode_differs(odd, changes, old, new):
    with odd.edit("Edit"):
        clone = clone_object(odd, 0)
        edit_object(odd, 0, **changes)
    odd.save()
    assert (clone, stored(odd.path, clone), stored(odd.path, 0)) == (4, ODD, ODD.replace(old, new))


def test_the_same_values_are_no_edit(odd):
    with odd.edit("Edit"):
        edit_object(odd, 0, name="Last", size=(2, 1), collision="all", animation=None, recolour=[])
    assert not odd.modified


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "a\0b"}, "cannot store"),
        ({"name": "x" * 256}, "255 letters"),
        ({"actions": "Open"}, "list of up to 5"),
        ({"actions": ["Сесть"]}, "cannot store"),
        ({"size": 2}, "width and a length"),
        ({"recolour": {1: 0xFF0000}}, "game_colour"),
        ({"recolour": [1, 2]}, "pairs"),
        ({"collision": True}, "none, walking, all"),
        ({"animation": 9}, "no sequence 9"),
        ({"model": 1}, "no model"),
    ],
)
def test_refusals(world, changes, words):
    with world.edit("Edit"), pytest.raises(TilewrightError, match=words):
        edit_object(world, 0, **{"name": "Changed"} | changes)
    assert not world.modified


def test_a_definition_with_an_unknown_opcode_can_be_cloned_but_not_changed(tiny, opened):
    tiny.objects[0] = b"\x02Tree\0\xee\x01\x02\0"
    world = opened(tiny)
    with world.edit("Edit"):
        assert world.definitions.object_file(clone_object(world, 0)) == tiny.objects[0]
        with pytest.raises(TilewrightError, match="Object 0 cannot be changed"):
            edit_object(world, 0, name="Oak")


def test_colours_come_out_as_chosen_in_the_clients_order():
    for shown in np.random.default_rng(3).integers(0, 6, (30, 5)).tolist():
        colours = list(range(5))
        for old, new in pairs_for(dict(enumerate(shown)), []):
            colours = [new if colour == old else colour for colour in colours]
        assert colours == shown


def test_model_ids_can_move_and_widen(world):
    framing, data = world.definitions.framing, b"\x01\x02\x00\x01\x0a\x00\x02\x16\x16\0"
    assert with_model_ids(data, {2: 7}, framing) == b"\x01\x02\x00\x01\x0a\x00\x07\x16\x16\0"
    assert with_model_ids(data, {2: 1 << 16}, framing) == b"\x06\x02\0\0\0\x01\x0a\0\x01\0\0\x16\x16\0"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_saves_them_and_takes_them_back(tiny, opened, tmp_path, monkeypatch, layout):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(os, "sync", lambda: None, raising=False)
    world = opened(LAYOUTS[layout](tiny, tmp_path / "user" / "cache"))
    before = world.definitions.object_file(1), world.definitions.model_ids()
    with world.edit("Both"):
        edit_object(world, 1, name="Renamed")
        added = import_model(world, box_obj(tmp_path / "Crate.obj", high=(2, 1, 1)))
        world.place(added.object, 3270, 3210)
    world.save_as(tmp_path / "copy") if layout in READ_ONLY else world.save()
    again = opened(world.path)
    assert (again.name_of(1), [(obj.x, obj.y) for obj in again.objects(name="crate")]) == ("Renamed", [(3270, 3210)])
    assert len(read_model(again.definitions.model_file(added.model)).corners) == 12
    assert (again.definitions.objects[added.object].contrast, again.collision[0, 3271, 3210]) == (500, 0x20100)

    world.undo()
    assert world.name_of(1) != "Renamed"
    world.save()
    definitions = opened(world.path).definitions
    assert (definitions.object_file(1), definitions.model_ids()) == before
    assert added.object not in definitions.objects.files


def test_a_317_store_keeps_its_own_framing_and_lists_the_model(tiny, opened, tmp_path):
    own = b"\x03Examine me\n\x02Thing\n\x26Ninth\n\x27\x07\0"
    world = opened(write_legacy(tiny, tmp_path / "cache", archives={2: indexed("loc", [own, b"\0"])}))
    with world.edit("Both"):
        clone_object(world, 0, name="Copy", actions=["Use"])
        added = import_model(world, box_obj(tmp_path / "Box.obj"))
        world.underlays[0, 3200, 3200] = -1
    world.save()
    new = b"\x05\x01" + added.model.to_bytes(2) + b"\x1d\x20\x27\x64\x02Box\n\0"
    expected = indexed("loc", [own, b"\0", own.replace(b"Thing", b"Copy")[:-1] + b"\x1eUse\n\0", new])
    config, versions = (unjag(legacy_file(world.path, 0, number)) for number in (2, 5))
    assert {name: config[jag_hash(name)] for name in expected} == expected
    file = legacy_file(world.path, 1, added.model)
    assert file[-2:] == versions[jag_hash("model_version")][2 * added.model :] == b"\0\1"
    assert len(read_model(gzip.decompress(file[:-2])).points) == 8
    assert legacy_maps(world.path)


def test_a_real_317_store_takes_a_model_after_those_that_it_has_yet_to_download(tmp_path, opened):
    (folder := tmp_path / "cache").mkdir()
    for file in real("legacy").glob("main_file*"):
        (folder / file.name).write_bytes(file.read_bytes())
    listed = len(unjag(legacy_file(folder, 0, 5))[jag_hash("model_version")]) // 2
    world = opened(folder)
    with world.edit("Import"):
        added = import_model(world, box_obj(tmp_path / "Box.obj"))
    world.save()
    assert (added.object, added.model) == (9399, listed)
    crcs = unjag(legacy_file(folder, 0, 5))[jag_hash("model_crc")]
    assert crcs[4 * listed :] == zlib.crc32(legacy_file(folder, 1, listed)[:-2]).to_bytes(4)


@pytest.mark.parametrize("name", ["rev1", "mixed211", "legacy"])
def test_real_definitions_come_apart_and_together_unchanged(name):
    with open_world(real(name)) as world:
        definitions = world.definitions
        for id_ in list(definitions.objects.files)[::7]:
            assert bytes(Opcodes(data := definitions.object_file(id_), definitions.framing)) == data


def test_the_picture_collision_and_minimap_follow_at_once(tiny, opened, show, tmp_path):  # noqa: F811
    post = tiny.object(models=(tiny.model(box_model()),))
    tiny.place(tiny.object(varp=0, states=(post, -1)), 3242, 3240)
    tiny.place(2, 3238, 3240, shape=0)
    world = opened(tiny)
    aim(document := show(world, [12850]), (3240, 3234, 8), (3240, 3240, 3.5))
    first, around = picture(document), world.block([12850], 0)
    minimap = world.scenery.minimap(around, 0)
    with world.edit("Edit"):
        edit_object(world, post, recolour={RED: game_colour(0x0000FF)})
        edit_object(world, 2, actions=["Open"], collision="none")
    assert (picture(document)[..., 2] > first[..., 2] + 40).sum() > 100
    assert world.collision[0, 3238, 3240] == 0
    changed = (now := world.scenery.minimap(around, 0))[(now != minimap).any(2)]
    assert changed.tolist() == [[0xEE, 0, 0]] * 4  # a door's line
    world.undo()
    assert difference(picture(document), first) == 0

    for colour in ("0 1 1", "1 0 1"):  # the second takes the ids of the first
        with world.edit("Import"):
            world.place(import_model(world, box_obj(tmp_path / "box.obj", colour=colour)).object, 3240, 3240)
        red, green, _ = picture(document)[56, 80]
        assert (red > green) == (colour == "1 0 1") and abs(red - green) > 80
        world.undo()
