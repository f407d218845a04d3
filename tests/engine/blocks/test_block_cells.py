"""Cells, objects, large tiles and settings, through the public interface."""

import numpy as np
import pytest

from support.block_maps import BENCH, GLASS, GRASS, LAMP, MIST, STONE, TABLE, TREE, block_map, contents
from tilewright.engine import Placement, Tile, TilewrightError, create_world, open_world
from tilewright.engine.blocks.grid import LightSettings, pack_offsets, unpack_offsets
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.store import ValueChanged

ALL = np.s_[:, :, :]


@pytest.fixture
def level(tmp_path):
    with block_map(tmp_path, chunk=(4, 4, 4)) as world:
        yield world


def cells_of(level, number):
    return sorted(map(tuple, np.argwhere(level.tiles[ALL] == number).tolist()))


def test_layers_take_numbers_names_arrays_and_steps(level):
    with level.edit("Build"):
        level.tiles[:, 0, :] = 2
        level.tiles[::5, 1, 3] = "Stone"
        level.tiles[0:3, 2, 0] = ["glass", 0, LAMP]
        level.tiles[0:2, 3, 0:2] = np.array([["lamp", "mist"], ["stone", "grass"]])
        level.tints[1, 0, 1] = 0xFF800040
    expected = np.zeros((16, 8, 16), int)
    expected[:, 0, :], expected[::5, 1, 3], expected[0:3, 2, 0] = GRASS, STONE, (GLASS, 0, LAMP)
    expected[0:2, 3, 0:2] = [[LAMP, MIST], [STONE, GRASS]]
    assert (level.tiles[ALL] == expected).all()
    assert (level.flags[ALL] == ((expected != 0) & (expected != MIST))).all()
    assert (level.tiles[ALL].dtype, level.tints[ALL].dtype, level.sky_light[ALL].dtype) == ("i4", "u4", "i4")
    assert (level.tints[1, 0, 1], level.tints[0, 0, 0]) == (0xFF800040, 0xFFFFFFFF)
    assert (level.tile_light[2, 2, 0], level.tile_light[3, 2, 0]) == (12, 11)


def test_writing_a_tile_touches_only_the_collidable_flag(level):
    with level.edit("Flags"):
        level.flags[1, 1, 1] = 32 | 256
        level.tiles[1, 1, 1] = STONE
        assert level.flags[1, 1, 1] == 1 | 32 | 256
        level.tiles[1, 1, 1] = 0
        level.name_flag(256, "Lava")
    assert level.flags[1, 1, 1] == 32 | 256
    assert level.flag_names == {1: "Collidable", 32: "Slippery", 128: "Walkable", 256: "Lava"}


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda w: w.tiles.__setitem__((0, 0, 0), 10), "0 to 9"),
        (lambda w: w.tiles.__setitem__(np.s_[0:2, 0, 0], [1, -1]), "0 to 9"),
        (lambda w: w.tiles.__setitem__((0, 0, 0), "stoen"), 'Did you mean "stone"'),
        (lambda w: w.tiles.__setitem__((0, 0, 0), 1.5), "whole"),
        (lambda w: w.tiles.__setitem__((0, 0, 0), None), "tiles"),
        (lambda w: w.tiles.__setitem__((16, 0, 0), 1), "0 to 15"),
        (lambda w: w.tiles.__setitem__(np.s_[:, 0, 0], [1, 2]), "do not fit"),
        (lambda w: w.rotations.__setitem__((0, 0, 0), 4), "0 to 3"),
        (lambda w: w.sky_light.__setitem__((0, 0, 0), 4), "computed"),
        (lambda w: w.put_tiles([(0, 0, 0), (0, 8, 0)], STONE), "not inside"),
        (lambda w: w.put_tiles([(0.5, 0, 0)], STONE), "whole numbers"),
        (lambda w: w.place(0, 1, 1, 1), "1 to 9"),
        (lambda w: w.place(1, 1, 1, 10**9), "not inside"),
        (lambda w: w.place(1, 1, 1, 1, offset=(0, float("nan"), 0)), "offset"),
        (lambda w: w.place(1, 1, 1, 1, tint=-1), "0xRRGGBBAA"),
        (lambda w: w.remove("lamp"), "remove takes one object"),
        (lambda w: w.resize((5000, 1, 1)), "4,096"),
        (lambda w: w.name_flag(32, "Ice"), "other than"),
        (lambda w: w.copy((0, 0, 4, 4)), "x0, y0, z0"),
        (lambda w: w.copy((0, 0, 0, 17, 1, 1)), "not inside"),
        (lambda w: w.paste(w.copy((0, 0, 0, 4, 1, 1)), (13, 0, 0)), "not inside"),
        (lambda w: w.move_tile((0, 0, 0), (1, 1, 1)), "empty"),
        (lambda w: LightSettings(sky=16), "0 to 15"),
    ],
)
def test_bad_requests_are_refused_and_change_nothing(level, act, words):
    with level.edit("Try"), pytest.raises(TilewrightError, match=words):
        act(level)
    assert not level.modified


