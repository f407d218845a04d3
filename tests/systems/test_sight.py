"""Overlays, markers, hiding, fog, brightness and anti-aliasing, in pictures of tiny worlds."""

from dataclasses import replace

import numpy as np
import pytest

from support.dungeon import write_dungeon
from support.rendering import aim, extent_of, look_down, picks, picture
from support.tiny_cache import box_model
from tilewright.engine import open_world
from tilewright.engine.gpu.culling import LOST_PIXELS
from tilewright.engine.world import sight
from tilewright.engine.world.batch import TILE_PICK
from tilewright.engine.world.sight import PLAIN, Category, Overlay
from tilewright.systems import planning
from tilewright.systems.picking import point_at

AREA, SCALE = (3204, 3204, 3220, 3220), 16
FOG = (0.2, 0.4, 0.8)


def see(document, **choices):
    document.view.shot.sight = replace(PLAIN, **choices)
    return picture(document)


def changed(document, **choices):
    """The pixels that these choices alter."""
    return (see(document) != see(document, **choices)).any(2)


def at(x, y):
    """The row and column of a point, in a picture of AREA."""
    return int((AREA[3] - y) * SCALE), int((x - AREA[0]) * SCALE)


def rgb(colour):
    return np.array(list(colour.to_bytes(3)))


def handles(document):
    return {pick for pick in np.unique(picks(document)).tolist() if 0 < pick < TILE_PICK}


@pytest.fixture
def plan(show):
    def from_above(tiny):
        look_down(document := show(tiny), AREA, SCALE)
        return document

    return from_above


@pytest.mark.parametrize(("overlay", "spacing"), [(Overlay.GRID, 1), (Overlay.CHUNKS, 8)])
def test_lines_lie_on_the_borders_and_leave_picking_alone(tiny, plan, overlay, spacing):
    document = plan(tiny)
    before = picks(document)
    lines = changed(document, overlays=overlay)
    borders = [x for x in range(3205, 3220) if x % spacing == 0]
    expected = {(x - AREA[0]) * SCALE + side for x in borders for side in (-1, 0)}
    assert set(np.flatnonzero(lines[at(0, 3210.5)[0]]).tolist()) - {0, 16 * SCALE - 1} == expected
    assert (picks(document) == before).all()


def test_a_line_is_as_thin_from_near_as_from_far(tiny, show):
    document = show(tiny)
    for height in (1.5, 12):
        aim(document, (3216, 3210.4, height), (3216, 3210.5, 0))
        assert changed(document, overlays=Overlay.CHUNKS)[60].sum() == 2


def test_collision_shows_walls_by_side_and_follows_edits(tiny, plan):
    unseen, fence = tiny.object(), tiny.object(blocks_projectiles=False)
    tiny.place(unseen, 3210, 3210, shape=0, rotation=1)
    tiny.place(fence, 3214, 3210, shape=0, rotation=0)
    document = plan(tiny)
    world, colours = document.world, sight.COLLISION_COLOURS
    plain, shown = see(document), see(document, overlays=Overlay.COLLISION)
    assert np.abs(shown[at(3210.5, 3210.99)] - rgb(colours["Wall"])).max() < 2
    assert np.abs(shown[at(3214.01, 3210.5)] - rgb(colours["Can be shot past"])).max() < 2
    assert (shown == plain)[at(3210.5, 3210.01)].all()
    with world.edit("Block"):
        world.flags[0, 3206, 3206] = 1
        world.place(unseen, 3208, 3206)
    edited = picture(document)
    for x, cause in ((3206.5, "Blocked floor"), (3208.5, "Object")):
        expected = 0.6 * shown[at(x, 3206.5)] + 0.4 * rgb(colours[cause])
        assert np.abs(edited[at(x, 3206.5)] - expected).max() < 2
    world.undo()
    assert (picture(document) == shown).all()


