"""Copying, turning, pasting and linking."""

import json

import numpy as np
import pytest

from support.block_maps import BENCH, DEFINITIONS, GRASS, LAMP, STONE, TABLE, TREE, WALL, block_map, contents
from tilewright.engine import TilewrightError, load_prefab, open_world
from tilewright.engine.world.box import Box

ALL = np.s_[:, :, :]
ROOM = (0, 0, 0, 5, 2, 3)


@pytest.fixture
def level(tmp_path):
    with block_map(tmp_path, (24, 6, 24), chunk=(8, 4, 8)) as world:
        with world.edit("Room"):
            world.tiles[0:5, 0, 0:3] = STONE
            world.put_tiles([(4, 1, 0)], WALL, rotation=1)
            world.tiles[0, 1, 2] = BENCH
            world.place(WALL, 1, 1, 0, (0.25, 0.1, -0.5), rotation=1)
        world.copy(ROOM).save(tmp_path / "room.prefab.json")
        with world.edit("Clear"):
            world.paste(world.copy((10, 0, 10, 15, 2, 13)), (0, 0, 0))
        yield world


@pytest.fixture
def room(level, tmp_path):
    return load_prefab(tmp_path / "room.prefab.json")


def change_room(folder):
    """Grass in one corner of its floor and in the next cell, and a lamp."""
    with open_world(folder / "room.prefab.json") as prefab:
        with prefab.edit("Change"):
            prefab.tiles[0:2, 0, 0] = GRASS
            prefab.place(LAMP, 2, 1, 1)
        prefab.save()


def write_links(path, links, size=(2, 2, 2), **keys):
    links = [{"prefab": name, "at": [0, 0, 0], "skip_empty": True} for name in links]
    file = {"format": "tilewright-map", "version": 1, "size": size, "tileset": "tiles.json", "links": links, **keys}
    path.write_text(json.dumps(file))
    return path


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_cells_and_objects_land_by_the_formula(level, room, turns, mirror):
    def moved(x, z):
        x = 4 - x if mirror else x
        return [(x, z), (2 - z, x), (4 - x, 2 - z), (z, 4 - x)][turns]

    with level.edit("Paste"):
        box = level.paste(room, (0, 0, 0), turns, mirror)
    assert box.shape == ((3, 2, 5) if turns % 2 else (5, 2, 3))
    (x, z), facing = moved(4, 0), ((3 if mirror else 1) + turns) % 4
    assert (level.tiles[x, 1, z], level.rotations[x, 1, z]) == (WALL, facing)
    bench = Box.around(np.array([(x, 1, z) for x, z in (moved(0, 2), moved(2, 2))]))
    assert level.tile_box(bench.low) == bench
    root = level.root_of(bench.low)
    assert level.refusal(BENCH, root, level.rotations[root]) is None
    with level.edit("Stamp it again"):
        level.put_tiles([root], BENCH, level.rotations[root])
    assert level.history.last.name == "Paste"
    (obj,) = level.objects()
    assert (obj.x + obj.offset[0], obj.z + obj.offset[2]) == moved(1.25, -0.5)
    assert (obj.offset[1], obj.rotation) == (0.1, facing)


def test_pasting_can_skip_empty_cells(level, room):
    with level.edit("Paste"):
        level.tiles[0:10, 0:2, 0:3] = GRASS
        level.place(LAMP, 1, 1, 1), level.place(LAMP, 6, 1, 1)
        level.paste(room, (0, 0, 0))
        level.paste(room, (5, 0, 0), skip_empty=True)
    assert (level.tiles[1, 1, 1], level.tiles[6, 1, 1], level.tiles[6, 0, 1]) == (0, GRASS, STONE)
    assert [obj.x for obj in level.objects(id=LAMP)] == [6]


def test_large_tiles_are_copied_and_overwritten_whole(level, room):
    with level.edit("Trees"):
        level.tiles[5, 0, 5], level.tiles[10, 0, 5] = TREE, TABLE
        assert set(level.copy((5, 0, 0, 12, 6, 12)).layers["tiles"].flat) == {0, TABLE}
        level.paste(room, (0, 0, 2))
    assert TREE not in level.tiles[ALL]


def test_prefabs_go_between_maps_by_name(room, tmp_path):
    other = block_map(tmp_path / "other", definitions=[tile for tile in DEFINITIONS[::-1] if tile["name"] != "wall"])
    with other.edit("Paste"):
        other.paste(room, (0, 0, 0))
    assert [other.name_of(other.tiles[at]) for at in ((0, 0, 0), (4, 1, 0), (2, 1, 2))] == ["stone", "wall", "bench"]
    assert (other.tiles[0, 0, 0], other.objects()[0].name) == (8, "wall")
    assert '"wall"' in other.warnings[-1]
    other.undo()
    assert len(other.pieces) == 9


def test_a_map_may_be_only_links(level, room):
    with level.edit("Link"):
        for turns in range(4):
            level.link("room.prefab.json", (turns * 6, 0, 0), turns, mirror=turns > 1)
    linked = contents(level)
    level.save()
    file = json.loads(level.path.read_bytes())
    assert (file["cells"], file["objects"], len(file["links"])) == ({}, [], 4)
    assert contents(open_world(level.path)) == linked
    level.undo()
    with level.edit("Paste"):
        for turns in range(4):
            level.paste(room, (turns * 6, 0, 0), turns, mirror=turns > 1)
    assert contents(level) == linked


