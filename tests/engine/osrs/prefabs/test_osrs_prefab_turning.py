"""Every orientation is checked against the vertices that the scene builder gives, and against collision."""

from itertools import product

import numpy as np
import pytest

from support.real_data import real
from support.tiny_cache import TinyCache, box_model
from support.tiny_world import opened, state  # noqa: F401
from tilewright.engine.osrs.formats.models.model import merge_models
from tilewright.engine.osrs.scene.ground import ground_triangles
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.placement import Models, place
from tilewright.engine.osrs.scene.window import Window

ORIENTATIONS = list(product(range(4), (False, True)))
SOURCE, TARGET = (3202, 3203, 3230, 3227), (3250, 3252)  # the target lies across four regions
# Where `shaders/ground.vert` puts the points of a tile.
POINTS = np.array([(0, 0), (0, 4), (4, 4), (4, 0), (2, 0), (0, 2), (2, 4), (4, 2), (2, 1), (1, 2), (2, 3), (3, 2)])
POINTS = np.concatenate([POINTS, [(1, 1), (1, 3), (3, 3), (3, 1)]]) * 32
WEST_EDGE, NORTH_WEST = box_model((16, 200, 128), (-56, 0)), box_model((32, 200, 32), (-48, 48))
SOUTH, SOUTH_WEST = box_model((64, 90, 32), (0, -40)), box_model((32, 90, 32), (-48, -48))


def oriented(points, size, turns, mirror):
    """(x, y) within a rectangle: x is flipped, and then each quarter turn takes north to east."""
    (width, length), (x, y) = size, np.transpose(points)
    x = width - x if mirror else x
    for _ in range(turns):
        x, y, width, length = y, width - x, length, width
    return np.stack([x, y], 1)


def oriented_cells(cells, turns, mirror):
    return np.rot90(cells[:, ::-1] if mirror else cells, -turns, (1, 2))


def vertices(world, box, rows=None):
    """For each object: its id, and its vertices as plane, x, y and height, from the box's south-west corner."""
    rows = world.rows_in(box) if rows is None else rows
    placed = place(rows, Window.around(box, world.store.chunk), Library(world.files.cache, world.definitions))
    models, found = Models.of(placed), {}
    for number, mesh, second in zip(models.placement, models.mesh, models.second, strict=True):
        x, down, y = placed.meshes[mesh].vertices
        if rows["shape"][number] == 11:
            x, y = (x + y) / 2**0.5, (y - x) / 2**0.5
        start = placed.positions[:, number] + placed.offsets[:, number] * (not second) - np.multiply(box.low[1:], 128)
        points = np.c_[
            0 * x + 1000.0 * rows["plane"][number], x + start[0], y + start[1], placed.heights[number] - down
        ]
        found.setdefault(number, []).append(points)
    return [(int(rows["id"][number]), np.concatenate(parts)) for number, parts in found.items()]


def misfits(before, after, size, turns, mirror):
    """For each object: how far its vertices' images lie from those of the best pasted one with its id."""
    assert sorted(id_ for id_, _ in before) == sorted(id_ for id_, _ in after)
    middles = np.array([points.mean(0) for _, points in after])
    ids, gaps = np.array([id_ for id_, _ in after]), []
    for id_, points in before:
        image = points.astype(float)
        image[:, 1:3] = oriented(points[:, 1:3], np.multiply(size, 128), turns, mirror)
        nearest = np.argmin(np.linalg.norm(middles - image.mean(0), axis=1) + 1e9 * (ids != id_))
        gaps.append(np.linalg.norm(image[::3, None] - after[nearest][1], axis=2).min(1).mean())
    return np.array(gaps)


def collision_oriented(words, turns, mirror):
    """The low eight bits run clockwise from the north-west corner, and projectiles copy them nine bits up."""
    moved = words & ~(0xFF | 0xFF << 9)
    for bit, shift in product(range(8), (0, 9)):
        moved |= (words >> bit + shift & 1) << ((2 - bit if mirror else bit) + 2 * turns) % 8 + shift
    return oriented_cells(moved, turns, mirror)


