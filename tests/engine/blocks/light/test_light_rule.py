"""Cases whose levels the format notes state, or that can be counted by hand."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from support.bare_blocks import BarePiece, BareWorld, Cell, piece
from tilewright.engine.blocks.grid import LightSettings
from tilewright.engine.blocks.light import Lighting
from tilewright.engine.blocks.light.dimming import DIMMED, dimming_of
from tilewright.engine.blocks.sides import ALL_SIDES, BOTTOM, FRONT, LEFT, RIGHT, TOP
from tilewright.engine.world.box import Box

AIR = None
STONE, LAMP = piece(closed=ALL_SIDES, hides=ALL_SIDES), piece(light=10)
HALF = piece(translucency=0.5)


def lit(size, pieces, rotation=0, **light):
    """A map that holds these pieces in the order of its cells."""
    world = BareWorld(size, pieces, **light)
    with world.edit():
        numbers = [number if each else 0 for number, each in enumerate(pieces, 1)]
        world.fill(world.bounds, np.reshape(numbers, size), rotation)
    return world, Lighting(world)


def row(*pieces, rotation=0, **light):
    world, lighting = lit((len(pieces), 1, 1), pieces, rotation, sky=0, **light)
    return lighting.tile(world.bounds).ravel().tolist()


def column_downward(*pieces, **light):
    world, lighting = lit((1, len(pieces), 1), pieces[::-1], **light)
    return lighting.sky(world.bounds).ravel().tolist()[::-1]


def test_a_torch_does_not_shine_through_the_wall_that_shares_its_cell():
    world = BareWorld((3, 1, 1), [piece(closed=RIGHT), LAMP], sky=0)
    lighting = Lighting(world)
    with world.edit():
        world.add_object(2, (1, 0, 0))
    assert lighting.tile(world.bounds).ravel().tolist() == [9, 10, 9]
    with world.edit():
        world.add_object(1, (1, 0, 0))
    assert lighting.tile(world.bounds).ravel().tolist() == [9, 10, 0]


def test_light_does_not_leave_by_an_opaque_side():
    assert row(LAMP, AIR, piece(closed=RIGHT), AIR, AIR) == [10, 9, 8, 0, 0]


def test_opaque_sides_turn_with_the_tile():
    # The notes' rotation 1 is counter-clockwise, so it is our 3.
    assert row(LAMP, AIR, piece(closed=FRONT), AIR, AIR, rotation=3) == [10, 9, 0, 0, 0]
    assert row(LAMP, AIR, piece(closed=FRONT), AIR, AIR, rotation=1) == [10, 9, 8, 0, 0]


def test_a_weak_emitter_keeps_brighter_light():
    assert row(LAMP, AIR, piece(light=2), AIR, AIR) == [10, 9, 8, 7, 6]


def test_a_weak_emitter_keeps_ambient_light():
    assert row(AIR, piece(light=2), AIR, ambient=5) == [5, 5, 5]


def test_levels_are_compared_after_translucency():
    assert row(LAMP, HALF, piece(light=8)) == [10, 5, 8]


def test_sky_rests_on_a_thin_floor():
    assert column_downward(AIR, piece(closed=BOTTOM), AIR, AIR) == [15, 15, 0, 0]


@pytest.mark.parametrize(("mode", "levels"), [("full", [15, 14, 13]), ("sky", [15, 0, 0]), ("unlit", [15, 15, 15])])
def test_sky_spreads_from_clear_tiles(mode, levels):
    world, lighting = lit((3, 1, 1), [piece(), piece(closed=TOP), piece(closed=TOP)], mode=mode)
    assert lighting.sky(world.bounds).ravel().tolist() == levels


def test_a_solid_lamp_shines_but_lets_no_other_light_through():
    assert row(AIR, AIR, piece(closed=ALL_SIDES, light=10), AIR, AIR) == [8, 9, 10, 9, 8]
    assert row(piece(light=15), piece(closed=RIGHT, light=3), AIR, AIR) == [15, 14, 2, 1]
    assert row(piece(closed=ALL_SIDES, light=10), piece(closed=LEFT), AIR) == [10, 0, 0]


def test_sky_is_dimmed_on_its_way_down():
    assert column_downward(HALF, AIR, HALF, AIR, mode="sky") == [8, 8, 4, 4]


def test_halves_round_up_at_every_level_and_translucency():
    for hundredths in range(101):
        expected = [int(level * (1 - Fraction(hundredths, 100)) + Fraction(1, 2)) for level in range(16)]
        assert DIMMED[dimming_of(np.array(1 - hundredths / 100))].tolist() == expected


@pytest.mark.parametrize(("mode", "levels"), [("sky", [3, 3]), ("unlit", [15, 15])])
def test_only_the_full_mode_has_emitters(mode, levels):
    assert row(LAMP, AIR, mode=mode, ambient=3) == levels


def test_things_in_one_cell_combine():
    world = BareWorld((3, 1, 1), [piece(light=13), HALF, piece(closed=RIGHT, hides=TOP), piece(light=2)], sky=0)
    with world.edit():
        world.fill(world.bounds, [[[1]], [[2]], [[0]]])
        for number in (2, 3, 4):
            world.add_object(number, (1, 0, 0))
    lighting = Lighting(world)
    assert lighting.tile(world.bounds).ravel().tolist() == [13, 3, 0]
    assert lighting.hides(world.bounds).ravel().tolist() == [0, TOP, 0]


def test_each_cell_of_a_large_tile_has_its_own_effect():
    tree = BarePiece((Cell(), Cell((0, 1, 0)), Cell((1, 1, 0), translucency=0.5), Cell((1, 0, 0))))
    world = BareWorld((3, 2, 3), [tree], mode="sky")
    with world.edit():
        world.stamp(1, (1, 0, 1), rotation=1)
    assert Lighting(world).sky(world.bounds)[:, 0].tolist() == [[15, 15, 15], [15, 15, 8], [15, 15, 15]]


@pytest.mark.parametrize(("mode", "inside", "outside"), [("full", [0x00, 0xCA], 0xC0), ("unlit", [0xFF] * 2, 0xFF)])
def test_cells_pack_light_and_shut_sides(mode, inside, outside):
    _, lighting = lit((2, 1, 1), [STONE, LAMP], mode=mode, sky=12, ambient=4)
    cells = lighting.cells(Box((-1, 0, 0), (3, 1, 1)))
    assert cells.dtype == np.uint16
    assert cells.ravel().tolist() == [outside, 127 << 8 | inside[0], LEFT << 8 | inside[1], outside]


def test_changes_are_tight_and_given_once():
    world = BareWorld((64, 64, 64), [piece(light=3)], sky=0)
    lighting = Lighting(world)
    assert lighting.take_changes() == []
    with world.edit():
        world.stamp(1, (10, 11, 12))
    assert lighting.take_changes() == [Box((8, 9, 10), (13, 14, 15))]
    with world.edit():
        world.store.set_value("light", LightSettings(sky=0, ambient=7))
    assert lighting.take_changes() == []


@pytest.mark.parametrize("size", [(4096, 16, 4096), (1024, 256, 1024)])
def test_a_vast_map_costs_only_what_is_in_it(size):
    world = BareWorld(size, [piece(closed=ALL_SIDES, light=10)])
    corners = [(x, size[1] - 2, z) for x in (1, 500, size[0] - 2) for z in (1, 300, size[2] - 2)]
    lighting = Lighting(world)
    with world.edit():
        for cell in corners:
            world.stamp(1, cell)
    tracemalloc.start()
    changes = lighting.take_changes()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 << 20
    assert sum(np.prod(box.shape) for box in changes) < len(corners) * 19 * 19 * size[1]
    for x, y, z in corners:
        assert lighting.sky(Box.of_cell((x, 0, z))) == 14
        assert lighting.tile(Box.of_cell((x, y - 3, z))) == 7