@pytest.mark.parametrize(
    "act",
    [
        lambda w: w.tiles.__setitem__((0, 0, 0), 1),
        lambda w: w.put_tiles([(0, 0, 0)], 1),
        lambda w: w.place(1, 0, 0, 0),
        lambda w: w.resize((2, 2, 2)),
        lambda w: w.paste(w.copy((0, 0, 0, 1, 1, 1)), (1, 1, 1)),
        lambda w: setattr(w, "light_settings", LightSettings(sky=3)),
    ],
)
def test_changes_need_an_edit(level, act):
    with pytest.raises(TilewrightError, match="inside an edit"):
        act(level)


def test_empty_chunks_cost_nothing(tmp_path):
    level = block_map(tmp_path, (4096, 16, 4096))
    with level.edit("Corner"):
        level.tiles[:200, :, :200] = 0
        level.tiles[4095, 15, 4095] = MIST

    def owned(world):
        return [
            layer for chunk in world.store.chunks.values() for layer in chunk.layers.values() if layer.flags.writeable
        ]

    level.save()
    assert (list(level.store.chunks), len(owned(level)), len(owned(open_world(level.path)))) == ([(127, 0, 127)], 1, 1)
    level.undo()
    assert not owned(level)


@pytest.mark.parametrize(
    "options",
    [
        {"size": (4097, 1, 1)},
        {"size": (4096, 17, 4096)},
        {"size": (0, 1, 1)},
        {"size": (1, 1)},
        {"chunk": (0, 8, 8)},
        {"sky": 16},
    ],
)
def test_a_map_past_the_limits_is_not_created(tmp_path, options):
    with pytest.raises(TilewrightError):
        create_world(tmp_path / "a.map.json", **options)
    assert not list(tmp_path.iterdir())


def test_values_are_undone_and_announced(level):
    heard = []
    level.store.listeners.append(heard.append)
    with level.edit("Night"):
        level.light_settings = LightSettings(sky=2)
    level.undo()
    day, night = LightSettings(), LightSettings(sky=2)
    assert heard == [ValueChanged("light", day, night), ValueChanged("light", night, day)]


def test_offsets_pack_and_unpack():
    offsets = np.array([(0, 0, 0), (1, 2, 3), (-512, 511, -1)])
    assert pack_offsets(offsets)[:2].tolist() == [0, 1 + 2 * 1024 + 3 * 1024**2]
    assert (unpack_offsets(pack_offsets(offsets)) == offsets).all()


def test_objects_share_a_cell_and_keep_their_entities(level):
    with level.edit("Furnish"):
        torch = level.place("lamp", 3, 1, 3, offset=(0.123456, 0, -0.4), rotation=2, tint=0xFF0000FF)
        level.place(STONE, 3, 1, 3)
    assert (torch.name, torch.offset, torch.rotation, torch.tint) == ("lamp", (0.1235, 0, -0.4), 2, 0xFF0000FF)
    assert level.objects(name="LAMP") == level.objects(id=LAMP) == [torch]
    assert (len(level.objects(box=(3, 1, 3, 4, 2, 4))), level.objects(box=(0, 0, 0, 3, 8, 16))) == (2, [])
    with level.edit("Move to another chunk"):
        torch.entity.get(Placement).x = 9
    level.undo()
    assert torch.entity.get(Placement).x == 3
    with level.edit("Remove"):
        level.remove(torch)
    assert [obj.name for obj in level.objects()] == ["stone"]
    assert len(level.query(Tile, box=(8, 0, 8, 10, 2, 99))) == 2 * 2 * 8


@pytest.mark.parametrize(("rotation", "step"), [(0, (1, 0)), (1, (0, 1)), (2, (-1, 0)), (3, (0, -1))])
def test_a_large_tile_turns_clockwise_about_its_root(level, rotation, step):
    with level.edit("Bench"):
        level.tiles[7, 1, 7] = BENCH
        level.rotations[8, 1, 7] = rotation
        level.put_tiles([(7, 2, 7)], BENCH, rotation)
    expected = sorted((7 + step[0] * n, y, 7 + step[1] * n) for n in range(3) for y in (1, 2))
    assert cells_of(level, BENCH) == expected
    assert all(level.root_of(cell) == (7, cell[1], 7) and level.rotations[cell] == rotation for cell in expected)
    assert np.count_nonzero(level.flags[ALL]) == 6


@pytest.mark.parametrize("cell", [(4, 1, 4), (3, 1, 3), (5, 4, 4)])
def test_any_cell_stands_for_the_whole_tile(level, cell):
    empty = contents(level)
    with level.edit("Tree"):
        level.tiles[4, 1, 4] = "tree"
        assert level.tile_box(cell) == Box((3, 1, 3), (6, 5, 6))
        level.tints[cell] = 0x112233FF
        assert (level.tints[ALL] == 0x112233FF).sum() == 36
        level.move_tile(cell, np.add(cell, (1, 1, 0)))
        assert (level.root_of((6, 5, 5)), len(cells_of(level, TREE))) == ((5, 2, 4), 36)
        level.move_tile((5, 2, 4), (4, 1, 4))
    with level.edit("Overwrite"):
        level.tiles[cell] = STONE
    assert (cells_of(level, TREE), cells_of(level, STONE)) == ([], [cell])
    level.undo()
    with level.edit("Erase"):
        level.put_tiles([cell], 0)
    assert contents(level) == empty


