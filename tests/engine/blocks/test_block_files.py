"""Our map files and Gered King's, and maps whose tile sets change."""

import base64
import difflib
import json
import random
import shutil
import struct
from collections import Counter

import numpy as np
import pytest

from support.block_maps import BENCH, DEFINITIONS, LAMP, STONE, TABLE, TREE, block_map, contents, write_tileset
from support.tilemap_data import facts, sample
from tilewright.engine import ChangedOnDiskError, TilewrightError, create_world, load_prefab, open_world
from tilewright.engine.blocks.grid import LightSettings
from tilewright.engine.opening import is_world, world_path

ALL = np.s_[:, :, :]


@pytest.fixture
def level(tmp_path):
    with block_map(tmp_path, chunk=(8, 4, 8)) as world:
        with world.edit("Build"):
            world.tiles[:, 0, :] = STONE
            world.tiles[4, 1, 4], world.tiles[9, 1, 9], world.tiles[12, 1, 9] = TREE, BENCH, LAMP
            world.tints[1, 0, 1], world.flags[2, 5, 2] = 0x102030FF, 257
            world.place(LAMP, 1, 1, 1, (0.1, 0, -0.3), 3, 0xFF00FF80)
            world.name_flag(256, 'La"va\né')
            world.light_settings = LightSettings("sky", 9, 2)
        world.save()
        yield world


def counts(world):
    return Counter(map(world.name_of, world.tiles[ALL].ravel().tolist()))


def edited(path, **keys):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | keys))
    return path


def test_a_map_reopens_as_it_was_saved(level, tmp_path):
    again = open_world(tmp_path)
    assert contents(again) == contents(level)
    assert (again.flag_names[256], again.light_settings) == ('La"va\né', LightSettings("sky", 9, 2))
    assert (again.store.shape, again.modified, again.warnings) == ((8, 4, 8), False, [])
    assert is_world(world_path(tmp_path)) and not is_world(tmp_path / "tiles.json")


def test_a_file_written_by_hand_opens(tmp_path):
    write_tileset(tmp_path)
    (tmp_path / "a.json").write_text(
        """{format: tilewright-map, version: 1, size: [6, 2, 6], tileset: TILES.json  // any case
        tiles: [{number: 3, name: table}, {number: 1, name: grass},]
        cells: {tiles: [[0, 0, 1, 2, 1, 5, 1, 1], [2, 1, 2, 1, 3]]}
        objects: [{tile: lamp, at: [1, 1, 1]}]}"""
    )
    level = open_world(tmp_path / "a.json")
    assert level.tiles[0, 0, :].tolist() == [0, 1, 1, 0, 0, 1]
    assert (counts(level)["table"], level.root_of((3, 1, 3)), level.objects()[0].name) == (4, (2, 1, 2), "lamp")


def test_a_file_as_editors_save_it_gives_the_same_map(level):
    text = level.path.read_text(encoding="utf-8").replace('"tiles.json"', '".\\\\Tiles.JSON"').replace("\n ]", ",\n ]")
    level.path.write_bytes(("\ufeff// My keep\n" + text).replace("\n", "\r\n").encode())
    again = open_world(level.path)
    assert (contents(again), again.warnings) == (contents(level), [])


def test_bytes_do_not_depend_on_the_order_of_edits(tmp_path):
    steps = [(x, y, z, 1 + (x + z) % 4) for x in range(0, 16, 3) for y in (0, 5) for z in range(2, 12)]
    for seed in (1, 2):
        level = block_map(tmp_path, name=f"{seed}.map.json", chunk=(4, 4, 4))
        with level.edit("Build"):
            level.tiles[seed * 5, 7, 15] = STONE
            for x, y, z, tile in random.Random(seed).sample(steps, len(steps)):
                level.tiles[x, y, z] = tile
                level.place(tile, x, 1, 1, (z / 16, -0.0 if seed == 1 else 0.0, 0))
            level.tiles[seed * 5, 7, 15] = 0
        level.save()
    assert (tmp_path / "1.map.json").read_bytes() == (tmp_path / "2.map.json").read_bytes()


