import shutil
from functools import cache

import numpy as np
import pytest

from support.tilemap_data import sample
from tilewright.engine import TilewrightError, create_world
from tilewright.engine.blocks.sides import BACK, BOTTOM, DIRECTIONS, FRONT, LEFT, RIGHT, turned
from tilewright.engine.blocks.tileset import (
    add_files,
    add_kit,
    empty_tileset,
    load_tileset,
    snap_offset,
    surface_offset,
    turns_against,
)


@cache
def real_kit(name):
    return add_kit(empty_tileset(sample(name) / "unsaved.json"), sample(name))


@pytest.fixture
def empty(folder):
    return empty_tileset(folder.path / "map" / "tiles.json")


@pytest.fixture
def kit(folder):
    """Cells of 2 units, with the origin at a corner."""
    folder.image("kit/art/t.png", (1, 2, 3, 255))
    folder.write("kit/obj/m.mtl", "newmtl m\nmap_Kd ../art/t.png")
    sizes = {"floor": (2, 0.1, 2), "wall": (2, 2, 0.2), "block": (2, 2, 2), "wallTorch": (0.2, 1, 0.2)}
    for name, size in sizes.items():
        folder.boxes(f"kit/obj/{name}.obj", ((0, 0, 0), size), head="mtllib m.mtl\nusemtl m")
        folder.write(f"kit/fbx/{name}.fbx", "the same pieces again")
    folder.write("kit/obj/bad.obj", "nothing")
    return folder.path / "kit"


