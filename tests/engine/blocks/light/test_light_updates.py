"""Whatever is edited, the light equals that of a slow reading of the rule."""

import random
from contextlib import suppress
from itertools import product

import numpy as np
import pytest

from support.bare_blocks import BarePiece, BareWorld, Cell, layers, piece
from support.block_maps import DEFINITIONS, block_map
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.demo.landscape import hills_and_caves
from tilewright.engine.blocks.grid import LightSettings, unpack_offsets
from tilewright.engine.blocks.light import Lighting, merging
from tilewright.engine.world.box import Box

STEPS = [(0, 1, 0), (0, -1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0)]


def contents(world):
    """Each cell's closed and hiding sides, emitted level, sides closed by what is dark, and share of light let in."""
    closed, hides, glow, screens = np.zeros((4, *world.size), np.int8)
    passed = np.ones(world.size)

    def affect(where, filling, index):
        closed[where] |= filling.closed[index]
        screens[where] |= 0 if filling.light[index] else filling.closed[index]
        hides[where] |= filling.hides[index]
        glow[where] = np.maximum(glow[where], filling.light[index])
        passed[where] *= 1 - filling.translucency[index]

    tiles, rotations, offsets = layers(world, "tiles", "rotations", "offsets")
    for tile, turns, offset in set(
        zip(*(each[tiles > 0].tolist() for each in (tiles, rotations, offsets)), strict=True)
    ):
        filling = world.pieces[tile].filling(turns)
        for index in np.flatnonzero((filling.cells == unpack_offsets(offset)).all(1)):
            affect((tiles == tile) & (rotations == turns) & (offsets == offset), filling, index)
    for _, number, x, y, z, dx, dy, dz, turns, _ in world.rows_in(world.bounds).tolist():
        filling = world.pieces[number].filling(turns, (dx, dy, dz))
        for index, cell in enumerate(map(tuple, filling.cells + np.array((x, y, z)))):
            if world.bounds.holds(cell):
                affect(cell, filling, index)
    return closed, hides, glow, screens, passed


def beside(values, side):
    """What each cell's neighbour on a side holds; 0 off the map."""
    return np.pad(values, 1)[tuple(slice(1 + step, step - 1 or None) for step in STEPS[side])]


def relit(world):
    """Sky light, tile light, shut sides and hiding sides."""
    closed, hides, glow, screens, passed = contents(world)
    own = [closed >> side & 1 == 1 for side in range(6)]
    shut = [own[side] | beside(own[side ^ 1], side) for side in range(6)]

    def entering(levels, where=...):
        return np.floor(levels * passed[where] + 0.5 + 1e-9).astype(np.int8)

    def spread(levels):
        while True:
            offers = np.max([beside(levels, side) * ~shut[side] for side in range(6)], 0)
            if ((brighter := np.maximum(levels, entering(offers - 1))) == levels).all():
                return levels
            levels = brighter

    settings = world.light_settings
    sky, tile, falling = np.zeros_like(glow), np.zeros_like(glow), settings.sky
    for y in reversed(range(world.size[1])):
        sky[:, y] = falling = entering(falling * ~shut[0][:, y], np.s_[:, y])
    if settings.mode == "full":
        escaping = np.max([beside(glow * (screens >> (side ^ 1) & 1 == 0), side) * ~own[side] for side in range(6)], 0)
        sky, tile = spread(sky), spread(np.maximum(glow, entering(escaping - 1)))
    elif settings.mode == "unlit":
        sky[:] = tile[:] = 15
    sides = sum(each.astype(int) << side for side, each in enumerate(shut)) + 64 * (closed == 63)
    return sky.astype(int), tile.astype(int), sides, hides


def check(world, lighting):
    sky, tile, sides, hides = relit(world)
    np.testing.assert_array_equal(lighting.hides(world.bounds), hides)
    np.testing.assert_array_equal(lighting.sky(world.bounds), sky)
    np.testing.assert_array_equal(lighting.tile(world.bounds), np.maximum(tile, world.light_settings.ambient))
    np.testing.assert_array_equal(lighting.cells(world.bounds), sides << 8 | sky << 4 | tile)


def random_pieces(chance):
    def cell(at=(0, 0, 0)):
        closed = chance.choice([0, 63, 1 << chance.randrange(6), chance.randrange(64)])
        translucency = chance.choice([0, 0, 0.1, 0.3, 0.5, 0.9, 1])
        return Cell(at, closed, translucency, chance.choice([0, 0, 15, chance.randrange(16)]), chance.randrange(64))

    large = [BarePiece(tuple(map(cell, product(range(-1, 2), range(2), range(2))))) for _ in range(2)]
    plain = [piece(closed=63, hides=63), piece(light=15), piece(translucency=0.2)]
    return (*plain, *(BarePiece((cell(),)) for _ in range(5)), *large)