def test_overlaps_are_refused_whole(level):
    with level.edit("Tree"):
        level.tiles[4, 1, 4], level.tiles[10, 1, 5], level.tiles[10, 1, 4] = TREE, STONE, BENCH
    before = contents(level)
    assert level.refusal(TREE, (4, 1, 7)) is level.refusal(STONE, (4, 2, 4)) is level.refusal(TABLE, (4, 1, 4)) is None
    assert 'overlap "tree" at 4, 1, 5' in level.refusal(TREE, (5, 1, 6))
    assert 'overlap "tree"' in level.refusal(TABLE, (3, 1, 3))
    assert "outside" in level.refusal(BENCH, (1, 1, 9), 2)
    assert "outside" in level.refusal(STONE, (-1, 1, 9))
    with level.edit("Try"):
        for act in (
            lambda: level.tiles.__setitem__((5, 1, 6), TREE),
            lambda: level.tiles.__setitem__(ALL, TREE),
            lambda: level.tiles.__setitem__(np.s_[0:3, 6, 0], [STONE, TABLE, STONE]),
            lambda: level.put_tiles([(8, 1, 10), (9, 1, 10)], TABLE),
            lambda: level.rotations.__setitem__((11, 1, 4), 1),
            lambda: level.move_tile((4, 1, 4), (10, 1, 5)),
        ):
            with pytest.raises(TilewrightError, match="does not fit"):
                act()
    assert contents(level) == before


def test_writing_back_what_was_read_keeps_large_tiles(level):
    with level.edit("Tree"):
        level.tiles[4, 1, 4], level.tiles[0, 0, 0] = TREE, STONE
        tiles = level.tiles[ALL]
        level.tiles[ALL] = np.where(tiles == STONE, GRASS, tiles)
    assert (len(cells_of(level, TREE)), level.root_of((3, 1, 3)), level.tiles[0, 0, 0]) == (36, (4, 1, 4), GRASS)


def test_a_square_tile_turns_within_its_cells(level):
    with level.edit("Table"):
        level.tiles[0, 0, 0] = TABLE
        assert [level.turn_tile((1, 0, 1)) for _ in range(4)] == [(1, 0, 0), (1, 0, 1), (0, 0, 1), (0, 0, 0)]
    assert cells_of(level, TABLE) == [(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)]


def test_resizing_shifts_cuts_and_is_undone(level):
    with level.edit("Build"):
        level.tiles[:, 0, :] = np.random.default_rng(1).integers(0, 5, (16, 16))
        level.tiles[4, 1, 4], level.tiles[8, 1, 2], level.tiles[0, 1, 9] = TREE, BENCH, BENCH
        level.place(LAMP, 5, 1, 5), level.place(LAMP, 15, 1, 5)
    before, floor = contents(level), level.tiles[:, 0, :]
    with level.edit("Resize"):
        level.resize((9, 9, 20), shift=(-1, 1, 3))
    assert (level.tiles[:, 1, 3:19] == floor[1:10]).all()
    assert level.tile_box((3, 2, 7)) == Box((2, 2, 6), (5, 6, 9))
    assert cells_of(level, BENCH) == [(7, 2, 5)]  # one lost its root, and one its far end
    assert "no room" in level.warnings[0]
    assert [(obj.x, obj.y, obj.z) for obj in level.objects()] == [(4, 2, 8)]
    with level.edit("Grow"):
        level.resize((20, 9, 20))
    assert (level.tiles[9:, 1, :].any(), len(cells_of(level, BENCH)), level.warnings) == (False, 3, [])
    level.undo(), level.undo()
    assert contents(level) == before


def test_every_field_of_the_inspector_can_be_read(level):
    with level.edit("Build"):
        level.tiles[4, 1, 4] = TREE
        level.place(LAMP, 1, 1, 1)
    describer, row = level.describer, level.rows_in(level.bounds)[0]
    assert [level.layers[field.name][3, 1, 3] for field in describer.tile_fields((3, 1, 3))] == [TREE, 0, 0xFFFFFFFF, 1]
    assert {field.name for field in describer.object_fields(row)} == set(row.dtype.names) - {"handle"}
    assert (describer.tile_title((3, 1, 3)), describer.object_title(row)) == ("tree", "lamp")
    assert "3 x 4 x 3" in describer.tile_details((3, 1, 3))
    assert describer.object_facts(row) == {"Triangles": "12"}


def test_an_object_can_be_the_first_thing_in_a_map_and_its_offset_is_a_number(level):
    with level.edit("Lamp"):
        placement = level.place(LAMP, 5, 1, 6).entity.get(Placement)
        placement.dx = 0.25
        for value in ("0.5", float("nan"), 1e300):
            with pytest.raises(TilewrightError, match="An object's"):
                placement.dx = value
    assert [(obj.x, obj.offset) for obj in level.objects()] == [(5, (0.25, 0, 0))]
    assert level.box_of_edit(level.history.last) == Box.of_cell((5, 1, 6))