@pytest.mark.parametrize(
    ("name", "count", "size", "standing", "lamps"),
    [
        ("kaykit-dungeon", 29, 4, "wall", {"candle_lit", "torch_lit", "torch_mounted"}),
        ("kenney-town", 25, 1, "wall", {"lantern"}),
        ("kenney-nature", 12, 1, "cliff_block_rock", set()),
    ],
)
def test_real_kits(name, count, size, standing, lamps):
    tiles = real_kit(name)
    assert (len(tiles.names), tiles.kits[name].cell_size) == (count, size)
    assert all(tiles.definition(each).model.endswith(".glb") for each in tiles.names)
    assert {each for each in tiles.names if tiles.definition(each).light_suggested} == lamps
    heights = tiles.piece(standing).mesh.positions[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((-0.5, 0.5), abs=1e-3)
    assert len({picture for each in tiles.names for picture in tiles.piece(each).pictures}) == 1


@pytest.mark.parametrize(
    ("name", "floor", "lamp", "thickness", "doorway"),
    [
        ("kaykit-dungeon", "floor_tile_large", "torch_mounted", 0.125, "wall_doorway"),
        ("kenney-town", "planks", "lantern", 0.1, "wallDoorwayRound"),
    ],
)
@pytest.mark.parametrize("side", [FRONT, RIGHT, BACK, LEFT])
def test_a_floor_walls_and_a_torch_share_a_cell(name, floor, lamp, thickness, doorway, side):
    tiles = real_kit(name)

    def snapped(tile, side, inset=0):
        piece = tiles.piece(tile)
        turns = turns_against(piece, side) or 0
        return piece, turns, snap_offset(piece, turns, side, inset)

    for tile, where, closed in ((floor, BOTTOM, BOTTOM), ("wall", side, side), (doorway, side, 0)):
        piece, turns, offset = snapped(tile, where)
        filling = piece.filling(turns, offset)
        assert (filling.cells.tolist(), filling.closed.tolist()) == ([[0, 0, 0]], [closed])
    piece, turns, offset = snapped("wall", side)
    outward = (turned(piece.mesh.positions, turns) + offset) @ DIRECTIONS[side.bit_length() - 1]
    assert outward.min() == pytest.approx(0.5 - thickness, abs=1e-3)
    piece, turns, offset = snapped(lamp, side, thickness)
    reach = np.abs(turned(piece.mesh.positions, turns) + offset)[:, ::2].max()
    assert reach == pytest.approx(0.5 - thickness, abs=1e-3)
    filling = piece.filling(turns, offset)
    assert filling.cells[filling.light > 0][:, ::2].tolist() == [[0, 0]]
    assert not filling.closed.any()


def test_a_sprite_sheet_gives_a_cube_for_each_region():
    tiles = real_kit("kenney-voxel-atlas")
    assert len(tiles.names) == sample("kenney-voxel-atlas/spritesheet_tiles.xml").read_text().count("<SubTexture")
    assert tiles.piece("brick_red").pictures[0].frames[0].shape == (128, 128, 4)


def test_a_kit_gets_one_size_and_a_bad_file_costs_its_tile(empty, kit):
    steps = []
    tiles = add_kit(empty, kit, progress=lambda *step: steps.append(step))
    assert tiles.names == ("bad", "block", "floor", "wall", "wallTorch")
    assert steps == [(done, 5) for done in range(6)]
    assert [name for name in tiles.names if tiles.piece(name).problem] == ["bad"]
    assert (np.abs(tiles.piece("block").mesh.positions) == 0.5).all()
    assert tiles.piece("wall").filling(0).closed.tolist() == [FRONT]
    assert tiles.with_kit_size("kit", 2 / 3).piece("block").footprint.shape == (3, 3, 3)
    assert not tiles.with_properties(["wallTorch"], light=5).definition("wallTorch").light_suggested
    assert add_kit(tiles, kit).names == tiles.names
    assert add_files(tiles.without(["wall"]), [kit / "obj" / "wall.obj"]).definition("wall").kit == "kit"


def test_a_copied_kit_is_portable_and_replaces_nothing(folder, empty, kit):
    theirs = folder.write("map/assets/kit/obj/wall.obj", "another wall")
    tiles = add_kit(empty, kit, copy_to=folder.path / "map" / "assets")
    assert add_kit(tiles, kit, copy_to=folder.path / "map" / "assets").names == tiles.names
    tiles.save()
    assert theirs.read_text() == "another wall"
    shutil.rmtree(kit)
    moved = load_tileset((folder.path / "map").rename(folder.path / "moved") / "tiles.json")
    assert moved.definition("wall").model == "assets/kit 2/obj/wall.obj"
    assert moved.piece("wall").pictures[0].frames[0][0, 0].tolist() == [1, 2, 3, 255]


def test_a_folder_of_images_makes_cubes(folder, empty):
    folder.image("art/glass.png", (0, 0, 0, 100))
    folder.image("art/stone.png", (0, 0, 0, 255))
    tiles = add_kit(empty, folder.path / "art")
    assert [(tiles.piece(name).alpha, tiles.piece(name).filling(0).closed[0]) for name in tiles.names] == [
        (1, 0),
        (0, 63),
    ]
    with pytest.raises(TilewrightError, match="no models or images"):
        add_kit(empty, folder.write("notes/a.txt", "").parent)


def test_a_piece_rests_on_a_surface_or_in_a_corner(folder):
    folder.boxes("m.obj", ((-0.1, 0, -0.2), (0.1, 0.3, 0.2)))
    piece = folder.piece({"model": "m.obj"})
    assert surface_offset(piece, 0, (0.1, -0.2, 0), BOTTOM) == (0.1, -0.2, 0)
    assert snap_offset(piece, 1, BOTTOM | LEFT | BACK) == (-0.3, -0.5, 0.4)


@pytest.mark.parametrize("depth", [(0, 2), (-2, 0)])
def test_stairs_that_start_at_their_origin_fill_one_cell(folder, empty, depth):
    for name in "abc":
        folder.boxes(f"kit/{name}.obj", ((-1, 0, -1), (1, 0.1, 1)))
    folder.boxes("kit/stairs.obj", ((-0.8, 0, depth[0]), (0.8, 2, depth[1])))
    folder.boxes("kit/half.obj", ((0, 0, -0.2), (1, 2, 0.2)))
    tiles = add_kit(empty, folder.path / "kit")
    assert tiles.piece("stairs").footprint.shape == (1, 1, 1)
    assert set(tiles.piece("stairs").mesh.positions[:, 2]) == {-0.5, 0.5}
    assert set(tiles.piece("half").mesh.positions[:, 0]) == {0, 0.5}


@pytest.mark.parametrize("real", [False, True])
def test_corners_and_half_walls_close_a_room_together(folder, real):
    if real:
        add_kit(empty_tileset(folder.path / "tiles.json"), sample("kaykit-dungeon")).save()
    else:
        folder.boxes("wall_half.obj", ((0, -0.5, -0.1), (0.5, 0.5, 0.1)))
        folder.boxes("wall_corner.obj", ((-0.5, -0.5, -0.1), (0.1, 0.5, 0.1)), ((-0.1, -0.5, 0), (0.1, 0.5, 0.5)))
        walls = [{"model": f"{name}.obj", "opaqueSides": "auto"} for name in ("wall_half", "wall_corner")]
        folder.tileset(*walls, {"name": "torch_lit", "cube": True, "light": 12})
    with create_world(folder.path / "a.map.json", "tiles.json", (6, 1, 5), sky=0) as level:
        with level.edit("Two cells"):
            level.place("torch_lit", 2, 0, 2)
            for turns, (x, z) in enumerate([(4, 2), (4, 3), (2, 3), (2, 2)]):
                level.place("wall_corner", x, 0, z, (-0.5, 0, -0.5), turns)
            halves = [level.place("wall_half", 3, 0, z, (-0.5, 0, -0.5), turns) for z in (2, 3) for turns in (0, 2)]
        assert level.tile_light[:, 0, :].sum() == 12 + 11
        for half, outside in zip(halves, [(3, 0, 1), (2, 0, 1), (3, 0, 3), (2, 0, 3)], strict=True):
            with level.edit("Gap"):
                level.remove(half)
            assert level.tile_light[outside] == 13 - outside[0]
            level.undo()


def test_a_floor_with_no_underside_gets_one_but_an_open_box_does_not(folder, empty):
    folder.write("kit/floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4")
    box = folder.boxes("kit/box.obj", ((0, 0, 0), (1, 1, 1)))
    box.write_text(box.read_text().rpartition("\n")[0])
    tiles = add_kit(empty, folder.path / "kit")
    floor = tiles.piece("floor").mesh
    assert sorted(floor.normals[floor.triangles[:, 0], 1]) == [-1, -1, 1, 1]
    assert len(tiles.piece("box").mesh.triangles) == 10
