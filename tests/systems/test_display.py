"""Spawned entities and looks, as pixels."""

import esper
import numpy as np
import pytest

from support.block_maps import GRASS, STONE, block_map
from support.rendering import extent_of, look_down, picks, picture
from support.tiny_cache import TinyCache, box_model
from tilewright.engine import Look, Placement, Tile, make_mesh
from tilewright.engine.camera import Camera
from tilewright.engine.models import Animation

SIDE, SCALE = 16, 8


def flag(colour=0x0000FFFF):
    """It lies flat, a tile wide, and reaches two tiles north of its origin."""
    return make_mesh([(-0.5, 0, 0), (0.5, 0, 0), (0.5, 0, -2), (-0.5, 0, -2)], [(0, 1, 2), (0, 2, 3)], colour)


@pytest.fixture
def cache(show):
    tiny = TinyCache()
    tiny.region(12850, 400)
    tiny.box_object(box_model((128, 128, 128)))
    tiny.sequence([(0, 0, 0), (256, 0, 0)], [25, 25])
    tiny.place(0, 3204, 3204)
    look_down(document := show(tiny), (3200, 3200, 3200 + SIDE, 3200 + SIDE), SCALE)
    return document


@pytest.fixture
def level(show, tmp_path):
    world = block_map(tmp_path)
    with world.edit("Floor"):
        world.tiles[:, 0, :] = GRASS
        world.place(STONE, 4, 1, 11)
    document = show(world, size=(SIDE * SCALE, SIDE * SCALE))
    document.view.shot.camera = Camera((8, 64, 8), 0, np.pi / 2, extent=(8, 8), depth=128)
    return document


@pytest.fixture(params=["cache", "level"])
def either(request):
    return request.getfixturevalue(request.param)


def at(document, right, down):
    """A position a little above the ground, by tiles from the picture's top left."""
    return (3200 + right, 3200 + SIDE - down, 0.2) if document.world.kind == "osrs" else (right, 1.2, down)


def tiles_of(mask):
    return tuple(side / SCALE for side in extent_of(mask))


def blue(document):
    pixels = picture(document)
    return pixels[..., 2] > pixels[..., :2].sum(2) + 60


def test_a_spawned_mesh_moves_turns_scales_hides_and_goes(either):
    world, before, ids = either.world, picture(either), picks(either)
    edits = len(world.history.edits)
    entity = world.spawn(flag(), at(either, 8, 8))
    assert tiles_of(blue(either)) == (7.5, 6, 8.5, 8)
    entity.look.position, entity.look.rotation, entity.look.scale = at(either, 10, 3), 1, 2
    assert tiles_of(blue(either)) == (10, 2, 14, 4)
    assert np.array_equal(picks(either)[~blue(either)], ids[~blue(either)]) and not picks(either)[blue(either)].any()
    drawn = either.view.frames_drawn
    either.frame(0)
    assert either.view.frames_drawn == drawn
    entity.look.visible = False
    assert np.array_equal(picture(either), before)
    entity.look.visible = True
    assert blue(either).any()
    entity.despawn()
    assert np.array_equal(picture(either), before) and len(world.history.edits) == edits


def test_a_crowd_follows_its_columns_and_esper_can_delete_from_it(either):
    crowd = either.world.spawn_many(flag(0xFFFFFFFF), [at(either, x, 4) for x in (1, 3, 5)], tint=0x0000FFFF)
    with crowd as (look,):
        look.position[:, 0] += 8
        look.visible[0] = False
    assert tiles_of(blue(either)) == (10.5, 2, 13.5, 4)
    with either.world.entities.current():
        esper.delete_entity(crowd.entities[2], immediate=True)
    assert tiles_of(blue(either)) == (10.5, 2, 11.5, 4)


def test_a_mesh_plays_its_animation(either):
    mesh = flag()
    mesh.animations.append(Animation("slide", 1, lambda: mesh.positions + np.array([[(0, 0, 0)], [(3, 0, 0)]])))
    either.world.spawn(mesh, at(either, 8, 8), animation="slide")
    for seconds, left in ((0.2, 7.5), (0.5, 10.5), (0.5, 7.5)):
        either.frame(seconds)
        assert tiles_of(blue(either))[0] == left


def test_a_cache_object_plays_any_sequence(cache):
    before = picture(cache)
    entity = cache.world.spawn(0, at(cache, 8.5, 8.5))
    cache.frame(0.7)
    assert tiles_of((picture(cache) != before).any(2)) == (8, 8, 9, 9)
    entity.look.animation = 0
    assert tiles_of((picture(cache) != before).any(2)) == (10, 8, 11, 9)


def test_objects_and_tiles_are_moved_tinted_and_hidden_through_rebuilds(either):
    world, before = either.world, picture(either)
    (obj,) = world.objects()
    assert tiles_of(picks(either) == obj.handle) == (4, 11, 5, 12)
    obj.entity.look.position = (6, 0, 0)
    with world.edit("Rebuild"):
        obj.entity.get(Placement).x += 1
    assert tiles_of(picks(either) == obj.handle) == (11, 11, 12, 12)
    world.undo()
    obj.entity.look.visible = False
    assert not (picks(either) == obj.handle).any()
    obj.entity.look.reset()
    assert np.array_equal(picture(either), before)
    box = (3209, 3210, 3214, 3214) if world.kind == "osrs" else (9, 0, 2, 14, 1, 6)
    world.columns(Tile, box=box)[Look].tint = 0x000000FF
    black = picture(either).sum(2) == 0
    assert tiles_of(black) == (9, 2, 14, 6) and black.sum() == 20 * SCALE**2


def test_an_object_shows_where_its_own_section_is_out_of_sight(cache):
    (obj,) = cache.world.objects()
    obj.entity.look.position = (40, 40, 0)
    look_down(cache, (3240, 3240, 3256, 3256), SCALE)
    assert tiles_of(picks(cache) == obj.handle) == (4, 11, 5, 12)


def test_ambience_multiplies_the_scene_and_colours_the_sky(either):
    before = picture(either)
    either.world.set_ambience(tint=0xFF8000FF)
    assert np.abs(picture(either) - before * (1, 128 / 255, 0)).max() <= 1
    either.world.set_ambience(sky=0x102030FF)
    either.camera.move(np.array([500, 0, 0]))
    assert (picture(either) == (16, 32, 48)).all()