def test_one_changed_cell_changes_one_line(level):
    before = level.path.read_text(encoding="utf-8").splitlines()
    with level.edit("Cell"):
        level.tiles[7, 0, 7] = "grass"
    level.save()
    changes = [
        line for line in difflib.ndiff(before, level.path.read_text(encoding="utf-8").splitlines()) if line[0] in "+-"
    ]
    assert changes == ["-    [7,0,0,16,1],", "+    [7,0,0,7,1,7,1,2,8,8,1],"]


def test_other_files_are_not_overwritten(level, tmp_path):
    theirs = edited(level.path, flags={}).read_bytes()
    for refused, error in (
        (level.save, ChangedOnDiskError),
        (lambda: create_world(level.path, "tiles.json"), TilewrightError),
        (lambda: level.save_as(tmp_path / "tiles.json"), TilewrightError),
        (lambda: level.copy(level.bounds).save(level.path), TilewrightError),
        (lambda: level.copy(level.bounds).save(tmp_path / "tiles.json"), TilewrightError),
    ):
        with pytest.raises(error):
            refused()
    assert level.path.read_bytes() == theirs
    level.save(overwrite=True)
    assert 256 in open_world(level.path).flag_names


def test_paths_are_relative_and_follow_save_as(level, tmp_path):
    level.copy((0, 0, 0, 2, 2, 2)).save(tmp_path / "rooms" / "é b.prefab.json")
    with level.edit("Link"):
        level.link("rooms/é b.prefab.json", (12, 4, 12))
    level.save_as(tmp_path / "deep" / "er" / "b.map.json")
    file = json.loads(level.path.read_bytes())
    assert (file["tileset"], file["links"][0]["prefab"]) == ("../../tiles.json", "../../rooms/é b.prefab.json")
    assert contents(open_world(level.path)) == contents(level)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"version": 2, "size": "new"}, "version 2.*Update"),
        ({"size": [4096, 4096, 4096]}, "268,435,456"),
        ({"chunk": [0, 1, 1]}, "4 to 64"),
        ({"ligth": {}}, 'Did you mean "light"'),
        ({"cells": {"tile": []}}, '"cells", "tile" is an unknown key. Did you mean "tiles"'),
        ({"objects": [{"tile": "lamp", "rotations": 1}]}, r'objects\[0\].*Did you mean "rotation"'),
        ({"links": [{"at": [0, 0, 0]}]}, r'links\[0\]", "prefab" is missing'),
        ({"light": {"mode": "FULL"}}, 'Did you mean "full"'),
        ({"size": [1, "1", 1]}, r'"size\[1\]", expected a whole number, got text'),
        ({"light": {"sky": 99}}, "0 to 15"),
        ({"flags": {"3": "x"}}, "power of two"),
        ({"cells": {"tiles": [[0, 0, 0, 17, 1]]}}, r"cells\.tiles.*row 1.*outside the map"),
        ({"cells": {"tiles": [[0, 0, 0, 1, 1], [0, 0, 0, 1, 10]]}}, "row 2.*0 to 9"),
        ({"cells": {"tiles": [[0, 0, 0, 16, 1]] * 200}}, "overlap"),
        ({"cells": {"flags": [[0, 0, 0]]}}, "length and value"),
        ({"objects": [{"tile": "lamp", "at": [0, 99, 0]}]}, "0, 99, 0"),
        ({"objects": [{"tile": "lamp", "at": [0, 0, 0], "tint": "red"}]}, r"objects\[0\]\.tint"),
        ({"tiles": [{"number": 1, "name": "a"}, {"number": 1, "name": "b"}]}, "repeats"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(level, keys, words):
    with pytest.raises(TilewrightError, match=f"test.map.json.*{words}"):
        open_world(edited(level.path, **keys))


def test_damaged_files_give_a_map_or_a_plain_error(level):
    data, chance, opened = level.path.read_bytes(), random.Random(1), 0
    for _ in range(100):
        at = chance.randrange(len(data))
        scrap = chance.choice(
            [b"", b"-", b"9", b"1", b"99999999999999999999", b"\xff", b"[" * 200, b"\\u0000", b"\\ud800"]
        )
        level.path.write_bytes(data[:at] + scrap + data[at + chance.randrange(2) :])
        try:
            with open_world(level.path) as world:
                world.copy(world.bounds).turned(1)
                opened += 1
        except TilewrightError:
            pass
    assert 0 < opened < 100


def test_reordering_renaming_and_removing_definitions_never_scrambles_a_map(level, tmp_path):
    before, kept = contents(level), [dict(tile) for tile in DEFINITIONS[::-1] if tile["name"] != "tree"]
    kept[-1]["name"] = "rock"
    write_tileset(tmp_path, [{"name": "new", "cube": True, "light": 3}, *kept])
    again = open_world(level.path)
    assert contents(again) == before
    assert [again.name_of(number) for number in (STONE, TREE, 10)] == ["rock", "tree", "new"]
    assert again.pieces[TREE].problem and any('"tree"' in warning for warning in again.warnings)
    again.save()
    write_tileset(tmp_path)
    assert again.reload_changed()
    assert (contents(again), again.warnings, again.modified) == (before, [], False)
    assert contents(open_world(level.path)) == before


def test_a_map_without_its_tile_set_survives_a_save(level, tmp_path):
    saved = level.path.read_bytes()
    (tmp_path / "tiles.json").unlink()
    again = open_world(level.path)
    again.save()
    assert "tiles.json is not there" in again.warnings[-1]
    assert level.path.read_bytes() == saved and not (tmp_path / "tiles.json").exists()


@pytest.mark.parametrize("while_open", [True, False])
def test_placed_tiles_follow_their_definitions(level, while_open):
    def changed(world, name, **keys):
        tileset = world.tileset.with_properties([name], **keys)
        if while_open:
            with world.edit("Define"):
                world.set_tileset(tileset)
            return world
        world.save()
        tileset.save()
        return open_world(world.path)

    level = changed(level, "bench", footprint={"x": 2, "y": 2, "z": 1}, collidable=False)
    assert (level.tile_box((9, 1, 9)).shape, counts(level)["bench"], level.flags[9:12, 1:3, 9].sum()) == (
        (2, 2, 1),
        4,
        0,
    )
    level = changed(level, "bench", footprint={"x": 4, "y": 1, "z": 1})  # the lamp is in the way
    assert (counts(level)["bench"], counts(level)["lamp"]) == (1, 1)
    assert '"bench" has no room for all its cells at 9, 1, 9' in level.warnings[0]
    level = changed(level, "bench", footprint={"x": 3, "y": 1, "z": 1})
    assert (counts(level)["bench"], level.warnings) == (3, [])


def test_a_reload_keeps_the_history_whole(level, tmp_path):
    with level.edit("One"):
        level.tiles[0, 7, 0] = TABLE
    with level.edit("Two"):
        level.tiles[15, 7, 15] = STONE
    level.undo()
    assert not level.reload_changed()
    wider = [
        tile | {"footprint": {"x": 3, "y": 1, "z": 3}} if tile["name"] == "table" else tile for tile in DEFINITIONS
    ]
    write_tileset(tmp_path, [*wider, {"name": "new", "cube": True}])
    assert level.reload_changed() and not level.reload_changed()
    assert counts(level)["table"] == 9
    assert level.redo() and (counts(level)["table"], level.tiles[15, 7, 15]) == (9, STONE)
    with level.edit("Three"):
        level.tiles[8, 7, 8] = "new"
    last = contents(level)
    level.undo(), level.undo(), level.undo()
    assert (counts(level)["table"], level.modified, level.name_of(10)) == (0, False, "new")
    level.redo(), level.redo(), level.redo()
    assert contents(level) == last


def test_saving_a_map_saves_its_tile_set_and_undo_goes_past_it(level):
    with level.edit("Brighter"):
        level.set_tileset(level.tileset.with_properties(["lamp"], light=15))
    level.save()
    assert open_world(level.path).tileset.definition("lamp").light == 15
    level.undo()
    level.reload_changed()
    level.save()
    assert open_world(level.path).tileset.definition("lamp").light == 12


@pytest.fixture
def his(tmp_path):
    shutil.copytree(sample("author-tiles3"), tmp_path / "his", copy_function=shutil.copyfile)
    (tmp_path / "his").chmod(0o755)
    for name in facts("author-saves"):
        shutil.copyfile(sample(f"author-saves/{name}"), tmp_path / "his" / name)
    return tmp_path / "his"


@pytest.mark.parametrize("name", ["small.map.json", "tree.prefab.json", "defaults.map.json"])
def test_his_files_agree_with_the_facts_and_are_saved_beside(his, name):
    original, fact = (his / name).read_bytes(), facts("author-saves")[name]
    world = open_world(his / name)
    world.save()
    assert (world.path.name, (his / name).read_bytes()) == (name.replace(".", "-tilewright.", 1), original)
    for level in (world, open_world(world.path), open_world(sample(f"author-saves/{name}"))):
        assert list(level.size) == fact["size"]
        assert Counter(map(str, level.tiles[ALL].ravel().tolist())) == fact["cells_by_tile"]
        assert contents(level) == contents(world)
        for cell in fact.get("samples", ()):
            at = tuple(cell["xyz"])
            assert (level.tiles[at], level.flags[at]) == (cell["tile"], cell["flags"] & (1 | 32 | 128))
            assert level.rotations[at] == -cell["rotation"] % 4
            assert level.tints[at] == (int(cell["color"], 16) if cell["flags"] & 16 else 0xFFFFFFFF)
            assert np.subtract(at, level.root_of(at)).tolist() == cell["offset"]
            assert list(level.tile_box(at).shape) == [max(side, 1) for side in cell["size"]]


def test_his_prefab_goes_by_the_order_of_the_tile_set(his):
    level = create_world(his / "a.map.json", "tiles.json", (12, 8, 6))
    with level.edit("Trees"):
        level.paste(load_prefab(sample("author-saves/tree.prefab.json")), (0, 0, 0))
        level.link("tree.prefab.json", (6, 0, 0), skip_empty=True)
    assert (counts(level)["leaves"], counts(level)["trunk"], level.warnings) == (76, 6, [])
    assert ((level.tiles[ALL] == 0) & (level.flags[ALL] == 1)).sum() == 8


def test_his_tile_set_is_kept_when_ours_is_saved(his):
    original, level = (his / "tiles.json").read_bytes(), open_world(his / "small.map.json")
    with level.edit("Glow"):
        level.set_tileset(level.tileset.with_properties(["trunk"], light=5))
    level.save()
    again = open_world(level.path)
    assert (again.tileset.path.name, again.tileset.definition("trunk").light) == ("tiles-tilewright.json", 5)
    assert ((his / "tiles.json").read_bytes(), contents(again), level.modified) == (original, contents(level), False)


def test_a_map_in_the_first_layout_opens_with_or_without_a_tile_set(tmp_path):
    def chunk(first):
        cells = (struct.pack(">hhbbI", first + n, 1 | 16 * (n == 1), 0, 0, 0x11223344) for n in range(4))
        return base64.b64encode(b"".join(cells)).decode()

    sizes = "chunkWidth: 2, chunkHeight: 1, chunkDepth: 2, widthInChunks: 1, heightInChunks: 2, depthInChunks: 1"
    path = tmp_path / "old.json"
    path.write_text(f'{{{sizes}, lightingMode: SIMPLE, chunks: ["{chunk(0)}", "{chunk(3)}"]}}')
    level = open_world(path)
    assert level.tiles[ALL].tolist() == [[[0, 2], [3, 5]], [[1, 3], [4, 6]]]
    assert (level.tints[1, 0, 0], level.light_settings) == (0x11223344, LightSettings("sky", 15, 0))
    assert is_world(path) and "placeholders" in level.warnings[-1]
    level.save()
    write_tileset(tmp_path)
    assert open_world(path).name_of(4) == open_world(level.path).name_of(4) == "lamp"
    # Its saver took the height in chunks from the width: 2 / 1, whatever the map's height was.
    path.write_text(f'{{{sizes}, chunks: ["{chunk(0)}", "{chunk(1)}", "{chunk(2)}"]}}')
    assert open_world(path).tiles[0, :, 0].tolist() == [0, 1, 2] and "height" in open_world(path).warnings[0]
    path.write_text(f'{{{sizes}, chunks: ["{chunk(0)}", "AAAA"]}}')
    with pytest.raises(TilewrightError, match="10 or 17 bytes"):
        open_world(path)