def overlay_samples(world, box):
    """Points at odd places in the tiles, and how many overlay triangles cover each."""
    place_words, words = ground_triangles(Window.around(box, world.store.chunk), world.definitions, box).T.astype(int)
    upper = place_words >> 28 & 3 == 2  # which has no underlay
    tiles = np.c_[place_words >> 14 & 0x3FFF, place_words & 0x3FFF][upper] - box.low[1:]
    return POINTS[words[upper, None] >> (0, 4, 8) & 15] + 128 * tiles[:, None]


def covered(points, triangles):
    edges, toward = np.roll(triangles, -1, 1) - triangles, points[:, None, None] - triangles
    sides = np.sign(edges[..., 0] * toward[..., 1] - edges[..., 1] * toward[..., 0])
    return (np.abs(sides.sum(2)) == 3).any(1)


@pytest.fixture
def town(opened):  # noqa: F811
    """Every shape in every rotation, on rough ground, with models that are symmetric about all sorts of axes."""
    tiny = TinyCache()
    home, *_ = (tiny.region(region, None) for region in (12850, 12851, 13106, 13107))
    home.height_bytes[1] = np.random.default_rng(1).integers(2, 60, (64, 64))
    edge, corner, south, other = map(tiny.box_object, (WEST_EDGE, NORTH_WEST, SOUTH, SOUTH_WEST))
    table = tiny.box_object(box_model((250, 80, 40), (0, 30)), width=3, length=2)
    bench = tiny.box_object(box_model((40, 80, 100), (-70, 0)), width=2, length=1)
    flipped = tiny.box_object(SOUTH_WEST, mirror=True)
    kinds = [(edge, shape) for shape in (0, 2, 4, 5, 6, 7, 8, 10, 11, 12, 18, 22)]
    kinds += [(corner, shape) for shape in (1, 3, 9, 10, 11, 13, 14, 15, 16, 19, 20, 21, 22)]
    kinds += [(south, 10), (south, 11), (south, 17), (other, 9), (other, 22), (flipped, 10), (table, 10), (bench, 10)]
    spots = product((0, 1, 3), range(3203, 3227, 3), range(3204, 3224, 3))
    for ((id_, shape), rotation), (plane, x, y) in zip(product(kinds, range(4)), spots, strict=False):
        tiny.place(id_, x, y, plane, shape, rotation)
    home.overlays[2, 4:16, 5:9] = tiny.overlay(0x808080)
    home.overlay_shapes[2, 4:16, 5:9], home.overlay_rotations[2, 4:16, 5:9] = np.indices((12, 4))
    home.flags[0, 3:9, 4] = 1
    return opened(tiny)


@pytest.mark.parametrize(("turns", "mirror"), ORIENTATIONS)
def test_every_shape_lands_on_the_image_of_its_geometry(town, turns, mirror):
    stamp, source = town.copy(SOURCE), town.box_of(SOURCE)
    with town.edit("Paste"):
        box = town.paste(stamp, TARGET, turns, mirror)
    size, (_, west, south), (_, east, north) = source.shape[1:], *box
    assert len(stamp.rows) == 33 * 4 and stamp.unmirrored == []
    assert misfits(vertices(town, source), vertices(town, box), size, turns, mirror).max() < 2

    heights, collision = town.heights[:, 3202:3231, 3203:3228], town.collision[:, 3202:3230, 3203:3227]
    assert np.array_equal(town.heights[:, west : east + 1, south : north + 1], oriented_cells(heights, turns, mirror))
    assert np.array_equal(town.collision[:, west:east, south:north], collision_oriented(collision, turns, mirror))

    points = np.random.default_rng(2).uniform((256, 256), (14 * 128, 6 * 128), (3000, 2))
    images = oriented(points, np.multiply(size, 128), turns, mirror)
    before = covered(points, overlay_samples(town, source))
    assert 0.3 < before.mean() < 0.7
    assert np.array_equal(covered(images, overlay_samples(town, box)), before)


