from support.building_site import new_site
from tilewright.engine.world.box import Box

CORNER = [(3, 0, 4), (3, 1, 4), (4, 0, 4), (5, 0, 4), (5, 0, 5)]


def boxed(site):
    site.put("stone", *CORNER)
    site.sweep((5.5, 0, 6.5), (3.5, 0, 4.5))


def test_a_large_tile_is_picked_moved_turned_and_deleted_whole(site):
    site.put("tree", (4, 0, 4))
    site.put("stone", (9, 0, 8))
    site.tap((5.2, 2, 3.5))
    assert site.document.selection.tile == (4, 0, 4)
    site.sweep((5.2, 2, 3.5), (9.2, 2, 7.5))
    assert site.shows('"stone" is in the way') and site.history == ["Given"] * 2
    site.sweep((5.2, 2, 3.5), (7.2, 2, 3.5))
    site.keys("R", "Ctrl+Down", "Ctrl+PageUp")
    assert site.world.tile_box((6, 1, 5)) == Box((5, 1, 4), (8, 3, 7)) and site.world.rotations[6, 1, 5] == 1
    site.keys("Delete")
    assert not site.cells("tree") and len(site.history) == 7


def test_a_dragged_box_rises_to_its_contents_and_has_handles(site):
    boxed(site)
    assert site.document.selection.box == Box((3, 0, 4), (6, 2, 7))
    site.sweep((4.5, 2, 5.5), (4.5, 4, 5.5))
    site.sweep((6, 2, 5.5), (8, 2, 5.5))
    assert site.document.selection.box == Box((3, 0, 4), (8, 4, 7))
    site.click("Shrink to fit")
    assert site.document.selection.box == Box((3, 0, 4), (6, 2, 6))
    site.fill("Box height", 1)
    site.keys("4", "Delete")
    assert site.cells("stone") == [(3, 1, 4)] and len(site.history) == 2


def test_a_box_moves_with_its_objects_and_four_turns_bring_it_back(site):
    site.put("stone", *CORNER)
    with site.world.edit("Given"):
        site.world.place("pot", 3, 0, 5, (0.25, 0, 0))
    site.keys("Ctrl+A")
    site.sweep((5.5, 1, 5.8), (8.5, 1, 7.8))
    moved = [(x + 3, y, z + 2) for x, y, z in CORNER]
    assert site.cells("stone") == moved and site.spots("pot") == [(6.75, 0.5, 7.5)]
    site.keys("R")
    assert site.cells("stone") == [(6, 0, 8), (7, 0, 6), (7, 0, 7), (7, 0, 8), (7, 1, 6)]
    site.keys("R", "R", "R")
    assert site.cells("stone") == moved and site.spots("pot") == [(6.75, 0.5, 7.5)]


def test_objects_are_gathered_turned_together_and_copied_without_the_floor(site):
    site.put("floor", (3, 0, 5), (5, 0, 5))
    with site.world.edit("Given"):
        site.world.place("pot", 3, 0, 5)
        site.world.place("pot", 5, 0, 5)
    site.settle()
    site.tap((3.5, 0.4, 5.5))
    with site.holding("Shift"):
        site.tap((5.5, 0.4, 5.5))
    site.keys("R", "Ctrl+C", "Ctrl+V")
    site.tap((9.5, 0, 5.5))
    site.tap((9.5, 0, 5.5))
    assert site.spots("pot") == [(x, 0.5, z) for x in (4.5, 9.5) for z in (4.5, 6.5)]
    assert len(site.cells("floor")) == 2


def test_cut_and_paste_into_another_tab_by_name_turned_and_mirrored(site, tmp_path):
    boxed(site)
    site.keys("Ctrl+X")
    assert not site.cells("stone")
    other = new_site(tmp_path / "other", cubes=("wood", "glass", "stone"))
    site.app.later(lambda: site.app.adopt(other))
    site.settle()
    site.look()
    site.keys("Ctrl+V", "R", "M")
    site.hover((0.5, 0, 4.5))
    assert site.shows("not inside the map")
    site.hover((7.5, 0, 7.5))
    # A turn and then a mirror swap x and z.
    expected = sorted((z - 4 + 6, y, x - 3 + 6) for x, y, z in CORNER)
    assert site.ghost == expected
    site.click()
    assert site.cells("stone") == expected and site.history == ["Paste"]
    site.keys("Esc")
    assert site.tool.name == "Select"


def test_the_inspector_edits_tiles_and_objects(site):
    site.put("stone", (3, 0, 5))
    with site.world.edit("Given"):
        site.world.name_flag(2, "Lava")
        site.world.place("pot", 7, 0, 5)
    site.tap((3.5, 1, 5.5))
    site.menu(site.find("Tile", "Inspector").point(), "wood", "Rotation", "180°", "Collidable", "Lava")
    site.fill("Tint", "#102030FF")
    layers = site.world.tiles, site.world.rotations, site.world.flags, site.world.tints
    assert [layer[3, 0, 5] for layer in layers] == [2, 2, 2, 0x102030FF]
    site.tap((7.5, 0.4, 5.5))
    site.fill("X", 9)
    site.menu("Piece", "torch")
    assert site.spots("torch") == [(9.5, 0.5, 5.5)]


def test_building_and_selecting_from_straight_above(site):
    site.hold("stone", "5")
    site.keys("T")
    site.sweep((3.5, 0, 7.5), (5.5, 0, 9.5))
    site.hover((5.5, 0, 7.5))
    site.click()
    assert len(site.cells("stone")) == 27
    site.keys("1")
    site.sweep((2.5, 0, 6.5), (5.5, 0, 9.5))
    site.sweep((6, 0, 8), (9, 0, 8))
    assert site.document.selection.box == Box((2, 0, 6), (9, 3, 10))


def test_the_selection_follows_undo_and_redo_of_moves_and_turns(site):
    site.put("stone", *CORNER)
    selection = site.document.selection
    site.keys("Ctrl+A")
    site.sweep((5.5, 1, 5.8), (8.5, 1, 7.8))
    site.keys("R", "Ctrl+Z")
    assert selection.box == Box((6, 0, 6), (9, 2, 8))
    site.keys("Ctrl+Z")
    assert selection.box == Box((3, 0, 4), (6, 2, 6))
    site.keys("Ctrl+Y", "Ctrl+Y")
    assert selection.box == Box((6, 0, 6), (8, 2, 9))
    selection.set(tile=(7, 1, 6))
    site.keys("Ctrl+PageUp", "Ctrl+Z", "Ctrl+Z")
    assert selection.tile == (7, 1, 6)
