"""What of a block map is built, and when."""

import numpy as np
import pytest

from support.block_maps import DEFINITIONS, GLASS, LAMP, STONE, TREE, WALL, block_map
from support.rendering import aim, draw, picks, picture
from tilewright.engine import open_world
from tilewright.engine.blocks.grid import LightSettings
from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box

SMALL_CHUNKS = {"chunk": (4, 4, 4)}


def faces(world):
    return sum(world.scenery.census(key)({}).triangles for key in world.chunk_keys()) / 2


@pytest.fixture
def world(tmp_path):
    with block_map(tmp_path, **SMALL_CHUNKS) as world:
        yield world


@pytest.mark.parametrize("tile", [STONE, GLASS])
def test_a_box_across_chunks_shows_only_its_outside(world, tile):
    with world.edit("Box"):
        world.tiles[2:9, 1:6, 3:12] = tile
    assert faces(world) == 2 * (7 * 5 + 5 * 9 + 7 * 9)


def test_stone_shows_through_glass_but_hides_it(world):
    with world.edit("Pair"):
        world.tiles[3, 0, 0], world.tiles[4, 0, 0] = STONE, GLASS
    assert faces(world) == 6 + 5


@pytest.mark.parametrize(("rotation", "neighbour"), [(0, (4, 1, 3)), (1, (5, 1, 4)), (2, (4, 1, 5)), (3, (3, 1, 4))])
def test_hiding_follows_the_rotation(world, rotation, neighbour):
    with world.edit("Wall"):
        world.put_tiles([(4, 1, 4)], WALL, rotation)
        world.tiles[neighbour] = STONE
    assert faces(world) == 5  # the wall's one face and the stone's facing it hide each other
    with world.edit("Turn"):
        world.rotations[4, 1, 4] = (rotation + 1) % 4
    assert faces(world) == 7


def test_cut_out_cubes_keep_their_inner_faces(tmp_path):
    with block_map(tmp_path, definitions=[{"name": "leaves", "cube": True, "alpha": True}]) as world:
        with world.edit("Leaves"):
            world.tiles[0:2, 0, 0] = 1
        assert faces(world) == 12


def test_a_model_is_left_out_only_when_all_six_neighbours_hide_it(tmp_path):
    (tmp_path / "shard.obj").write_text("v 0 0 0\nv .3 0 0\nv 0 .3 0\nv .3 .3 0\nf 1 2 3\nf 2 4 3\n")
    with block_map(tmp_path, definitions=[DEFINITIONS[0], {"model": "shard.obj"}], **SMALL_CHUNKS) as world:
        with world.edit("Bury"):
            world.tiles[3:6, 3:6, 3:6] = STONE
            world.tiles[4, 4, 4] = "shard"
        assert faces(world) == 6 * 9 + 6
        with world.edit("Open"):
            world.tiles[3, 4, 4] = 0
        assert faces(world) == 6 * 9 - 1 + 4 + 5 + 1


def test_a_large_tile_is_drawn_once_and_while_any_part_shows(world, show):
    with world.edit("Tree"):
        world.tiles[4, 0, 4] = TREE
    assert faces(world) == 6
    document = show(world)
    aim(document, (3.2, 12, 3.7), (3.2, 0, 3.7), fov=2)  # the corner farthest from its root, in another chunk
    assert world.scenery.tile_of(int(picks(document)[60, 80])) == (4, 0, 4)


def test_a_mesh_past_65536_points_is_drawn_whole(tmp_path):
    triangles = 22_000
    points = np.random.default_rng(1).uniform(-0.5, 0.5, (triangles * 3, 3))
    lines = [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in points]
    (tmp_path / "big.obj").write_text("\n".join([*lines, *(f"f {n} {n + 1} {n + 2}" for n in range(1, 66_000, 3))]))
    with block_map(tmp_path, definitions=[{"model": "big.obj"}]) as world:
        with world.edit("Big"):
            world.tiles[0, 0, 0] = 1
        batch = world.scenery.job((0, 0, 0), Box.of_chunk((0, 0, 0), world.store.shape), Known())({})
    assert batch.triangles == triangles
    assert len(batch.instances) == 2
    assert batch.packs["points"].counts.sum() == len(points)


@pytest.fixture
def rebuilt(world, show, monkeypatch):
    """Makes an edit on a shown floor, and gives the chunks that it had built again."""
    with world.edit("Floor"):
        world.tiles[:, 0, :] = STONE
        world.tiles[13, 1, 13] = GLASS
    document, job, keys = show(world), world.scenery.job, []
    monkeypatch.setattr(world.scenery, "job", lambda key, *rest: keys.append(key) or job(key, *rest))

    def edit(change):
        keys.clear()
        with world.edit("Change"):
            change(document)
        draw(document)
        return sorted(keys)

    return edit


def test_only_changed_chunks_are_rebuilt(world, rebuilt):
    assert rebuilt(lambda _: world.put_tiles([(5, 1, 5)], LAMP)) == [(1, 0, 1)]  # though it lights many more
    assert rebuilt(lambda _: world.put_tiles([(7, 1, 5)], STONE)) == [(1, 0, 1), (2, 0, 1)]
    assert rebuilt(lambda _: world.put_tiles([(1, 6, 1)], STONE)) == [(0, 1, 0)]
    assert rebuilt(lambda _: world.flags.__setitem__((1, 0, 1), 32)) == []


def test_light_settings_and_daylight_rebuild_nothing(world, rebuilt):
    assert rebuilt(lambda _: setattr(world, "light_settings", LightSettings("full", 4, 2))) == []
    assert rebuilt(lambda document: setattr(document.view.shot, "daylight", 0.3)) == []


def test_a_changed_definition_rebuilds_only_near_its_tiles(world, rebuilt):
    changed = world.tileset.with_properties(["glass"], translucency=0.5)
    assert rebuilt(lambda _: world.set_tileset(changed)) == [(2, 0, 2), (2, 0, 3), (3, 0, 2), (3, 0, 3)]


@pytest.mark.parametrize("seed", range(3))
def test_the_picture_after_any_edits_equals_a_fresh_load(world, show, seed):
    random, document = np.random.default_rng(seed), show(world)
    for _ in range(30):
        action, low = random.integers(10), random.integers(world.size)
        if action == 0:
            world.undo()
        else:
            with world.edit("Random"):
                if action == 1:
                    world.resize(random.integers((10, 6, 10), (40, 10, 20)).tolist(), (1, 0, 0))
                elif action == 2:
                    world.place(int(random.integers(1, 6)), *low.tolist(), (0.25, 0, 0), int(random.integers(4)))
                elif action == 3:
                    world.light_settings = LightSettings("full", int(random.integers(16)), int(random.integers(4)))
                else:
                    high = np.minimum(low + random.integers(1, 7, 3), world.size)
                    world.tiles[tuple(map(slice, low, high))] = random.integers(6)
        draw(document)
    world.save()
    fresh = show(open_world(world.path))
    for each in (document, fresh):
        aim(each, (-6, 24, 16), (9, 7, 2))
    assert picture(document).any()
    assert np.array_equal(picture(document), picture(fresh))