@pytest.mark.parametrize("steps", [[(1, False)] * 4, [(0, True)] * 2, [(1, True)] * 2, [(3, False), (1, False)]])
def test_four_turns_or_two_mirrors_give_the_original(town, steps):
    before, stamp = state(town, SOURCE), town.copy(SOURCE)
    with town.edit("Round"):
        for turns, mirror in steps:
            stamp = town.copy(town.paste(stamp, TARGET, turns, mirror))
        town.cut(SOURCE)
        assert state(town, SOURCE) != before
        town.paste(stamp, SOURCE[:2])
    assert state(town, SOURCE) == before


def test_models_without_a_mirror_image_are_named_and_keep_their_tiles(opened):  # noqa: F811
    tiny = TinyCache()
    tiny.region()
    lopsided = merge_models([box_model((20, 200, 20), (-40, 10)), box_model((20, 50, 20), (30, 45))])
    tiny.place(tiny.box_object(lopsided, name="Stairs"), 3210, 3210)
    tiny.place(tiny.box_object(name="Counter", width=3), 3212, 3210, shape=11)
    tiny.place(tiny.box_object(name="Crate"), 3210, 3212)
    world = opened(tiny)
    stamp = world.copy((3210, 3210, 3216, 3214))
    with world.edit("Paste"):
        world.paste(stamp, (3230, 3230), mirror=True)
    assert stamp.unmirrored == ["Counter", "Stairs"]
    assert np.array_equal(world.collision[0, 3230:3236, 3230:3234], world.collision[0, 3210:3216, 3210:3214][::-1])


@pytest.mark.parametrize("turns", range(4))
def test_a_paired_prefab_mirrors_lopsided_objects_by_their_twins(opened, turns):  # noqa: F811
    tiny = TinyCache()
    for region in (12850, 12851, 13106, 13107):
        tiny.region(region)
    model = tiny.model(merge_models([box_model((20, 200, 20), (-40, 10)), box_model((20, 50, 20), (30, 45))]))
    left, _ = (tiny.object(models=(model,) * 4, shapes=(0, 4, 10, 18), mirror=flag) for flag in (False, True))
    for (x, shape), rotation in product(enumerate((0, 4, 5, 6, 7, 8, 10, 11, 18)), range(4)):
        tiny.place(left, 3204 + 2 * x, 3206 + 2 * rotation, 0, shape, rotation)
    world = opened(tiny)
    stamp, source = world.paired(world.copy(SOURCE)), world.box_of(SOURCE)
    with world.edit("Paste"):
        box = world.paste(stamp, TARGET, turns, mirror=True)
    twins = [(id_ + 1, points) for id_, points in vertices(world, source)]
    assert misfits(twins, vertices(world, box), source.shape[1:], turns, True).max() < 2 and stamp.unmirrored == []
    assert sorted(world.paired(world.copy(box)).turned(turns, True).rows.tolist()) == sorted(stamp.rows.tolist())


@pytest.mark.parametrize(("turns", "mirror"), [(1, False), (3, True)])
def test_lumbridge_castle_turns_and_mirrors_as_its_geometry_does(opened, turns, mirror):  # noqa: F811
    world, castle = opened(real("rev1")), (3200, 3202, 3232, 3236)
    stamp, source = world.copy(castle), world.box_of(castle)
    with world.edit("Paste"):
        box = world.paste(stamp, (3120, 3150), turns, mirror)
    (_, west, south), (_, east, north) = box
    inner = world.collision[:, 3200:3232, 3202:3236]
    assert np.array_equal(
        world.collision[:, west:east, south:north][:, 3:-3, 3:-3],
        collision_oriented(inner, turns, mirror)[:, 3:-3, 3:-3],
    )
    before, pasted = vertices(world, source), stamp.turned(turns, mirror).rows_at(box.low)
    gaps = misfits(before, vertices(world, box, pasted), source.shape[1:], turns, mirror)
    lopsided = {id_ for (id_, _), outline in stamp.outlines.items() if mirror and not outline.symmetric}
    exact = np.array([id_ not in lopsided for id_, _ in before])
    assert exact.sum() > 500
    assert gaps[exact].max() < 6