@pytest.mark.parametrize("how", ["reload", "reopen", "missing when saved"])
def test_a_changed_prefab_changes_its_placements_but_not_edits_by_hand(level, tmp_path, how):
    with level.edit("Link"):
        _, _, third = (level.link("room.prefab.json", (x, 0, 0)) for x in (0, 6, 12))
        level.unlink(third)
        level.put_tiles([(0, 0, 0)], 0)
        level.remove(level.objects(box=ROOM)[0])
        level.tiles[2, 1, 1] = LAMP
    level.save()
    change_room(tmp_path)
    if how == "missing when saved":
        (tmp_path / "room.prefab.json").rename(tmp_path / "away")
        level = open_world(level.path)
        assert (level.tiles[6, 0, 0], level.tiles[2, 1, 1]) == (0, LAMP)
        assert "room.prefab.json" in level.warnings[0]
        level.save()
        (tmp_path / "away").rename(tmp_path / "room.prefab.json")
        assert level.reload_changed() and contents(level) == contents(open_world(level.path))
    elif how == "reload":
        assert level.reload_changed()
    else:
        level = open_world(level.path)
    assert level.tiles[:, 0, 0][[0, 1, 6, 7, 12]].tolist() == [0, GRASS, GRASS, GRASS, STONE]
    assert sorted((obj.name, obj.x) for obj in level.objects()) == [("lamp", 2), ("lamp", 8), ("wall", 7), ("wall", 13)]
    assert (level.tiles[2, 1, 1], level.modified, level.warnings) == (LAMP, False, [])


def test_undo_and_redo_work_across_a_changed_prefab(level, tmp_path):
    empty = contents(level)
    with level.edit("Link"):
        level.link("room.prefab.json", (0, 0, 0))
    change_room(tmp_path)
    level.reload_changed()
    changed = contents(level)
    assert level.undo() and contents(level) == empty
    assert level.redo() and contents(level) == changed


def test_a_placement_moves_with_its_edits_and_is_removed_with_them(level):
    with level.edit("Link"):
        level.tiles[20, 0, 20] = GRASS
        before = contents(level)
        link = level.link("room.prefab.json", (0, 0, 0))
        level.tiles[1, 1, 1] = LAMP
        link = level.move_link(link, (2, 1, 0), turns=1)
        assert (level.tiles[3, 2, 1], level.tiles[:, 0, :5].any(), len(level.objects())) == (LAMP, False, 1)
        assert (level.link_at((3, 2, 1)), level.link_at((0, 0, 0))) == (link, None)
        level.remove_link(link)
        assert (contents(level), level.links) == (before, ())
        level.remove_link(level.move_link(level.link("room.prefab.json", (0, 0, 0), skip_empty=True), (1, 0, 1)))
        assert contents(level) == before
        with pytest.raises(TilewrightError, match="any more"):
            level.unlink(link)


def test_a_placement_is_written_back_to_its_prefab(level):
    with level.edit("Link"):
        first = level.link("room.prefab.json", (0, 0, 0), turns=1, mirror=True)
        level.link("room.prefab.json", (10, 0, 0))
        level.tiles[2, 0, 4] = GRASS
        level.place(LAMP, 2, 1, 4)
    level.save()
    level.write_back(first)
    for world in (level, open_world(level.path)):
        assert (world.tiles[10, 0, 0], world.tiles[2, 0, 4]) == (GRASS, GRASS)
        assert sorted((obj.x, obj.z) for obj in world.objects(id=LAMP)) == [(2, 4), (10, 0)]
    level.save()
    assert json.loads(level.path.read_bytes())["cells"] == {}


def test_a_prefab_that_breaks_or_outgrows_the_map_stays_as_it_was(level, tmp_path):
    with level.edit("Link"):
        level.link("room.prefab.json", (19, 0, 0))
    before = contents(level)
    for words, size in (("cannot be 0", (0, 1, 1)), ("outside the map", (6, 2, 3))):
        write_links(tmp_path / "room.prefab.json", [], size)
        assert level.reload_changed() and not level.reload_changed()
        assert contents(level) == before and words in level.warnings[0]


def test_prefabs_nest_32_deep_and_no_more(level, tmp_path):
    write_links(
        tmp_path / "0.prefab.json", [], tiles=[{"number": 1, "name": "lamp"}], cells={"tiles": [[1, 1, 1, 1, 1]]}
    )
    for depth in range(1, 34):
        write_links(tmp_path / f"{depth}.prefab.json", [f"{depth - 1}.prefab.json"] * 3)
    world = open_world(tmp_path / "32.prefab.json")
    assert world.name_of(world.tiles[1, 1, 1]) == "lamp"
    with pytest.raises(TilewrightError, match="32 deep"):
        open_world(tmp_path / "33.prefab.json")
    write_links(tmp_path / "0.prefab.json", [], objects=[{"tile": "lamp", "at": [0, 0, 0]}])
    with pytest.raises(TilewrightError, match="Link fewer"):
        open_world(tmp_path / "32.prefab.json")


def test_cycles_are_refused(level, tmp_path):
    write_links(tmp_path / "a.prefab.json", ["b.prefab.json"])
    write_links(tmp_path / "b.prefab.json", ["./A.prefab.json"])
    with pytest.raises(TilewrightError, match=r"a\.prefab\.json > b\.prefab\.json > a\.prefab\.json"):
        open_world(tmp_path / "a.prefab.json")
    with level.edit("Link"), pytest.raises(TilewrightError, match="hold itself"):
        level.link(level.path, (0, 0, 0))