def test_flags_are_those_of_the_plane_being_edited(tiny, plan):
    tiny.terrains[12850].flags[0, 10, 10], tiny.terrains[12850].flags[1, 12, 12] = 1 | 4, 8
    document = plan(tiny)
    for plane, tile in ((0, 3210), (1, 3212)):
        (top, left), (bottom, right) = at(tile, tile + 1), at(tile + 1, tile)
        assert extent_of(changed(document, overlays=Overlay.FLAGS, plane=plane)) == (left, top, right, bottom)
    plain, shown = see(document), see(document, overlays=Overlay.FLAGS)
    for x, flag in ((3210.25, "Blocked"), (3210.75, "Under a roof")):
        assert np.abs(2 * shown[at(x, 3210.5)] - plain[at(x, 3210.5)] - rgb(sight.FLAG_COLOURS[flag])).max() < 3


def test_heights_are_coloured_as_in_the_legend_during_a_stroke(tiny, plan):
    document = plan(tiny)
    world, middle = document.world, at(3212.5, 3212.5)
    world.begin_edit("Raise")
    for height in (0, 512, 1024):
        world.heights[0, 3208:3218, 3208:3218] = height
        plain, shown = see(document)[middle], see(document, overlays=Overlay.HEIGHTS)[middle]
        assert np.abs(2 * shown - plain - rgb(sight.HEIGHT_COLOURS[height])).max() < 3
    world.cancel_edit()


def test_a_hill_hides_the_overlay_behind_it(tiny, show):
    terrain = tiny.terrains[12850]
    terrain.height_bytes[0, :, 10:12], terrain.flags[0, :, 16] = 100, 1
    document = show(tiny)
    aim(document, (3232, 3200, 3), (3232, 3216, 0))
    assert not changed(document, overlays=Overlay.COLLISION).any()
    aim(document, (3232, 3226, 3), (3232, 3216, 0))
    assert changed(document, overlays=Overlay.COLLISION).any()


def test_every_kind_of_invisible_object_gets_a_marker_that_can_be_picked(tiny, plan):
    clear = tiny.box_object(box_model(alpha=255))
    kinds = {
        3206: (tiny.object(map_icon=3), 22, "Map icon"),
        3208: (tiny.object(varp=0, states=(-1, clear, -1)), 10, "State that shows nothing"),
        3210: (clear, 10, "Blocker"),
        3212: (tiny.object(), 22, "Sound or other"),
    }
    for x, (id_, shape, _) in kinds.items():
        tiny.place(id_, x, 3210, shape=shape)
    for _ in range(2):
        tiny.place(clear, 3216, 3210)
    tiny.place(tiny.box_object(), 3210, 3214)
    document = plan(tiny)
    look_down(document, AREA, 2 * SCALE)
    assert len(handles(document)) == 1
    shown = see(document, markers=True)
    assert handles(document) == {obj.handle for obj in document.world.objects()}
    for x, (_, _, kind) in kinds.items():
        assert (
            shown[2 * at(x + 0.5, 3210.5)[0], 2 * at(x + 0.5, 3210.5)[1] - 1] == rgb(sight.MARKER_COLOURS[kind])
        ).all()
    see(document, markers=True, hidden_planes=frozenset({0}))
    assert not handles(document)


def test_each_category_and_plane_is_hidden_alone_without_a_rebuild(tiny, plan):
    plain = tiny.box_object(name="Oak chair")
    placed = {
        Category.SCENERY: (plain, 10),
        Category.TREES: (tiny.box_object(name="Dead tree"), 10),
        Category.WALLS: (plain, 9),
        Category.DOORS: (tiny.box_object(name="Large door"), 0),
        Category.WALL_DECORATIONS: (plain, 4),
        Category.ROOFS: (plain, 17),
        Category.GROUND_DECORATIONS: (plain, 22),
    }
    for category, (id_, shape) in placed.items():
        tiny.place(id_, 3205 + 2 * category, 3210, shape=shape, plane=category % 4)
    document = plan(tiny)
    objects, uploaded = document.world.objects(), document.view.scene.uploaded_bytes
    for category in Category:
        see(document, hidden_categories=frozenset({category}))
        assert handles(document) == {obj.handle for obj in objects if obj.x != 3205 + 2 * category}
        assert (picks(document) >= TILE_PICK).any() == (category != Category.GROUND)
    for plane in range(4):
        see(document, hidden_planes=frozenset({plane}))
        assert handles(document) == {obj.handle for obj in objects if obj.plane != plane}
        assert (picks(document) >= TILE_PICK).any() == (plane != 0)
    assert document.view.scene.uploaded_bytes == uploaded


