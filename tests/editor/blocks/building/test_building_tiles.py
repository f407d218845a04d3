from itertools import product

import numpy as np

from support.building_site import Site, new_site
from tilewright.editor.blocks.hand import Hand


def span(xs, ys, zs):
    return list(product(*(each if isinstance(each, range) else [each] for each in (xs, ys, zs))))


def test_place_goes_on_the_floor_and_on_the_face_pointed_at(site):
    site.hold("stone")
    for point, cell in (((3.5, 0, 5.5), (3, 0, 5)), ((3.5, 0.5, 6), (3, 0, 6)), ((3.5, 1, 5.5), (3, 1, 5))):
        site.hover(point)
        assert site.ghost == [cell]
        site.tap(point)
    assert site.cells("stone") == [(3, 0, 5), (3, 0, 6), (3, 1, 5)]
    assert site.history == ["Place stone"] * 3
    site.hold("wood")
    site.keys("R")
    with site.holding("Ctrl"):
        site.tap((3.5, 2, 5.5))
    assert site.cells("wood") == [(3, 1, 5)] and site.world.rotations[3, 1, 5] == 1


def test_a_drag_paints_one_layer_without_gaps_and_can_be_cancelled(site):
    site.put("wood", (5, 0, 8))
    site.hold("stone")
    site.sweep((2.5, 0, 8.5), (2.5, 0, 8.4), (9.5, 0, 8.5), (3.5, 0, 8.5))
    assert site.cells("stone") == span(range(2, 5), 0, 8) + span(range(6, 10), 0, 8)
    site.press(site.project((2.5, 0, 3.5)))
    site.hover((8.5, 0, 3.5))
    site.keys("Esc")
    site.release()
    assert len(site.cells("stone")) == 7 and site.history == ["Given", "Place stone"]


def test_refusals_give_their_reason_and_change_nothing(site):
    site.put("tree", (5, 0, 5))
    site.hold("tree")
    for point, reason in (((7.5, 0, 7.5), 'overlap "tree"'), ((5.5, 0, -2.5), "outside the map")):
        site.look(eye=(6, 22, 10))
        site.hover(point)
        assert site.shows(reason) and not site.ghost
        site.tap(point)
    assert site.history == ["Given"]


def test_the_working_level_and_the_cut_away(site):
    site.put("stone", (5, 0, 5), (5, 1, 5), (5, 2, 5))
    site.hold("wood")
    site.keys("PageUp", "H")
    site.tap((5.5, 2, 5.5))
    assert site.shows("Level 2 is cut away") and site.document.view.shot.grid_level == 1
    site.tap((8.5, 1, 5.5))
    site.keys("L")
    site.tap((5.5, 1, 4.5))
    assert site.cells("wood") == [(5, 1, 4), (8, 1, 5)]
    site.keys("G")
    assert site.document.view.shot.grid_level is None


def test_a_box_is_a_rectangle_and_then_a_height(site):
    site.hold("stone", "5")
    shell = set(span(range(2, 6), range(3), range(4, 9)))
    for mode, inside in (("Box", []), ("Hollow", [1]), ("Walls", range(3))):
        site.click(mode)
        site.sweep((2.5, 0, 4.5), (5.5, 0, 8.5))
        site.hover((5.5, 2, 8.5))
        expected = sorted(shell - set(product(range(3, 5), inside, range(5, 8))))
        assert site.ghost == expected and not site.history
        site.click()
        assert site.cells("stone") == expected and len(site.history) == 1
        site.keys("Ctrl+Z")
    site.sweep((2.5, 0, 4.5), (5.5, 0, 8.5))
    site.keys("Esc")
    assert site.tool.name == "Shape" and len(site.ghost) == 1 and not site.history


def test_a_line_and_carving(site):
    site.hold("stone", "5")
    site.click("Line")
    site.sweep((2.5, 0, 2.5), (9.5, 0, 9.5), (6.5, 0, 6.5))
    assert site.cells("stone") == [(step, 0, step) for step in range(2, 7)]
    site.click("Box")
    with site.holding("Ctrl"):
        site.sweep((3.5, 1, 3.5), (5.5, 1, 5.5))
    site.click()
    assert site.cells("stone") == [(2, 0, 2), (6, 0, 6)] and site.history[-1] == "Carve box"


def test_fill_stops_at_tiles_and_basin_goes_down(site):
    inside = span(range(3, 6), range(2), range(3, 8))
    site.put("stone", *set(span(range(2, 7), range(2), range(2, 9))) - set(inside))
    site.hold("wood", "6")
    site.hover((4.5, 0, 4.5))
    assert site.ghost == span(range(3, 6), 0, range(3, 8))
    site.click("Basin")
    site.tap((4.5, 1.5, 3))
    assert site.cells("wood") == inside


def test_fill_refuses_past_its_limit(drive, tmp_path):
    site = Site(drive(new_site(tmp_path / "wide", (300, 2, 12))))
    site.hold("wood", "6")
    site.tap((4.5, 0, 4.5))
    assert site.shows("Close the gaps") and not site.history


def test_replace_takes_joined_tiles_or_all_of_a_kind(site):
    site.put("stone", (2, 0, 5), (3, 0, 5), (8, 0, 5), (10, 0, 5))
    with site.world.edit("Given"):
        site.world.place("stone", 6, 0, 9)
    site.hold("wood", "7")
    site.tap((2.5, 1, 5.5))
    assert site.cells("wood") == [(2, 0, 5), (3, 0, 5)]
    site.click("All")
    site.tap((8.5, 1, 5.5))
    assert len(site.cells("wood")) == 4 and site.spots("wood") == [(6.5, 0.5, 9.5)]


def test_erase_stays_in_its_layer_and_takes_large_tiles_whole(site):
    site.put("stone", *span(range(2, 10), range(2), 9))
    site.put("tree", (5, 0, 3))
    site.keys("2")
    site.sweep((2.5, 2, 9.5), (9.5, 2, 9.5), (2.5, 2, 9.5))
    site.tap((6.2, 2, 2.5))
    assert site.cells("stone") == span(range(2, 10), 0, 9) and not site.cells("tree")
    assert site.history[2:] == ["Erase"] * 2


def test_tint_and_the_eyedropper(site):
    site.put("wood", *span(range(2, 9), 0, 5), rotation=2)
    site.keys("3")
    site.sweep((2.5, 1, 5.5), (7.5, 1, 5.5))
    colour = site.tool.colour
    with site.holding("Ctrl"):
        site.tap((4.5, 1, 5.5))
    assert np.flatnonzero(site.world.tints[:, 0, 5] == colour).tolist() == [2, 3, 5, 6, 7]
    site.keys("5", "I")
    site.tap((3.5, 1, 5.5))
    hand = site.document.state(Hand)
    assert (hand.number, hand.rotation, hand.tint, site.tool.name) == (2, 2, colour, "Shape")
