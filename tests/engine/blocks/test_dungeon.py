from collections import Counter

import numpy as np
import pytest

from support.dungeon import write_dungeon
from tilewright.engine import TilewrightError, create_world, open_world
from tilewright.engine.blocks.demo import write_demo, write_starter_tileset
from tilewright.engine.blocks.sides import FRONT
from tilewright.engine.blocks.tileset import back_of, load_tileset


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    write_dungeon(folder := tmp_path_factory.mktemp("demo") / "Dungeon é")
    return folder


@pytest.fixture(scope="module")
def dungeon(demo):
    with open_world(demo) as world:
        yield world


def test_every_starter_tile_loads_and_stays_in_its_footprint(dungeon):
    tileset = dungeon.tileset
    for piece in map(tileset.piece, tileset.names):
        low, high = np.array(piece.footprint) - 0.5
        assert (piece.mesh.positions >= low - 0.03).all() and (piece.mesh.positions <= high + 0.16).all(), piece.name
    assert tileset.warnings == ()
    assert tileset.piece(tileset.names[0]).filling(0).closed.tolist() == [63]
    assert all(len(tileset.piece(name).pictures[0].frames) > 1 for name in ("water", "lava"))


def test_a_torch_leans_on_a_wall_and_its_flame_glows_and_moves(dungeon):
    torch = dungeon.tileset.piece("torch")
    assert back_of(torch) == FRONT and any(material.emissive for material in torch.mesh.materials)
    assert np.ptp(torch.animation.poses, axis=0).max() > 0.05


def test_the_tree_shades_and_can_be_walked_under(demo, tmp_path):
    with create_world(tmp_path / "a.map.json", demo / "tiles.json", (7, 8, 7)) as world:
        with world.edit("Plant"):
            world.put_tiles([(3, 0, 3)], "tree")
        assert world.tile_box((3, 0, 3)).shape == (3, 6, 3) and world.sky_light[2, 0, 3] < world.sky_light[0, 0, 0]
        filling = world.tileset.piece("tree").filling(0)
    assert {(x, z) for x, y, z in filling.cells[filling.solid].tolist() if y < 2} == {(0, 0)}


def test_the_starter_set_goes_beside_files_of_the_same_names(tmp_path):
    (tmp_path / "tiles.json").write_text("mine")
    (tmp_path / "starter").write_text("mine too")
    tileset = load_tileset(write_starter_tileset(tmp_path))
    assert [(tmp_path / name).read_text() for name in ("tiles.json", "starter")] == ["mine", "mine too"]
    assert [tileset.piece(name).problem for name in ("water", "planks", "barrel")] == [None] * 3


def test_five_rooms_are_each_linked_more_than_once(dungeon):
    uses = Counter(link.path for link in dungeon.links)
    assert len(uses) == 5 and min(uses.values()) > 1 and len({link.turns for link in dungeon.links}) > 1
    assert dungeon.warnings == [] and not dungeon.modified
    assert {"torch", "glass", "water", "great oak"} <= set(map(dungeon.name_of, dungeon.usage.numbers()))


def test_every_room_is_lit_and_can_be_reached_from_outside(dungeon):
    passable = [0, *map(dungeon.pieces.number_of, ("doorway", "stairs"))]
    free = np.pad(np.isin(dungeon.tiles[:, :, :], passable), 1)
    reached = np.zeros_like(free)
    reached[1, -2, 1] = True
    count = 0
    while count < (count := reached.sum()):
        reached = free & np.any([reached, *(np.roll(reached, way, axis) for way in (1, -1) for axis in range(3))], 0)
    for link in dungeon.links:
        x, y, z = np.add(link.at, (4, 4, 4)).tolist()
        assert reached[x + 1, y + 1, z + 1] and dungeon.tile_light[x, y, z] >= 8, link


def test_it_is_the_same_each_time_and_never_written_over_anything(demo, tmp_path):
    write_demo(tmp_path / "again")
    assert files_of(tmp_path / "again") == files_of(demo)
    with pytest.raises(TilewrightError, match="in use"):
        write_demo(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(TilewrightError, match="Cannot write"):
        write_demo(tmp_path / "file" / "below")