def change(world, chance):
    cell = tuple(chance.randrange(side) for side in world.size)
    box = Box.of_cell(cell).grown(tuple(chance.choice([0, 1, 3, 20]) for _ in range(3))).overlap(world.bounds)
    number, turns = chance.randrange(1, 11), chance.randrange(4)
    match chance.choices(range(9), [6, 4, 2, 4, 2, 1, 1, 1, 1])[0]:
        case 0:
            world.stamp(number, cell, turns)
        case 1:
            world.fill(box, chance.choice([0, 0, 1, 1, 3, number]), turns)
        case 2:
            numbers = np.random.default_rng(chance.getrandbits(32)).integers(-30, 9, (2, *box.shape))
            world.fill(box, numbers[0].clip(0), numbers[1] % 4)
        case 3:
            for _ in range(chance.randrange(1, 4)):
                offset = [chance.choice([0, 0, 0.3, -0.7]) for _ in range(3)]
                world.add_object(chance.randrange(1, 11), cell, offset, chance.randrange(4))
        case 4:
            world.remove_rows(world.rows_in(world.bounds)["handle"][turns::3])
        case 5:
            mode = chance.choice(["full", "full", "full", "sky", "unlit"])
            world.store.set_value("light", LightSettings(mode, chance.choice([0, 9, 15, 15]), turns))
        case 6:
            world.resize(tuple(max(1, side + chance.randrange(-4, 4)) for side in world.size))
        case 7:
            world.store.set_value("pieces", (None, *random_pieces(chance)))
        case 8:
            world.store.write("rotations", box, np.full(box.shape, turns, np.uint8))


@pytest.mark.parametrize("seed", range(16))
def test_random_edits_equal_a_full_relight_and_are_all_reported(seed, monkeypatch):
    chance = random.Random(seed)
    size = chance.sample([(70, 6, 9), (5, 70, 6), (4, 5, 100), (36, 4, 36)][seed % 4], 3)
    world = BareWorld(tuple(size), random_pieces(chance), chance.choice([(32, 32, 32), (16, 16, 16), (7, 40, 12)]))
    if seed >= 8:
        monkeypatch.setattr(merging, "_LARGEST", 0)  # neighbouring changes are then lit one after another
    lighting, watched = Lighting(world), Box((-1, -1, -1), tuple(side + 20 for side in size))
    copy = lighting.cells(watched)
    for _ in range(25):
        if chance.random() < 0.2:
            world.undo()
        else:
            with world.edit():
                for _ in range(chance.choice([1, 1, 4])):
                    change(world, chance)
                    if chance.random() < 0.2:
                        chance.choice([lighting.hides, lighting.cells])(world.bounds)
        check(world, lighting)
        for box in lighting.take_changes():
            if not (box := box.overlap(watched)).empty:
                copy[box.within(watched)] = lighting.cells(box)
        near = world.bounds.grown((1, 1, 1)).overlap(watched)
        np.testing.assert_array_equal(copy[near.within(watched)], lighting.cells(near))


def test_a_landscape_with_whole_bricks_filled_and_cleared():
    stone = piece(closed=63, hides=63)
    world = BareWorld((66, 66, 40), [stone, stone, stone, piece(light=15, closed=63)])
    lighting = Lighting(world)
    brick = Box((32, 32, 0), (64, 64, 32))
    landscape = hills_and_caves(world.size, 30, 1)
    assert np.count_nonzero(landscape == 4) == 30
    for box, tiles in ((world.bounds, landscape), (brick, 1), (Box.of_cell((40, 40, 9)), 4), (brick, 0)):
        with world.edit():
            world.fill(box, tiles)
        check(world, lighting)


def test_a_real_map_through_its_public_edits(tmp_path):
    chance, world = random.Random(1), block_map(tmp_path, (36, 8, 9), sky=12, ambient=1)
    with world.edit("Floor"):
        world.tiles[:, 0, :] = "stone"
    for _ in range(60):
        x, y, z = cell = [chance.randrange(side) for side in world.size]
        tile, turns = chance.randrange(1, len(DEFINITIONS) + 1), chance.randrange(4)
        with suppress(TilewrightError), world.edit("Change"):  # large tiles are refused where there is no room
            match chance.randrange(7):
                case 0 | 1:
                    world.put_tiles([cell], tile, turns)
                case 2:
                    world.tiles[x // 2 : x, y, :z] = chance.randrange(6)
                case 3 | 4:
                    world.place(tile, *cell, offset=(chance.choice([0, 0.5, -1]), 0, 0), rotation=turns)
                case 5:
                    world.paste(world.copy((0, 0, 0, 8, 6, 8)), (x, 0, 0), turns=turns)
                case 6:
                    world.resize((chance.randrange(30, 40), 8, 9), (chance.randrange(-2, 3), 0, 0))
        check(world, world.lighting)
        if chance.random() < 0.2:
            world.undo()
    np.testing.assert_array_equal(world.tile_light[:, :, :], relit(world)[1].clip(1))