def test_tiles_over_a_room_go_with_the_roofs_but_an_upper_room_stays(tiny, plan):
    terrain = tiny.terrains[12850]
    terrain.underlays[1, 10:13, 10], terrain.flags[0, 10:12, 10], terrain.flags[1, 11, 10] = 0, 4, 4
    tiny.place(tiny.box_object(), 3210, 3210, plane=1)
    document = plan(tiny)
    see(document, hidden_categories=frozenset({Category.ROOFS}))
    tile_of = document.world.scenery.tile_of
    found = [tile_of(int(picks(document)[at(x + 0.5, 3210.5)])) for x in (3210, 3211, 3212)]
    assert found == [(0, 3210, 3210), (1, 3211, 3210), (1, 3212, 3210)]


@pytest.fixture(params=["osrs", "blocks"])
def landscape(request, tiny, show, tmp_path):
    if request.param == "osrs":
        aim(document := show(tiny), (3232, 3200, 6), (3232, 3216, 0))
        return document
    write_dungeon(tmp_path)
    return show(open_world(tmp_path))


def test_fog_distance_brightness_and_smoothing_in_both_kinds(landscape):
    plain, ids = see(landscape), picks(landscape)
    pixels = np.argwhere(ids)[::97]
    away = np.array(
        [np.linalg.norm(point_at(landscape.view, (x, y)) - landscape.camera.eye) for y, x in pixels.tolist()]
    )
    limit, samples = float(np.median(away)), tuple(pixels.T)

    see(landscape, draw_distance=limit)
    assert not picks(landscape)[samples][away > 1.05 * limit].any()
    assert (picks(landscape) == ids)[samples][away < 0.95 * limit].all()

    share = np.clip((away / (1.5 * limit) - 0.15) / 0.85, 0, 1)[:, None]
    share = share * share * (3 - 2 * share)
    fogged = see(landscape, fog_distance=1.5 * limit, fog_colour=FOG)
    assert np.median(np.abs(fogged[samples] - plain[samples] * (1 - share) - 255 * share * FOG)) < 1

    assert np.median(np.abs(see(landscape, brightness=2.0) - 255 * np.sqrt(plain / 255))[ids > 0]) < 1

    smooth = see(landscape, anti_aliasing=True)
    assert (picks(landscape) == ids).all()
    landscape.view.size = 2 * plain.shape[1], 2 * plain.shape[0]
    assert np.abs(smooth - see(landscape).reshape(len(plain), 2, -1, 2, 3).mean((1, 3))).max() <= 1


def test_a_plan_has_no_fog(tiny, plan):
    assert not changed(plan(tiny), fog_distance=16.0, draw_distance=16.0).any()


def test_far_regions_obey_too(tiny, show, monkeypatch):
    monkeypatch.setattr(planning, "NEAR", 1)
    monkeypatch.setattr(planning, "STILL_NEAR", 1)
    tiny.region(12851)
    tiny.place(tiny.box_object(box_model((512, 512, 512)), name="Tree"), 3232, 3290)
    document = show(tiny, at=[12850], radius=1)
    document.view.shot.lost_pixels = LOST_PIXELS
    document.frame(0)
    aim(document, (3232, 3220, 20), (3232, 3240, 0), fov=90)
    assert len(handles(document)) == 1
    assert document.view.stream.far == {(0, 50, 51)}
    north = (picks(document) >= TILE_PICK) & (picks(document) & 0x3FFF >= 3270)
    assert changed(document, overlays=Overlay.REGIONS)[north].any()
    assert changed(document, fog_distance=200.0, fog_colour=FOG)[north].all()
    see(document, hidden_categories=frozenset({Category.TREES}))
    assert not handles(document)
    see(document, hidden_planes=frozenset({0}))
    assert not picks(document).any()


def test_switching_everything_off_leaves_nothing_behind(tiny, plan):
    document = plan(tiny)
    view = document.view
    plain, before = see(document), (view.renderer.draw_calls, view.gpu_bytes, len(document.world.store.listeners))
    see(document, overlays=~Overlay(0), anti_aliasing=True, markers=True, brightness=1.5)
    assert (see(document) == plain).all()
    assert (view.renderer.draw_calls, view.gpu_bytes, len(document.world.store.listeners)) == before
